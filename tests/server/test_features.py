from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import started, uri_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

LISTENER = (Path(__file__).parents[2] / "docs/examples/listener.bicep").read_text()
TEXT = """@description('Where it is')
param site string = 'ams'
var label = '😀${toUpper(site)}'
resource each 'VirtualMetric/directors@2026-09-27' = [for i in range(0, 3): {
  name: 'd${i}'
}]
output shown string = '😀${label}'
"""


@pytest.fixture
def uri(editor, main):
    return editor.open(main, TEXT)


async def test_completion(editor, uri):
    items = (await editor.ask("completion", uri, "bel}")).items
    (item,) = [each for each in items if each.label == "label"]
    assert editor.applied(uri, [item.text_edit]) == TEXT


async def test_snippets_and_commands_go_only_to_editors_that_have_them(editor, main):
    async def offered(editor):
        uri = editor.open(main, LISTENER.replace("type: 'netflow'", ""))
        return (await editor.ask("completion", uri, "\n    tags")).items + (
            await editor.ask("completion", uri, "\noutput")
        ).items

    rich = await offered(editor)
    async with started(main.parent, "plain") as other:
        plain = await offered(other)
    assert [each.label for each in rich] == [each.label for each in plain]
    assert any(each.command for each in rich)
    assert any(each.insert_text_format == types.InsertTextFormat.Snippet for each in rich)
    assert not any(each.command or each.insert_text_format for each in plain)
    assert not any("$0" in each.text_edit.new_text for each in plain)


async def test_hover(editor, uri):
    found = await editor.ask("hover", uri, "site)")
    assert "Where it is" in found.contents.value
    assert editor.text_at(uri, found.range) == "site"


async def test_signature_help(editor, uri):
    found = await editor.ask("signatureHelp", uri, "3)")
    assert found.signatures[0].label.startswith("range(")
    assert found.active_parameter == 1


async def test_inlay_hints(editor, uri):
    hints = await editor.ask("inlayHint", uri, range=editor.range(uri))
    assert any("3 resources" in each.label for each in hints)


async def test_definition_references_and_highlights(editor, uri):
    (place,) = await editor.ask("definition", uri, "label")
    assert (place.range.start.line, editor.text_at(uri, place.range)) == (2, "label")
    for included, lines in ((True, [2, 6]), (False, [6])):
        found = await editor.ask(
            "references", uri, "label", context={"includeDeclaration": included}
        )
        assert [each.range.start.line for each in found] == lines
    kinds = [each.kind for each in await editor.ask("documentHighlight", uri, "label")]
    assert kinds == [types.DocumentHighlightKind.Write, types.DocumentHighlightKind.Read]


async def test_rename_reaches_a_parameter_file_that_is_not_open(editor, uri, main):
    values = main.with_suffix(".bicepparam")
    values.write_text("using 'main.bicep'\nparam site = 'x'\n")
    assert editor.text_at(uri, await editor.ask("prepareRename", uri, "site")) == "site"
    changes = (await editor.ask("rename", uri, "site", newName="place")).changes
    assert editor.applied(uri, changes[uri]) == TEXT.replace("site", "place")
    assert [str(each.range) for each in changes[uri_of(values)]] == ["1:6-1:10"]


async def test_rename_refuses_a_clash(editor, uri):
    with pytest.raises(JsonRpcException, match="label"):
        await editor.ask("rename", uri, "site", newName="label")


async def test_symbols(editor, uri, main):
    names = ["site", "label", "each", "shown"]
    nested = await editor.ask("documentSymbol", uri)
    assert [editor.text_at(uri, each.selection_range) for each in nested] == names
    async with started(main.parent, "plain") as other:
        flat = await other.ask("documentSymbol", other.open(main, TEXT))
    assert [(each.name, each.location.uri) for each in flat] == [(each, uri) for each in names]


async def test_workspace_symbols_follow_the_folders(editor, main):
    main.write_bytes(TEXT.encode())
    folder = [{"uri": main.parent.as_uri(), "name": "a"}]
    for added, removed, expected in ((folder, [], [uri_of(main)]), ([], folder, [])):
        event = {"added": added, "removed": removed}
        editor.tell(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, event=event)
        found = await editor.request(types.WORKSPACE_SYMBOL, query="shown")
        assert [each.location.uri for each in found] == expected


async def test_folding_and_selection(editor, uri):
    assert 3 in [each.start_line for each in await editor.ask("foldingRange", uri)]
    cursor = editor.position(uri, TEXT.rindex("ite)"))
    (inner,) = await editor.ask("selectionRange", uri, positions=[cursor])
    assert editor.text_at(uri, inner.range) == "site"
    assert "toUpper(site)" in editor.text_at(uri, inner.parent.parent.range)


async def test_semantic_tokens(editor, uri):
    data = (await editor.ask("semanticTokens/full", uri)).data
    legend, kinds, line, column = editor.offered.semantic_tokens_provider.legend, {}, 0, 0
    for index in range(0, len(data), 5):
        down, right, length, kind, _ = data[index : index + 5]
        line, column = line + down, right if down else column + right
        place = types.Range(types.Position(line, column), types.Position(line, column + length))
        kinds[line, editor.text_at(uri, place)] = legend.token_types[kind]
    assert (kinds[2, "toUpper"], kinds[2, "site"]) == ("function", "parameter")


async def test_a_quick_fix(editor, uri):
    editor.replace(uri, "label", "lable")
    asked = {"range": editor.range(uri), "context": {"diagnostics": []}}
    (fix,) = [
        each
        for each in await editor.ask("codeAction", uri, **asked)
        if each.is_preferred and each.diagnostics[0].code != "unused-variable"
    ]
    assert editor.applied(uri, fix.edit.changes[uri]) == TEXT
    asked["context"]["only"] = ["refactor"]
    assert not await editor.ask("codeAction", uri, **asked)


async def test_formatting(editor, main):
    options = {"tabSize": 2, "insertSpaces": True}
    uri = editor.open(main, "var   a='😀'")
    assert editor.applied(uri, await editor.ask("formatting", uri, options=options)) == (
        "var a = '😀'\n"
    )
    formatted = editor.open(main.with_name("formatted.bicep"), "var a = 1\n")
    assert await editor.ask("formatting", formatted, options=options) == ()
    editor.replace(uri, "=", "")
    assert await editor.ask("formatting", uri, options=options) is None


async def test_typing_an_example_a_character_at_a_time(editor, main):
    uri, labels, hovers = editor.open(main, ""), set(), 0
    for offset, character in enumerate(LISTENER):
        editor.edit(uri, offset, offset, character)
        assert "VM015" not in await editor.codes(uri), editor.texts[uri]
        position = editor.position(uri, offset + 1)
        cursor = types.Position(**position)
        for item in (await editor.ask("completion", uri, position=position)).items:
            start, end = item.text_edit.range.start, item.text_edit.range.end
            assert start <= cursor <= end, editor.texts[uri]
            assert start.line == end.line, editor.texts[uri]
            labels.add(item.label.strip("'"))
        hovers += await editor.ask("hover", uri, position=position) is not None
    assert {"param", "minValue", "directorName", "relations", "netflow", "port", "id"} <= labels
    assert hovers > 10
    editor.edit(uri, 0, 0, "")
    assert await editor.codes(uri) == []


@pytest.mark.parametrize(
    ("typed", "opens"),
    [
        ("{ k:", False),
        ("true ?", False),
        ("4 /", False),
        ("o.", True),
        ("o.?", True),
        ("'${", True),
    ],
)
async def test_a_trigger_character_opens_the_list_only_where_it_helps(editor, main, typed, opens):
    uri = editor.open(main, f"var o = {{ k: 1 }}\nvar x = {typed}\n")
    context = {"triggerKind": 2, "triggerCharacter": typed[-1]}
    assert bool((await editor.ask("completion", uri, "\n", context=context)).items) == opens
    assert (await editor.ask("completion", uri, "\n")).items
