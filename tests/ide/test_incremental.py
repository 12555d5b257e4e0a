"""After any edits, the workspace says what it would say of a file that was just opened."""

import random
import re

import pytest

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import origin_of
from bicepvm.diagnostics.excerpt import masked_text
from bicepvm.ide.hover import hover
from bicepvm.ide.navigation import highlights
from bicepvm.ide.workspace import Workspace
from tests.ide.fixtures import TEMPLATE, document_of, resource

STATEMENTS = [
    "metadata owner = 'network'\n",
    "type role = 'edge' | 'core'\n",
    "type host = {\n  name: string\n  role: role\n  next: host?\n}\n",
    "@description('Starts each name.')\n@maxLength(8)\nparam prefix string = 'lab'\n",
    "param hosts host[] = [\n  { name: 'one', role: 'edge' }\n  { name: 'two', role: 'core' }\n]\n",
    "@secure()\nparam token string = 'written-down'\n",
    "param pair {\n  @minLength(2)\n  left: string\n}?\n",
    "param enabled bool = true // for now\n",
    "param title string = '${prefix}'\n",
    "var phrase = 'open-sesame'\n",
    "/* The first port. */ var base = 5140\n",
    "var ports = [for i in range(0, 2): base + i]\n",
    "var site = {\n  name: toLower('${title}-a')\n  all: map(hosts, h => h.name)\n}\n",
    "var odd = [\n  1,\n  2\n]\n",
    resource("  name: site.name\n  properties: { mode: 'serverless' }", "directors", "director"),
    resource(
        "  name: 'parse'\n  properties: {\n    content: '''\nprocessors:\n  - sett: {}\n'''\n  }\n"
        "  resource child 'children' = {\n    name: prefix\n"
        "    properties: { content: 'processors: []' }\n  }",
        "pipelines",
        "pipeline",
    ),
    resource(
        "  name: 'in-${i}'\n  properties: {\n    type: 'syslog'\n    pipelineId: pipeline.id\n"
        "    relations: [{ id: director.id, type: 'director' }]\n"
        "    properties: { port: port }\n  }",
        "devices",
        "inputs",
        "[for (port, i) in ports: ",
        "]",
    ),
    *(
        resource(
            f"  name: '{name}'\n  properties: {{\n    type: 'azblob'\n"
            f"    properties: {{ client_secret: {secret}, account: prefix }}\n  }}",
            "targets",
            name,
            "if (enabled) ",
        )
        for name, secret in (("archive", "token"), ("spare", "phrase"))
    ),
    "var ragged = {\n  a: [\n  1]\n  }\n",
    "output first string = inputs[0].id\n",
    "output nested string = pipeline::child.name\n",
    "// bicepvm-disable-next-line\noutput share int = 10 / length(site.all)\n",
]
# Right as they stand, but read otherwise once a closer is missing elsewhere.
FRAGILE = [
    "type flat = {\n@minLength(1)\nname: string\n}\n",
    resource("name: 'a'\nresource inner 'children' = {\nname: 'b'\n}", "pipelines", "outer"),
    "  var indented = 1\n",
]
NAMES = [*re.findall(r"(?:param|var|type|resource) (\w+)", "".join(STATEMENTS)), "length", "Base"]
VALUES = [*NAMES, "0", "false", "null", "''", "'archive'", "[]", "(1 / 0)", "'${token}'", "int"]
SCRAPS = [
    "\n",
    "\r\n",
    " ",
    "//",
    "/*",
    "*/",
    "'''",
    "'",
    "{",
    "}",
    "@secure()\n",
    "\n? 1 : 2",
    "é",
    *'()[],;:=@."',
    "${",
    "var ",
    "\n  ",
    "\nvra base = 1\n",
    "\nmodule site 'a' = {\n",
    "\nvar odd { a = ",
]


def _edited(text, chance):
    def replacing(pattern, choices):
        start, end = chance.choice([each.span() for each in re.finditer(pattern, text)] or [(0, 0)])
        return text[:start] + chance.choice(choices) + text[end:]

    pattern, choices = chance.choice(
        [
            (r"(?<=[:=] )(\w+|'[^'\n]*')", VALUES),
            (r"(?<=[:=] )(\w+|'[^'\n]*')", VALUES),
            (rf"\b({'|'.join(NAMES)})\b", NAMES),
            (r"(?m)^(?=param|var|output|resource|type|@)|\Z", STATEMENTS + FRAGILE),
            (r"(?m)^(param|var|output|type|@).*[^{\[\n]\n", ["", "\n", "// gone\n"]),
            (r"(?ms)^resource.*?^}]?\n", [""]),
            (r"\n", ["", " ", *SCRAPS]),
            (r"(?s).?", ["", *SCRAPS]),
            (r"[][(){}'=:]", ["", *SCRAPS]),
        ]
    )
    return replacing(pattern, choices)


def _all_that_is_said(document, offsets):
    offsets_of = ("start", "end", "opening", "keyword_start")
    return {
        "tree": [[type(n), *(getattr(n, a, 0) for a in offsets_of)] for n in document.file.walk()],
        "comments": document.file.comments,
        "garbled": document.file.garbled,
        "diagnostics": [(each.range, origin_of(each)[0]) for each in document.diagnostics],
        "masked": masked_text(document.source, document.secrets),
        "hovers": [hover(document, each) for each in offsets],
        "highlights": [highlights(document, each) for each in offsets],
    }


def _edit_and_compare(workspace, text, offsets=()):
    workspace.set_text(TEMPLATE, text)
    document = workspace.document(TEMPLATE)
    assert _all_that_is_said(document, offsets) == _all_that_is_said(document_of(text), offsets)
    assert "VM015" not in [each.code for each in document.diagnostics]
    return document


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_give_what_a_fresh_analysis_gives(seed):
    chance, workspace = random.Random(seed), Workspace()
    text = whole = "".join(chance.sample(STATEMENTS, len(STATEMENTS)))
    for _ in range(40):
        edited = _edited(text, chance)
        words = [each.start() for each in re.finditer(r"\w+", edited)]
        document = _edit_and_compare(workspace, edited, chance.sample(words, min(len(words), 12)))
        if not any(each.severity == "error" for each in document.file.findings):
            text = whole if chance.random() < 0.15 else edited
        elif chance.random() < 0.3:
            text = whole if chance.random() < 0.4 else edited


@pytest.mark.parametrize("fragile", FRAGILE)
def test_a_lost_closer_reaches_statements_far_away(fragile):
    workspace, text = Workspace(), "".join([*STATEMENTS, "var z = [\n  1\n  ]\n", fragile])
    for each in (text, text.replace("host?\n}", "host?\n"), text):
        _edit_and_compare(workspace, each)


def test_typing_a_declaration_leaves_the_rest_evaluated():
    workspace, above, below = Workspace(), "".join(STATEMENTS[:11]), "".join(STATEMENTS[11:])
    typed = "@description('New.')\nvar fresh = {\n  a: [toLower('${base}')]\n}"
    before = _edit_and_compare(workspace, above + below).rehearsal.instances[0]
    for length in range(len(typed) + 1):
        document = _edit_and_compare(workspace, f"{above}{typed[:length]}\nvar after = 1\n{below}")
        assert before in document.rehearsal.instances


def test_only_what_leads_to_an_edit_is_evaluated_again():
    workspace, text = Workspace(), "".join(STATEMENTS)
    before = set(_edit_and_compare(workspace, text).rehearsal.instances)
    _edit_and_compare(workspace, text.replace("5140", "("))
    after = _edit_and_compare(workspace, text.replace("5140", "514")).rehearsal.instances
    assert [each.label for each in after if each not in before] == ["inputs[0]", "inputs[1]"]


def test_many_edits_do_not_use_up_the_budget():
    workspace, costly = Workspace(), "length(map(range(0, 10), i => empty(padLeft('', 4000000))))"
    left = []
    for number in range(12):
        text = f"param a int = {costly} + {number}\noutput b int = {costly} + a\n"
        document = _edit_and_compare(workspace, text)
        assert document.diagnostics == []
        left.append(document.rehearsal.evaluator.budget.left)
    assert left != sorted(left, reverse=True), "the budget never had to be renewed"


def test_a_chain_that_is_too_deep_unless_entered_halfway():
    depth = limits.EVALUATION_DEPTH + 10
    chain = "var v0 = 'a'\n" + "".join(f"var v{n + 1} = v{n}\n" for n in range(depth))
    halfway = resource(f"  name: take(v{depth // 2}, 0)", "directors", "a")
    whole = resource(f"  name: v{depth}", "directors", "b")
    workspace = Workspace()
    for first in (halfway, "", halfway):
        _edit_and_compare(workspace, chain + first + whole)
