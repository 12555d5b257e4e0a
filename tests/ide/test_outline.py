from bicepvm.ide.outline import (
    document_symbols,
    folding_ranges,
    selection_ranges,
    workspace_symbols,
)
from bicepvm.ide.workspace import Workspace
from tests.ide.fixtures import at_cursor, document_of, resource

NESTED = resource("name: 'p'\nresource syslogPart 'children' = { name: 'c' }", "pipelines")


def test_document_symbols():
    items = document_symbols(document_of("param p string[]?\nvar\n" + NESTED + "output o int ="))
    assert [each[:3] for each in items] == [
        ("p", "parameter", "string[]?"),
        ("r", "resource", "VirtualMetric/pipelines"),
        ("o", "output", "int"),
    ]
    assert [each.name for each in items[1].children] == ["syslogPart"]


def test_workspace_symbols_rank_matches_and_pass_over_unreadable_files(tmp_path):
    (tmp_path / "a.bicep").write_text(NESTED + "var other = 1")
    (tmp_path / "b.bicepparam").write_text("param part = 1")
    (tmp_path / "c.bicep").write_bytes(b"\0\0\0\xff")
    workspace = Workspace([str(tmp_path)])
    assert [item.name for _, item in workspace_symbols(workspace, "PART")] == ["part", "syslogPart"]
    assert [item.name for _, item in workspace_symbols(workspace, "slp")] == ["syslogPart"]


def test_folds():
    text = "// a\n// b\nvar v = [{\n  a: '''\nx\n'''\n}]\n/* c\n*/\nvar w = {\n  a: 1"
    folds = [(0, 1, True), (2, 5, False), (3, 4, False), (7, 8, True), (9, 10, False)]
    assert folding_ranges(document_of(text)) == folds


def test_selection_grows_outwards():
    document, offset = at_cursor("var v = ['a$0b']\n")
    texts = [document.source.text[start:end] for start, end in selection_ranges(document, offset)]
    assert texts == ["ab", "'ab'", "['ab']", "var v = ['ab']", "var v = ['ab']\n"]
