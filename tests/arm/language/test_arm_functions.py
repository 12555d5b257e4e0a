import json
import re

import pytest

from bicepvm.arm.ids import Scope
from bicepvm.arm.language import table
from bicepvm.arm.language.functions import PURE
from bicepvm.functions import FUNCTIONS

GROUP = "/subscriptions/sub/resourceGroups/rg"
OWN = [name for name, each in PURE.items() if FUNCTIONS.get(name) is not each]
SPECIFIED = """
    parameters variables resourceGroup subscription tenant deployment environment resourceId
    subscriptionResourceId tenantResourceId extensionResourceId reference copyIndex true false null
    not and or if bool coalesce equals less lessOrEquals greater greaterOrEquals concat format
    uniqueString guid newGuid toLower toUpper string int float json length empty first last take
    skip split replace substring trim padLeft startsWith endsWith contains indexOf lastIndexOf like
    base64 base64ToString base64ToJson dataUri dataUriToString uri uriComponent uriComponentToString
    union intersection createArray createObject items objectKeys shallowMerge tryGet indexFromEnd
    tryIndexFromEnd distinct join array range add sub mul div mod min max utcNow dateTimeAdd
    dateTimeFromEpoch dateTimeToEpoch filter map reduce sort toObject groupBy mapValues
"""
X = "lambdaVariables('x')"
DAY = "'2026-01-31T08:00:00Z'"
EAST = "'2026-01-31T08:00:00+02:00'"
# The dates, data URIs, merges and safe reads follow what `bicep build-params` 0.29.47 answers.
# The functions that DataStream shares are run by tests/arm/compiled.
VALUES = {
    "TOLOWER('A')": "a",
    "createObject('Tls', createArray(1, 2)).tls[1]": 2,
    "and(true(), true(), false())": False,
    "or(false(), false(), true())": True,
    "and(false(), fail('no'))": False,
    "or(true(), fail('no'))": True,
    "if(false(), fail('no'), 2)": 2,
    "not(true())": False,
    "coalesce(null(), null(), 0)": 0,
    "equals(1, true())": False,
    "equals('a', 'A')": False,
    "equals(float(1), 1)": True,
    "less(float('1.5'), float('2.5'))": True,
    "greaterOrEquals(2, float('2.5'))": False,
    "float(' -1.5e2 ')": -150.0,
    "float('.25')": 0.25,
    "like('abc', 'ABC')": True,
    "like('abc', 'ab')": False,
    "like('', '*')": True,
    "like('a', 'a*a')": False,
    "like('abab', '*ab*ab')": True,
    "like('abc', 'a?c')": False,
    "like('abc', 'b*')": False,
    "base64ToJson('e2E6MX0=')": {"a": 1},
    "dataUri('é a')": "data:text/plain;charset=utf-8;base64,w6kgYQ==",
    "dataUri(createObject('a', 1))": "data:application/json;charset=utf-8;base64,eyJhIjoxfQ==",
    "dataUriToString('data:,a%20b+c')": "a b c",
    "dataUriToString('data:text/plain;charset=utf8;base64,w6k=')": "é",
    "dataUriToString('DATA:;BASE64,bG9n')": "log",
    'distinct(json(\'[1, true, "a", "A", [1], [1], 1]\'))': [1, True, "a", "A", [1]],
    "shallowMerge(json('[{a: 1, b: 2}, {A: 3}, {b: null}]'))": {"a": 3, "b": None},
    "shallowMerge(createArray())": {},
    "tryGet(null(), 'a')": None,
    "tryGet('text', 'a')": None,
    "tryGet(createArray(1), -1)": None,
    "tryGet(json('{a: null}'), 'a', 'b')": None,
    "tryGet(json('{a: {b: [7]}}'), 'A', 'b', 0)": 7,
    "indexFromEnd(range(0, 3), 3)": 0,
    "tryIndexFromEnd(range(0, 3), 0)": None,
    "tryIndexFromEnd(range(0, 3), 4)": None,
    "tryIndexFromEnd(null(), 1)": None,
    "tryIndexFromEnd(json('[{a: 1}]'), 1, 'a')": 1,
    f"groupBy(createArray('a', 'b', 'A'), lambda('x', {X}))": {"a": ["a", "A"], "b": ["b"]},
    f"mapValues(json('{{b: 1, a: 2}}'), lambda('X', add({X}, 1)))": {"b": 2, "a": 3},
    f"map(range(1, 1), lambda('x', createArray(map(range(5, 1), lambda('x', {X})), {X})))": [
        [[5], 1]
    ],
    "resourceId('A.B/c/d', 'e', 1)": f"{GROUP}/providers/A.B/c/e/d/1",
    "resourceId('A.B/c/', 'e')": f"{GROUP}/providers/A.B/c/e",
    "resourceId('g', 'A.B/c', 'e')": "/subscriptions/sub/resourceGroups/g/providers/A.B/c/e",
    "resourceId('s', 'g', 'A.B/c', 'e')": "/subscriptions/s/resourceGroups/g/providers/A.B/c/e",
    "resourceId('', 'A.B/c', 'e')": "/subscriptions/sub/resourceGroups//providers/A.B/c/e",
    "subscriptionResourceId('A.B/c', 'e')": "/subscriptions/sub/providers/A.B/c/e",
    "createArray(resourceGroup().id, resourceGroup().location)": [GROUP, "westeurope"],
    "deployment().name": "main",
    "dateTimeAdd('20260131T080000Z', 'P1D')": "2026-02-01T08:00:00Z",
    "dateTimeAdd('1/3/2026', 'PT1H')": "2026-01-03T01:00:00Z",
    "dateTimeAdd('Sat, 31 Jan 2026 08:00:00 GMT', 'P1D')": "2026-02-01T08:00:00Z",
    "dateTimeAdd('2024-02-29T08:00:00.123Z', 'P1Y1M')": "2025-03-30T08:00:00Z",
    "dateTimeAdd('2026-03-31T08:00Z', '-P1M1D')": "2026-02-28T08:00:00Z",
    "dateTimeAdd('0001-01-01T00:00:00Z', 'P1D')": "0001-01-02T00:00:00Z",
    f"dateTimeAdd({DAY}, 'P12M')": "2027-01-31T08:00:00Z",
    f"dateTimeAdd({DAY}, 'PT1.5S', 'o')": "2026-01-31T08:00:01.5000000+00:00",
    f"dateTimeAdd({DAY}, 'P1D', '')": "02/01/2026 08:00:00 +00:00",
    f"dateTimeAdd({EAST}, 'P1D')": "2026-02-01T08:00:00Z",
    f"dateTimeAdd({EAST}, 'P1D', 'u')": "2026-02-01 06:00:00Z",
    f"dateTimeAdd({EAST}, 'P1D', 'HH z zz K \\z')": "08 +2 +02 +02:00 z",
    "dateTimeFromEpoch(-1)": "1969-12-31T23:59:59Z",
    "dateTimeToEpoch('1969-12-31T23:59:59.5Z')": -1,
    "dateTimeToEpoch('1/3/2026 2:05:00 PM')": 1767449100,
    "dateTimeToEpoch('1970-01-01T02:00:00+02:00')": 0,
}
PROBLEMS = {
    "toLowr('a')": "Did you mean 'toLower'",
    "any(1)": "no function any()",
    "if(true(), 1)": "takes 3 arguments, but is given 2",
    "if(true(), 1, toLower())": "toLower() takes 1 argument",
    "if(1, 1, 1)": "bool",
    "and(true(), 'a')": "bool",
    "add('a', 'b')": "add()",
    "add(9223372036854775807, 1)": "64-bit",
    "div(1, 0)": "zero",
    "less(1, 'a')": "less()",
    "null().a": "Use tryGet()",
    "createObject().a": "Use tryGet()",
    "tryGet(json('{a: {}}'), 'a', 'b')": "no property 'b'. Use tryGet()",
    "float('nan')": "the text of a number",
    "float('1e999')": "the text of a number",
    "dataUriToString('log')": "A data URI is",
    "dataUriToString('data:;charset=iso-8859-1;base64,6Q==')": "utf-8",
    "shallowMerge(createArray(null()))": "merges objects, not null",
    "indexFromEnd(range(0, 3), 0)": "counts from 1",
    f"groupBy(range(0, 1), lambda('x', {X}))": "string",
    "map(range(0, 1), 1)": "must be a lambda()",
    "map(range(0, 1), lambda('a', 'b', 'c', 1))": "cannot have 3 variables",
    "map(range(0, 1), lambda(1, 1))": "takes a name",
    "lambda('x', 1)": "such as map()",
    X: "No lambda around this",
    "copyIndex()": "inside a copy loop",
    "copyIndex('hubs')": "named 'hubs'",
    "copyIndex(1, 'hubs')": "a loop's name, an offset",
    "parameters(1)": "takes a name",
    "reference(1)": "a resource's name or id",
    "reference('a', '1', 'Half')": "can only be 'Full'",
    "listKeys('a')": "takes 2 to 3 arguments",
    "fail('No hubs.')": "No hubs.",
    "resourceId('a', 'b')": "needs a resource type",
    "resourceId('A.B/c/d', 'e')": "takes 2 name segments",
    "dateTimeAdd('20260131', 'P1D')": "not a date",
    "dateTimeAdd('2026-02-30', 'P1D')": "not a date",
    f"dateTimeAdd({DAY}, 'P1W')": "Write weeks as days",
    f"dateTimeAdd({DAY}, 'PT')": "not a duration",
    f"dateTimeAdd({DAY}, 'P999999999Y')": "1 to 9999",
    f"dateTimeAdd({DAY}, 'P1D', 'z')": "format of one character",
    "dateTimeFromEpoch(9223372036854775807)": "1 to 9999",
}


@pytest.mark.parametrize("name", OWN)
def test_examples(output, name):
    assert f"{name}(" in PURE[name].example
    assert output(PURE[name].example) is True


@pytest.mark.parametrize("expression", VALUES)
def test_values(output, expression):
    # Compared as JSON, because True == 1 in Python.
    assert json.dumps(output(expression)) == json.dumps(VALUES[expression])


@pytest.mark.parametrize("expression", PROBLEMS)
def test_problems(problem, expression):
    assert PROBLEMS[expression] in problem(expression)


def test_every_specified_function_is_declared():
    assert set(SPECIFIED.lower().split()) - {*table.FUNCTIONS, *table.FORMS} == set()


@pytest.mark.parametrize("name", table.UNSUPPORTED)
def test_an_unsupported_function_is_refused_even_where_it_is_not_reached(problem, name):
    assert f"{name}() is not supported" in problem(f"if(true(), 1, {name}('a'))")


def test_time_and_chance(output):
    now, one, other = output("createArray(utcNow(), newGuid(), newGuid())")
    assert re.fullmatch(r"\d{8}T\d{6}Z", now)
    assert (len(one), one == other) == (36, False)


def test_an_id_takes_the_level_of_the_deployment(output):
    ids = [output("resourceId('A.B/c', 'd')", scope=each) for each in (Scope("sub"), Scope())]
    assert ids == ["/subscriptions/sub/providers/A.B/c/d", "/providers/A.B/c/d"]


@pytest.mark.parametrize(
    ("expression", "scope", "wanted"),
    [
        ("resourceGroup()", Scope("sub"), "no answer in a deployment to a subscription"),
        ("subscription()", Scope(), "no answer in a deployment to a tenant"),
        ("resourceId('g', 'A.B/c', 'd')", Scope(), "subscription too"),
        ("subscriptionResourceId('A.B/c', 'd')", Scope(), "a subscription's id"),
    ],
)
def test_what_a_higher_scope_lacks(problem, expression, scope, wanted):
    assert wanted in problem(expression, scope=scope)


@pytest.mark.parametrize(
    "expression",
    [
        "reference('v').vaultUri",
        "reference('v', '1', 'full').properties.VAULTURI",
        "tryGet(reference('v'), 'vaultUri')",
        "tryGet(reference('v', '1', 'Full'), 'properties', 'vaultUri')",
    ],
)
def test_every_way_of_reading_finds_a_stand_in(output, expression):
    vault = {"type": "Microsoft.KeyVault/vaults", "apiVersion": "1", "name": "v", "location": "x"}
    assert output(expression, {"resources": [vault]}) == "https://v.vault.azure.net/"
