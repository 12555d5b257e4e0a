"""A parameter's rename reaches each file that names it, or says which it did not."""

import os
from pathlib import Path

import pytest

from bicepvm.ide import file_search
from bicepvm.ide.rename import RenameError, rename
from bicepvm.ide.workspace import Workspace
from tests.ide.fixtures import USING
from tests.systems import link

TEMPLATE = "param site string\nparam tags object = {}\n"
GIVEN = "param site = 'a'\n"
PROD = '[env.prod]\nsandbox = "s.db"\nparams = ["prod.json"]\n'


def write(root, files):
    for name, text in {"main.bicep": TEMPLATE, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def renamed(root, files, template="main.bicep", opened="."):
    """The new texts by their files' names, and the warning."""
    write(root, files)
    texts, warnings = {}, []
    workspace = Workspace([os.path.normpath(root / opened)])
    found = rename(workspace, str(root / template), 7, "place", warnings.append)
    for source, (start, end) in reversed(found):
        text = texts.get(source.path, source.text)
        texts[source.path] = f"{text[:start]}place{text[end:]}"
    by_name = {Path(path).name: text for path, text in texts.items()}
    assert len(by_name) == len(texts), "A file is edited under two paths."
    return by_name, "".join(warnings)


@pytest.mark.parametrize(
    "files",
    [
        {".git/HEAD": "", ".gitignore": "local/"},
        {"bicepvm.toml": 'exclude = ["local/"]'},
    ],
)
def test_ignored_files_are_reached(tmp_path, files):
    given = {"local/p.bicepparam": "using '../main.bicep'\n" + GIVEN}
    texts, warning = renamed(tmp_path, files | given)
    assert texts["p.bicepparam"].endswith("param place = 'a'\n")
    assert warning == ""


def test_the_repository_is_searched_beyond_the_workspace(tmp_path):
    given = "using '../t/t.bicep'\n" + GIVEN
    files = {".git/HEAD": "", "t/t.bicep": TEMPLATE, "envs/p.bicepparam": given}
    assert set(renamed(tmp_path, files, "t/t.bicep", "t")[0]) == {"t.bicep", "p.bicepparam"}


@pytest.mark.parametrize("template", ["shared/t.bicep", "site/tpl/t.bicep"])
def test_links_are_followed_and_each_file_is_edited_once(tmp_path, template):
    write(tmp_path, {"shared/t.bicep": TEMPLATE, "site/keep": "", "out/keep": ""})
    link(tmp_path / "site/tpl", tmp_path / "shared")
    link(tmp_path / "site/loop", tmp_path / "site")
    link(tmp_path / "site/envs", tmp_path / "out")
    files = {
        "site/a.bicepparam": "using 'tpl/t.bicep'\n" + GIVEN,
        "shared/b.bicepparam": "using 't.bicep'\n" + GIVEN,
        "out/c.bicepparam": "using '../tpl/t.bicep'\n" + GIVEN,
    }
    texts, warning = renamed(tmp_path, files, template, "site")
    assert set(texts) == {"t.bicep", "a.bicepparam", "b.bicepparam", "c.bicepparam"}
    assert warning == ""


@pytest.mark.parametrize(
    "text",
    [
        '{"tags": {"site": "site"}, "NAME": "site"}',
        "// \"site\": 1\r\n{ tags: {}, NAME: '😀', }",
        '{"$schema": "s", "NAME": "a"}',
        '{"parameters": {"NAME": {"value": "a"}, "tags": {"value": {"site": 1}}}}',
        '{"contentVersion": "1", "metadata": {"site": 1}, "Parameters": {"NAME": {"value": "a"}}}',
    ],
)
def test_an_environments_json_file_is_renamed(tmp_path, text):
    files = {"bicepvm.toml": PROD, "prod.json": text.replace("NAME", "site")}
    texts, warning = renamed(tmp_path, files)
    assert texts["prod.json"] == text.replace("NAME", "place")
    assert warning == ""


def test_a_clash_in_a_json_file_is_refused(tmp_path):
    with pytest.raises(RenameError, match=r"prod\.json"):
        renamed(tmp_path, {"bicepvm.toml": PROD, "prod.json": '{"site": 1, "Place": 2}'})


def test_a_bicepparam_file_settles_whose_environment_it_is(tmp_path):
    files = {
        "bicepvm.toml": PROD.replace('["', '["p.bicepparam", "'),
        "p.bicepparam": USING,
        "prod.json": '{"site": "a"}',
        "other.bicep": TEMPLATE,
    }
    assert renamed(tmp_path, files)[0]["prod.json"] == '{"place": "a"}'


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"p.json": '{"site": "hunter2"}'}, "p.json has that name, but no environment lists it"),
        ({"bicepvm.toml": PROD}, "prod.json cannot be read"),
        ({"bicepvm.toml": PROD, "prod.json": '{"site": hunter2}'}, "prod.json cannot be read"),
        ({"bicepvm.toml": PROD, "prod.json": '{"site": 1}', "b.bicep": TEMPLATE}, "may be for"),
        ({"bicepvm.toml": "[env"}, "environments are not known"),
        ({"p.bicepparam": (USING + GIVEN).encode() + b"// \xe9"}, "p.bicepparam cannot be read"),
        ({"p.bicepparam": GIVEN}, "p.bicepparam has no 'using'"),
        ({"p.bicepparam": USING + "var a = '''\n" + GIVEN}, "p.bicepparam has a syntax error"),
    ],
)
def test_what_is_not_reached_is_named(tmp_path, files, reason):
    texts, warning = renamed(tmp_path, files)
    assert set(texts) == {"main.bicep"}
    assert reason in warning
    assert "hunter2" not in warning


def test_files_for_something_else_are_passed_over(tmp_path):
    files = {
        "package.json": '{"site": "a", "version": 1}',
        "other.bicep": TEMPLATE,
        "other.bicepparam": "using 'other.bicep'\n" + GIVEN,
    }
    texts, warning = renamed(tmp_path, files)
    assert set(texts) == {"main.bicep"}
    assert warning == ""


def test_a_search_that_is_cut_short_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(file_search, "MOST_FOLDERS", 1)
    assert "The search stopped" in renamed(tmp_path, {"a/keep": ""})[1]
