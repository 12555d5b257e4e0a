"""One mistake gives one error, and the rest of the template is still checked."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bicepvm.syntax.lexer import tokenize
from tests.syntax.helpers import assert_marked, assert_sound, codes_in, expand

TEMPLATE = expand("""\
type site = {
  name: string
  ports: int[]
}

@description('Where logs come from')
@minLength(1)
param sites site[]

@allowed([
  'udp'
  'tcp'
])
param transport string = 'udp'

var names = map(sites, each => '${each.name}-${toUpper(transport)}')

resource hub 'VirtualMetric/directors@2026-09-27' existing = {
  name: 'hub'
}

resource parse PIPELINE = if (length(names) > 0) {
  name: 'parse'
  CONTENT

  resource tidy 'children' = {
    name: 'tidy'
    CONTENT
  }
}

resource taps 'VirtualMetric/devices@2026-09-27' = [for (each, i) in sites: {
  name: names[i]
  properties: {
    type: 'syslog'
    relations: [
      {
        id: hub.id
        type: 'director'
      }
    ]
    properties: {
      protocol: transport
      port: each.ports[?0] ?? 514
    }
  }
  dependsOn: [parse::tidy]
}]

output firstId string = taps[0].id
""")


def slips(text):
    """Each way to lose, double or mistype one bracket or one quote."""
    tokens = tokenize(text)
    for kind, start, end in zip(tokens.kinds, tokens.starts, tokens.ends, strict=True):
        for family in ("([{", ")]}"):
            if kind in family:
                for other in ("", kind * 2, *family.replace(kind, "")):
                    yield text[:start] + other + text[end:]
        if kind == "string":
            yield text[:start] + text[start + 1 :]
            yield text[: end - 1] + text[end:]


def test_the_template_is_valid():
    assert codes_in(TEMPLATE) == []


def test_a_slip_nearly_always_gives_one_error_and_never_hides_a_later_one():
    counts = []
    for text in slips(TEMPLATE):
        *codes, last = codes_in(text + "var late = trim()\n")
        assert codes, text
        assert last == "BCP071", text
        counts.append(len(codes))
    assert counts.count(1) >= 0.95 * len(counts)


@pytest.mark.parametrize(
    "marked",
    [
        "var a = { k: oslo«BCP004|' }»\n",
        "var a = north «BCP019|of» oslo",
        "var a = {\n  k:«BCP009|»\n    1\n  j: «BCP057|missing»\n}",
        "var a = {\n  k: (1 «BCP018|2»)\n  j: «BCP057|missing»\n}",
        "var a = {\n  k: «BCP004|'x»\n  j: «BCP057|missing»\n}",
        "var a = {\n  k:«BCP009|»\n  j:«BCP009|»\n}",
        "var a = [«BCP057|missing», 1 +«BCP009|]»",
        "var a = «BCP057|missing» +«BCP009|»\n",
        "var a = «BCP057|missing»«BCP019|;»",
        "var a = {\n  k: [\n    j«BCP019|:» 1\n    i: 2\n  }\n}\noutput o int = a",
        "var a = {\n  k: {\n    j: 1\n  }}\n  «BCP007|i»: 2\n}\nvar b = a.i",
        "var a = {\n  k: 1\n«BCP018|var» b = «BCP057|missing»",
        "@allowed«BCP018|[»\n  'a'\n])\nparam p string",
        "«BCP007|port» int = 514\nvar a = port",
        "«BCP007|parm» port int = 514\nvar a = port",
        "var «BCP028|a» = 1\nvar «BCP028|a» = 2 «BCP019|b»",
    ],
)
def test_errors_after_recovery(marked):
    assert_marked(marked)


def test_every_prefix_is_sound():
    for end in tokenize(TEMPLATE).ends:
        assert_sound(TEMPLATE[:end])


PIECES = [
    *"()[]{}:,.?!@=|*-;'\\#\"\n\n\r\t ",
    *("${", "'''", "/*", "//", "::", "=>", "...", "??", "\n  ", "1", "1.5", "a", "'a'", "😀"),
    *("var a ", "param ", "type ", "output ", "resource ", "module ", "for ", " in ", "if "),
    *("true", "sys", "map(", "parse", "string", "@secure()\n"),
]
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_soup_of_tokens_is_sound(pieces):
    assert_sound("".join(pieces))


@SEEDED
@given(
    st.lists(
        st.tuples(st.integers(0, len(TEMPLATE)), st.integers(0, 8), st.sampled_from(PIECES)),
        min_size=1,
        max_size=4,
    )
)
def test_any_edits_are_sound(edits):
    text = TEMPLATE
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    assert_sound(text)
