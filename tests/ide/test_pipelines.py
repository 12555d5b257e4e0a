"""The editor inside a pipeline's YAML: in a template's string, and in a file of its own."""

import pytest

from bicepvm.ide.completion import complete
from bicepvm.ide.navigation import definition
from bicepvm.ide.outline import document_symbols, flattened
from bicepvm.ide.pipelines.editing import indentation, missing_fields
from bicepvm.ide.pipelines.help import yaml_hover
from bicepvm.ide.quick_fixes import quick_fixes
from bicepvm.ide.workspace import Workspace
from bicepvm.rules.support.examples import pipeline, resource
from bicepvm.text import Span
from tests.ide.fixtures import edited, marked, opened

OTHERS = (
    resource("ticket", "library/grokPatterns", "name: 'TICKET'", "properties: { pattern: 'T-1' }")
    + resource("siem", "targets", "name: '${site}-siem'", "properties: { type: 'sentinel' }")
    + resource("other", "pipelines", "name: 'mask_pii'")
    + "param site string = 'ams'\n"
)
LOADING = resource(
    "tidy", "pipelines", "name: 'tidy'", "properties: { content: loadTextContent('p.yml') }"
)


@pytest.fixture(params=["string", "interpolated", "file", "crlf string", "crlf file"])
def at(request, tmp_path):
    """Opens YAML with a cursor in it. Gives the workspace, the path and the offset."""

    def at(yaml):
        (tmp_path / "bicepvm.toml").write_text("[build]\nenabled = true\n")
        path, text = tmp_path / "main.bicep", OTHERS + pipeline(yaml)
        if request.param == "interpolated":
            text = text.replace("content: '''", "content: $$'''")
        if "file" in request.param:
            path.write_text(OTHERS + LOADING)
            path, text = tmp_path / "p.yml", yaml + "\n"
        text = text.replace("\n", "\r\n") if "crlf" in request.param else text
        workspace = Workspace()
        workspace.set_text(str(path), text.replace("$0", ""))
        return workspace, str(path), text.find("$0")

    return at


def step(name, *fields):
    return "\n      ".join((f"processors:\n  - {name}:", *fields))


def suggested(place, **options):
    found = complete(*place, **options)
    return {each.label: each.plain_text.replace("\r\n", "\n") for each in found}


def hovered(place):
    workspace, path, offset = place
    found = yaml_hover(workspace, workspace.document(path), offset)
    return found and found.markdown


GROK = "grok:\n      field: \n      patterns:\n        - ''"


@pytest.mark.parametrize(
    ("yaml", "label", "text", "absent"),
    [
        ("name: tidy\npro$0", "processors", "processors:\n  - ", "name"),
        ("processors:\n  - gr$0", "grok", GROK, "field"),
        ("processors:\n  - drop:\n  $0", "grok", f"- {GROK}", "if"),
        ("processors:\n  - gr$0:", "grok", "grok", "field"),
        ("processors:\n- $0", "set", "set:\n    field: \n    value: ", "name"),
        (step("set", "field: a", "$0", "value: b"), "override", "override: ", "value"),
        (step("set", "on_failure:", "- grok:", "    $0"), "patterns", "patterns: ", "value"),
        (step("lookup", "match_mode: $0"), "cidr", "cidr", "true"),
        (step("lookup", "lookup_fields:", "  - $0"), "event_field", "event_field: ", "if"),
        (step("grok", "patterns:", "  - '%{IP:a} %{TI$0}'"), "TICKET", "TICKET", "mask_pii"),
        (step("grok", "patterns: ['%{$0']"), "IPV4", "IPV4", "field"),
        (step("pipeline", "name: $0"), "mask_pii", "mask_pii", "ams-siem"),
        (step("reroute", "destination: a$0"), "ams-siem", "ams-siem", "mask_pii"),
    ],
)
def test_completion(at, yaml, label, text, absent):
    found = suggested(at(yaml))
    assert found[label] == text
    assert absent not in found


def test_a_list_opens_by_itself_only_after_a_dash_or_a_pattern_s_brace(at):
    assert "grok" in suggested(at("processors:\n  - $0"), triggered=True)
    assert "IP" in suggested(at(step("grok", "patterns: ['%{$0']")), triggered=True)
    assert suggested(at(step("grok", "patterns:", "  - $0")), triggered=True) == {}
    assert suggested(at(step("set", "$0")), triggered=True) == {}


def test_a_variable_s_text_is_a_pipeline_only_if_one_is_made_from_it():
    variable = "var v = '''\nprocessors:\n- $0\n'''\n"
    user = resource("p", "pipelines", "name: 'p'", "properties: { content: replace(v, 'A', 'b') }")
    assert "grok" in suggested(opened(variable + user))
    assert suggested(opened(variable)) == {}


@pytest.mark.parametrize(
    ("yaml", "wanted"),
    [
        (step("gr$0ok", "field: a"), "`patterns` (required)"),
        (step("set", "over$0ride: false"), "Default: `true`"),
        (step("grok", "patterns: ['%{TIC$0KET:t}']"), "`T-1`"),
        (step("grok", "patterns: ['%{WO$0RD:t}']"), "A standard grok pattern"),
        (step("reroute", "destination: ams-s$0iem"), "Type `sentinel`"),
    ],
)
def test_hover(at, yaml, wanted):
    assert wanted in hovered(at(yaml))


def test_a_plain_value_has_no_hover(at):
    assert hovered(at(step("set", "field: val$0ue"))) is None


@pytest.mark.parametrize(
    ("yaml", "symbol"),
    [
        (step("grok", "patterns: ['%{TIC$0KET:t}']"), "ticket"),
        (step("pipeline", """name: '{{ IngestPipeline "mask$0_pii.yml" }}'"""), "other"),
        (step("commit", "destination: ams-s$0iem"), "siem"),
    ],
)
def test_definition(at, yaml, symbol):
    (line,) = marked(definition(*at(yaml)))
    assert line.startswith(f"resource «{symbol}»")


@pytest.mark.parametrize(
    ("above", "columns"),
    [
        ("processors:", 2),
        ("processors:\n  - grok:", 6),
        ("processors:\n  - grok: # why", 6),
        (step("grok", "field: a"), 6),
        (step("grok", "patterns:"), 8),
        (step("grok", "patterns:", "  - a"), 8),
        (step("script", "source: |"), 8),
        (step("lookup", "lookup_fields:", "  - event_field: a"), 10),
    ],
)
def test_enter_indents(at, above, columns):
    workspace, path, offset = at(f"{above}\n $0")
    assert indentation(workspace.document(path), offset) == (offset - 1, offset, " " * columns)


def test_the_outline_nests_processors_and_shows_no_value(at):
    yaml = step("set", "tag: first", "value: private", "on_failure:", "  - drop:") + "\n  - json:"
    workspace, path, _ = at(yaml)
    items = [
        e for e in flattened(document_symbols(workspace.document(path))) if e.kind == "processor"
    ]
    assert [(each.name, each.detail) for each in items] == [
        ("set", "first"),
        ("drop", ""),
        ("json", ""),
    ]
    assert [each.name for each in items[0].children] == ["drop"]


def test_a_hint_adds_the_required_fields(at):
    workspace, path, offset = at(step("$0grok", "field: a"))
    document = workspace.document(path)
    fix = quick_fixes(document, Span(offset, offset))[0]
    text = edited(document.source.text, fix.edits).replace("\r\n", "\n")
    assert step("grok", "patterns:", "  - ''", "field: a") in text


def test_no_lines_are_added_to_fields_in_flow_style(at):
    workspace, path, offset = at(step("$0grok", "{ field: a }"))
    assert missing_fields(workspace.document(path), offset) is None


def test_a_placeholder_that_a_template_fills_in_is_no_mistake(write, folder):
    write("[build]\nenabled = true\n", "bicepvm.toml")
    write(
        LOADING.replace(
            "loadTextContent('p.yml')", "replace(loadTextContent('p.yml'), '@IF@', 'a == 1')"
        )
    )
    workspace, path = Workspace(), str(folder / write("", "p.yml"))
    workspace.set_text(path, step("drop", "if: @IF@"))
    assert workspace.document(path).diagnostics == []
    workspace.set_text(path, step("drop", "if: @IF@") + "\n  - grko:")
    assert [each.code for each in workspace.document(path).diagnostics] == ["unknown-processor"]


def test_the_library_s_patterns_are_no_mistake_in_a_file(tmp_path):
    (tmp_path / "bicepvm.toml").write_text("[build]\nenabled = true\n")
    workspace, path = Workspace(), str(tmp_path / "p.yml")
    workspace.set_text(path, step("grok", "field: a", "patterns: ['%{IPADDRESS:a}']"))
    assert [each.code for each in workspace.document(path).diagnostics] == ["bad-grok"]
    (tmp_path / "main.bicep").write_text(OTHERS.replace("TICKET", "IPADDRESS") + LOADING)
    workspace = Workspace()
    workspace.set_text(path, step("grok", "field: a", "patterns: ['%{IPADDRESS:a}']"))
    assert workspace.document(path).diagnostics == []


@pytest.mark.parametrize(
    ("name", "text", "is_served"),
    [
        ("project/any.yml", "processors:\n  - drop:\n", True),
        ("project/p.yml", "", True),
        ("project/any.yml", "", False),
        ("project/p.yml", "hosts: [a]\n", False),
        ("project/otel.yml", "receivers:\nprocessors:\n  batch:\n", False),
        ("project/otel.yml", "processors:\n  batch:\n", False),
        ("elsewhere/ingest.yml", "processors:\n  - drop:\n", False),
    ],
)
def test_other_yaml_is_left_alone(write, folder, name, text, is_served):
    write("[build]\nenabled = true\n", "project/bicepvm.toml")
    write(LOADING, "project/main.bicep")
    workspace = Workspace([str(folder)])
    workspace.set_text(str(folder / name), text)
    assert workspace.serves(str(folder / name)) == is_served
