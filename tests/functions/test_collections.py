import json

import pytest

from bicepvm import TemplateError, evaluate_expression

VALUES = [
    ("concat('udp', 514, true)", "udp514True"),
    ("concat([1], [], [[2]])", [1, [2]]),
    (r"length('\u{1F600}')", 2),
    ("length({ a: 1, b: [1, 2] })", 2),
    ("[empty(null), empty(''), empty({}), empty(' '), empty([null])]", [True] * 3 + [False] * 2),
    ("[contains('Udp', 'u'), contains(['Udp'], 'udp'), contains([1], true)]", [False] * 3),
    ("[contains({ Udp: null }, 'UDP'), contains([{ a: 1 }], { A: 1 })]", [True] * 2),
    ("[array(null), array([1]), array({})]", [[None], [1], [{}]]),
    ("[first([]), last([]), first(''), last('')]", [None, None, "", ""]),
    ("[first('tcp'), last('tcp'), last([1, 2])]", ["t", "p", 2]),
    ("[take([1, 2], -1), take([1, 2], 9), take('tcp', 2)]", [[], [1, 2], "tc"]),
    ("[skip([1, 2], -1), skip([1, 2], 9), skip('tcp', 2)]", [[1, 2], [], "p"]),
    ("flatten([[1, [2]], [], [3]])", [1, [2], 3]),
    ("[coalesce(null, null), coalesce(null, false, 1), any('a')]", [None, False, "a"]),
    ("createObject()", {}),
    ("createObject('a', null, 'b', [1])", {"a": None, "b": [1]}),
    ("objectKeys({ x_y: 1, xY1: 2, xy: 3 })", ["xy", "xY1", "x_y"]),
    ("items({ b: 1, A: 2 })", [{"key": "A", "value": 2}, {"key": "b", "value": 1}]),
    ("union([2, 1, 2], [true, 1, json('2.0')])", [2, 1, True]),
    ("union({ port: 1 }, { PORT: 2 })", {"PORT": 2}),
    ("union({ a: 1 }, { a: null, b: null })", {"a": 1, "b": None}),
    ("union({ a: { b: [1], c: 1 } }, { a: { b: [2] } })", {"a": {"b": [2], "c": 1}}),
    ("union({ a: { b: 1 } }, { a: 'text' })", {"a": "text"}),
    ("intersection([3, 1, 3, 2], [2, 3], [3, 2, 9])", [3, 2]),
    ("intersection({ a: { x: 1, y: 2 }, b: 1 }, { a: { x: 1 }, B: 1 })", {"b": 1}),
    ("filter(['a', 'b', 'c'], (x, i) => i != 1)", ["a", "c"]),
    ("map(['a', 'b'], (x, i) => '${i}${x}')", ["0a", "1b"]),
    ("map([1, 2], x => map([10], y => x + y))", [[11], [12]]),
    ("map([], x => 1 / 0)", []),
    ("reduce(['a', 'b'], '', (all, x, i) => '${all}${x}${i}')", "a0b1"),
    ("sort(['bb', 'aa', 'c'], (a, b) => length(a) <= length(b))", ["c", "bb", "aa"]),
    ("toObject(['a'], x => toUpper(x), x => [x])", {"A": ["a"]}),
]

ERRORS = [
    ("concat('a', [1])", "not a mix"),
    ("concat('a', null)", "this is null"),
    ("length(null)", "this is null"),
    ("empty(0)", "this is an int"),
    ("contains('a1', 1)", "looks for a string"),
    ("first({})", "this is an object"),
    ("take('abc', '1')", "takes an int"),
    ("flatten([[1], 2])", "an item is an int"),
    ("createObject('a')", "pairs"),
    ("createObject(1, 1)", "must be a string"),
    ("createObject('a', 1, 'A', 2)", "twice"),
    ("items([])", "takes an object"),
    ("union([], {})", "not a mix"),
    ("intersection({}, [])", "not a mix"),
    ("filter([1], x => x)", "must answer a bool"),
    ("sort([1, 2], (a, b) => a - b)", "must answer a bool"),
    ("toObject([1], x => x)", "must be a string"),
    ("toObject(['a', 'A'], x => x)", "twice"),
]


@pytest.mark.parametrize(("expression", "expected"), VALUES)
def test_value(expression, expected):
    # As JSON, in which true is not 1.
    assert json.dumps(evaluate_expression(expression)) == json.dumps(expected)


@pytest.mark.parametrize(("expression", "reason"), ERRORS)
def test_error(expression, reason):
    with pytest.raises(TemplateError, match=reason):
        evaluate_expression(expression)
