import pytest

from bicepvm import check_source
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.check import templates
from tests.check.helpers import codes, errors, existing, needing, resource

HUB = existing("directors", "{ name: 'hub' }", "hub")
FLOW = existing("pipelines", "{ name: 'flow' }", "flow")
STAGING = resource("pipelines/stagings", "{ parent: flow, name: 'staging' }", "clone")
RELATIONS = "relations: [{ id: hub.id, type: 'director' }]"
MEMBER = "{ id: hub.id }"

# For each type: its name, properties that it takes, and properties that it refuses.
BODIES = {
    "directors": ("a", "tokenEnabled: true", "tokenEnabled: 'yes'"),
    "clusters": ("a", f"directors: [{MEMBER}, {MEMBER}, {MEMBER}]", f"directors: [{MEMBER}]"),
    "devices": ("a", f"TYPE: 'syslog', {RELATIONS}", "type: 'syslog'"),
    "targets": ("a", "type: 'discard', filter: null", "type: 'discard', url: 'x'"),
    "pipelines": ("a_1", "stage: 'staging', review: true", "stage: 'test'"),
    "pipelines/children": ("a", "content: ''", "review: true"),
    "pipelines/stagings": ("staging", "", "content: ''"),
    "pipelines/stagings/syncs": ("sync", "endStaging: true", "endStaging: 1"),
    "quickRoutes": ("a/b", "configuration: {}", "deviceId: 1"),
    "advancedRoutes": ("a", "defaultTargetId: '1'", "targetId: '1'"),
    "contentHub/packs": ("a", "optionalPipelines: ['b']", "optionalPipelines: 'b'"),
    "contentHub/routes": ("a", "pack: 'b'", "pipelineId: '1'"),
    "library/grokPatterns": ("A", "pattern: '.'", "regex: '.'"),
    "library/schemas": ("a", "version: 1", "schemaText: {}"),
    "library/lookups": ("a", "text: 'a,b'", "content: 'a,b'"),
    "library/scripts": ("a", "content: 'x'", "text: 'x'"),
    "library/samples": ("a", "useCases: []", "useCases: {}"),
    "library/snmpVendors": (".1.3.6.1", "hidden: false", "hidden: 0"),
    "datasets": ("a", "anything: 1", "deviceIds: 1"),
    "profiles": ("a", "anything: 1", "description: []"),
    "vault/secrets": ("a", "status: 'active', anything: 1", "status: 'passive'"),
}
PARENTS = {"children": "flow", "stagings": "flow", "syncs": "clone"}


def declare(short_type, name, properties=""):
    parent = PARENTS.get(short_type.rpartition("/")[2])
    head = f"parent: {parent}, " if parent else ""
    body = f"{{ {head}name: '{name}', properties: {{ {properties} }} }}"
    return HUB + FLOW + (STAGING if parent == "clone" else "") + resource(short_type, body)


@pytest.mark.parametrize("short_type", [each.short_name for each in RESOURCE_TYPES.values()])
def test_properties(short_type):
    name, taken, refused = BODIES[short_type]
    assert errors(declare(short_type, name, taken)) == []
    assert errors(declare(short_type, name, refused)) == ["VM040"]


@pytest.mark.parametrize(
    ("short_type", "name"),
    [
        ("pipelines", "East-1"),
        ("pipelines/stagings", "clone"),
        ("pipelines/stagings/syncs", "now"),
        ("library/snmpVendors", "acme"),
        ("directors", ""),
    ],
)
def test_refused_name(short_type, name):
    assert errors(declare(short_type, name)) == ["VM040"]


def test_a_refusal_points_at_the_text_that_made_it():
    text = "var shared = {\n  titel: 'a'\n}\n"
    (found,) = check_source(text + resource("pipelines", "{ name: 'p', properties: shared }"))
    assert (found.range.start, found.help) == ((1, 2), "Change it to title")


def flow(body, symbol="r"):
    return resource("pipelines", body, symbol)


def child(body, symbol="kid"):
    return resource("pipelines/children", body, symbol)


ON = "param on bool\n"
NAMES = "param names string[]\n"
ONE = flow("{ name: 'a' }", "one")
MAYBE = ON + flow("if (on) { name: 'a' }", "maybe")
NEVER = flow("if (false) { name: 'a' }", "never")
PAIR = flow("[for n in ['a', 'b']: { name: n }]", "pair")
MANY = NAMES + flow("[for n in names: if (n != 'x') { name: n }]", "many")
FULL = flow("[for i in range(0, 800): { name: 'p${i}' }]", "full")

CASES = {
    "twice": (ONE + flow("{ name: 'a' }"), ["VM025"]),
    "twice in a loop": (flow("[for n in [1, 2]: { name: 'a' }]"), ["VM025"]),
    "twice under one parent": (
        ONE
        + existing("pipelines", "{ name: 'a' }", "same")
        + child("{ parent: one, name: 'c' }")
        + child("{ parent: same, name: 'c' }", "twin"),
        ["VM025"],
    ),
    "once under each parent": (
        PAIR + child("[for i in [0, 1]: { parent: pair[i], name: 'c' }]"),
        [],
    ),
    "either or": (MAYBE + flow("if (!on) { name: 'a' }") + NEVER, []),
    "twice if a property is set": (
        FLOW + ONE + flow("if (flow.properties.title != null) { name: 'a' }"),
        [],
    ),
    "twice if another deploys": (
        MAYBE + flow("{ name: 'b' }", "b") + flow("if (maybe != null) { name: 'b' }"),
        [],
    ),
    "801": (FULL + ONE, ["VM011"]),
    "800 and others that are not deployed": (FULL + HUB + NEVER, []),
    "fails": (needing("1 / 0"), ["VM041"]),
    "fails through a variable": ("var v = [][0]\n" + needing("v") + ONE, ["VM041"]),
    "fails in a branch": (ON + needing("on ? 1 / 0 : 1"), ["may-fail"]),
    "fails under a condition": (ON + flow("if (on) { name: [][0] }"), ["may-fail"]),
    "fails where it is ignored": (flow("if (false) { name: [][0] }"), []),
    "fails in an output": ("output o int = 1 / 0", ["always-fails"]),
    "fails with the default": ("param n int = 0\n" + needing("1 / n"), ["fails-with-defaults"]),
    "fails unless null": ("param o { a: int? }\n" + needing("o.?a.b"), ["may-fail"]),
    "guarded by its default": ("param n int = 0\n" + needing("n == 0 ? 0 : 1 / n"), []),
    "condition is no bool": (flow("if (any(1)) { name: 'a' }"), ["VM041"]),
    "loop over an object": (flow("[for n in any({}): { name: n }]"), ["VM041"]),
    "reads what is not deployed": (NEVER + needing("never.id"), ["VM041"]),
    "reads it safely": (NEVER + needing("never.?properties.title ?? 'none'"), []),
    "reads what may be deployed": (MAYBE + needing("maybe.properties.title"), ["conditional-read"]),
    "reads through variables": (
        MANY + "var ids = [for (n, i) in names: many[i].id]\n" + needing("first(ids)"),
        ["conditional-read"],
    ),
    "reads past a loop": (PAIR + needing("pair[2].id"), ["VM041"]),
    "parent past a loop": (PAIR + child("{ parent: pair[2], name: 'c' }"), ["VM041"]),
    "parent in an unknown loop": (
        MANY + child("[for (n, i) in names: { parent: many[i], name: 'c' }]"),
        [],
    ),
    "parent is an empty loop": (
        flow("[for n in []: { name: n }]") + child("{ parent: r, name: 'c' }"),
        ["BCP144"],
    ),
    "nested in an empty loop": (
        flow("[for n in []: {\n  name: n\n  resource c 'children' = { name: 'c' }\n}]"),
        ["BCP160"],
    ),
    "waits": (
        MAYBE + NEVER + MANY + flow("{ name: 'z', dependsOn: [maybe, never, many, many[0]] }"),
        [],
    ),
    "waits in a loop": (PAIR + flow("{ name: 'z', dependsOn: [for i in [0, 1]: pair[i]] }"), []),
    "waits by choice": (MAYBE + flow("{ name: 'z', dependsOn: on ? [maybe] : [] }"), []),
    "waits for an id": (ONE + flow("{ name: 'z', dependsOn: [one.id] }"), ["BCP036"]),
    "unknown body": ("param o object\n" + resource("devices", "{ name: 'd', properties: o }"), []),
    "partly known body": (
        "param o object\n" + flow("{ name: 'a', properties: union(o, { stage: 'test' }) }"),
        ["VM040"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    template, expected = CASES[case]
    assert codes(template) == expected


def test_values_make_a_warning_an_error():
    template = ON + needing("on ? 1 / 0 : 1")
    assert (codes(template, on=True), codes(template, on=False)) == (["VM041"], [])


def test_a_fault_of_our_own_is_reported_without_its_message(monkeypatch):
    def fail(source, config):
        raise KeyError("made-up")

    monkeypatch.setattr(templates, "load_template", fail)
    (found,) = check_source("")
    assert found.code == "VM015"
    assert "KeyError" in found.message
    assert "made-up" not in found.message
