import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("toLower('UDP É')", "udp é"),
    ("toLower('ΟΔΟΣ İ')", "οδοσ İ"),
    ("toUpper('maß é')", "MAß É"),
    (r"trim('\u{85}\u{A0} a b\t\n')", "a b"),
    (r"trim('\u{1C}a\u{200B}')", "\x1ca\u200b"),
    ("replace('Tcp/tcp', 'tcp', '$0')", "Tcp/$0"),
    (r"replace('\u{1F600}', take('\u{1F600}', 1), 'x')", "x\ufffd"),
    ("split(',a,,b', ',')", ["", "a", "", "b"]),
    ("split('a--b', ['-', '--'])", ["a", "", "b"]),
    ("split('a--b', ['--', '-'])", ["a", "b"]),
    ("split('a.b c', ['', '.'])", ["a", "b c"]),
    ("split('a b', '')", ["a b"]),
    (r"split('a b\tc', [])", ["a", "b", "c"]),
    (r"split('a\u{1F600}b', take('\u{1F600}', 1))", ["a", "\ufffdb"]),
    ("join(['udp', 514, true], '/')", "udp/514/True"),
    ("join([], ',')", ""),
    (r"join([take('\u{1F600}', 1), skip('\u{1F600}', 1)], '')", "😀"),
    ("substring('syslog', 3)", "log"),
    ("substring('syslog', 6)", ""),
    (r"substring('\u{1F600}abc', 2, 2)", "ab"),
    ("padLeft(-7, 4, '0')", "00-7"),
    (r"padLeft('\u{1F600}', 3)", " 😀"),
    ("padLeft('abc', 0)", "abc"),
    ("padLeft('', 20, '.')", "." * 20),
]

REFUSALS = [
    ("replace('a', '', 'b')", "cannot search for"),
    ("replace(padLeft('', 9000), ' ', padLeft('', 9000))", "4 MiB"),
    ("split('a', any([1]))", "one is an int"),
    ("join(any(['a', null]), ',')", "item 1 is null"),
    ("join(any([json('1.5')]), ',')", "item 0 is a decimal"),
    ("join(range(0, 9000), padLeft('', 9000))", "4 MiB"),
    ("substring('abc', 4)", "cannot start at 4"),
    ("substring('abc', -1)", "cannot start at -1"),
    ("substring('abc', 1, 3)", "2 are left"),
    ("substring('abc', 1, -1)", "cannot take -1"),
    ("padLeft('a', -1)", "width of 0 or more"),
    (r"padLeft('a', 3, '\u{1F600}')", "one character, not 2"),
    ("padLeft('a', 9223372036854775807)", "4 MiB"),
    ("padLeft('a', 3000000, 'é')", "4 MiB"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # By repr, as True == 1 and 1 == 1.0.
    assert repr(evaluate_expression(expression)) == repr(expected)


@pytest.mark.parametrize(("expression", "reason"), REFUSALS)
def test_refusal(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
