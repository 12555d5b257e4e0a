import pytest

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from tests.deploy.helpers import kinds, resource

RELATIONS = "relations: [{ id: hubs[0].id, type: 'director' }]"
SURROUNDINGS = (
    "param text string\n@secure()\nparam pw string\n"
    "resource hubs 'VirtualMetric/directors@2026-09-27' = [for n in ['a', 'b', 'c']: {name: n}]\n"
    + resource("flow", "pipelines")
    + resource("feed", "devices", f"{{ type: 'tcp', {RELATIONS} }}")
    + resource("sink", "targets", "{ type: 'file' }")
)
MEMBERS = "directors: [{ id: hubs[0].id }, { id: hubs[1].id }, { id: hubs[2].id }]"
DESCRIBED = "description: text"
# Each has one property that follows the parameter `text`.
BODIES = {
    "directors": "mode: 'managed', properties: { note: text }",
    "clusters": f"{MEMBERS}, properties: {{ note: text }}",
    "devices": f"type: 'udp', {RELATIONS}, {DESCRIBED}",
    "targets": f"type: 'file', {DESCRIBED}",
    "pipelines": "content: 'name: ${text}'",
    "pipelines/children": "content: 'name: ${text}'",
    "quickRoutes": "deviceId: feed.id, targetId: sink.id, configuration: { note: text }",
    "advancedRoutes": "defaultTargetId: sink.id, filter: text",
    "contentHub/packs": "optionalPipelines: take(['x', 'y'], length(text) - 4)",
    "contentHub/routes": f"pack: 'dns', {DESCRIBED}",
    "library/grokPatterns": "pattern: text",
    "library/schemas": "schemaText: text",
    "library/lookups": "text: text",
    "library/scripts": "content: text",
    "library/samples": "kind: 'log', template: text",
    "library/snmpVendors": "vendor: text",
    "datasets": "type: 'linux', unlisted: text",
    "profiles": "unlisted: text",
    "vault/secrets": f"value: pw, {DESCRIBED}",
}
NAMES = {"quickRoutes": "'feed/sink'", "library/snmpVendors": "'.1.3.6.1.4.1.77'"}


def test_no_type_is_left_out():
    covered = {*BODIES, "pipelines/stagings", "pipelines/stagings/syncs"}
    assert covered == {each.short_name for each in RESOURCE_TYPES.values()}
    assert len(covered) == 21


@pytest.mark.parametrize("short_name", BODIES)
def test_created_compared_and_updated(whatif, deploy, short_name):
    parent = "flow" if short_name == "pipelines/children" else None
    text = SURROUNDINGS + resource(
        "it", short_name, f"{{ {BODIES[short_name]} }}", name=NAMES.get(short_name), parent=parent
    )
    ids = set()
    for value, change in [
        ("first", "create"),
        ("first", "noChange"),
        ("second", "modify"),
        ("second", "noChange"),
    ]:
        assert kinds(whatif(text, text=value, pw="x"))["it"] == change
        operation = deploy(text, text=value, pw="x").operations[-1]
        assert (operation.symbol, operation.change, operation.status) == ("it", change, "succeeded")
        ids.add(operation.id)
    assert len(ids) == 1 and None not in ids


def test_a_staging_is_made_once_and_a_sync_runs_every_time(deploy, sandbox):
    text = (
        resource("flow", "pipelines")
        + resource("clone", "pipelines/stagings", name="'staging'", parent="flow")
        + resource("push", "pipelines/stagings/syncs", name="'sync'", parent="clone")
    )
    assert [each.change for each in deploy(text).operations] == ["create", "create", "run"]
    assert [each.change for each in deploy(text).operations] == ["noChange", "noChange", "run"]
    assert len(sandbox.resources()) == 2
