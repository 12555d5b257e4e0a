import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("uri('https://example.com/a/b?q', 'c')", "https://example.com/a/c"),
    ("uri('https://example.com/a/b/', '/c//d')", "https://example.com/c//d"),
    ("uri('https://example.com/a/b/', '../../../c/.')", "https://example.com/c/"),
    ("uri('https://example.com/a?q', '#f')", "https://example.com/a?q#f"),
    ("uri('https://example.com/a?q', '?')", "https://example.com/a?"),
    ("uri('HTTPS://Example.COM:443', '')", "https://example.com/"),
    ("uri('https://[::1]:8443', 'A')", "https://[::1]:8443/A"),
    ("uri('https://example.com/a', '//example.org')", "https://example.org/"),
    ("uri('https://example.com/a', 'http://example.org:80/b')", "http://example.org/b"),
    ("uri('https://example.com/', 'a b%20é%41%')", "https://example.com/a%20b%20%C3%A9A%25"),
]

REFUSALS = [
    ("uri('example.com/a', 'b')", "must be absolute"),
    ("uri('https://example.com/a b/', 'c')", "must be percent-encoded"),
    ("uri('https://', 'b')", "no valid host"),
    ("uri('https://example.com:99999', 'b')", "no valid host"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
