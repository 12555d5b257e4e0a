"""How unknown and secret values spread."""

import pytest

from bicepvm import TemplateError
from bicepvm.model.plain import to_plain
from bicepvm.model.values import HIDDEN_TEXT as HIDDEN
from bicepvm.model.values import UNKNOWN_TEXT as UNKNOWN
from tests.check.helpers import SECRET, SECURE, value_of

UNKNOWNS = "param s string\nparam b bool\nparam o object\nparam a array\nparam n int?\n"
SECRETS = SECURE + "@secure()\nparam login object\n"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("'x${s}'", UNKNOWN),
        ("{ a: s, b: 1 }", {"a": UNKNOWN, "b": 1}),
        ("length([s, s])", 2),
        ("concat([s], [1])[1]", 1),
        ("map([1, 2], x => x == 1 ? s : x)", [UNKNOWN, 2]),
        ("contains({ a: s }, 'a')", True),
        ("union(o, { port: 514 }).port", 514),
        ("union({ port: 514 }, o).port", UNKNOWN),
        ("union({ port: 514 }, { port: n }).port", UNKNOWN),
        ("[b && false, b || true, b && true]", [False, True, UNKNOWN]),
        ("[s == null, n == null]", [False, UNKNOWN]),
        ("[1 ?? n, n ?? 1, coalesce(null, 1, n)]", [1, UNKNOWN, 1]),
        ("{ a: s }.?a == null", False),
        ("(b ? null : o)[?true]", UNKNOWN),
        ("filter([1, 2], x => b)", UNKNOWN),
        ("{ '${s}': 1 }", UNKNOWN),
        ("deployment()", {"name": UNKNOWN}),
    ],
)
def test_unknown(expression, expected):
    assert to_plain(value_of(expression, UNKNOWNS)) == expected


@pytest.mark.parametrize(
    "expression", ["s + 1", "length(b)", "s.a", "a.x", "n / 0", "{ x: 1 }[s].y", "(b ? 1 : 2)[0]"]
)
def test_a_mistake_for_every_value(expression):
    with pytest.raises(TemplateError):
        value_of(expression, UNKNOWNS)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("['x${pw}', base64(pw), length(pw), empty(pw), pw == 'a', login.key]", [HIDDEN] * 6),
        ("[split(pw, '-')[0], string({ a: pw }), objectKeys(login)]", [HIDDEN] * 3),
        ("[empty(pw) ? 1 : 2, [1, 2][length(pw) % 2], filter([1], x => empty(pw))]", [HIDDEN] * 3),
        ("{ '${pw}': 1 }", HIDDEN),
        ("union({ a: 1 }, { b: pw })", {"a": 1, "b": HIDDEN}),
        ("union({ a: 1 }, login)", {"a": 1, "key": HIDDEN}),
        ("concat([1], [pw])", [1, HIDDEN]),
        ("map([1, 2], x => x == 1 ? pw : x)", [HIDDEN, 2]),
        ("items({ a: pw })", [{"key": "a", "value": HIDDEN}]),
        ("{ a: pw, b: 1 }.b", 1),
        (f"union(['{SECRET}', 'x'], [pw])", [HIDDEN, "x"]),
        (f"intersection(['{SECRET}'], [pw])", HIDDEN),
        ("login.?missing ?? 'none'", "none"),
    ],
)
def test_secret(expression, expected):
    assert to_plain(value_of(expression, SECRETS, pw=SECRET, login={"key": SECRET})) == expected


@pytest.mark.parametrize(
    "expression",
    [
        "int(pw)",
        "bool(login.key)",
        "{ a: 1 }[pw]",
        "json(pw)",
        "substring(pw, 99)",
        "toObject([pw, pw], x => x)",
        "createObject(pw, 1, 'made-up-${4711}', 2)",
        "null[pw]",
    ],
)
def test_an_error_tells_nothing_of_a_secret(expression):
    with pytest.raises(TemplateError) as raised:
        value_of(expression, SECRETS, pw=SECRET, login={"key": SECRET})
    (diagnostic,) = raised.value.diagnostics
    assert SECRET not in diagnostic.message
    assert str(len(SECRET)) not in diagnostic.message
