import pytest

from bicepvm.analysis.template import analyse
from bicepvm.binding.origins import OriginWalker, origin_in
from bicepvm.text import Source

DECLARATIONS = """
param wide bool
param given object = { port: 1 }
var site = { net: { port: 2 } }
var same = (site)
var ping = pong
var pong = ping
"""


def bound(expression):
    text = f"{DECLARATIONS}var last = {expression}\n"
    bindings = analyse(Source(text)).bindings
    return bindings, bindings.scope["last"].value, lambda node: text[node.start : node.end]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("same.NET.port", "2"),
        ("same.net.absent", "same.net.absent"),
        ("given.port", "given.port"),
        ("(wide ? site : {}).net", "(wide ? site : {}).net"),
    ],
)
def test_a_definition_is_certain(expression, expected):
    bindings, node, text_of = bound(expression)
    assert text_of(OriginWalker(bindings).definition(node)) == expected


@pytest.mark.parametrize(
    ("expression", "path", "expected"),
    [
        ("wide ? {} : same", ("net", "port"), "2"),
        ("union(site.net, { port: 3 })", ("port",), "3"),
        ("[for n in [1]: same.net]", (0, "port"), "2"),
    ],
)
def test_an_origin_is_the_likeliest_place(expression, path, expected):
    bindings, node, text_of = bound(expression)
    assert text_of(origin_in(bindings, node, path).value) == expected


def test_a_circle_of_variables_has_no_exact_origin():
    bindings, node, _ = bound("ping")
    assert not origin_in(bindings, node, ("port",)).is_exact
