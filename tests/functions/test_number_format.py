import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("format('{0:D4}', -12)", "-0012"),
    ("format('{0:x4} {1:X}', 171, -2)", "00ab FFFFFFFFFFFFFFFE"),
    ("format('{0:B8}', 5)", "00000101"),
    ("format('{0:N} {0:N0}', -1234567)", "-1,234,567.00 -1,234,567"),
    ("format('{0:F1}', 9007199254740993)", "9007199254740993.0"),
    ("format('{0:F2} {0:0.00}', json('1.005'))", "1.00 1.01"),
    ("format('{0:E} {0:e1}', 1250)", "1.250000E+003 1.3e+003"),
    ("format('{0:G} {0:G2}', 1234)", "1234 1.2E+03"),
    ("format('{0:P1}', json('0.125'))", "12.5 %"),
    ("format('{0:C} {1:C0}', 1234, -5)", "¤1,234.00 (¤5)"),
    ("format('{0} {1}', json('1e21'), json('0.00001'))", "1E+21 1E-05"),
    ("format('{0:000} {0:0.0#} {1:#}', 7, 0)", "007 7.0 "),
    ("format('{0:#,##0} {0:0,,.0}', 1250000)", "1,250,000 1.3"),
    ("format('{0:00-00}', 12345)", "123-45"),
    ("format('{0:0%}', json('0.256'))", "26%"),
    ("format('{0:0.0E+00} {1:##0e0}', 1234, 0)", "1.2E+03 000e0"),
    ("format('{0:E+0.} {1:.xE+0}', 5, -7)", "E+2 -xE+2"),
    ("format('{0:0;(0);nil} {1:0;(0);nil}', -5, 0)", "(5) nil"),
    (r"""format('{0:"#"0\\%}', 5)""", "#5%"),
]

REFUSALS = [
    ("format('{0:Q}', 1)", "not a number format"),
    ("format('{0:D}', json('1.5'))", "is for ints"),
    ("format('{0:F999999999}', 1)", "4 MiB"),
    ("format('{0:D1234567890}', 1)", "nine digits"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
