"""`bicepvm arm whatif` and `deploy`: what they report, write and exit with."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bicepvm.arm.storage.provider import Provider
from tests.arm.local.samples import JSON, STATE, marked, nested, schema, thing
from tests.deploy.helpers import resource

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "arm" / "archive.json"
CHILD = thing("a/b", type="Lab.Things/things/parts")


def statuses(ran):
    return {each["symbol"]: each["status"] for each in ran.json["operations"]}


def test_the_example_deploys_and_then_shows_only_what_changes(arm, folder):
    ran = arm("whatif", EXAMPLE, *STATE, "--detailed-exitcode")
    assert ran.code == 2 and "(new in azure.db)" in ran.out and "3 to create" in ran.out
    assert not list(folder.iterdir())
    ran = arm("deploy", EXAMPLE, *STATE)
    assert (ran.code, ran.err) == (0, "") and ".blob.core.windows.net/" in ran.out
    assert arm("whatif", EXAMPLE, *STATE, "--detailed-exitcode").code == 0
    changes = arm("whatif", EXAMPLE, *STATE, *JSON, "-p", "tier=Hot").json["changes"]
    assert [each["change"] for each in changes] == ["modify", "noChange", "noChange"]
    assert changes[0]["delta"] == [
        {"path": "properties.accessTier", "kind": "change", "before": "Cool", "after": "Hot"}
    ]
    operations = arm("deploy", EXAMPLE, *STATE, *JSON, "-p", "tier=Hot").json["operations"]
    assert [each["change"] for each in operations] == ["modify", "noChange", "noChange"]


def test_without_a_state_file_nothing_is_kept(arm, folder):
    for _ in range(2):
        assert "3 created" in arm("deploy", EXAMPLE).out
    assert not list(folder.iterdir())


def test_the_json_has_the_fields_of_the_other_commands(arm, cli, template, write):
    write(resource("hub", "directors"))
    path = template(thing("a"))
    for action, items in (("whatif", "changes"), ("deploy", "operations")):
        ours = arm(action, path, *JSON).json
        theirs = cli(action, "main.bicep", *JSON, *["--yes"] * (action == "deploy")).json
        assert ours.keys() == theirs.keys() and ours[items][0].keys() == theirs[items][0].keys()


def test_a_refused_deployment_writes_nothing(arm, template, folder):
    path = template(thing("a"), thing("b", {"size": "[div(1, 0)]"}))
    ran = arm("deploy", path, *STATE, *JSON)
    assert (ran.code, ran.json["status"], ran.json["operations"]) == (1, "refused", [])
    assert ran.json["error"]["code"] == "InvalidTemplate"
    assert marked(ran.json["diagnostics"][0]) == '"[div(1, 0)]"'
    assert [each.name for each in folder.iterdir()] == [path]


def test_a_failure_skips_the_rest_and_says_what_stays(arm, cli, template):
    path = template(thing("a"), thing("b", {"provisioningState": "Failed"}), thing("c"))
    ran = arm("deploy", path, *JSON)
    assert ran.code == 1 and statuses(ran) == {"a": "succeeded", "b": "failed", "c": "skipped"}
    for code in (ran.json["error"]["code"], ran.json["diagnostics"][0]["code"]):
        assert cli("explain", code).out.startswith(f"{code}: ")
    assert arm("deploy", path).out.endswith("Nothing is kept without --state.\n")
    assert "What was written stays" in arm("deploy", path, *STATE).out


def test_an_output_that_fails_is_pointed_at(arm, template):
    value = "[div(1, sub(length(reference('a')), length(reference('a'))))]"
    ran = arm("deploy", template(thing("a"), outputs={"o": {"type": "int", "value": value}}), *JSON)
    assert ran.json["status"] == "failed" and marked(ran.json["diagnostics"][0]) == f'"{value}"'


def test_a_child_before_its_parent_would_fail(arm, template):
    path = template(CHILD, thing("a"))
    for action in ("whatif", "deploy"):
        ran = arm(action, path, *JSON)
        assert (ran.code, ran.json["diagnostics"][0]["code"]) == (1, "ParentResourceNotFound")
    assert arm("whatif", template(CHILD | {"dependsOn": ["a"]}, thing("a"))).code == 0


def test_a_nested_deployment_may_bring_the_parent(arm, template):
    path = template(nested("module", {"resources": [thing("a")]}), CHILD)
    ran = arm("whatif", path)
    assert ran.code == 0 and "Unless a nested deployment" in ran.out
    assert list(statuses(arm("deploy", path, *JSON))) == ["module::a", "module", "a/b"]


def test_what_a_deployment_would_drop_is_a_warning(arm, template):
    arm("deploy", template(thing("a", {"size": 1, "colour": "red"})), *STATE)
    [change] = arm("whatif", template(thing("a", {"size": 1})), *STATE, *JSON).json["changes"]
    assert change["change"] == "noChange" and "properties.colour" in change["warnings"][0]


def test_the_schema_decides_the_scope_unless_a_group_is_named(arm, cli, template):
    path = template(thing("a"), **schema("tenantDeploymentTemplate"))
    assert cli("arm", "deploy", path, *JSON).json["id"].startswith("/providers/")
    ran = arm("deploy", path, *JSON)
    assert "/resourceGroups/rg/" in ran.json["id"]
    assert [each["code"] for each in ran.json["diagnostics"]] == ["SchemaOfAnotherScope"]
    path = template(**schema("managementGroupDeploymentTemplate"))
    assert "Management groups are not supported" in cli("arm", "whatif", path).out


def test_a_group_is_found_in_the_subscription_that_made_it(arm, cli, template):
    group = thing("rg", type="Microsoft.Resources/resourceGroups", location="westeurope")
    path = template(group, **schema("subscriptionDeploymentTemplate"))
    assert cli("arm", "deploy", path, *STATE, "--subscription", "lab").code == 0
    ran = arm("deploy", template(thing("a")), *STATE, *JSON)
    assert ran.json["id"].startswith("/subscriptions/lab/resourceGroups/rg/")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["main.json"], "Add --resource-group"),
        (["main.json", "-g", "a b"], "A resource group's name has"),
        (["main.json", "-g", "rg", "--name", "a b"], "A deployment's name has"),
        (["main.bicep", "-g", "rg"], "bicep build"),
        (["values.json", "-g", "rg"], "add --params values.json"),
        (["nowhere.json", "-g", "rg"], "Check the path"),
    ],
)
def test_wrong_usage(cli, template, arguments, advice):
    template()
    template(name="values.json", **schema("deploymentParameters"))
    ran = cli("arm", "deploy", *arguments)
    assert (ran.code, ran.out) == (64, "") and advice in ran.err


def test_a_state_file_of_another_kind_is_left_alone(arm, template):
    path = template()
    before = Path(path).read_bytes()
    assert arm("deploy", path, "--state", path).code == 69
    assert Path(path).read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_place_is_found_past_comments_and_line_breaks(arm, write, encoding):
    text = '// {[\r\n{"variables": {"a": "x\r\ny", /* , */ "B": [1, "[nope()]"]}, "resources": []}'
    ran = arm("whatif", write(text.encode(encoding), "main.json"), *JSON)
    assert ran.json["diagnostics"][0]["range"]["start"] == {"line": 2, "character": 21}


def test_broken_json_is_pointed_at(arm, write):
    ran = arm("whatif", write('{\n"resources": []\n"outputs": {}}', "main.json"))
    assert ran.code == 1 and "main.json:3:1: error InvalidRequestContent" in ran.out


def test_ctrl_c_cancels_before_the_next_resource(arm, template, monkeypatch):
    path, put = template(thing("a"), thing("b"), thing("c")), Provider.put

    def interrupted_put(provider, address, *rest):
        if address.name == "a":
            signal.raise_signal(signal.SIGINT)
        return put(provider, address, *rest)

    # A test run in the background ignores the signal.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(Provider, "put", interrupted_put)
        ran = arm("deploy", path, *STATE, *JSON)
    signal.signal(signal.SIGINT, previous)
    assert (ran.code, ran.json["status"]) == (130, "canceled")
    assert statuses(ran) == {"a": "succeeded", "b": "skipped", "c": "skipped"}
    assert "1 unchanged, 2 created" in arm("deploy", path, *STATE).out


def test_a_reader_that_leaves_does_not_stop_the_deployment(arm, template):
    # More lines than a pipe holds, so that the deployment cannot end before the reader has left.
    name = f"[concat('{'n' * 200}', copyIndex())]"
    path = template(thing(name, copy={"name": "all", "count": 400}))
    command = [sys.executable, "-m", "bicepvm", "arm", "deploy", path, "-g", "rg", *STATE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stdout if b"0 created" in line and b"will" not in line)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    assert "400 unchanged" in arm("whatif", path, *STATE).out


def test_completion_knows_the_actions_and_the_codes(cli):
    script = cli("completion", "bash").out
    assert "'bicepvm arm #1') candidates='whatif deploy serve'" in script
    assert "'bicepvm arm deploy --state') candidates='<files>'" in script
    assert re.search(r"'bicepvm explain #1'\) .* InvalidTemplate ", script)


def test_two_spellings_of_a_region_and_a_kept_resource_are_no_change(arm, template):
    first = {"type": "A.B/c", "apiVersion": "1", "name": "a", "location": "East US"}
    arm("deploy", template(first), "--state", "s.db")
    respelt = template(first | {"location": "eastus"})
    assert arm("whatif", respelt, "--state", "s.db", "--detailed-exitcode").code == 0
    moved = first | {"location": "westus"}
    assert arm("whatif", template(moved), "--state", "s.db", "--detailed-exitcode").code == 2
    kept = template(moved | {"@options": {"onlyIfNotExists": []}})
    assert arm("whatif", kept, "--state", "s.db", "--detailed-exitcode").code == 0


def test_a_stand_in_is_warned_about(arm, template):
    outputs = {"key": {"type": "string", "value": "[reference('a').Key]"}}
    path = template({"type": "A.B/c", "apiVersion": "1", "name": "a"}, outputs=outputs)
    ran = arm("deploy", path, "--format", "json")
    assert ran.code == 0
    assert [each["code"] for each in ran.json["diagnostics"]] == ["StandIn"]
    assert "warning StandIn" in arm("deploy", path).out
