"""Levels, ignore comments and `check --fix`."""

import codecs
import os
from pathlib import Path

import pytest

import bicepvm
from bicepvm.check.autofix import apply_fixes
from bicepvm.diagnostics.finding import Edit, Fix
from bicepvm.ide.document import analyse_template
from bicepvm.ide.quick_fixes import quick_fixes
from bicepvm.project.config import Config
from bicepvm.text import Source, Span
from tests.check.helpers import SECRET, codes, resource

USE = "\n@secure()\noutput o string = pw\n"
PARAM = f"param pw string = '{SECRET}'"
WARNED = f"@secure()\n{PARAM}{USE}"
IGNORE = "// bicepvm: ignore[secure-default]"
ALIKE = resource("library/lookups", "[for n in ['a', second]: { name: n }]")
PIPELINE = resource(
    "pipelines",
    "{\n  name: 'p'\n  properties: {\n    content: '''\nprocessors:\n  - sett: {}\n'''\n  }\n}",
)


def severities(ran):
    return [each["severity"] for each in ran.json["diagnostics"]]


@pytest.mark.parametrize("command", [["check"], ["whatif"], ["deploy", "--yes"]])
@pytest.mark.parametrize(
    ("level", "shown", "code"),
    [("off", [], 0), ("info", [], 0), ("warning", ["warning"], 0), ("error", ["error"], 1)],
)
def test_a_level_holds_in_every_command(cli, write, command, level, shown, code):
    write(f"[rules]\nsecure-default = '{level}'", "bicepvm.toml")
    ran = cli(*command, write(WARNED), "--format", "json")
    assert (severities(ran), ran.code) == (shown, code)


def test_info_is_shown_on_request_and_never_fails(cli, write):
    write("[rules]\nsecure-default = 'info'", "bicepvm.toml")
    ran = cli("check", write(WARNED), "--info", "--strict", "--format", "json")
    assert (severities(ran), ran.code) == (["info"], 0)
    assert bicepvm.check_file("main.bicep") == []
    assert [each.severity for each in bicepvm.check_file("main.bicep", info=True)] == ["info"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("secure-defualt = 'off'", "Did you mean 'secure-default'?"),
        ("secure-default = 'warn'", "Did you mean 'warning'?"),
        ("secure-default = []", 'must be "off"'),
        ("BCP057 = 'off'", "the error BCP057"),
    ],
)
def test_a_bad_level_is_refused(cli, write, line, said):
    write(f"[rules]\n{line}", "bicepvm.toml")
    ran = cli("check", write(WARNED))
    assert ran.code == 64 and said in ran.err


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"@secure()\n{PARAM} {IGNORE} a test value{USE}", []),
        (f"@secure()\n{IGNORE}\n// why\n{PARAM}{USE}", []),
        (f"@secure() {IGNORE}\n{PARAM}{USE}", ["unused-ignore", "secure-default"]),
        (f"output o string = '{IGNORE}'", []),
        ("output o int = nope // bicepvm: ignore[BCP057]", ["BCP057", "unused-ignore"]),
        (f"output o int = nope {IGNORE}", ["BCP057"]),
        ("// bicepvm: ignore", ["unused-ignore"]),
        ("// bicepvm: ignore[]", ["unused-ignore"]),
        ("// bicepvm: ignore[nothing, name-case]", ["unused-ignore"] * 2),
        (f"param second string\n// bicepvm: ignore[name-case]\n{ALIKE}", []),
        (f"var second = 'b'\n// bicepvm: ignore[name-case]\n{ALIKE}", ["unused-ignore"]),
    ],
)
def test_ignore_comments(text, expected, newline):
    assert [c for c in codes(text.replace("\n", newline)) if c != "missing-property"] == expected


def test_a_comment_for_a_static_rule_is_unused_whatever_the_parameters():
    text = "param p string // bicepvm: ignore[unused-parameter]\noutput o string = p"
    assert codes(text) == ["unused-ignore"]


@pytest.mark.parametrize(
    ("declaration", "kind", "value", "expected"),
    [
        ("var p = 'a'", "'elastic'", "'a'", ["unused-ignore"]),
        ("param p string", "'elastic'", "p", []),
        ("param p string", "p", "'a'", []),
    ],
)
def test_parameters_spare_the_comment_on_a_setting(declaration, kind, value, expected):
    settings = f"{{\nindex: {value} // bicepvm: ignore[setting-kind]\n}}"
    body = f"{{\nname: p\nproperties: {{\ntype: {kind}\nproperties: {settings}\n}}\n}}"
    assert codes(f"{declaration}\n" + resource("targets", body)) == expected


def test_a_hidden_finding_still_uses_its_comment(cli, write):
    write("[rules]\nsecure-default = 'off'", "bicepvm.toml")
    assert cli("check", "--strict", write(f"@secure()\n{PARAM} {IGNORE}{USE}")).code == 0


def test_a_parameter_file_has_comments_and_levels_too(cli, write):
    write("param n int\noutput o int = n\n")
    path = write(f"using 'main.bicep'\nparam n = 1 {IGNORE}\n", "a.bicepparam")
    assert severities(cli("check", path, "--format", "json")) == ["warning"]
    write("[rules]\nunused-ignore = 'error'", "bicepvm.toml")
    assert severities(cli("check", path, "--format", "json")) == ["error"]


@pytest.mark.parametrize("text", [WARNED, WARNED.replace("\n", "\r\n"), PIPELINE])
def test_the_quick_fix_suppresses_the_finding(text):
    document = analyse_template(Source(text), Config())
    last = quick_fixes(document, Span(0, len(text)))[-1]
    fixed = apply_fixes(text, [Fix(last.title, last.edits)]).text
    assert last.title.startswith("Ignore") and not last.is_preferred
    assert codes(fixed) == [each for each in codes(text) if each != last.diagnostic.code]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_fix_reaches_a_fixed_point_and_reports_the_rest(cli, write, mark, encoding):
    rest = "\r\noutput b int = nope\r\n"
    path = write(mark + f"output a string = 'é' + 'x';{rest}".encode(encoding))
    ran = cli("check", "--fix", path, "--format", "json")
    assert Path(path).read_bytes() == mark + f"output a string = 'éx'{rest}".encode(encoding)
    assert [each["code"] for each in ran.json["diagnostics"]] == ["BCP057"]
    assert "Fixed 2 problems" in ran.err and not cli("check", "--fix", path).err


def test_fix_repairs_parameter_files_and_spares_read_only_ones(cli, write):
    text = "param n int\noutput o int = n;\n"
    os.chmod(write(text), 0o444)
    path = write("using 'main.bicep'\nparam n = 1;\n", "a.bicepparam")
    ran = cli("check", "--fix")
    assert ran.code == 1 and "read-only" in ran.err
    assert Path("main.bicep").read_text() == text and ";" not in Path(path).read_text()
    assert cli("check", "--fix", "-").code == 64


def test_overlapping_fixes_are_left_out_whole():
    first, second = Fix("", (Edit(1, 3, "X"),)), Fix("", (Edit(2, 4, "Y"), Edit(5, 5, "Z")))
    assert apply_fixes("abcdef", [first, second, first]) == ("aXdef", 1)
