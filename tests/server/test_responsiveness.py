"""Requests and edits that arrive while a slow template is being evaluated."""

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import PATIENCE

pytestmark = pytest.mark.asyncio(loop_scope="session")

COUNT = "length(filter(many, a => empty(filter(many, b => empty(filter(many, c => c < a + b))))))"
SLOW = f"var many = range(0, 10000)\noutput count int = {COUNT}\n"
SMALL = "param size int = 3\noutput double int = size * 2\n"


async def test_only_the_newest_text_is_reported(editor, main):
    uri = editor.open(main, SLOW)
    editor.replace(uri, COUNT, "many[0] + missing")
    published = await editor.next_published(uri)
    assert published.version == 2
    assert [each.code for each in published.diagnostics] == ["BCP057"]


async def test_a_request_is_never_answered_from_a_later_text(editor, main):
    uri = editor.open(main, SMALL)
    params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, 7))
    hover = asyncio.wrap_future(editor.protocol.send_request(types.TEXT_DOCUMENT_HOVER, params))
    editor.replace(uri, SMALL, SMALL.replace("size", "mass"))
    try:
        assert "size" in (await asyncio.wait_for(hover, PATIENCE)).contents.value
    except JsonRpcException as refused:
        assert refused.code == types.LSPErrorCodes.ContentModified
