"""Names, references, calls and cycles."""

import pytest

from bicepvm.binding.binder import bind_template
from tests.syntax.helpers import assert_marked, errors_in, parse

MISTAKES = [
    "var a = { «BCP025|k»: 1, «BCP025|'K'»: 2, «BCP025|k»: 3 }",
    "var «BCP028|a» = 1\ntype «BCP028|a» = int\nparam «BCP028|a» int",
    "metadata «BCP028|m» = 1\nmetadata «BCP028|m» = 2",
    "var «BCP028|sys» = 1",
    "var a = [for «BCP028|az» in [1]: 1]",
    "var a = map([1], («BCP028|n», «BCP028|n») => 1)",
    "var a = 1\nmetadata m = [«BCP032|a»]",
    "metadata m = «BCP032|deployment»().name",
    "var a = [for n in «BCP057|n»: n]",
    "var a = [for n in [1]: n]\nvar b = «BCP057|n»",
    "metadata m = 1\nvar a = «BCP057|m».k",
    "type t = int\nvar a = «BCP057|t»",
    "var a = filter([1], «BCP057|missing»)",
    "var a = map([1], n => «BCP059|n»())",
    "metadata m = sys.«BCP065|utcNow»()",
    "var a = map(«BCP070|n => n», [1])",
    "var a = sort([1], «BCP070|n => true»)",
    "var a = toObject([1], n => 'k', «BCP070|1»)",
    "var a = trim«BCP071|( )»",
    "var v = p\nparam p int = «BCP072|v»",
    "var a = «BCP079|a».k",
    "var a = «BCP080|b»\nvar b = «BCP080|c»\nvar c = «BCP080|a»\nvar d = a",
    "var a = sys.«BCP082|missing»(«BCP057|other»)",
    "var a = 'x'.«BCP107|trim»()",
    "var a = («BCP242|n => missing»)",
    "var a = map([1], true ? «BCP242|n => n» : «BCP242|n => 1»)",
    "targetScope = «VM004|'Tenant'»",
    "var a = «VM005|loadJsonContent»('a.json')",
]

VALID = [
    "var a = b\nvar b = 1",
    "param a int\noutput a int = a\nmetadata a = 1",
    "output sys int = 1",
    "var n = [1]\nvar a = [for n in n: n]",
    "var a = map([[1]], n => map(n, n => n))",
    "param a array = map([1], n => newGuid())",
    "var o = { a: 1 }\nvar a = o.a",
]


@pytest.mark.parametrize("marked", MISTAKES)
def test_mistake_is_underlined(marked):
    assert_marked(marked)


@pytest.mark.parametrize("text", VALID)
def test_valid(text):
    assert errors_in(text) == []


def test_a_cycle_is_spelt_out():
    first, _ = errors_in("var low = high\nvar high = low")
    assert "low → high → low" in first.message


def test_only_the_first_unknown_names_get_suggestions():
    errors = errors_in("var port = 1\nvar a = [" + "prot," * 30 + "]")
    assert ["'port'" in each.message for each in errors] == [True] * 25 + [False] * 5


def test_declarations_are_ordered_after_what_they_use():
    bindings = bind_template(parse("output o int = b\nvar b = a\nvar z = 1\nparam a int"))
    assert [each.name for each in bindings.ordered] == ["a", "b", "o", "z"]
