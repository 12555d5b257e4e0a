import pytest

from bicepvm.ide.navigation import definition, highlights, references
from tests.ide.fixtures import TEMPLATE, USING, at_cursor, marked, opened, resource

NESTED = resource("name: 'p'\nresource c 'children' = { name: 'c' }", "pipelines")
TYPED = "type t = { a: { b: int }[] }\nparam p t\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("param p int\nvar v = concat(p$0, ", "param «p» int"),
        ("var x = 1\nvar v = map([], x => x$0)", "var v = map([], «x» => x)"),
        ("type t = int\nparam p t$0[]", "type «t» = int"),
        (NESTED + "var v = r::c$0.id", "resource «c» 'children' = { name: 'c' }"),
        (TYPED + "var v = p.a[0].?b$0", "type t = { a: { «b»: int }[] }"),
        (TYPED + "var v = [for x in p.a: x.b$0]", "type t = { a: { «b»: int }[] }"),
        (TYPED + "param q t = { a: [{ b$0: 1 }] }", "type t = { a: { «b»: int }[] }"),
        (
            "var o = { 'a b': 1 }\nvar q = union(o, {})\nvar v = q['a$0 b']",
            "var o = { «'a b'»: 1 }",
        ),
    ],
)
def test_definition(text, line):
    assert marked(definition(*opened(text))) == [line]


@pytest.mark.parametrize("text", ["var v = w$0", "var a = b.x\nvar b = a.x$0", "var v = 1$0"])
def test_no_definition(text):
    assert definition(*opened(text)) == []


@pytest.mark.parametrize(
    ("parameters", "line"),
    [
        ("using 'ma$0in.bicep'", "«»type t = { a: { b: int }[] }"),
        (USING + "param p$0 = {}", "param «p» t"),
        (USING + "param p = { a$0: [] }", "type t = { «a»: { b: int }[] }"),
    ],
)
def test_from_a_parameter_file_to_its_template(parameters, line):
    found = definition(*opened(TYPED, parameters))
    assert (found[0].source.path, marked(found)) == (TEMPLATE, [line])


@pytest.mark.parametrize(("here", "there"), [("$0", ""), ("", "$0")])
def test_references_cross_files(here, there):
    cursor = opened(f"param p{here} int\nvar v = p", f"{USING}param p{there} = 1")
    uses = ["var v = «p»", "param «p» = 1"]
    assert marked(references(*cursor, include_declaration=False)) == uses
    assert marked(references(*cursor, include_declaration=True)) == ["param «p» int", *uses]


def test_references_to_a_property():
    cursor = opened(TYPED + "var v = p.a$0\nvar other = { a: 1 }", USING + "param p = { a: [] }")
    found = references(*cursor, include_declaration=False)
    assert marked(found) == ["var v = p.«a»", "param p = { «a»: [] }"]


def test_highlights_leave_out_a_namesake():
    found = highlights(*at_cursor("var x = 1\nvar v = map([x$0], x => x)"))
    assert found == [((4, 5), True), ((23, 24), False)]
