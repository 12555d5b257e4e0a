"""The editor's features in a project of many files, all of them unsaved."""

import os

import pytest

from bicepvm.ide.completion import complete
from bicepvm.ide.hover import hover
from bicepvm.ide.navigation import definition, references
from bicepvm.ide.rename import RenameError, rename
from bicepvm.ide.signature_help import signature_help
from bicepvm.ide.workspace import Workspace
from tests.ide.fixtures import marked

FILES = {
    "lib.bicep": """@export()
@description('Makes a name.')
func label(site string) string => '${site}-x'
@export()
type portNumber = int
@export()
var password = 'hunter2hunter2'
""",
    "mods/feed.bicep": """import * as lib from '../lib.bicep'
@description('Where it listens.')
param port lib.portNumber
param site string = 'a'
output id string = '${lib.label(site)}${port}'
""",
    "main.bicep": """import { label, password as word } from 'lib.bicep'
param site string
var copy = word
module feed 'mods/feed.bicep' = {
  name: label(site)
  params: { port: length(copy) }
}
output o string = feed.outputs.id
""",
    "base.bicepparam": "using none\nparam site = 'b'\n",
    "a.bicepparam": "using 'main.bicep'\nextends 'base.bicepparam'\nparam site = '${base.site}c'\n",
}


@pytest.fixture
def at(folder, write):
    """Replaces a text in a file by one that has the cursor, `$0`."""
    write("[build]\nenabled = true\n", "bicepvm.toml")
    workspace = Workspace([str(folder)])
    for name, text in FILES.items():
        write("", name)
        workspace.set_text(os.path.abspath(name), text)

    def at(name, new, old=None):
        text = FILES[name].replace(old or new.replace("$0", ""), new, 1)
        workspace.set_text(os.path.abspath(name), text.replace("$0", ""))
        return workspace, os.path.abspath(name), text.index("$0")

    return at


@pytest.mark.parametrize(
    ("name", "old", "new", "wanted"),
    [
        ("main.bicep", "'mods/feed.bicep'", "'$0'", "'mods/feed.bicep'"),
        ("mods/feed.bicep", "'../lib.bicep'", "'$0'", "'../lib.bicep'"),
        ("main.bicep", "= word", "= loadTextContent('$0')", "'bicepvm.toml'"),
        ("a.bicepparam", "'base.bicepparam'", "'$0'", "'base.bicepparam'"),
        ("main.bicep", "{ label,", "{ $0, label,", "portNumber"),
        ("main.bicep", "{ port:", "{ $0\n port:", "site"),
        ("main.bicep", "outputs.id", "outputs.$0", "id"),
        ("main.bicep", "feed.outputs.id", "feed.$0", "outputs"),
        ("main.bicep", "feed.outputs.id", "$0", "feed"),
        ("main.bicep", "= word", "= $0", "label"),
        ("main.bicep", "var copy", "$0\nvar copy", "module"),
        ("mods/feed.bicep", "lib.label(site)", "lib.$0", "label"),
        ("lib.bicep", "${site}", "${$0}", "site"),
        ("lib.bicep", "site string", "site $0", "portNumber"),
    ],
)
def test_completion(at, name, old, new, wanted):
    assert wanted in [each.label for each in complete(*at(name, new, old))]


def test_a_new_module_gets_its_required_parameters(at):
    found = complete(*at("main.bicep", "module b 'mods/feed.bicep' = $0\nvar copy", "var copy"))
    assert "params: {\n    port: \n" in found[0].plain_text


@pytest.mark.parametrize(
    ("name", "place", "wanted"),
    [
        ("main.bicep", "{ p$0ort:", "Where it listens"),
        ("main.bicep", "outputs.i$0d", "output id string"),
        ("main.bicep", "name: l$0abel", "func label(site string) string"),
        ("main.bicep", "module f$0eed", "Outputs: `id`"),
        ("mods/feed.bicep", "lib.l$0abel", "Makes a name"),
        ("main.bicep", "var c$0opy", "var copy string"),
        ("main.bicep", "= w$0ord", "var password string"),
    ],
)
def test_hover(at, name, place, wanted):
    workspace, path, offset = at(name, place)
    shown = hover(workspace.document(path), offset).markdown
    assert wanted in shown
    assert "hunter2" not in shown


def test_signature_help(at):
    workspace, path, offset = at("mods/feed.bicep", "label($0site")
    assert signature_help(workspace.document(path), offset).parameters == ["site string"]


@pytest.mark.parametrize(
    ("name", "place", "wanted"),
    [
        ("main.bicep", "{ p$0ort:", "param «port» lib.portNumber"),
        ("main.bicep", "= w$0ord", "var «password» = 'hunter2hunter2'"),
        ("main.bicep", "'mo$0ds/", "«»import * as lib from '../lib.bicep'"),
        ("mods/feed.bicep", "lib.p$0ortNumber", "type «portNumber» = int"),
    ],
)
def test_definition(at, name, place, wanted):
    assert marked(definition(*at(name, place))) == [wanted]


def test_references_reach_every_importer(at):
    found = references(*at("main.bicep", "name: l$0abel"), include_declaration=False)
    assert [os.path.basename(e.source.path) for e in found] == ["main.bicep"] * 2 + ["feed.bicep"]


@pytest.mark.parametrize(
    ("name", "place", "count"),
    [
        ("main.bicep", "name: l$0abel", 4),
        ("lib.bicep", "var p$0assword", 2),
        ("main.bicep", "= w$0ord", 2),
        ("lib.bicep", "type p$0ortNumber", 2),
        ("mods/feed.bicep", "as l$0ib", 3),
        ("main.bicep", "{ p$0ort:", 3),
        ("mods/feed.bicep", "output i$0d", 2),
        ("main.bicep", "param s$0ite", 5),
    ],
)
def test_a_rename_leaves_every_file_without_a_problem(at, name, place, count):
    workspace, path, offset = at(name, place)
    warnings = []
    edits = rename(workspace, path, offset, "other", warnings.append)
    assert (len(edits), warnings) == (count, [])
    for source, (start, end) in sorted(edits, key=lambda each: each.span, reverse=True):
        text = workspace.source(source.path).text
        workspace.set_text(source.path, f"{text[:start]}other{text[end:]}")
    for each in FILES:
        found = workspace.document(os.path.abspath(each)).diagnostics
        assert [d for d in found if d.severity == "error"] == []


def test_a_rename_that_clashes_in_an_importer_is_refused(at):
    with pytest.raises(RenameError, match=r"main\.bicep"):
        rename(*at("lib.bicep", "func l$0abel"), "copy")


def test_a_rename_says_where_a_parameter_is_given_indirectly(at):
    at("main.bicep", "params: $0json(copy)", "params: { port: length(copy) }")
    warnings = []
    rename(*at("mods/feed.bicep", "param p$0ort"), "other", warnings.append)
    assert "'feed' may get it from another object" in warnings[0]
