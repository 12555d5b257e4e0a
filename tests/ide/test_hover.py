from itertools import pairwise

import pytest

from bicepvm.ide.hover import hover
from bicepvm.ide.inlay_hints import inlay_hints
from bicepvm.ide.navigation import definition, highlights, references
from bicepvm.ide.outline import document_symbols, folding_ranges, selection_ranges
from bicepvm.ide.rename import RenameError, prepare_rename, rename
from bicepvm.ide.semantic_tokens import semantic_tokens
from bicepvm.ide.signature_help import signature_help
from bicepvm.text import Span
from tests.ide.fixtures import PARAMETERS, TEMPLATE, USING, at_cursor, opened, resource


def shown(template, parameters=None):
    found = hover(*at_cursor(template, parameters))
    return found and found.markdown


def device(settings):
    return resource(f"name: 'd'\nproperties: {{ type: 'syslog', properties: {{ {settings} }} }}")


LOOP = {"head": "[for n in ['a', 'b']: ", "foot": "]"}


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "@description('The port')\n@minValue(1)\nparam p$0 int = 514",
            ["param p int", "The port", "@minValue(1)", "Default: `514`"],
        ),
        ("param p int = 1\nvar v$0 = p + 1", ["var v int", "parameters' defaults: `2`"]),
        ("@description('Mine')\nvar v$0 = [1, 2]", ["var v int[]", "Mine", "Value: `[1, 2]`"]),
        ("@description('a${1}')\nvar v$0 = 1", ["a1"]),
        ("var o = { a: { b: 2 } }\nvar v = o.a$0.b", ["a: { b: int }", "`{ b: 2 }`"]),
        (
            "type t = {\n@description('How')\nm: 'a' | 'b'\n}\nparam p t\nvar v = p.m$0",
            ["m: 'a' | 'b'", "How"],
        ),
        ("type t = {\n@description('How')\nm$0: int\n}[]", ["m: int", "How"]),
        ("type t = 'a' | 'b'\nparam p t$0", ["type t = 'a' | 'b'"]),
        ("param p str$0ing", ["Text."]),
        ("var v = toUp$0per(", ["toUpper(text: string): string"]),
        ("$0@secure()\nparam p string", ["@secure()", "Keeps"]),
        ("var v = map([1], x => x$0)", ["x: int"]),
        ("output o$0 string = '${1}'", ["output o string", "`'1'`"]),
        (resource("name: 'd'", tail="dev$0ices"), ["`relations` (required)"]),
        (resource("na$0me: 'd'"), ["name: string", "Required."]),
        (resource("name: 'd'") + "var v = r.na$0me", ["Value: `'d'`"]),
        (resource("name: '${n}1'", symbol="r$0", **LOOP), ["Names (2): `['a1', 'b1']`"]),
        (resource("name: 'd'\nproperties: { pipelineId$0: '' }"), ["id of: pipelines"]),
        (device("proto$0col: 'udp'"), ["protocol: string", "`'tcp'`"]),
    ],
)
def test_describes(text, parts):
    markdown = shown(text)
    assert [each for each in parts if each not in markdown] == []


def test_a_parameter_file_has_the_templates_description_and_its_own_value():
    markdown = shown("@description('The port')\nparam p int = 1", USING + "param p$0 = 2 + 3")
    assert markdown == "```bicep\nparam p int\n```\n\nThe port\n\nValue: `5`"


def test_nothing_for_blanks_and_unknown_names():
    assert shown("var a = 1 $0 + 2") is None
    assert shown("var a = b$0") is None


def test_a_chain_too_deep_to_evaluate_has_no_value():
    chain = "".join(f"var v{i + 1} = v{i}\n" for i in range(5_000))
    assert shown(f"var v0 = 1\n{chain}var last$0 = v5000") == "```bicep\nvar last int\n```"


def test_text_cannot_break_the_markdown():
    markdown = shown("@description('```\\n# ![a](b) <i>')\nvar v$0 = '``'")
    assert "\\`\\`\\`\n\\# !\\[a\\](b) \\<i\\>" in markdown
    assert markdown.endswith("Value: ```'``'```")


DERIVED = (
    "var o = { k: s, l: [s] }\nvar up = toUpper(s)\nvar part = substring(o.k, 1)\n"
    "var count = length(s) * 1000\nvar same = { k: '' } == o\nvar each = map(o.l, x => x)\n"
    "var keyed = { '${s}': 1 }\noutput out string = named.name\n"
    + resource("name: 'n-${s}'", "directors", "named")
    + resource("name: 'n${i}'", "directors", "many", "[for i in range(0, length(s) * 100): ", "]")
)


@pytest.mark.parametrize(
    ("template", "parameters"),
    [
        ("@secure()\nparam s string = 'hunter2'\n" + DERIVED, None),
        ("var s = 'hunter2'\n" + device("password: s") + DERIVED, None),
        ("param s string = 'hunter2'\n" + device("password: s") + DERIVED, None),
        ("@secure()\n@allowed(['hunter2'])\nparam s string", None),
        ("@secure()\nparam s string = 'hunter2'\nvar copy = 'hunter2'", None),
        ("@secure()\noutput o object = { k: 'hunter2' }", None),
        ("var password = 'hunter2'\nvar o = { token: 'hunter2' }\nvar v = o.token", None),
        (device("password: 'hunter2', port: (").replace("= {", "= if (false) {"), None),
        ("@secure()\nparam p string", USING + "var s = 'hunter2'\nparam p = s\n" + DERIVED[:150]),
        ("param p string\n" + device("password: p"), USING + "param p = 'hunter2'"),
        ("param p string", USING + "param misspelt = { k: 'hunter2' }"),
        ("param p string", USING + "param p = readEnvironmentVariable('FROM_OUTSIDE')"),
        ("", "using 'missing.bicep'\nvar s = 'hunter2'\nparam p = s"),
    ],
)
def test_no_secret_is_shown(template, parameters, monkeypatch):
    monkeypatch.setenv("FROM_OUTSIDE", "hunter2")
    document = opened(template, parameters)[0].document(PARAMETERS if parameters else TEMPLATE)
    length = len(document.source.text)
    hovers = {hover(document, offset) for offset in range(length)} - {None}
    everything = repr([hovers, document_symbols(document)])
    assert hovers
    assert "unter2" not in everything.lower()
    assert "`7000`" not in everything
    assert "(700)" not in everything
    assert inlay_hints(document, Span(0, length)) == []


EXAMPLE = """\
/* 😀 */
type t = { @minValue(1)
  port: int?, tags: sys.string[] }
@description('''x''')
param p t = { port: 1, tags: ['a'] }
var v = map(p.tags, (x, i) => '${x}-${p.?port ?? i}')
resource a 'VirtualMetric/pipelines@2026-09-27' = if (!empty(v)) {
  name: v[0]
  resource b 'children' = { name: p['tags'][0] }
}
resource c 'VirtualMetric/devices@2026-09-27' = [for n in v: {
  name: '${n}${a::b.name}'
  properties: { type: 'syslog', properties: { port: p.port } }
}]
"""
EXAMPLE_PARAMETERS = USING + "var n = int(loadTextContent('x'))\nparam p = { port: n, tags: [] }\n"


@pytest.mark.parametrize(("path", "text"), [(TEMPLATE, EXAMPLE), (PARAMETERS, EXAMPLE_PARAMETERS)])
def test_every_feature_answers_on_every_prefix(path, text):
    workspace = opened(EXAMPLE, EXAMPLE_PARAMETERS)[0]
    if path == TEMPLATE:
        workspace.close(PARAMETERS)
    for length in range(len(text) + 1):
        workspace.set_text(path, text[:length])
        document = workspace.document(path)
        spans = [each.span for each in semantic_tokens(document)]
        assert all(a.end <= b.start for a, b in pairwise(spans))
        assert all(f.first_line < f.last_line for f in folding_ranges(document))
        assert all(hint.offset <= length for hint in inlay_hints(document, Span(0, length)))
        for item in document_symbols(document):
            assert item.span.start <= item.name_span.start < item.name_span.end <= item.span.end
        for offset in {length, max(length - 1, 0), *range(length % 23, length, 23)}:
            hover(document, offset)
            signature_help(document, offset)
            definition(workspace, path, offset)
            references(workspace, path, offset, include_declaration=True)
            spans += [each.span for each in highlights(document, offset)]
            spans += selection_ranges(document, offset)
            if offset == length and prepare_rename(workspace, path, offset):
                try:
                    assert rename(workspace, path, offset, "fresh")
                except RenameError as error:
                    assert "Fix that error first" in str(error)
        assert all(0 <= start <= end <= length for start, end in spans)


def test_a_setting_that_is_read_is_described_from_the_catalogue():
    assert "'udp'" in shown(device("") + "var v = r.properties.properties.proto$0col")
