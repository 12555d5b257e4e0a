"""Diagnostics across the files of a project."""

import pytest

from tests.server.editor import uri_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

MAIN = "module m 'm.bicep' = {\n  name: 'm'\n  params: { port: 1 }\n}\n"
MODULE = "param port int\noutput o int = port\n"
LOADING = """resource p 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'p'
  properties: { content: loadTextContent('p.yml') }
}
"""


@pytest.fixture(autouse=True)
def built(tmp_path):
    (tmp_path / "bicepvm.toml").write_text("[build]\nenabled = true\n")


async def test_an_unsaved_edit_of_a_module_reaches_its_user(editor, main):
    (main.parent / "m.bicep").write_text(MODULE)
    root = editor.open(main, MAIN)
    assert await editor.codes(root) == []
    module = editor.open(main.parent / "m.bicep", MODULE)
    assert await editor.codes(root) == []
    editor.replace(module, "= port", "= missing")
    (found,) = await editor.problems(root)
    assert editor.text_at(root, found.range) == "'m.bicep'"
    assert found.related_information[0].location.uri == module
    editor.close(module)
    assert await editor.codes(root) == []


async def test_a_mistake_in_loaded_yaml_shows_in_that_file_until_it_is_mended(editor, main):
    yaml = main.parent / "p.yml"
    yaml.write_text("processors:\n  - grko: {}\n")
    editor.open(main, LOADING)
    (found,) = (await editor.next_published(uri_of(yaml))).diagnostics
    assert found.range.start.line == 1
    editor.touch(yaml, "processors:\n  - set: {field: a, value: b}\n")
    assert not (await editor.next_published(uri_of(yaml))).diagnostics


async def test_the_new_syntax_is_formatted(editor, main):
    uri = editor.open(main, "var a = [ ...[1],2 ]\n")
    edits = await editor.ask("formatting", uri, options={"tabSize": 2, "insertSpaces": True})
    assert editor.applied(uri, edits) == "var a = [...[1], 2]\n"
