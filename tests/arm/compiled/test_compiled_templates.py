"""Deploys what Bicep compiled from the files beside this one."""

import json
from pathlib import Path

import pytest

from bicepvm.arm.ids import Scope

SUBSCRIPTION = Scope("sub")
TOKEN = "quokka-7-token"
BUS = "Microsoft.EventHub/namespaces/ds-events"
RULE = "Microsoft.Insights/dataCollectionRules/ds-rule"
SITES = [
    {
        "name": "Oslo",
        "location": "northeurope",
        "streams": [
            {"kind": "hub", "name": "syslog", "partitions": 8},
            {"kind": "table", "name": "audit"},
        ],
    },
    {"name": "Lyon", "streams": [{"kind": "hub", "name": "netflow"}]},
]


def compiled(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())


def deploy_targets(azure, **parameters):
    return azure.outputs(compiled("targets"), {"directorPrincipal": "p1", **parameters})


def deploy_estate(azure, **parameters):
    workspace = {
        "type": "Microsoft.OperationalInsights/workspaces",
        "apiVersion": "2022-10-01",
        "name": "central",
        "location": "westeurope",
        "properties": {"retentionInDays": 45},
    }
    azure.outputs({"resources": [workspace]})
    parameters = {"sites": SITES, "ingestToken": TOKEN, **parameters}
    return azure.outputs(compiled("estate"), parameters, scope=SUBSCRIPTION)


def in_group(group, path):
    return f"/subscriptions/sub/resourceGroups/{group}/providers/{path}"


def test_both_language_versions_are_covered():
    assert [compiled(each).get("languageVersion") for each in ("targets", "estate")] == [
        None,
        "2.0",
    ]


def test_the_targets_are_created(azure):
    outputs = deploy_targets(azure)
    account = f"Microsoft.Storage/storageAccounts/{outputs['account']}"
    assert azure.get(account)["tags"] == {"owner": "datastream", "group": "rg", "tier": "cold"}
    assert azure.get(f"{account}/blobServices/default/containers/raw-windows")
    assert azure.get(f"{account}/providers/Microsoft.Authorization/locks/keep") is None
    assert azure.get(f"{BUS}/eventhubs/windows")["properties"]["partitionCount"] == 4
    workspace = azure.get("Microsoft.OperationalInsights/workspaces/ds-logs")
    assert workspace["properties"]["workspaceCapping"] == {"dailyQuotaGb": 0.5}
    rule = azure.get(RULE)["properties"]
    assert rule["description"] == f"Into {outputs['workspaceId']}"
    assert list(rule["streamDeclarations"]) == ["Custom-syslog", "Custom-windows"]
    assert rule["dataFlows"][1] == {"streams": ["Custom-windows"], "destinations": ["logs"]}
    assert rule["destinations"]["logAnalytics"][0]["workspaceResourceId"] == workspace["id"]
    assert outputs["assignment"].startswith(in_group("rg", f"{RULE}/providers/"))
    assert azure.get(outputs["assignment"])["properties"]["principalId"] == "p1"


def test_the_outputs_read_the_targets(azure):
    outputs = deploy_targets(azure)
    assert outputs["blobEndpoint"] == f"https://{outputs['account']}.blob.core.windows.net/"
    assert outputs["connection"].startswith("Endpoint=sb://ds-events.servicebus.windows.net/")
    assert outputs["partitions"] == [2, 4]
    assert outputs["ruleId"].startswith("dcr-")
    assert outputs["ruleIdIfAny"] == outputs["ruleId"]
    assert outputs["lockLevel"] == "none"
    assert deploy_targets(azure) == outputs


def test_a_condition_and_an_empty_loop(azure):
    outputs = deploy_targets(azure, withLock=True, hubs=[])
    assert (outputs["lockLevel"], outputs["partitions"]) == ("CanNotDelete", [])
    assert azure.get(RULE)["properties"]["dataFlows"] == []


def test_the_outputs_of_a_loop_of_modules(azure):
    outputs = deploy_estate(azure)
    first = {name: each["value"] for name, each in outputs.pop("first").items()}
    assert (first["location"], first["retention"]) == ("northeurope", 45)
    assert outputs == {
        "buses": ["ds-oslo-bus", "ds-lyon-bus"],
        "sharedLocation": "westeurope",
        "auditor": None,
        "byKind": {"hub": 2, "table": 1},
        "names": ["all", "audit", "netflow", "syslog"],
    }
    vault = azure.get(in_group("ds-oslo-rg", "Microsoft.KeyVault/vaults/ds-oslo-vault"))
    assert vault["properties"]["accessPolicies"][0]["objectId"] == first["principal"]


def test_each_module_deploys_into_its_own_group(azure):
    deploy_estate(azure)
    oslo, lyon = (
        in_group(f"ds-{site}-rg", f"Microsoft.EventHub/namespaces/ds-{site}-bus")
        for site in ("oslo", "lyon")
    )
    assert azure.get(lyon)["location"] == "westeurope"
    assert azure.get(f"{oslo}/eventhubs/syslog")["properties"]["partitionCount"] == 8
    assert azure.get(f"{lyon}/eventhubs/netflow")["properties"]["partitionCount"] == 2
    assert azure.get(f"{oslo}/eventhubs/audit") is None
    setting = azure.get(f"{lyon}/providers/Microsoft.Insights/diagnosticSettings/central")
    assert azure.get(setting["properties"]["workspaceId"])["name"] == "central"


def test_a_module_may_be_given_what_another_puts_out(azure):
    outputs = deploy_estate(azure, withAudit=True)
    assert azure.get("Microsoft.ManagedIdentity/userAssignedIdentities/audit-ds-oslo-bus")
    assert outputs["auditor"] not in (None, outputs["first"]["principal"]["value"])


def test_a_secret_stays_hidden_in_a_module(azure):
    deploy_estate(azure)
    path = in_group("ds-lyon-rg", "Microsoft.KeyVault/vaults/ds-lyon-vault/secrets/ingest")
    assert azure.get(path)["properties"]["value"] == "***"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"name": "x"}, "name"),
        ({"location": "mars"}, "northeurope"),
        ({"colour": "red"}, "colour"),
        ({"streams": [{"kind": "queue", "name": "a"}]}, "kind"),
        ({"streams": [{"kind": "hub", "name": "a", "partitions": 33}]}, "32"),
    ],
)
def test_declared_types_are_held(azure, change, named):
    parameters = {"sites": [SITES[0] | change], "ingestToken": TOKEN}
    refusal = azure.refusal(compiled("estate"), parameters, scope=SUBSCRIPTION)
    assert refusal.code == "InvalidTemplate"
    assert named in refusal.message
