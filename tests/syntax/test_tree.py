"""What the lexer and the parser make of valid text."""

import pytest

from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_expression, parse_parameter_file
from bicepvm.text import Source
from tests.syntax.helpers import parse


def expression(text):
    file = parse_expression(Source(text))
    assert file.findings == []
    return file.statements[0].value


def bracketed(node, text):
    if not isinstance(node, tree.Binary | tree.Ternary | tree.Unary | tree.Lambda):
        return text[node.start : node.end]
    shown, position = "", node.start
    for child in node.children():
        shown += text[position : child.start] + bracketed(child, text)
        position = child.end
    return f"({shown})"


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("a + b * c", "(a + (b * c))"),
        ("a - b + c", "(a - b + c)"),
        ("a ?? b || c && d == e < f + g", "(a ?? (b || (c && (d == (e < (f + g))))))"),
        ("a * b + c < d", "(((a * b) + c) < d)"),
        ("!a.b && -c[0]", "((!a.b) && (-c[0]))"),
        ("a ? b : c ? d : e", "(a ? b : (c ? d : e))"),
        ("a ?? b ? c : d", "((a ?? b) ? c : d)"),
        ("x => x ? 1 : 2", "(x => (x ? 1 : 2))"),
    ],
)
def test_precedence(text, grouped):
    assert bracketed(expression(text), text) == grouped


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"'\'\\\n\r\t\$'", "'\\\n\r\t$"),
        (r"'\u{D83D}\u{DE00}'", "😀"),
        ("'$ {} // /*'", "$ {} // /*"),
        ("'''\r\n${a}\\n\r\n'''", "${a}\\n\r\n"),
        ("'''\n\nx'''", "\nx"),
        ("''''x'''''", "'x''"),
        ("-0042", -42),
        ("null", None),
    ],
)
def test_literal_value(text, value):
    assert expression(text).value == value


def test_interpolation_keeps_texts_around_its_holes():
    node = expression("'a${b}${'c${d}'}e'")
    assert node.texts == ["a", "", "e"]
    assert [type(each) for each in node.holes] == [tree.Name, tree.Interpolation]


def test_access_chain_is_flat():
    steps = expression("a::b[?0].?c.d").steps
    assert [(each.operator, each.safe) for each in steps] == [
        ("::", False),
        ("[", True),
        (".", True),
        (".", False),
    ]


def test_comments_are_kept_even_in_skipped_text():
    text = "// one\r\nvar a = [ /* two\n*/ '// no' ] // three\nmodule m /* four */\n"
    assert [text[start:end] for start, end in parse(text).comments] == [
        "// one",
        "/* two\n*/",
        "// three",
        "/* four */",
    ]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("using 'main.bicep'\nvar a = 1\nparam p = a", []),
        ("using main", ["BCP009"]),
        ("param p int = 1", ["BCP018"]),
        ("output o int = 1", ["BCP007"]),
        ("@secure()\nparam p = 'a'", ["BCP130"]),
    ],
)
def test_parameter_file(text, codes):
    assert [each.code for each in parse_parameter_file(Source(text)).findings] == codes


@pytest.mark.parametrize(
    "text",
    [
        "resource r 'VirtualMetric/directors@2026-09-27' =\n  if (true) { name: 'a' }",
        "#disable-next-line a /* b\n c */\nvar a = 1",
        "#disable-next-line a // b /* c\nvar a = 1",
        "var a = map([1], (x,) => x)",
        "var a = -1!",
        "type t = { a: int[] }[]\nparam p t[*].a[*] = 1",
        "type t = [int, string]\nparam p t[1] = 'a'",
        "type t = { 'a b': int, *: bool }\nparam p t['a b'] = 1\nparam q t.* = true",
        "type t = !true\ntype u = -(1)\nparam p t = false\nparam q u = -1",
        "param p sys['string'] = 'a'",
        "type hop = { next: hop }?",
        "type hop = { next: maybe }\ntype maybe = hop?",
        "type hop = ([hop])?",
    ],
)
def test_what_bicep_accepts_is_no_error_and_can_be_formatted(cli, write, text):
    assert cli("check", write(text)).code == 0
    assert cli("fmt", "main.bicep").code == 0
    assert cli("check", "main.bicep").code == 0


def test_a_part_of_a_type_has_that_type(cli, write):
    assert "BCP027" in cli("check", write("type t = [int, string]\nparam p t[1] = 1")).out
