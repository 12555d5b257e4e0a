"""A resource's type, body, parent and loop."""

import pytest

from tests.syntax.helpers import assert_marked, errors_in

ONE = "resource one PIPELINE existing = { name: 'one' }\n"
MANY = "resource many PIPELINE existing = [for n in ['a']: { name: n }]\n"
KID = "resource kid 'children' existing = { name: 'kid' }"


def holding(nested, name="'p'"):
    return f"resource p PIPELINE existing = {{\n  name: {name}\n  {nested}\n}}\n"


MISTAKES = [
    "resource p «BCP029|'VirtualMetric/pipelines@'» existing = { name: 'p' }",
    "param p «BCP029|resource PIPELINE»",
    "resource «BCP035|p» PIPELINE existing = {}",
    "resource p PIPELINE existing = { name: «BCP036|null» }",
    ONE + "resource p PIPELINE = { name: 'p', CONTENT, dependsOn: «BCP036|one» }",
    "resource p PIPELINE existing = { «BCP037|nme»: 'p' }",
    "resource p PIPELINE existing = { name: 'p', «BCP073|properties»: {} }",
    "resource c CHILD existing = { parent: «BCP079|c», name: 'c' }",
    "resource c CHILD existing = { parent: «BCP057|missing», name: 'c' }",
    holding(KID) + "var a = «BCP057|kid».id",
    holding(KID) + "var a = p::«BCP057|missing».id",
    holding(KID) + "param a string = «BCP072|p»::kid.id",
    holding(KID, name="«BCP080|kid».name"),
    holding(KID.replace("kid", "«BCP028|sys»", 1)),
    MANY + "var a = length(«BCP144|many»)",
    MANY + "resource c CHILD existing = { parent: «BCP144|many», name: 'c' }",
    holding("resource kids 'children' existing = [for n in ['a']: { name: n }]")
    + "var a = «BCP144|p::kids»",
    holding("resource kid «BCP156|CHILD» existing = { name: 'kid' }"),
    f"resource p PIPELINE existing = [for n in ['a']: {{\n  name: n\n  «BCP160|{KID}»\n}}]",
    holding(KID) + "resource c CHILD existing = { parent: «BCP171|p::kid», name: 'c' }",
    ONE + "resource p PIPELINE existing = [for n in «BCP178|one.properties».k: { name: n }]",
    ONE + "var v = [one.id]\nresource p PIPELINE existing = [for n in «BCP178|v»: { name: n }]",
    holding("resource kid 'children' existing = { name: 'kid', «VM007|parent»: p }"),
    "resource p «VM020|'VirtualMetric/pipes@2026-09-27'» existing = { name: 'p' }",
    "resource p «VM021|'VirtualMetric/pipelines@2020-01-01'» existing = { name: 'p' }",
    "resource c «VM022|CHILD» existing = { name: 'c' }",
    ONE + "resource p PIPELINE existing = { name: 'p', «VM023|parent»: one }",
]

VALID = [
    "resource p 'virtualmetric/PipeLines@2026-09-27' existing = { 'name': 'p' }",
    holding(KID.replace("'children'", "'children@2026-09-27'")) + "var a = p::kid.id",
    holding(KID) + "var kid = 1",
    MANY + "resource p PIPELINE = { name: 'p', CONTENT, dependsOn: [many, many[0]] }",
    MANY + "resource c CHILD existing = { parent: many[0], name: 'c' }",
]


@pytest.mark.parametrize("marked", MISTAKES)
def test_mistake_is_underlined(marked):
    assert_marked(marked)


@pytest.mark.parametrize("text", VALID)
def test_valid(text):
    assert errors_in(text) == []
