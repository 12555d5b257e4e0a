"""Without a budget, one template's evaluation never ends. So any later reply has cancelled it."""

import asyncio
import sys

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import PATIENCE, started

pytestmark = pytest.mark.asyncio(loop_scope="session")

WITHOUT_BUDGET = (
    "from bicepvm import limits; limits.WORK_STEPS = 10**15; "
    "from bicepvm.cli.main import run; run()"
)
COUNT = "length(filter(many, a => empty(filter(many, b => empty(filter(many, c => c < a + b))))))"
ENDLESS = f"var many = range(0, 10000)\noutput count int = {COUNT}\n"
SMALL = "param size int = 3\noutput double int = size * 2\n"


@pytest_asyncio.fixture(loop_scope="session")
async def editor(tmp_path):
    """It is shut down in the middle of whatever a test leaves running."""
    async with started(tmp_path, command=[sys.executable, "-c", WITHOUT_BUDGET, "lsp"]) as editor:
        yield editor


def send_hover(editor, uri, name="hover"):
    """A hover is answered even if an edit follows at once, so it always starts the analysis."""
    params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, 7))
    sent = editor.protocol.send_request(types.TEXT_DOCUMENT_HOVER, params, msg_id=name)
    return asyncio.wrap_future(sent)


async def refusal_of(reply):
    with pytest.raises(JsonRpcException) as refused:
        await asyncio.wait_for(reply, PATIENCE)
    return refused.value.code


async def test_an_edit_ends_the_analysis_before_it(editor, main):
    uri = editor.open(main, ENDLESS)
    hover = send_hover(editor, uri)
    editor.replace(uri, COUNT, "many[0] + missing")
    assert (await editor.ask("hover", uri, "many[0]")).range.start.line == 1
    assert await refusal_of(hover) == types.LSPErrorCodes.ContentModified
    published = await editor.next_published(uri)
    assert published.version == 2
    assert [each.code for each in published.diagnostics] == ["BCP057"]


async def test_closing_ends_it(editor, main):
    uri = editor.open(main, ENDLESS)
    hover = send_hover(editor, uri)
    editor.close(uri)
    assert await refusal_of(hover) == types.LSPErrorCodes.ContentModified
    assert not (await editor.next_published(uri)).diagnostics
    assert await editor.codes(editor.open(main, SMALL)) == []


async def test_a_request_that_waits_can_be_cancelled(editor, main):
    uri = editor.open(main, ENDLESS)
    running = send_hover(editor, uri)
    waiting = send_hover(editor, uri, "waiting")
    editor.tell(types.CANCEL_REQUEST, id="waiting")
    assert await refusal_of(waiting) == types.LSPErrorCodes.RequestCancelled
    assert not running.done()
    editor.close(uri)
    assert await refusal_of(running) == types.LSPErrorCodes.ContentModified


async def test_a_parameter_file_is_checked_once_its_template_is_mended(editor, main):
    template = editor.open(main, ENDLESS)
    values = editor.open(main.with_suffix(".bicepparam"), "using 'main.bicep'\nparam size = 1\n")
    hover = send_hover(editor, values)
    editor.replace(template, ENDLESS, SMALL)
    assert await refusal_of(hover) == types.LSPErrorCodes.ContentModified
    assert await editor.codes(values) == []
    assert "int" in (await editor.ask("hover", values, "size")).contents.value


async def test_an_edit_ends_the_analysis_of_a_parameter_file(editor, main):
    main.write_text("param size int\n" + ENDLESS.replace("10000", "size"))
    text = "using 'main.bicep'\nparam size = 10000\n"
    values = editor.open(main.with_suffix(".bicepparam"), text)
    hover = send_hover(editor, values)
    editor.replace(values, "10000", "2")
    assert await refusal_of(hover) == types.LSPErrorCodes.ContentModified
    assert await editor.codes(values) == []


async def test_a_cancelled_text_does_not_spoil_the_next(editor, main):
    uri = editor.open(main, SMALL)
    assert await editor.codes(uri) == []
    editor.replace(uri, "output", ENDLESS + "output")
    hover = send_hover(editor, uri)
    editor.replace(uri, ENDLESS, "")
    assert await refusal_of(hover) == types.LSPErrorCodes.ContentModified
    assert await editor.codes(uri) == []
    assert "6" in (await editor.ask("hover", uri, "double")).contents.value


async def test_a_request_is_never_answered_from_a_later_text(editor, main):
    uri = editor.open(main, SMALL)
    hover = send_hover(editor, uri)
    editor.replace(uri, SMALL, SMALL.replace("size", "mass"))
    assert "size" in (await asyncio.wait_for(hover, PATIENCE)).contents.value
