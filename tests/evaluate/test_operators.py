import json

import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("2 + 3 * 4 - 1", 13),
    ("20 - 5 - 3", 12),
    ("[-7 / 2, 7 / -2, -7 % 2, 7 % -2]", [-3, -3, -1, 1]),
    ("['B' < 'a', 'ab' <= 'ab', 2 > 10, '2' >= '10']", [True, True, False, True]),
    ("[1 == true, '1' == 1, 'a' == 'A', null == '', [1] != [1]]", [False] * 5),
    ("[{ a: 1, b: 2 } == { B: 2, A: 1 }, json('3.0') == 3]", [True, True]),
    ("['Udp' =~ 'uDP', 'Udp' !~ 'uDP']", [True, False]),
    (r"['Σ' =~ 'ς', 'ſ' =~ 's', 'ẞ' =~ 'ß', '\u{212A}' =~ 'k']", [False, False, True, True]),
    ("[false && 1, true || 1 / 0, !!true]", [False, True, True]),
    ("[null ?? null ?? 3, false ?? 1 / 0]", [3, False]),
    ("false ? 1 / 0 : true ? 'b' : 'c'", "b"),
    ("'${true}|${null}|${[1, 2]}|${json('0.5')}'", "True||[1,2]|0.5"),
    ("{ Port: 514 }.port", 514),
    ("{ 'a b': [1, 2] }['A B'][1]", 2),
    ("{ 'k${1}': 2 }", {"k1": 2}),
    ("[{}.?tls.port, [1][?1].a, [1][?-1], { a: null }.a.?b]", [None] * 4),
    ("{}.?a[1 / 0]", None),
]

ERRORS = [
    ("'a' + 'b'", "interpolation"),
    ("[1] + [2]", "concat"),
    ("true + 1", "two ints"),
    ("json('1.5') * 2", "two ints"),
    ("1 < '2'", "two ints or two strings"),
    ("1 =~ 1", "two strings"),
    ("1 % 0", "divides by zero"),
    ("9223372036854775807 + 1 - 1", "64-bit"),
    ("-9223372036854775808 / -1", "64-bit"),
    ("-(-9223372036854775808)", "64-bit"),
    ("!0", "takes a bool"),
    ("true && 1", "must be a bool"),
    ("'' ? 1 : 2", "must be a bool"),
    ("{ port: 1 }.prot", "Did you mean 'port'"),
    ("[1][-1]", "out of range"),
    ("[1]['a']", "by a string"),
    ("[1, 2][true]", "by a bool"),
    ("'abc'[0]", "an item of a string"),
    ("{ a: {} }.?a.b", "no property 'b'"),
    ("({}.?a).b", "of null"),
    ("{ a: 1, '${'A'}': 2 }", "twice"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    assert json.dumps(evaluate_expression(expression)) == json.dumps(expected)


@pytest.mark.parametrize(("expression", "reason"), ERRORS)
def test_error(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
