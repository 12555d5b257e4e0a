import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("startsWith('École', 'éC')", True),
    ("startsWith('a', 'ab')", False),
    ("startsWith('ßa', 'ss')", False),
    (r"startsWith('\u{1F600}', take('\u{1F600}', 1))", True),
    ("endsWith('a.JSON', '.json')", True),
    ("endsWith('a', '')", True),
    ("endsWith('b', 'ab')", False),
    (r"indexOf('\u{1F600}aBb', 'b')", 3),
    ("indexOf('abc', '')", 0),
    ("indexOf('abc', 'x')", -1),
    (r"indexOf('\u{1F600}', skip('\u{1F600}', 1))", 1),
    ("indexOf([true, 'A', 1, 1], 1)", 2),
    ("indexOf(['A'], 'a')", -1),
    (r"lastIndexOf('ab\u{1F600}ABc', 'ab')", 4),
    ("lastIndexOf('aaa', 'aa')", 1),
    ("lastIndexOf('abc', 'x')", -1),
    ("lastIndexOf('abc', '')", 2),
    ("lastIndexOf('', '')", 0),
    ("lastIndexOf([[1], [1], [2]], [1])", 1),
]

REFUSALS = [
    ("indexOf('a1', any(1))", "not an int"),
    ("lastIndexOf('a', any(null))", "not null"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
