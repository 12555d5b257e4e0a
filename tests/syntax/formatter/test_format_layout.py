from pathlib import Path

import pytest

from bicepvm.syntax import formatter
from bicepvm.syntax.formatter import MeaningChangedError, format_text
from bicepvm.text import Source

LONG = "'" + "x" * 60 + "'"


def formatted(text):
    return format_text(Source(text), is_parameter_file=False)


# Bicep 0.29.47 gives the same for each of these.
AS_BICEP = [
    ("\n\nparam  a  int=- 1\n\n\n\nvar b=!a ", "param a int = -1\n\nvar b = !a"),
    ("var a = {b:[1,2,],c:{ }}", "var a = { b: [1, 2], c: {} }"),
    ("var a = {\nb:1,c:2}", "var a = {\n  b: 1\n  c: 2\n}"),
    ("var a = [1\n2]", "var a = [1, 2]"),
    ("var a = [1\n\n\n2\n\n]", "var a = [\n  1\n\n  2\n]"),
    ("var a = f(\n1,\n2)", "var a = f(1, 2)"),
    ("var a = f(LONG,LONG)", "var a = f(\n  LONG,\n  LONG\n)"),
    ("var a = f(LONG+LONG)", "var a = f(LONG + LONG)"),
    ("var a = map(b,x=>{\nc:x})", "var a = map(b, x => {\n  c: x\n})"),
    ("var a = f([\n1],b)", "var a = f(\n  [\n    1\n  ],\n  b\n)"),
    ("var a = b?LONG:LONG", "var a = b\n  ? LONG\n  : LONG"),
    ("var a = b?{\nc:1}:{}", "var a = b\n  ? {\n      c: 1\n    }\n  : {}"),
    ("var a = [for (x,i) in b:{\nc:x}]", "var a = [\n  for (x, i) in b: {\n    c: x\n  }\n]"),
    ("type a =\n|1\n|2", "type a = 1 | 2"),
    ("type a = LONG|LONG", "type a =\n  | LONG\n  | LONG"),
    ("@a( )\n\n// why\nparam b int", "@a()\n// why\nparam b int"),
    ("var a = { // why\nb:1   // so\n}", "var a = {\n  // why\n  b: 1 // so\n}"),
    ("var a = [ /* x */1,2/* y */ ]", "var a = [/* x */ 1, 2 /* y */]"),
    ("var a=' ${ b+1 } ${ c}'", "var a = ' ${b+1 } ${c}'"),
    ("var a = b\n?1\n:2 // why", "var a = b ? 1 : 2 // why"),
    ("type a = 1|2 // why", "type a = 1 | 2 // why"),
    ("var a={\n\tb:'''\n\t x  \n'''}", "var a = {\n  b: '''\n\t x  \n'''\n}"),
]
OUR_OWN = [
    ("var a = f(b,x=>x // why\n)", "var a = f(\n  b,\n  x => x // why\n)"),
    ("var a = f(b,[LONG,LONG])", "var a = f(b, [\n  LONG\n  LONG\n])"),
    ("var a = [1, // x\n2]", "var a = [\n  1 // x\n  2\n]"),
    ("type a = {@b()\nc:int}", "type a = {\n  @b()\n  c: int\n}"),
    ("type a = [1,LONG|LONG]", "type a = [\n  1\n  LONG\n    | LONG\n]"),
    ("var a = {// bicepvm: x\nb:1}", "var a = { // bicepvm: x\n  b: 1\n}"),
]


@pytest.mark.parametrize(("text", "expected"), AS_BICEP + OUR_OWN)
def test_layout(text, expected):
    text, expected = text.replace("LONG", LONG), expected.replace("LONG", LONG) + "\n"
    assert formatted(text) == expected
    assert formatted(expected) == expected


def test_a_line_may_have_120_characters():
    fitting = f"var a = ['{'x' * 108}']\n"
    assert len(fitting) == 121
    assert formatted(fitting) == fitting
    assert formatted(fitting.replace("x", "xx", 1)).count("\n") == 3


@pytest.mark.parametrize(("outside", "inside"), [("\r\n", "\n"), ("\n", "\r\n"), ("\r", "\n")])
def test_line_ends_are_kept_inside_and_outside_a_multiline_string(outside, inside):
    string = f"'''{inside}x{inside}'''"
    expected = f"var a = {string}{outside}var b = 1{outside}"
    assert formatted(f"var a={string}{outside}var b=1") == expected


@pytest.mark.parametrize("text", ["var a = [", "var a = 1.5", "module m 'm' = {}", "var a=[...b]"])
def test_a_file_with_errors_has_no_formatted_text(text):
    assert formatted(text) is None


def test_odd_indentation_is_not_taken_for_a_lost_bracket():
    text = "var a = [\n  ]\n  var b = [\ntrue\n]\n"
    assert formatted(text) == "var a = []\nvar b = [\n  true\n]\n"


def test_a_blank_file_becomes_empty():
    assert formatted(" \n\n") == formatted("") == ""


@pytest.mark.parametrize(
    ("opener", "closer"), [("[", "]"), ("{a:", "}"), ("f(1,", ")"), ("a?1:", ""), ("(", ")")]
)
def test_the_deepest_nesting(opener, closer):
    once = formatted(f"var a={opener * 127}1{closer * 127}")
    assert once.startswith("var a = ")
    assert formatted(once) == once


@pytest.mark.parametrize("wrong", ["var a = [1, -2]\n", "var a = [1 - 2] // c\n", "var a = [\n"])
def test_a_result_that_is_another_program_is_withheld(monkeypatch, wrong):
    monkeypatch.setattr(formatter, "render", lambda *_: wrong)
    with pytest.raises(MeaningChangedError):
        formatted("var a=[1,-2] // c")


def test_the_examples_are_formatted():
    paths = list((Path(__file__).parents[3] / "docs" / "examples").rglob("*.bicep*"))
    assert paths
    for path in paths:
        text = path.read_text(encoding="utf-8")
        is_parameters = path.suffix != ".bicep"
        assert (
            format_text(Source(text, str(path)), is_parameter_file=is_parameters, is_extended=True)
            == text
        )
