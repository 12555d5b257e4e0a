"""No expression crashes, hangs or fills the memory."""

import random

import pytest

from bicepvm import limits
from bicepvm.arm.errors import ArmError
from bicepvm.arm.language import table
from bicepvm.model.budget import BudgetExhaustedError, EvaluationError

X = "lambdaVariables('x')"
LONG = "a" * 1_000_000
KNOWN = {**table.FUNCTIONS, **table.FORMS, "listKeys": table.LIST}
ATOMS = [
    *("0", "1", "-1", "9223372036854775807", "''", "'x'", "'é😀'", "'A.B/c'", "'/'", "'{0:N}'"),
    *("'9999-12-31T23:59:59-14:00'", "'0001-01-01T00:00:00+14:00'", "'-P1D'", "'u'", "'data:,%'"),
    *("true()", "null()", "json('1.5')", "range(0, 2)", "json('{x: [{}]}')", X, "'\ud800'"),
    *("parameters('secret')", "reference('A.B/c/d')", "'Full'"),
]
PIECES = [*"()[]',. -\"\n\\é", "''", "1", "x", "lambda(", "if("]


def nested(depth, before, after):
    return f"{before * depth}1{after * depth}"


def test_the_deepest_expression_is_evaluated(evaluate):
    assert evaluate(nested(limits.EXPRESSION_DEPTH, "add(1, ", ")")) == limits.EXPRESSION_DEPTH + 1


def test_the_deepest_lambdas_are_evaluated(output):
    assert output(nested(330, "map(range(0, 1), lambda('x', ", "))[0]")) == 1


@pytest.mark.parametrize(("before", "after"), [("string(", ")"), ("range(0, 2)[", "]")])
def test_a_deeper_one_is_refused(problem, before, after):
    assert "levels deep" in problem(nested(20_000, before, after))


def test_depth_adds_up_through_variables(problem):
    variables = {f"v{n}": f"[string(variables('v{n + 1}'))]" for n in range(3000)} | {"v3000": 1}
    assert "deep" in problem("1", {"variables": variables})


def test_a_long_chain_is_not_deep(evaluate):
    with pytest.raises(EvaluationError, match="property 'a' of null"):
        evaluate("null()" + ".a" * 20_000)


@pytest.mark.parametrize("grown", [f"concat({X}, {X})", f"dataUri({X})", f"createArray({X}, {X})"])
def test_growth_ends_at_a_limit(problem, grown):
    message = problem(f"string(reduce(range(0, 200), 'a', lambda('x', 'y', {grown})))")
    assert any(each in message for each in ("4 MiB", "too much work", "items"))


@pytest.mark.parametrize(
    "call",
    [
        "like(parameters('text'), '*b*')",
        "float(parameters('digits'))",
        "dataUriToString(parameters('uri'))",
        "dateTimeToEpoch(parameters('date'))",
        "tryGet(createObject(), parameters('text'))",
        "createObject(parameters('text'), 1)[parameters('text')]",
        "groupBy(range(0, 1), lambda('x', parameters('text')))",
        "resourceId('A.B/c', parameters('text'))",
        "map(range(0, 1), lambda(parameters('text'), 1))",
    ],
)
def test_long_text_is_paid_for(evaluate, call):
    values = {"digits": "0" * len(LONG), "uri": f"data:{LONG},", "date": "2026-01-31".ljust(10**6)}
    with pytest.raises(BudgetExhaustedError):
        evaluate(f"map(range(0, 500), lambda('n', {call}))", text=LONG, **values)


def generated(chance, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(ATOMS)
    name = chance.choice(sorted(KNOWN))
    known = KNOWN[name]
    count = chance.randint(known.fewest, known.fewest + 2 if known.most is None else known.most)
    arguments = [generated(chance, depth - 1) for _ in range(count)]
    for index, parameter in enumerate(getattr(known, "parameters", ())[:count]):
        if parameter.shape:
            arguments[index] = f"lambda('x', {arguments[index]})"
    return f"{name}({', '.join(arguments)}){chance.choice(['', '', '', '', '.x', '[0]'])}"


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gets_an_answer_that_shows_no_secret(azure, seed):
    chance, deployed = random.Random(seed), 0
    for _ in range(400):
        text = generated(chance, chance.randint(1, 3))
        if chance.random() < 0.25:
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(PIECES) + text[at + chance.randint(0, 2) :]
        template = {
            "parameters": {"secret": {"type": "securestring"}},
            "outputs": {"o": {"type": "array", "value": [f"[{text}]"]}},
        }
        try:
            answer = azure.deploy(template, {"secret": "quokka"})
            deployed += 1
        except ArmError as error:
            answer = error.to_json()
        assert "quokka" not in str(answer).lower(), text
        assert "InternalServerError" not in str(answer), text
    assert deployed > 50
