import pytest

from bicepvm.analysis.template import analyse
from bicepvm.model.type_text import type_text
from bicepvm.text import Source
from tests.check.helpers import errors, existing

DECLARATIONS = """
type site = { name: string, port: int?, backup: site? }
param s string
param b bool
param n int?
param sites site[]
param o object
""" + existing("directors", "{ name: 'hub' }", "hub")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("'${n}'", "string"),
        ("b ? 'udp' : 'tcp'", "'udp' | 'tcp'"),
        ("n ?? 514", "int"),
        ("[1, s]", "[1, string]"),
        ("{ a: s }", "{ a: string }"),
        ("sites[0]", "site"),
        ("sites[0].backup.?name", "string?"),
        ("sites[?0].NAME", "string?"),
        ("first(sites)", "site?"),
        ("o.a.b", "any"),
        ("[for x in sites: x.name]", "string[]"),
        ("map(sites, (x, i) => i)", "int[]"),
        ("filter(sites, x => b)", "site[]"),
        ("flatten([split(s, ',')])", "string[]"),
        ("toObject(sites, x => x.name, x => x.name)", "{ *: string }"),
        ("reduce(sites, 0, (sum, x) => sum + 1)", "int"),
        ("reduce(sites, 0, (inner, x) => { inner: inner })", "int | object"),
        ("union({ a: 1 }, { a: s, c: b })", "{ a: string, c: bool }"),
        ("union({ a: b }, toObject([s], x => x)).a", "bool | string | null"),
        ("items({ a: s })[0].value", "string"),
        ("take(s, 1)", "string"),
        ("concat(o.a, o.b)", "string | array"),
        ("hub.id", "string"),
        ("hub.properties.tokenEnabled", "bool"),
        ("tenant().name", "string"),
    ],
)
def test_type(expression, expected):
    template = analyse(Source(f"{DECLARATIONS}var v = {expression}"))
    assert type_text(template.typing.of_symbol(template.bindings.scope["v"])) == expected


@pytest.mark.parametrize(
    ("declared", "expression", "fits"),
    [
        ("int", "n", True),
        ("'udp'", "s", True),
        ("string", "b ? 1 : s", True),
        ("site", "{ name: s, backup: sites[0] }", True),
        ("int", "s", False),
        ("'udp'", "b ? 'a' : 'b'", False),
        ("site", "{ port: 1 }", False),
        ("site", "{ name: s, backup: { name: 1 } }", False),
        ("int[]", "map(sites, x => x.name)", False),
        ("int", "hub.id", False),
    ],
)
def test_only_a_certain_mismatch_is_an_error(declared, expression, fits):
    found = errors(f"{DECLARATIONS}output v {declared} = {expression}")
    assert found == ([] if fits else ["BCP033"])


def test_merging_wide_objects_stays_small():
    def wide(value):
        return "{ " + ", ".join(f"k{n}: {value}" for n in range(500)) + " }"

    text = f"var a = {wide(1)}\nvar b = {wide('a')}\nvar c = {wide('b')}\nvar v = union(c, c)"
    template = analyse(Source(text))
    assert type_text(template.typing.of_symbol(template.bindings.scope["v"])) == "object"
