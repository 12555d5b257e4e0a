"""Each limit on the text, at it and past it, and inputs that must not take quadratic time."""

import time

import pytest

from bicepvm import limits
from tests.syntax.helpers import codes_in


def aliases(count):
    return "type t0 = int\n" + "".join(f"type t{n + 1} = t{n}\n" for n in range(count))


NESTINGS = {
    "parentheses": lambda n: f"var a = {'(' * n}1{')' * n}",
    "arrays": lambda n: f"var a = {'[' * n}{']' * n}",
    "objects": lambda n: f"var a = {'{k:' * n}1{'}' * n}",
    "calls": lambda n: f"var a = {'string(' * n}1{')' * n}",
    "negations": lambda n: f"var a = {'!' * n}true",
    "ternaries": lambda n: f"var a = {'true ? 1 : ' * n}2",
    "interpolations": lambda n: "var a = " + "'${" * n + "1" + "}'" * n,
    "object types": lambda n: f"type t = {'{k:' * n}int{'}' * n}",
    "array types": lambda n: f"type t = int{'[]' * n}",
}
LIMITED = {
    **{name: (build, limits.WRITTEN_NESTING) for name, build in NESTINGS.items()},
    "operands": (lambda n: "var a = " + "+".join("1" * n), limits.EXPRESSION_DEPTH),
    "accesses": (lambda n: "param p object\nvar a = p" + ".k" * (n - 1), limits.EXPRESSION_DEPTH),
    "aliases": (aliases, limits.TYPE_HOPS),
}


@pytest.mark.parametrize("name", LIMITED)
def test_depth(name):
    build, limit = LIMITED[name]
    assert codes_in(build(limit)) == []
    assert codes_in(build(limit + 1)) == ["VM013"]
    assert codes_in(build(limit * 20) + "\nvar late = trim()") == ["VM013", "BCP071"]


@pytest.mark.parametrize("filler", ["x", "é"])
def test_size_is_counted_in_bytes(filler):
    text = "//" + filler * ((limits.TEMPLATE_BYTES - 2) // len(filler.encode()))
    assert codes_in(text) == []
    assert codes_in(text + "x") == ["VM010"]


@pytest.mark.parametrize(
    ("head", "piece"),
    [
        ("", "var\n"),
        ("", "var a = (\n"),
        ("", "var a = [\n  1]\n"),
        ("", "var a = ) var b = ) "),
        ("", "@"),
        ("", '"'),
        ("var a = b", "[1 c]"),
        ("var a = [", "b c,"),
        ("var a = {\n", "  k: (\n"),
        ("var a = 1", " "),
    ],
)
def test_repeated_mistakes_take_linear_time(head, piece):
    started = time.process_time()
    assert "VM015" not in codes_in(head + piece * 10_000)
    assert time.process_time() - started < 5
