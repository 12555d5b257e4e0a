"""A short, seeded taste of `make fuzz`."""

import random

import pytest

import bicepvm
from tests.fuzzing import invariants
from tests.fuzzing.compare import Refusal, our_answer
from tests.fuzzing.expressions import Expressions
from tests.fuzzing.seeds import seeds, words

ONCE_FAILED = [
    b"\0${name} }\n",
    b"\0var a = 1 // ends in blanks, without a line break \t",
    b"\0var a = sys.?concat( [1],[2] )",
    b"\4func f(n int) array => map(range(0, n), i => i * n x",
    b"\4output o string = loadTextContent('a\\u{D800}')",
    b"\5test t 'a\\u{D800}.bicep' = {}",
    b"\5test t 'a\\u{0}.bicep' = {}",
]


@pytest.fixture
def scratch(tmp_path):
    folder = tmp_path / "scratch"
    folder.mkdir()
    with invariants.confined_to(folder):
        yield folder


@pytest.mark.parametrize("data", ONCE_FAILED)
def test_invariants_hold_for_what_fuzzing_found(data, scratch):
    invariants.exercise(data, scratch)


@pytest.mark.parametrize("kind", invariants.KINDS)
def test_invariants_hold_for_mutated_inputs(kind, scratch):
    chance, inserts = random.Random(kind), [b"", b"\xff", *words()]
    originals = [each for each in seeds() if each[0] == kind]
    for _ in range(250):
        data = chance.choice(originals)
        for _ in range(chance.randint(1, 2)):
            at = chance.randint(1, len(data))
            data = data[:at] + chance.choice(inserts) + data[at + chance.choice([0, 0, 1, 5]) :]
        invariants.exercise(data, scratch)


def test_the_checker_agrees_with_the_evaluator_on_random_expressions():
    expressions, types = Expressions(0), {"i": "int", "b": "bool", "s": "string", "o": "object"}
    valued = 0
    for kind in "ibsISo" * 100:
        expression = expressions.of_kind(kind, 3, {})
        answer = our_answer(expression)
        if isinstance(answer, Refusal):
            assert "VM015" not in answer.reason, expression
            continue
        valued += 1
        found = bicepvm.check_source(f"output o {types.get(kind, 'array')} = {expression}")
        assert [each for each in found if each.severity == "error"] == [], expression
    assert valued > 500


def test_a_safe_call_is_warned_about_as_bicep_refuses_it():
    found = bicepvm.check_source("output o int = sys.?length('a')")
    assert [each.code for each in found] == ["outside-subset"]


def test_inputs_see_only_the_scratch_folder(scratch):
    (scratch.parent / "outside.txt").write_text("text")
    path = scratch / "input.bicepparam"

    def codes(name):
        path.write_text(f"using 'main.bicep'\nparam name = loadTextContent('{name}')\n")
        return [each.code for each in bicepvm.check_file(path) if each.severity == "error"]

    assert codes("a.txt") == []
    assert codes("../outside.txt") == ["VM031"]
