import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("string(false)", "False"),
    ("string(null)", ""),
    ("string(json('1.50'))", "1.5"),
    ("string({ b: [true, null], a: 'x' })", '{"b":[true,null],"a":"x"}'),
    (r"int(' +007\n')", 7),
    ("int('-9223372036854775808')", -(2**63)),
    ("int(padLeft('1', 5000, '0'))", 1),
    ("bool(' FALSE ')", False),
    ("bool('True')", True),
    ("bool(-1)", True),
    ("bool(0)", False),
    ("not(false)", True),
    ("min(3, -1, 2)", -1),
    ("min([4])", 4),
    ("max([3, 9, 2])", 9),
    ("range(-1, 3)", [-1, 0, 1]),
    ("range(5, 0)", []),
    ("length(range(0, 10000))", 10000),
]

REFUSALS = [
    ("string(map(range(0, 30), i => range(0, 10000)))", "262,144 items"),
    ("int('1_000')", "cannot convert"),
    (r"int('\u{661}')", "cannot convert"),
    ("int('-')", "cannot convert"),
    ("int('9223372036854775808')", "64-bit"),
    ("int(padLeft('', 5000, '9'))", "64-bit"),
    ("bool('1')", "cannot convert"),
    ("min(any([true]))", "found a bool"),
    ("min(any([1]), any(2))", "found an array"),
    ("max([])", "array is empty"),
    ("range(0, -1)", "not -1"),
    ("range(0, 10001)", "not 10,001"),
    ("range(9223372036854775807, 2)", "64-bit"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
