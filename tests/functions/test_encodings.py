import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("base64('é?>>')", "w6k/Pj4="),
    (r"base64(take('\u{1F600}', 1))", "77+9"),
    (r"base64ToString('w6k/ Pj4\n=')", "é?>>"),
    ("base64ToString('/w==')", "\ufffd"),
    ("base64ToString('')", ""),
    ("uriComponent('a-_.~ é/%')", "a-_.~%20%C3%A9%2F%25"),
    (r"uriComponent(take('\u{1F600}', 1))", "%EF%BF%BD"),
    ("uriComponentToString('a+%2B%c3%A9%u00e9')", "a +éé"),
    ("uriComponentToString('%FF%zz%')", "\ufffd%zz%"),
]

REFUSALS = [
    ("base64(padLeft('', 4000000))", "4 MiB"),
    ("base64ToString('YQ')", "not Base64"),
    ("base64ToString('YQ==YQ==')", "not Base64"),
    ("base64ToString('Pz8_')", "not Base64"),
    ("base64ToString('YWJé')", "not Base64"),
    ("uriComponent(padLeft('', 2000000))", "4 MiB"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
