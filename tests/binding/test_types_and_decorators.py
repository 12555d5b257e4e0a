"""Written types, and where each decorator may stand."""

import pytest

import bicepvm
from tests.syntax.helpers import assert_marked, errors_in

MISTAKES = [
    "param p «BCP302|String»",
    "param p { k: «BCP302|missing»[] }",
    "var v = 1\nparam p «BCP302|v»",
    "param p («BCP302|'a' | 1»)[]",
    "param p «BCP302|string | null»",
    "param p 'a' | «BCP302|missing»",
    "@minValue(1)\nparam p «BCP302|missing» = 1",
    "param p { «BCP025|k»: int, «BCP025|K»: int }",
    "type t = { k: «BCP079|t» }",
    "type a = «BCP080|b»\ntype b = «BCP080|a»\nparam p a = 1",
    "param p int[] = «BCP027|'a'»",
    "output o bool = «BCP033|'true'»",
    "@description(«BCP032|p»)\nparam p string",
    "@description(«BCP070|1»)\nparam p int",
    "@secure«BCP071|(true)»\nparam p string",
    "@«BCP082|descripton»('d')\nparam p int",
    "@az.«BCP107|description»('d')\nparam p int",
    "«BCP124|@minValue(1)»\nparam p int[]",
    "«BCP124|@secure()»\noutput o int = 1",
    "@«BCP125|allowed»([1])\ntype t = int",
    "@«BCP126|metadata»({})\nvar a = 1",
    "@«BCP127|batchSize»(1)\nresource p PIPELINE existing = { name: 'p' }",
    "@«BCP129|minValue»(1)\noutput o int = 1",
    "«VM003|@export()»\nvar a = 1",
    "@minValue(1)\n«VM006|@sys.minValue(2)»\nparam p int",
]

VALID = [
    "type t = { next: t?, more: t[] }",
    "param p 'a' | null",
    "param p sys.string",
    "param p secureObject",
    "@minValue(1)\nparam p int?",
    "@minLength(1)\nparam p t\ntype t = string[]",
    "@secure()\nparam p { k: int }",
    "param description string\n@sys.description('d')\nparam p int",
    "metadata description = 'd'\n@description('d')\noutput description int = 1",
    "@batchSize(2)\nresource p PIPELINE = [for n in ['a']: { name: n, CONTENT }]",
]


@pytest.mark.parametrize("marked", MISTAKES)
def test_mistake_is_underlined(marked):
    assert_marked(marked)


@pytest.mark.parametrize("text", VALID)
def test_valid(text):
    assert errors_in(text) == []


def test_a_decorator_that_a_parameter_hides_is_only_warned_about():
    found = bicepvm.check_source(
        "@description('d')\nparam description string\noutput o string = description"
    )
    assert [(each.code, each.help) for each in found] == [
        ("outside-subset", "Change it to sys.description")
    ]
