"""Every function, with a secret or an unknown in place of each argument in turn."""

import itertools
import json
import random

import pytest

from bicepvm.arm.language import table
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.plain import from_plain, to_plain
from bicepvm.model.values import HIDDEN, UNKNOWN, Array, Unknown, conceal, marks_of, reveal_all

WORD = "quokka"
SAMPLES = [
    *(WORD, f"A.B/{WORD}", f"data:,{WORD}", "2026-01-31", "P1D", "1", 1, 7471, 0.5, True, None),
    *([WORD, WORD], [{"a": WORD}, {"a": 7471}], {"a": WORD}, {"a": {"a": [WORD]}}),
]
LAMBDAS = ["lambda('x', lambdaVariables('x'))", "lambda('x', 'y', lambdaVariables('y'))"]
NAMES = sorted({*table.FUNCTIONS, *table.FORMS} - {"parameters", "variables", "newguid"})
ANYTHING = Unknown(types.ANY, "it is a test's")


def calls(name):
    """Expressions that call it, each with its parameters' values."""
    known = table.FUNCTIONS.get(name) or table.FORMS[name]
    for count in range(known.fewest, 1 + (3 if known.most is None else known.most)):
        for written in LAMBDAS if any(p.shape for p in getattr(known, "parameters", ())) else [""]:
            arguments = [
                written if written and known.parameter_at(n).shape else f"parameters('p{n}')"
                for n in range(count)
            ]
            used = [f"p{n}" for n in range(count) if arguments[n] != written]
            rows = list(itertools.product(SAMPLES, repeat=len(used)))
            for row in random.Random(0).sample(rows, min(len(rows), 200)):
                yield f"{name}({', '.join(arguments)})", dict(zip(used, row, strict=True))


def outcome(evaluate, expression, values):
    try:
        return evaluate(expression, **values)
    except EvaluationError as error:
        return error


def as_json(value):
    return json.dumps(to_plain(value))


@pytest.mark.parametrize("name", NAMES)
def test_a_secret_changes_nothing_but_what_is_shown(evaluate, name):
    for expression, plain in calls(name):
        values = {key: from_plain(each) for key, each in plain.items()}
        wanted = outcome(evaluate, expression, values)
        for hidden in {*itertools.combinations(values, 1), tuple(values)}:
            secrets = {key: conceal(values[key]) for key in hidden}
            found = outcome(evaluate, expression, values | secrets)
            failed = isinstance(found, EvaluationError)
            assert failed == isinstance(wanted, EvaluationError), (expression, plain, hidden)
            if not failed:
                assert as_json(reveal_all(found)) == as_json(wanted), (expression, plain, hidden)
            shown = (str(found) if failed else as_json(found)).lower()
            public = str([each for key, each in plain.items() if key not in hidden])
            for mark in (WORD, "7471"):
                assert mark in public or mark not in shown, (expression, plain, hidden)


@pytest.mark.parametrize("name", NAMES)
def test_an_unknown_gives_no_false_error_and_no_wrong_value(evaluate, name):
    for expression, plain in calls(name):
        values = {key: from_plain(each) for key, each in plain.items()}
        wanted = outcome(evaluate, expression, values)
        for key in values:
            found = outcome(evaluate, expression, values | {key: ANYTHING})
            if not isinstance(wanted, EvaluationError):
                assert not isinstance(found, EvaluationError), (expression, plain, key)
                assert marks_of(found) & UNKNOWN or as_json(found) == as_json(wanted)


@pytest.mark.parametrize(
    "expression",
    [
        "if(equals(parameters('s'), 'a'), 1, 2)",
        "or(like(parameters('s'), 'q*'), false())",
        "dataUri(parameters('s'))",
        "resourceId('A.B/c', parameters('s'))",
        "tryGet(createObject('quokka', 1), parameters('s'))",
        "groupBy(range(0, 1), lambda('x', parameters('s')))",
        "shallowMerge(createArray(createObject(parameters('s'), 1)))",
    ],
)
def test_what_a_secret_decides_is_hidden(evaluate, expression):
    assert to_plain(evaluate(expression, s=conceal(WORD))) == "***"


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("and(parameters('u'), false())", False),
        ("or(parameters('u'), true())", True),
        ("length(createArray(parameters('u')))", 1),
        ("shallowMerge(createArray(createObject('a', parameters('u'), 'b', 2))).b", 2),
        ("indexFromEnd(createArray(parameters('u'), 2), 1)", 2),
    ],
)
def test_what_an_unknown_cannot_change_is_known(evaluate, expression, wanted):
    assert evaluate(expression, u=ANYTHING) == wanted


@pytest.mark.parametrize(
    "expression",
    [
        "if(parameters('u'), 1, div(1, 0))",
        "and(parameters('u'), fail('no'))",
        "map(parameters('u'), lambda('x', fail('no')))",
        "distinct(createArray(parameters('u'), 1))",
        "groupBy(range(0, 2), lambda('x', parameters('u')))",
    ],
)
def test_what_an_unknown_decides_is_unknown(evaluate, expression):
    assert isinstance(evaluate(expression, u=ANYTHING), Unknown)


def test_a_secret_item_leaves_its_neighbours_shown(evaluate):
    items = Array([conceal(WORD), "a"])
    found = evaluate("tryIndexFromEnd(parameters('items'), 1)", items=items)
    assert (found, marks_of(found) & HIDDEN) == ("a", 0)


def test_distinct_hides_the_plain_twin_of_a_secret(evaluate):
    found = evaluate("distinct(parameters('items'))", items=Array([WORD, conceal(WORD), "a"]))
    assert WORD not in as_json(found)
    assert to_plain(reveal_all(found)) == [WORD, "a"]
