"""An editor gets only what it has declared."""

import pytest
from lsprotocol import types

from bicepvm.ide.markdown import code_block, code_span, plain_text, prose
from tests.server.editor import started

TEXT = "@description('a_ *b* <c>')\nparam port int = 1\ntype t = int\nvar e = range(prot, 1)\n"


@pytest.mark.asyncio(loop_scope="session")
async def test_an_editor_that_declares_nothing(main):
    async with started(main.parent, "plain") as editor:
        uri = editor.open(main, TEXT + "param on 'a' | 'b' = 'a'\n")
        problems = await editor.problems(uri)
        hover = await editor.ask("hover", uri, "port")
        signatures = await editor.ask("signatureHelp", uri, "1)")
        symbols = await editor.ask("documentSymbol", uri)
        everywhere = await editor.request(types.WORKSPACE_SYMBOL, query="")
        items = (await editor.ask("completion", uri, "a'")).items
        asked = {"range": editor.range(uri), "context": {"diagnostics": []}}
        actions = await editor.ask("codeAction", uri, **asked)
    assert editor.offered.code_action_provider is True
    assert not actions
    assert {each.code_description for each in problems} == {None}
    assert hover.contents.value.startswith("param port")
    assert "a_ *b* <c>" in hover.contents.value
    assert "`" not in hover.contents.value
    assert isinstance(signatures.signatures[0].documentation, str)
    assert max(each.kind for each in (*symbols, *everywhere)) <= types.SymbolKind.Array
    assert max(each.kind for each in items) <= types.CompletionItemKind.Reference


@pytest.mark.asyncio(loop_scope="session")
async def test_an_editor_is_told_what_a_rename_left(editor, main):
    main.with_name("left.json").write_bytes(b'{"port": 1}')
    await editor.ask("rename", editor.open(main, TEXT), "port", newName="number")
    assert "left.json" in editor.messages[-1].message


@pytest.mark.parametrize("markup", [code_block, code_span, prose])
@pytest.mark.parametrize("text", ["a ``` b", r"'\n' *a* [b](c) &amp; <d>", "# a"])
def test_plain_text_is_what_was_marked_up(markup, text):
    assert plain_text(markup(text)) == text
