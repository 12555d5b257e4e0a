import pytest

from bicepvm.ide.rename import RenameError, prepare_rename, rename
from bicepvm.ide.workspace import Workspace
from tests.ide.fixtures import USING, marked, opened


def test_only_the_symbol_is_renamed():
    found = rename(*opened("var a$0 = 1\nvar o = { a: '${a}' }\noutput a int = o.a"), "b")
    assert marked(found) == ["var «a» = 1", "var o = { a: '${«a»}' }"]


def test_across_files_that_are_not_open(tmp_path):
    (tmp_path / "main.bicep").write_text("param p int")
    (tmp_path / "a.bicepparam").write_text(USING + "param p = 1", newline="\n")
    (tmp_path / "b.bicepparam").write_text(USING + "param p = 2")
    (tmp_path / "c.bicepparam").write_text("using 'other.bicep'\nparam p = 3")
    found = rename(Workspace([str(tmp_path)]), str(tmp_path / "a.bicepparam"), len(USING) + 6, "q")
    assert sorted(marked(found)) == ["param «p» = 1", "param «p» = 2", "param «p» int"]


def test_in_half_typed_code():
    assert len(rename(*opened("var a$0 = 1\nvar b = concat(a, "), "c")) == 2


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("var a$0 = 1", "1a", "not a name"),
        ("var a$0 = 1", "", "not a name"),
        ("var a$0 = 1", "null", "reserved"),
        ("var a$0 = 1", "sys", "reserved"),
        ("type t$0 = int", "string", "reserved"),
        ("var a$0 = 1\nparam b int", "b", "already declared on line 2"),
        ("var a$0 = 1\nvar b = 1", "B", "already declared"),
        ("output a$0 int = 1\noutput b int = 1", "b", "already declared"),
        ("var v = map([], (a$0, i) => a)", "i", "already declared"),
        ("var a$0 = 1\nvar v = map([], x => a)", "x", "hide the other"),
        ("var a = 1\nvar v = [for x$0 in []: a]", "a", "hide the other"),
        ("var a$0 = 1\nvar v = length([])", "length", "hide the function"),
        ("var a$0 = 1\nvar v = [a + 1]", "for", "keyword"),
        ("var a$0 = 1\nvar v = 1 2 a", "b", "Fix that error first"),
        ("var a = tr$0im('')", "b", "Only a declared name"),
    ],
)
def test_refusals(text, name, reason):
    with pytest.raises(RenameError, match=reason):
        rename(*opened(text), name)


def test_a_clash_in_a_parameter_file():
    with pytest.raises(RenameError, match="bicepparam"):
        rename(*opened("param p$0 int", USING + "var q = 1\nparam p = q"), "q")


def test_prepare():
    assert prepare_rename(*opened("var a$0b = 1")) == (4, 6)
    assert prepare_rename(*opened("var a = { k$0: 1 }")) is None
