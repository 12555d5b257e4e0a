import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("format('plain')", "plain"),
    ("format('{1}{0}{1}', 'a', '{0}')", "{0}a{0}"),
    ("format('{{{0}}}', 1)", "{1}"),
    ("format('{0}|{1}|{2}|{3}', true, null, [1], json('2.0'))", "True||[1]|2"),
    (r"format('[{0,4}][{0,-4}][{0,1}]', '\u{1F600}')", "[  😀][😀  ][😀]"),
    ("format('{0 , 5 :D3}', 7)", "  007"),
    ("format('{0:D3}{1:Q}', true, 'a')", "Truea"),
]

REFUSALS = [
    ("format('{', 1)", "not part of a placeholder"),
    ("format('a}', 1)", "at index 1"),
    ("format('{}', 1)", "not part of a placeholder"),
    ("format('{name}', 1)", "not part of a placeholder"),
    ("format('{0,+5}', 1)", "not part of a placeholder"),
    ("format('{1}', 1)", "the last value is"),
    ("format('{0}')", "no value follows"),
    ("format('{0,999999999}', 1)", "4 MiB"),
    ("format('{0,3000000}{0,3000000}', 1)", "4 MiB"),
    ("format('{0,${padLeft('', 5000, '9')}}', 1)", "nine digits"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
