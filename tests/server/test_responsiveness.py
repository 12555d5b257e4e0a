"""Without a budget, one template's evaluation never ends. So any reply has overtaken it."""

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
SLOW_CONFIGURATION = """
from bicepvm.check import config
from bicepvm.cli.main import run
config.usual = config.ConfigFinder.for_file
slow = "lambda *given: [0 for _ in range(5_000_000)] and usual(*given)"
config.ConfigFinder.for_file = eval(slow, vars(config))
run()
"""
COUNT = "length(filter(many, a => empty(filter(many, b => empty(filter(many, c => c < a + b))))))"
ENDLESS = f"var many = range(0, 10000)\noutput count int = {COUNT}\n"
SMALL = "param size int = 3\noutput double int = size * 2\n"


@pytest_asyncio.fixture(loop_scope="session")
async def editor(tmp_path):
    """It is shut down in the middle of whatever a test leaves running."""
    async with started(tmp_path, command=[sys.executable, "-c", WITHOUT_BUDGET, "lsp"]) as editor:
        yield editor


async def evaluating(editor, path):
    """The outline needs no values, and so comes once the evaluation has begun."""
    uri = editor.open(path, ENDLESS)
    assert [each.name for each in await editor.ask("documentSymbol", uri)] == ["many", "count"]
    return uri


def waiting_hover(editor, uri):
    params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, 5))
    sent = editor.protocol.send_request(types.TEXT_DOCUMENT_HOVER, params, msg_id="waiting")
    return asyncio.wrap_future(sent)


async def refusal_of(reply):
    with pytest.raises(JsonRpcException) as refused:
        await asyncio.wait_for(reply, PATIENCE)
    return refused.value.code


async def test_another_file_is_served_meanwhile(editor, main):
    slow = await evaluating(editor, main)
    hover = waiting_hover(editor, slow)
    small = editor.open(main.with_name("small.bicep"), SMALL)
    assert "3" in (await editor.ask("hover", small, "size *")).contents.value
    editor.replace(small, "size * 2", "size * missing")
    assert await editor.codes(small) == ["BCP057"]
    assert not hover.done() and slow not in editor.published
    editor.tell(types.CANCEL_REQUEST, id="waiting")
    assert await refusal_of(hover) == types.LSPErrorCodes.RequestCancelled


async def test_what_needs_no_values_is_answered_in_the_file_itself(editor, main):
    uri = await evaluating(editor, main)
    assert "many" in [each.label for each in (await editor.ask("completion", uri, "many, c")).items]
    (place,) = await editor.ask("definition", uri, "many, c")
    assert place.range.start.line == 0
    assert await editor.ask("formatting", uri, options={"tabSize": 2, "insertSpaces": True}) == ()
    assert uri not in editor.published


async def test_an_edit_ends_the_analysis_before_it(editor, main):
    uri = await evaluating(editor, main)
    hover = waiting_hover(editor, uri)
    editor.replace(uri, COUNT, "many[0] + missing")
    assert (await editor.ask("hover", uri, "many[0]")).range.start.line == 1
    assert await refusal_of(hover) == types.LSPErrorCodes.ContentModified
    assert await editor.codes(uri) == ["BCP057"]


async def test_closing_ends_it(editor, main):
    uri = await evaluating(editor, main)
    editor.close(uri)
    assert not (await editor.next_published(uri)).diagnostics
    assert await editor.codes(editor.open(main, SMALL)) == []


async def test_a_parameter_file_waits_for_its_template(editor, main):
    template = await evaluating(editor, main)
    values = editor.open(main.with_suffix(".bicepparam"), "using 'main.bicep'\nparam size = 1\n")
    hover = asyncio.ensure_future(editor.ask("hover", values, "size"))
    assert await editor.codes(editor.open(main.with_name("small.bicep"), SMALL)) == []
    assert not hover.done()
    editor.replace(template, ENDLESS, SMALL)
    assert await editor.codes(values) == []
    assert "int" in (await hover).contents.value


async def test_a_slow_file_does_not_bury_the_one_that_it_interrupted(editor, main):
    first = await evaluating(editor, main)
    await evaluating(editor, main.with_name("second.bicep"))
    editor.replace(first, ENDLESS, SMALL)
    assert await editor.codes(first) == []


async def test_an_edit_does_not_slip_under_a_request_that_reads_the_configuration(tmp_path, main):
    command = [sys.executable, "-c", SLOW_CONFIGURATION, "lsp"]
    async with started(tmp_path, command=command) as editor:
        uri = editor.open(main, SMALL)
        await editor.problems(uri)
        editor.tell(types.TEXT_DOCUMENT_DID_SAVE, textDocument={"uri": uri})
        params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, 7))
        hover = asyncio.wrap_future(editor.protocol.send_request(types.TEXT_DOCUMENT_HOVER, params))
        editor.replace(uri, SMALL, SMALL.replace("size", "mass"))
        try:
            assert "size" in (await asyncio.wait_for(hover, PATIENCE)).contents.value
        except JsonRpcException as refused:
            assert refused.code == types.LSPErrorCodes.ContentModified
