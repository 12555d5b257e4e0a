import os
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

import bicepvm
from bicepvm import limits
from tests.server.editor import started, uri_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

BROKEN = "output a int = missing\n"
DIVIDING = """param count int
resource d 'VirtualMetric/directors@2026-09-27' = {
  name: 'd${10 / count}'
}
"""


@pytest.mark.parametrize(
    "text",
    [
        "param unused int\noutput a string = '😀${missing}'\nvar = ",
        "var a = " + "[" * 5000,
        "output a int = " + "-" * 900 + "missing",
        BROKEN + "/" * limits.TEMPLATE_BYTES,
    ],
    ids=["mistakes", "nested", "deep", "too large"],
)
async def test_they_equal_those_of_check(editor, main, text):
    shown = await editor.problems(editor.open(main, text))
    expected = bicepvm.check_source(text)
    assert expected
    assert [
        (each.code, each.message, each.severity, each.range.start.line, each.range.end.character)
        for each in shown
    ] == [
        (each.code, each.message, 1 if each.severity == "error" else 2, start.line, end.character)
        for each in expected
        for start, end in [each.range]
    ]


async def test_they_follow_edits_and_are_cleared_on_close(editor, main):
    uri = editor.open(main, "output a int = 1\n")
    assert await editor.codes(uri) == []
    editor.replace(uri, "1", "missing")
    assert await editor.codes(uri) == ["BCP057"]
    editor.close(uri)
    assert not (await editor.next_published(uri)).diagnostics


async def test_each_links_to_a_page_on_disk(editor, main):
    (problem,) = await editor.problems(editor.open(main, BROKEN))
    page = Path(to_fs_path(problem.code_description.href)).read_text()
    assert page.startswith("# BCP057: ")
    assert "## Right" in page


async def test_a_cache_that_cannot_be_written_costs_only_the_link(tmp_path, main):
    (tmp_path / "cache").touch()
    async with started(tmp_path / "cache") as editor:
        (problem,) = await editor.problems(editor.open(main, BROKEN))
    assert (problem.code, problem.code_description) == ("BCP057", None)


async def test_untitled_files(editor, main):
    assert await editor.codes(editor.open("untitled:Untitled-1", BROKEN)) == ["BCP057"]
    uri = editor.open("untitled:Untitled-2", "param a = 1\n", "bicep-params")
    assert "using" in (await editor.problems(uri))[0].message


async def test_a_parameter_file_follows_its_template_in_the_editor(editor, tmp_path):
    folder = tmp_path / "a b#é%41"
    template = editor.open(f"{folder.as_uri()}/%6Dain.bicep", "param a int\noutput o int = a\n")
    values = editor.open(folder / "p.bicepparam", "using 'main.bicep'\nparam a = 1\n")
    assert await editor.codes(values) == []
    assert [each.uri for each in await editor.ask("definition", values, "a = 1")] == [template]
    editor.replace(template, "param a int", "param a int\nparam b int")
    assert await editor.codes(values) == ["VM030"]


async def test_a_parameter_file_follows_its_template_on_disk(editor, main):
    main.write_text("param a int\noutput o int = a\n")
    values = editor.open(main.with_suffix(".bicepparam"), "using 'main.bicep'\nparam a = 1\n")
    assert await editor.codes(values) == []
    editor.touch(main, "param a int\nparam b int\noutput o int = a + b\n")
    assert await editor.codes(values) == ["VM030"]
    assert {"globPattern": "**/*"} in editor.registrations[0].register_options["watchers"]


async def test_what_values_cause_in_the_template_stands_at_using(editor, main):
    main.write_text(DIVIDING + "param unused int = 1\n")
    values = editor.open(main.with_suffix(".bicepparam"), "using 'main.bicep'\nparam count = 0\n")
    (problem,) = await editor.problems(values)
    assert (problem.code, editor.text_at(values, problem.range)) == ("VM041", "'main.bicep'")
    place = problem.related_information[0].location
    assert (place.uri, place.range.start.line) == (uri_of(main), 2)


async def test_an_excluded_file_is_left_alone(editor, main):
    uri = editor.open(main, BROKEN)
    assert await editor.codes(uri) == ["BCP057"]
    editor.touch(main.with_name("bicepvm.toml"), 'exclude = ["main.bicep"]')
    assert await editor.codes(uri) == []
    assert await editor.ask("hover", uri, "a int") is None


async def test_a_bad_configuration_is_shown_once(editor, main):
    config = main.with_name("bicepvm.toml")
    config.write_text("exclud = []")
    uri = editor.open(main, BROKEN)
    assert await editor.codes(uri) == ["BCP057"]
    editor.replace(uri, "missing", "1")
    assert await editor.codes(uri) == []
    shown = to_fs_path(config.as_uri())
    assert len([each for each in editor.messages if os.path.normpath(shown) in each.message]) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_positions_are_in_the_negotiated_encoding(tmp_path, main, encoding):
    text = "\ufeffoutput a string = 'é😀${x}'\r\n// \u2028\x0c\routput b string = '😀\u2028${y}'\n"
    async with started(tmp_path, "plain", encoding) as editor:
        assert editor.offered.position_encoding == encoding
        uri = editor.open(main, text)
        editor.replace(uri, "y", "second")
        editor.replace(uri, "x", "first")
        marked = [editor.text_at(uri, each.range) for each in await editor.problems(uri)]
    assert marked == ["first", "second"]
