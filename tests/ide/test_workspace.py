"""Which open files a change makes stale."""

import pytest

from bicepvm.ide.workspace import Workspace
from tests.ide.test_rename_reach import link

TEMPLATE = "param p string\noutput o string = p\n"


def checked(root, texts):
    workspace = Workspace([str(root)])
    for name, text in texts.items():
        workspace.set_text(str(root / name), text)
    for name in texts:
        workspace.document(str(root / name))
    return workspace


def codes(workspace, path):
    return [each.code for each in workspace.document(str(path)).diagnostics]


def test_an_edit_touches_only_the_files_that_depend_on_it(tmp_path):
    texts = {"a.bicep": TEMPLATE, "b.bicep": TEMPLATE}
    texts |= {f"{each}.bicepparam": f"using '{each}.bicep'\nparam p = ''" for each in "ab"}
    template, values = str(tmp_path / "a.bicep"), str(tmp_path / "a.bicepparam")
    assert checked(tmp_path, texts).set_text(template, "") == [template, values]
    assert checked(tmp_path, texts).set_text(values, "") == [values]
    assert checked(tmp_path, texts).close(template) == [values]
    assert checked(tmp_path, texts).changed_on_disk([str(tmp_path / "Cargo.toml")]) == []


@pytest.mark.parametrize("reported", [["lib/enrich.js"], ["lib"], []])
def test_a_loaded_file_is_followed_whatever_is_reported(tmp_path, reported):
    text = "using 'a.bicep'\nvar name = 'enrich'\nparam p = loadTextContent('lib/${name}.js')"
    workspace = checked(tmp_path, {"a.bicep": TEMPLATE, "a.bicepparam": text})
    values = tmp_path / "a.bicepparam"
    assert codes(workspace, values) == ["VM031"]
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/enrich.js").write_bytes(b"x")
    assert workspace.changed_on_disk(str(tmp_path / each) for each in reported) == [str(values)]
    assert codes(workspace, values) == []
    (tmp_path / "lib").rename(tmp_path / "gone")
    workspace.changed_on_disk(str(tmp_path / each) for each in reported)
    assert codes(workspace, values) == ["VM031"]


def test_a_configuration_touches_only_the_files_below_it(tmp_path):
    workspace = checked(tmp_path, {"a/main.bicep": TEMPLATE, "ab/main.bicep": TEMPLATE})
    (tmp_path / "a").mkdir()
    for text in (b"version = 1", b"exclude = []"):
        (tmp_path / "a/bicepvm.toml").write_bytes(text)
        assert workspace.changed_on_disk() == [str(tmp_path / "a/main.bicep")]


def test_an_unsaved_template_is_seen_through_a_link(tmp_path):
    (tmp_path / "shared").mkdir()
    link(tmp_path / "tpl", tmp_path / "shared")
    texts = {"shared/a.bicep": TEMPLATE, "a.bicepparam": "using 'tpl/a.bicep'\nparam p = ''"}
    workspace = checked(tmp_path, texts)
    assert codes(workspace, tmp_path / "a.bicepparam") == []
    workspace.set_text(str(tmp_path / "shared/a.bicep"), TEMPLATE + "param q int\noutput r int = q")
    assert codes(workspace, tmp_path / "a.bicepparam") == ["VM030"]


def test_a_path_that_no_file_can_have(tmp_path):
    text = "using 'a.bicep'\nparam p = loadTextContent('\\u{0}')"
    workspace = checked(tmp_path, {"a.bicep": TEMPLATE, "a.bicepparam": text})
    assert codes(workspace, tmp_path / "a.bicepparam") == ["VM031"]
