import pytest

from bicepvm import TemplateError, evaluate_expression, limits
from bicepvm.functions.json_text import JsonError, parse_json
from bicepvm.model.budget import Budget, BudgetExhaustedError
from bicepvm.model.plain import to_plain

VALUES = [
    (
        r"""json('{a: \'x"\', $b: [1, 2,], /* c */ "d": null, // e\n}')""",
        {"a": 'x"', "$b": [1, 2], "d": None},
    ),
    (r"""json('"\\ud83d\\ude00\\/\\ud83d"')""", "😀/\ufffd"),
    ("json('[-0, 1e2, -0.5]')", [0, 100.0, -0.5]),
    ("""string(json('{"a": 1, "b": 2, "A": 3}'))""", '{"b":2,"A":3}'),
    ("string(json('[2.0, 1e21]'))", "[2.0,1E+21]"),
    (
        r"""string(['"\\/\n\u{1F}\u{7F}\u{85}\u{2028}é'])""",
        '["\\"\\\\/\\n\\u001f\x7f\\u0085\\u2028é"]',
    ),
]

REFUSALS = [
    ("json('')", "the text ends"),
    ("json('True')", "line 1, column 1"),
    (r"json('[1,\n 2 3]')", "line 2, column 4"),
    ("string(map(range(0, 50), i => padLeft('', 100000)))", "4 MiB"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": 0, "b": {}, "A": [1, 2.5, true, null]}', {"b": {}, "A": [1, 2.5, True, None]}),
        ("[1, /* lenient */ 2,]", [1, 2]),
        ('["' + "[" * 200 + '"]', ["[" * 200]),
    ],
)
def test_what_a_text_reads_as(text, expected):
    assert repr(to_plain(parse_json(text, Budget()))) == repr(expected)


def test_the_deepest_nesting_is_read():
    assert parse_json("[" * 128 + "]" * 128, Budget()).depth == 128


def test_the_largest_value_leaves_most_of_the_budget():
    budget = Budget()
    parse_json(str([0] * limits.VALUE_ITEMS), budget)
    assert budget.left > limits.WORK_STEPS * 0.9


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ('{"key": hunter2}', 8),
        ('{"key" "hunter2"}', 7),
        ('["hunter2', 1),
        ('"hunter2\\x"', 8),
        ("{,}", 1),
        ("[1,,2]", 3),
        ("1 2", 2),
        ("1 /* hunter2", 2),
        ("010", 0),
        ("[NaN]", 1),
        ("[1e999]", 1),
        ("[9223372036854775808]", 1),
        pytest.param("9" * 5000, 0, id="thousands of digits"),
        pytest.param("[" * 129 + "]" * 129, 128, id="one level too deep"),
        pytest.param("[" * 100_000, 128, id="far too deep"),
    ],
)
def test_error_gives_the_place_but_not_the_text(text, offset):
    with pytest.raises(JsonError) as raised:
        parse_json(text, Budget())
    assert raised.value.offset == offset
    assert "hunter2" not in str(raised.value)


def test_items_count_against_the_budget():
    with pytest.raises(BudgetExhaustedError):
        parse_json(str([0] * 1000), Budget(1000))
