import os
import subprocess
import sys

import pytest

import bicepvm
from bicepvm import limits
from bicepvm.catalog import resource_types as types
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.deploy.tenant import Address, OperationError
from bicepvm.export.builder import TemplateBuilder
from bicepvm.export.exporter import export_all, export_one
from bicepvm.functions import FUNCTIONS
from bicepvm.model.plain import from_plain
from tests.deploy.helpers import SECURE, deltas, kinds, resource, target

LISTENER = (
    resource("edge", "directors")
    + resource("flow", "pipelines", "{ content: 'name: flow\\nprocessors: []\\n' }")
    + resource(
        "feed",
        "devices",
        "{ type: 'syslog', pipelineId: flow.id, relations: [{ id: edge.id, type: 'director' }], "
        "properties: { port: 514 } }",
    )
)
EXPORTED = """\
metadata description = 'The device \\'feed\\''

@description('The name of the device.')
param deviceName string = 'feed'

@description('The name of an existing pipeline.')
@metadata({ picker: 'pipeline' })
param pipelineName string = 'flow'

@description('The name of an existing director.')
@metadata({ picker: 'director' })
param directorName string = 'edge'

resource pipeline 'VirtualMetric/pipelines@2026-09-27' existing = {
  name: pipelineName
}

resource director 'VirtualMetric/directors@2026-09-27' existing = {
  name: directorName
}

resource device 'VirtualMetric/devices@2026-09-27' = {
  name: deviceName
  properties: {
    type: 'syslog'
    pipelineId: pipeline.id
    relations: [
      {
        id: director.id
        type: 'director'
      }
    ]
    properties: {
      port: 514
    }
  }
}

output deviceId string = device.id
"""


@pytest.fixture
def export(sandbox, whatif):
    """Each export is checked to have no error, and to change nothing when deployed back."""

    def export(*what, **values):
        found = bicepvm.export_template(*what, tenant=sandbox)
        assert [d for d in bicepvm.check_source(found.template) if d.severity == "error"] == []
        back = whatif(found.template, **values)
        assert not back.would_fail and set(kinds(back).values()) <= {"noChange", "read"}
        return found

    return export


@pytest.fixture
def plant(sandbox):
    """Stores what only the console could have made."""

    def plant(resource_type, name, properties, facts=None):
        store = sandbox.store
        with store.database.transaction():
            stored = store.insert(Address(resource_type, name), from_plain(properties))
            return store.set_facts(stored, facts or {}).id

    return plant


def test_a_name_parameter_references_with_pickers_and_an_output(apply, export):
    apply(LISTENER)
    found = export("devices", "feed")
    assert (found.template, found.warnings) == (EXPORTED, [])
    assert bicepvm.check_source(found.template) == []


def test_it_deploys_where_the_ids_differ(write):
    with bicepvm.Sandbox("other.db") as other:
        ids = [other.add("directors", name) for name in ("a", "b", "c", "far")]
        other.add("pipelines", "flow")
        done = bicepvm.deploy_file(
            write(EXPORTED), tenant=other, parameters={"directorName": "far"}
        )
        device = other.resources()[-1]
    assert device["properties"]["relations"] == [{"id": ids[-1], "type": "director"}]
    assert done.outputs == {"deviceId": device["id"]}


def test_a_changed_value_updates_in_place(apply, export):
    apply(LISTENER)
    changed = export("devices", "feed").template.replace("514", "515")
    assert apply(changed) == [("properties.properties.port", "change", 514, 515)]


def test_each_secret_is_a_secure_parameter_that_keeps_the_stored_one(apply, export, whatif):
    apply(SECURE + target("{ endpoints: [{ token: pw }], note: 'x${pw}' }"), pw="hunter-two")
    text = export("targets", "sink").template
    assert "hunter" not in text
    assert "@secure()\nparam targetEndpoints0Token string = ''" in text
    assert "@secure()\nparam targetNote string = ''" in text
    assert deltas(whatif(text, targetEndpoints0Token="hunter-two")) == []
    assert len(deltas(whatif(text, targetEndpoints0Token="another"))) == 1


def test_a_secret_that_a_tenant_gives_back_is_not_printed(plant, export):
    plant(types.TARGETS, "sink", {"type": "splunk", "properties": {"password": "hunter-two"}})
    assert "hunter" not in export("targets", "sink").template


def test_a_withheld_value_that_is_not_text(apply, export, whatif):
    body = "{ tokenEnabled: json(pw).on, properties: json(pw) }"
    apply("@secure()\nparam pw string\n" + resource("edge", "directors", body), pw='{"on": true}')
    text = export("directors", "edge").template
    assert deltas(whatif(text, directorTokenEnabled="true")) == []
    assert len(deltas(whatif(text, directorTokenEnabled="false"))) == 1


def test_a_withheld_name_must_be_supplied(apply, export):
    apply(SECURE + resource("it", "library/scripts", name="'n${pw}'"), pw="hunter-two")
    found = export(scriptName="nhunter-two")
    assert "@secure()\nparam scriptName string\n" in found.template
    assert "Supply 'scriptName'" in found.warnings[0]


def test_an_id_whose_name_is_shared_stays(plant, export):
    first, _ = (plant(types.VAULT_SECRETS, "twin", {}) for _ in range(2))
    plant(types.TARGETS, "sink", {"type": "file", "credentialIds": [first]})
    for found in (export("targets", "sink"), export()):
        assert f"'{first}'" in found.template and "vault/secrets" not in found.template
        assert "cannot be found by its name" in found.warnings[-1]
    assert "leaves out the vault secret 'twin'" in found.warnings[0]


def test_what_you_may_not_read_stays(apply, sandbox, monkeypatch):
    apply(LISTENER)
    reader = sandbox.identify()._replace(permissions=frozenset({"DEVICE_READ", "PIPELINE_READ"}))
    monkeypatch.setattr(sandbox, "identify", lambda: reader)
    for found in (
        export_one(sandbox, BUILT_IN, types.DEVICES, "feed"),
        export_all(sandbox, BUILT_IN),
    ):
        assert "edge" not in found.template and "VirtualMetric/pipelines" in found.template
        assert f"id: '{sandbox.resources()[0]['id']}'" in found.template
        assert "stays as it is: you may not read directors" in found.warnings[-1]
    assert "You may not read directors, so they are left out." in found.warnings
    with pytest.raises(OperationError, match="DIRECTOR_READ") as refusal:
        export_one(sandbox, BUILT_IN, types.DIRECTORS, "edge")
    assert refusal.value.code == "VM403"


def test_an_id_of_nothing_stays(plant, sandbox):
    plant(types.TARGETS, "sink", {"type": "file", "pipelineId": "404", "detectionRuleIds": ["9"]})
    found = export_one(sandbox, BUILT_IN, types.TARGETS, "sink")
    assert "pipelineId: '404'" in found.template
    assert "no pipeline has it" in found.warnings[0] and "detectionRuleIds" in found.warnings[1]


def test_a_provider_id_is_warned_about(plant, sandbox):
    plant(types.VAULT_SECRETS, "key", {"type": "azurevault", "providerId": "77"})
    found = export_one(sandbox, BUILT_IN, types.VAULT_SECRETS, "key")
    assert "providerId: '77'" in found.template
    assert "replace it with the id of that tenant's provider" in found.warnings[0]


def test_a_link_to_the_vault_becomes_a_reference(plant, export):
    link = f"$secret{{id={plant(types.VAULT_SECRETS, 'key', {})}}}"
    plant(types.TARGETS, "sink", {"type": "file", "properties": {"location": link}})
    assert "'$secret{id=${vaultSecret.id}}'" in export("targets", "sink").template


def test_what_a_template_could_not_have_made_still_passes_check(plant, export):
    plant(types.DEVICES, "bare", {})
    plant(types.VAULT_SECRETS, "old", {"status": "passive"})
    found = export()
    assert "relations: []" in found.template and "passive" not in found.template
    assert "leaves out status" in found.warnings[0] and "Add 'type'" in found.warnings[1]


def test_the_id_of_a_staging_clone(apply, export):
    clone = resource("clone", "pipelines/stagings", name="'staging'", parent="flow")
    apply(LISTENER + clone + resource("sink", "targets", "{ type: 'file', pipelineId: clone.id }"))
    assert "pipelineId: staging.id" in export().template
    assert "staging clone" in export("targets", "sink").warnings[0]


def test_a_withheld_port_of_a_cluster_member(apply, export):
    hubs = "".join(resource(name, "directors") for name in "abc")
    members = "{ directors: [{ id: a.id, port: int(pw) }, { id: b.id }, { id: c.id }] }"
    apply("@secure()\nparam pw string\n" + hubs + resource("ring", "clusters", members), pw="9317")
    assert "9317" not in export("clusters", "ring").template


def test_an_agent_is_existing(plant, export):
    plant(types.DEVICES, "dc", {"type": "windows"}, {"managedBy": "agent"})
    for found in (export("devices", "dc"), export()):
        assert "existing = {" in found.template and "properties" not in found.template
        assert "cannot write an agent" in found.warnings[0]


def test_a_pipeline_brings_its_children(apply, export):
    step = resource("step", "pipelines/children", "{ content: 'a: 1\\nb: 2\\n' }", parent="flow")
    stranger = resource("other", "pipelines") + resource("x", "pipelines/children", parent="other")
    apply(LISTENER + step + stranger)
    text = export("pipelines", "flow").template
    assert text.count("pipelines/children") == 1 and "parent: pipeline\n" in text
    assert "content: '''\na: 1\nb: 2\n'''" in text


@pytest.mark.parametrize(
    ("text", "is_block"),
    [
        ("\nfirst\n  'second' ${x} \\n 日本語 \n\n", True),
        ("a\nb''", True),
        ("a\n'''\nb", False),
        ("a\r\nb\r\n", False),
        ("a\n\x1b[0m", False),
        ("\n", False),
    ],
)
def test_text_of_several_lines(sandbox, export, text, is_block):
    sandbox.add("library/scripts", "it", properties={"content": text})
    template = export("library/scripts", "it").template
    assert (f"'''\n{text}'''" in template) == is_block and "\r" not in template


def test_the_deepest_value(sandbox, export):
    value = [1.5, limits.INT_MIN]
    for _ in range(limits.VALUE_DEPTH - 3):
        value = [value]
    sandbox.add("profiles", "it", properties={"deep": value})
    assert "json('[[" in export("profiles", "it").template


def test_symbols_are_valid_and_unique_and_hide_nothing():
    builder = TemplateBuilder("")
    parts = ["a b", "A-B", "aB2", "ab", "日本", "日本", "1", "secure", "sys", "null", *FUNCTIONS]
    symbols = [builder.symbol(each) for each in parts]
    assert all(each.isascii() and each.isidentifier() for each in symbols)
    assert len({each.lower() for each in symbols}) == len(parts)
    assert not {*symbols} & {"secure", "sys", "null", *FUNCTIONS}


def test_the_whole_tenant_refers_symbolically(apply, export):
    route = resource("label", "quickRoutes", "{ deviceId: feed.id, targetId: sink.id }")
    text = LISTENER + target("{}") + route.replace("'label'", "'feed/sink'")
    apply(text)
    found = export()
    assert "existing" not in found.template and "param" not in found.template
    assert "id: directorEdge.id" in found.template and "deviceId: deviceFeed.id" in found.template
    assert found.warnings == []


def test_a_route_made_with_a_label_gets_the_name_that_finds_it(deploy, export):
    route = resource("label", "quickRoutes", "{ deviceId: feed.id, targetId: sink.id }")
    assert deploy(LISTENER + target("{}") + route).error is None
    assert "name: '${deviceFeed.name}/${targetSink.name}'" in export().template


def test_an_empty_tenant_makes_no_file(export, folder):
    assert "resource " not in export().template.partition("\n")[2]
    assert not (folder / "tenant.db").exists()


@pytest.mark.parametrize(
    ("count", "size", "excess"), [(801, 1, "801 resources"), (2, limits.MIB // 2, "1,048,576")]
)
def test_a_tenant_past_the_limits(cli, sandbox, count, size, excess):
    store = sandbox.store
    with store.database.transaction():
        for n in range(count):
            store.insert(Address(types.LOOKUPS, f"t{n}"), from_plain({"text": "x" * size}))
    ran = cli("export", "--all", "--sandbox", "tenant.db")
    assert ran.code == 1 and excess in ran.err
    assert ran.out.count("library/lookups") == count
    assert not export_all(sandbox, BUILT_IN).within_limits


def test_the_command(cli, apply):
    apply(LISTENER)
    ran = cli("export", "devices", "--sandbox", "tenant.db", "feed")
    assert (ran.code, ran.out) == (0, EXPORTED) and "sandbox tenant.db" in ran.err
    assert cli("export", "devices", "feed", "--sandbox=tenant.db", "--format=json").json == {
        "version": 1,
        "tenant": "sandbox tenant.db",
        "template": EXPORTED,
        "warnings": [],
        "withinLimits": True,
    }


def test_the_output_is_utf8_in_any_locale(sandbox):
    sandbox.add("library/scripts", "it", properties={"content": "日本語"})
    command = [sys.executable, "-m", "bicepvm", "export", "--all", "--sandbox", "tenant.db"]
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert "'日本語'".encode() in subprocess.check_output(command, env=environment)


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ([], 64, "--all"),
        (["devices"], 64, "--all"),
        (["devices", "a", "--all"], 64, "--all"),
        (["devics", "a"], 64, "devices"),
        (["pipelines/children", "a"], 64, "not exported by itself"),
        (["devices", "a"], 1, "RESOURCE_NOT_FOUND"),
    ],
)
def test_bad_requests(cli, arguments, code, said):
    ran = cli("export", *arguments)
    assert (ran.code, ran.out) == (code, "") and said in ran.err


def test_the_function_needs_both_a_type_and_a_name(sandbox):
    with pytest.raises(bicepvm.InputError, match="both"):
        bicepvm.export_template("devices", tenant=sandbox)


def test_a_stored_key_that_the_type_lacks_is_warned_about(plant, export):
    plant(types.DIRECTORS, "edge", {"mode": "managed", "region": "north"})
    for found in (export("directors", "edge"), export()):
        assert "region" not in found.template
        (warning,) = found.warnings
        assert "region of the director 'edge'" in warning and "north" not in warning


def test_a_routes_relations_to_devices_and_targets_are_references(apply, export):
    ends = "[{ id: feed.id, type: 'device' }, { id: sink.id, type: 'Target' }]"
    route = resource("way", "advancedRoutes", f"{{ relations: {ends} }}")
    apply(LISTENER + resource("sink", "targets", "{ type: 'file' }") + route)
    for found in (export("advancedRoutes", "way"), export()):
        assert found.warnings == []
        assert "id: device" in found.template and "id: target" in found.template


def test_a_staging_clone_is_a_template_of_its_own(apply, export, sandbox, write):
    def flow(content, stage):
        body = f"{{ content: '{content}', stage: '{stage}' }}"
        child = resource("step", "pipelines/children", f"{{ content: '{content}' }}", parent="flow")
        return resource("flow", "pipelines", body) + child

    apply(flow("old", "main"))
    with pytest.raises(OperationError, match="staging clone of 'flow' does not exist"):
        export_one(sandbox, BUILT_IN, types.STAGINGS, "flow")
    sandbox.add("pipelines/stagings", "staging", parent="flow")
    apply(flow("new", "staging"))
    whole, clone = export(), export("pipelines/stagings", "flow")
    assert "pipelines/stagings" in whole.warnings[0]
    with bicepvm.Sandbox("other.db") as other:
        for found in (whole, clone):
            assert bicepvm.deploy_file(write(found.template), tenant=other).error is None
        assert other.resources() == sandbox.resources()
