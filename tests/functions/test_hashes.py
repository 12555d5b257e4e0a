import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("uniqueString('')", "aaaaaaaaaaaaa"),
    ("uniqueString('abcde')", "5a3qs7ylzrs64"),
    ("uniqueString('abcdefgh')", "q7ncvd5x2rx4e"),
    ("uniqueString('tenant-01', 'syslog', '514')", "skiicdlkeml7q"),
    (r"uniqueString(take('\u{1F600}', 1))", "5wjggpbzvxfyq"),
    ("guid('a', 'b')", "2d796349-8c7e-55ec-9624-54ece82ed031"),
    (r"guid('é€\u{1F600}')", "1e5e99c9-a2b8-5eb8-b7f5-5355cbf92fb1"),
    (r"guid(take('\u{1F600}', 1))", "f7b28c8e-d6e3-5d1b-9e8e-a5d26d5bd72f"),
]

REFUSALS = [
    ("uniqueString()", "uniqueString"),
    ("guid(any(1))", "an int"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
