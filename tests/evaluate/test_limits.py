import pytest

from bicepvm import check_source, limits
from bicepvm.analysis.template import analyse
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.text import Source
from tests.check.helpers import SECURE, errors, needing, resource, without_untidiness

LONG = "var long = padLeft('', 1000000, 'k')\nvar keyed = { '${long}': 1 }\n"


def doubled(times, seed="1"):
    lines = [f"var v{n + 1} = [v{n}, v{n}]\n" for n in range(times)]
    return f"var v0 = {seed}\n" + "".join(lines)


def nested(levels):
    return f"reduce(range(0, {levels}), 1, (inner, n) => [inner])"


def chained(count):
    return "var v0 = 1\n" + "".join(f"var v{n + 1} = v{n}\n" for n in range(count))


def steps(expression, declarations=""):
    template = analyse(Source(f"{declarations}output o object = {{ a: {expression} }}"))
    evaluator = Evaluator(template.bindings, offline_context())
    for symbol in template.bindings.of_kind("variable"):
        evaluator.run(symbol.node)
    before = evaluator.budget.left
    evaluator.run(template.bindings.of_kind("output")[0].value, handed_on=True)
    return before - evaluator.budget.left


@pytest.mark.parametrize(
    ("within", "past"),
    [
        (needing("length(range(0, 10000))"), needing("length(range(0, 10001))")),
        (needing("length(padLeft('', 4194304))"), needing("length(padLeft('', 4194305))")),
        (doubled(17) + needing("v17"), doubled(18) + needing("v18")),
        (needing(nested(128)), needing(nested(129))),
        (chained(240) + needing("v240"), chained(260) + needing("v260")),
        (
            "var v = [for i in range(0, 800): i]\n" + needing("v"),
            "var v = [for i in range(0, 801): i]\n" + needing("v"),
        ),
    ],
    ids=["range", "string", "items", "depth", "evaluation", "loop"],
)
def test_limit(within, past):
    assert errors(within) == []
    assert errors(past) == ["VM041"]


def test_a_chain_is_one_level():
    assert errors(needing(" + ".join(["1"] * 900))) == []


HEAVY = "length(map(range(0, 100), i => length(padLeft('', 4000000))))"


@pytest.mark.parametrize(
    ("template", "code"),
    [
        (f"metadata m = {HEAVY}", "VM014"),
        (f"param a int = 1\nparam b int = a + {HEAVY}", "VM031"),
        (needing(HEAVY), "VM041"),
    ],
)
def test_too_much_work(template, code):
    (found,) = without_untidiness(check_source(template))
    assert (found.code, "too much work" in found.message) == (code, True)


@pytest.mark.parametrize(
    "expression",
    [
        "{ a: 1 }[?long]",
        "contains({ a: 1 }, long)",
        "length(createObject(long, 1))",
        "length(objectKeys(keyed))",
        "length(union({ a: 1 }, keyed))",
        "length(union([keyed], []))",
        "keyed == { a: 1 }",
        "long =~ 'a'",
        "[long, long]",
    ],
)
def test_long_text_is_charged_for(expression):
    assert steps(expression, LONG) >= 1_000_000 // limits.CHARACTERS_PER_STEP


def test_what_is_handed_on_is_charged_for():
    assert steps("v10", doubled(10)) >= 2**11


def test_a_huge_name_of_shared_secrets_is_refused():
    template = SECURE + doubled(60, "pw") + resource("pipelines", "{ name: any(v60) }")
    assert errors(template, pw="made-up") == ["VM041"]


def test_a_value_too_large_to_check():
    choices = " | ".join(map(str, range(600)))
    (found,) = check_source(f"param p ({choices})[]", parameters={"p": [599] * 600})
    assert (found.code, "too large to check" in found.message) == ("VM031", True)
