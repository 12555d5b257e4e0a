"""What is concluded without values must hold for all values."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bicepvm import TemplateError, check_source
from bicepvm.analysis.template import analyse
from bicepvm.model.conformance import find_mismatch
from bicepvm.model.plain import to_plain
from bicepvm.model.values import UNKNOWN, kind_of, marks_of
from bicepvm.text import Source
from tests.check.helpers import SECRET, SECURE, all_that_is_shown, needing, value_of

DECLARATIONS = (
    SECURE + "param b bool\nparam n int?\nparam s string\nparam l string[]\n"
    "param o { a: int?, c: object }\n"
)
VALUES = [
    {"pw": SECRET, "b": True, "n": None, "s": "a", "l": [], "o": {"c": {}}},
    {"pw": SECRET, "b": False, "n": 0, "s": "", "l": ["a", "c"], "o": {"a": 1, "c": {"a": "x"}}},
]
ATOMS = [
    *("pw", "b", "n", "s", "l", "o", "null", "0", "'a'", "true"),
    *("[]", "{}", "[1, 'a']", "{ a: 'x' }", "{ a: { c: 1 } }"),
]
FORMS = [
    *("(b ? X : Y)", "(X ?? Y)", "(X == Y)", "(X + Y)", "(X && Y)", "'${X}'", "[X, Y]"),
    *("{ a: X, c: Y }", "{ '${s}': X }", "(X).a", "(X).?a", "(X).?c.a", "(X)[Y]", "(X)[?Y]"),
    *("union(X, Y)", "union(o, { a: X })", "union({ a: X }, { a: Y })", "concat(X, Y)"),
    *("intersection(X, Y)", "coalesce(X, Y)", "contains(X, Y)", "first(X)", "length(X)"),
    *("empty(X)", "array(X)", "items(X)", "flatten([X, Y])", "take(X, 1)", "int(X)"),
    *("map(X, x => [x, Y])", "filter([X, Y], x => b)", "toObject(l, x => x, x => X)"),
    *("reduce(l, X, (r, x) => { a: r })", "reduce(l, X, (r, x) => Y)"),
]
EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda part: st.builds(
        lambda form, x, y: form.replace("X", x).replace("Y", y), st.sampled_from(FORMS), part, part
    ),
    max_leaves=6,
)


def assert_sound(expression):
    text = f"{DECLARATIONS}var v = {expression}\n"
    general = check_source(text + needing("v"))
    assert "VM015" not in [each.code for each in general]
    for values in VALUES:
        try:
            value = value_of(expression, DECLARATIONS, **values)
        except TemplateError as error:
            assert SECRET not in all_that_is_shown(error.diagnostics)
            continue
        assert SECRET not in str(to_plain(value))
        assert [each for each in general if each.severity == "error"] == []
        template = analyse(Source(text))
        assert find_mismatch(value, template.typing.of_symbol(template.bindings.scope["v"])) is None
        guess = value_of(expression, DECLARATIONS)
        assert kind_of(guess) & kind_of(value)
        if not marks_of(guess) & UNKNOWN and not marks_of(value):
            assert to_plain(guess) == to_plain(value)


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(EXPRESSIONS)
def test_no_false_error_narrow_type_or_leak(expression):
    assert_sound(expression)
