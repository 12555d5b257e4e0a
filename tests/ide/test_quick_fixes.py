"""Each fix is applied, and the result is checked again."""

import re

import pytest

from bicepvm import check_file, check_source
from bicepvm.diagnostics.diagnostic import origin_of
from bicepvm.fixes import FixContext, fixes_for
from bicepvm.ide.document import analyse_parameter_file, analyse_template
from bicepvm.ide.quick_fixes import quick_fixes
from bicepvm.project.config import Config
from bicepvm.text import Source, Span
from tests.check.helpers import SECRET, existing, resource, target, without_untidiness

HUB = existing("directors", "{ name: 'hub' }", "hub")
FLOW = existing("pipelines", "{ name: 'flow' }", "flow")
SITE = "type site = { name: string, tls: { on: bool }, note: string? }\n"


def analysed(text, template=None):
    if template is None:
        return analyse_template(Source(text, "main.bicep"), Config())
    source = Source(text, "main.bicepparam")
    return analyse_parameter_file(source, Config(), lambda path: analysed(template))


def is_tidying(fix):
    return fix.diagnostic is not None and not without_untidiness([fix.diagnostic])


def suggested(text, template=None):
    fixes = quick_fixes(analysed(text, template), Span(0, len(text)))
    return [each for each in fixes if not each.title.startswith("Ignore ") and not is_tidying(each)]


def applied(text, fix):
    limit = len(text)
    for start, end, new in reversed(fix.edits):
        assert start <= end <= limit
        text, limit = text[:start] + new + text[end:], start
    return text


def fixed(text, title="", template=None):
    """With the first fix of that title, which must leave nothing to report."""
    result = applied(text, next(f for f in suggested(text, template) if f.title.startswith(title)))
    left = without_untidiness(analysed(result, template).diagnostics)
    assert [str(each) for each in left] == [], result
    return result


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("var port1 = 1\nvar port2 = 2\nvar x = port", ["= port1", "= port2"]),
        ("var o = { port1: 1, port2: 2 }\nvar x = o.port", ["o.port1", "o.port2"]),
        ('var o = json(\'{"a":{"the-port":1}}\')\nvar x = o.a.theport', ["o.a['the-port']"]),
        ("var o = { port: 1 }\nvar x = o['prot']", ["o['port']"]),
        ("param o object = { port: 1 }\noutput x int = o.prot", ["o.port"]),
        (HUB.replace("directors", "director"), ["/directors@"]),
        (resource("pipelines", "{ name: 'p', properties: { titel: 'x' } }"), ["title: 'x'"]),
    ],
)
def test_each_close_match_is_suggested(text, written):
    fixes = [each for each in suggested(text) if each.title.startswith("Change")]
    assert [each.is_preferred for each in fixes] == [True] + [False] * (len(written) - 1)
    for fix, wanted in zip(fixes, written, strict=True):
        assert wanted in fixed(text, fix.title)


@pytest.mark.parametrize(
    ("text", "declared"),
    [
        ("output x int = thing", "param thing int"),
        ("output x string[] = thing", "param thing string[]"),
        ("var x = thing ? 1 : 2", "param thing bool"),
        ("var x = thing * 2", "param thing int"),
        ("var x = 'a${thing}'", "param thing string"),
        ("var x = thing.port", "param thing object"),
        ("var x = range(0, thing)", "param thing int"),
        ("var x = [for n in thing: n]", "param thing array"),
        ("var x = thing\noutput y bool = x", "param thing bool"),
        (SITE + "output x site = thing", "param thing site"),
        (resource("pipelines", "if (thing) { name: 'p' }"), "param thing bool"),
        (target("{ password: thing }"), "@secure()\nparam thing string"),
        (target("{ endpoints: [{ password: 'a${thing}' }] }"), "@secure()\nparam thing string"),
    ],
)
def test_a_missing_parameter_gets_the_type_of_its_place(text, declared):
    result = fixed(text, "Declare")
    assert f"{declared}\n" in result
    assert ("@secure" in result) == ("@secure" in declared)


def test_a_declaration_joins_the_parameters_and_parts_no_comment_from_its_line():
    assert fixed("param a int // first\nvar x = a + thing", "Declare").startswith(
        "param a int // first\nparam thing int\n"
    )
    assert fixed("// File\n\n// About x\nvar x = -thing", "Declare").startswith(
        "// File\n\nparam thing int\n\n// About x\n"
    )


@pytest.mark.parametrize(
    "text",
    ["@minValue(thing)\nparam a int", resource("pipelines", "{name:'p', dependsOn:[thing]}")],
)
def test_no_parameter_is_suggested_where_none_can_stand(text):
    assert suggested(text) == []


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (resource("pipelines", "{}", "edgeFlow"), "{\n  name: 'edge_flow'\n}"),
        (resource("pipelines", "[for (s, i) in ['a', 'b']: {}]"), "name: 'r_${i}'"),
        (resource("pipelines", "{ properties: {} }"), "{ name: 'r', properties: {} }"),
        (FLOW + resource("pipelines/children", "{\n  name: 'c'\n}"), "{\n  parent: flow\n  name"),
        (resource("pipelines/children", "{ name: 'c' }"), "parent: pipeline,"),
        (resource("targets", "{ name: 't' }"), "properties: { type: '' }"),
        ("var p = {}\n" + resource("targets", "{ name: 't', properties: p }"), "{\n  type: ''\n}"),
        (HUB + resource("devices", "{ name: 'd' }"), "[{ id: hub.id, type: 'director' }]"),
        (SITE + "param s site = { name: 'a' }", "{ name: 'a', tls: { on: false } }"),
        (SITE + "output s site[] = [{ name: 'a', tls: {} }]", "tls: {\n  on: false\n}"),
    ],
)
def test_what_is_required_is_added(text, written):
    assert written in fixed(text, "Add")


def test_a_misspelt_required_property_is_corrected_and_not_added():
    text = SITE + "param s site = { nmae: 'a', tls: { on: true } }"
    assert fixed(text, "Correct") == text.replace("nmae", "name")


def test_tabs_and_line_ends_are_kept():
    body = "{\n\tname: 'd'\n\tproperties: {\n\t\ttype: 'syslog' // kind\n\t}\n}"
    text = (HUB + resource("devices", body)).replace("\n", "\r\n")
    result = fixed(text)
    assert "// kind\r\n\t\trelations: [\r\n\t\t\t{\r\n\t\t\t\tid: hub.id\r\n" in result
    assert not re.search(r"(?<!\r)\n", result)


@pytest.mark.parametrize(
    "text",
    [
        target(f"{{ password: '{SECRET}' }}"),
        target(f"{{ headers: {{ Authorization: 'Bearer {SECRET}' }} }}"),
        "param rPassword int\n" + target(f"{{ password: '{SECRET}' }}"),
        f"var a = {{ b: '{SECRET}' }}\nvar c = a.b\n" + target("{ password: c }"),
        "param on bool\n" + target(f"{{ password: on ? '{SECRET}' : '{SECRET}2' }}"),
        f"@description('x')\nparam pw string = '{SECRET}'\n" + target("{ password: pw }"),
        "param pw string\n" + target("{ password: 'a${pw}' }"),
        target(f"{{ password: base64('{SECRET}') }}"),
    ],
)
def test_a_secret_moves_into_a_secure_parameter(text):
    assert SECRET not in "".join(each.title for each in suggested(text))
    result = fixed(text)
    assert "@secure()\nparam " in result
    assert SECRET not in result


@pytest.mark.parametrize(
    ("wrong", "right", "safe"),
    [
        ("-01.50", "json('-1.50')", False),
        ("10.0.0.1", "'10.0.0.1'", False),
        ("'a' + s + 'b'", "'a${s}b'", True),
        ("'x${s}' + (s + 'it\\'s\\n') + toLower(s)", "'x${s}${s}it\\'s\\n${toLower(s)}'", True),
        ("'$' + '{s}' + '\\${t}$' + s", "'\\${s}\\${t}$${s}'", True),
        ("'''a\\b'c''' + s", "'a\\\\b\\'c${s}'", True),
        ("n + 1 + ':' + (n + 2) + 3", "'${n + 1}:${n + 2}3'", False),
        ("'${HOME}/x'", "'\\${HOME}/x'", False),
        ("'a ${HOME:-none} ${s}'", "'a \\${HOME:-none} ${s}'", False),
    ],
)
def test_an_expression_is_rewritten(wrong, right, safe):
    start = "param s string\nparam n int\nvar x = "
    assert fixed(start + wrong) == start + right
    document = analysed(start + wrong)
    finding, _ = origin_of(without_untidiness(document.diagnostics)[0])
    assert fixes_for(finding, FixContext(document.bindings, document.typing))[0].safe is safe


@pytest.mark.parametrize("wrong", ["[1] + [2]", "'a' + /* why */ 'b'"])
def test_no_interpolation_where_it_would_be_wrong_or_lose_a_comment(wrong):
    assert suggested(f"var x = {wrong}") == []


@pytest.mark.parametrize(
    ("template", "wrong", "right"),
    [
        ("param port int = 1", "param prot = 2", "param port = 2"),
        ("param a string", "param a = 'x' + 'y'", "param a = 'xy'"),
        ("param a string", "param a = '${HOME}'", "param a = '\\${HOME}'"),
        ("param a int", "param a = thing", "\nvar thing = 0\nparam a = thing"),
        (
            SITE + "param s site",
            "param s = { name: 'a' }",
            "param s = { name: 'a', tls: { on: false } }",
        ),
        (
            "param a int\n@minValue(9)\nparam b int\n@allowed(['u'])\nparam c string\n"
            "@secure()\nparam d string\nparam e int?",
            "param a = 1\n",
            "param a = 1\nparam b = 9\nparam c = 'u'\n",
        ),
    ],
)
def test_a_parameter_file_is_fixed(template, wrong, right):
    using = "using 'main.bicep'\n"
    assert fixed(using + wrong, template=template) == using + right


def test_only_the_diagnostics_at_the_span_are_fixed():
    document = analysed("var a = 1.5\nvar b = 2.5")
    (fix,) = quick_fixes(document, Span(9, 9))
    assert fix.diagnostic is document.diagnostics[0]


def test_the_terminal_names_the_fix(tmp_path):
    (found,) = check_source(target(f"{{ password: '{SECRET}' }}"))
    assert found.help == "Move it into a new @secure() parameter, rPassword"
    (tmp_path / "main.bicep").write_text("param a int")
    (tmp_path / "main.bicepparam").write_text("using 'main.bicep'")
    assert [each.help for each in check_file(tmp_path / "main.bicepparam")] == [
        "Add the missing parameters"
    ]


def test_half_typed_code_gets_fixes_that_apply():
    body = "{\n  properties: {\n    properties: { token: 'a' + b.c, port: p[0], x: '${A}' }\n  }\n}"
    text = SITE + "param s site = {\n  tls: {}\n}\n" + HUB + resource("devices", body)
    count = 0
    for end in range(len(text)):
        for typed in (text[:end], text[:end] + text[end + 3 :]):
            assert "VM015" not in [each.code for each in analysed(typed).diagnostics], typed
            for fix in suggested(typed):
                assert applied(typed, fix) != typed
                count += 1
    assert count > len(text)
