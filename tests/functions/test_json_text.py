import pytest

from bicepvm import TemplateError, evaluate_expression
from bicepvm.functions.json_text import JsonError, parse_json
from bicepvm.model.budget import Budget, BudgetExhaustedError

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


# A long text is first offered to the standard library's parser.
LONG = " " * 1000


@pytest.mark.parametrize(
    "text",
    [
        '{"a": [1, 2.5, true, null], "b": {}, "A": "\\ud83d"}',
        "[1, /* lenient */ 2,]",
        '["' + "[" * 200 + '"]',
        "[" * 128 + "]" * 128,
    ],
)
def test_long_and_short_texts_read_alike(text):
    assert repr(parse_json(text + LONG, Budget())) == repr(parse_json(text, Budget()))


@pytest.mark.parametrize("padding", ["", LONG], ids=["short", "long"])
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
def test_error_gives_the_place_but_not_the_text(text, offset, padding):
    with pytest.raises(JsonError) as raised:
        parse_json(text + padding, Budget())
    assert raised.value.offset == offset
    assert "hunter2" not in str(raised.value)


def test_items_count_against_the_budget():
    with pytest.raises(BudgetExhaustedError):
        parse_json(str([0] * 1000), Budget(1000))
