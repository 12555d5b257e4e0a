"""Ids, and what a template learns from the names of its resources and groups."""

import json

import pytest

from bicepvm.arm.ids import GROUPS, Scope
from tests.arm.template.writing import SINK, created, nested, output, resource, symbolic, template

SUBSCRIPTION = Scope("sub")
ACCOUNT = "Microsoft.Storage/storageAccounts"
WORD = "[parameters('word')]"
SECURE = {"parameters": {"word": {"type": "secureString"}}}


def group(name, **more):
    return resource(name, GROUPS, **{"location": "westeurope", **more})


def test_a_group_has_its_own_id_as_bicep_writes_it(azure):
    written = template(**output(f"[subscriptionResourceId('{GROUPS}', 'logs')]", "string"))
    assert azure.outputs(written) == {"it": "/subscriptions/sub/resourceGroups/logs"}


def test_a_module_reads_the_tag_that_its_parent_adds_to_an_existing_group(azure):
    inner = template(nested("deeper", template(**output("[resourceGroup().tags]"))))
    module = nested("module", inner, resourceGroup="rg", dependsOn=["rg"])
    written = template(group("rg", tags={"team": "soc"}), module)
    assert created(azure.deploy(written, scope=SUBSCRIPTION)) == ["rg"]


@pytest.mark.parametrize(
    ("name", "kind", "segments"), [("", SINK, "''"), ("/b", f"{SINK}/parts", "'', 'b'")]
)
def test_a_skipped_resource_without_a_name_satisfies_a_dependency(azure, name, kind, segments):
    waiting = resource("a", dependsOn=[f"[resourceId('{kind}', {segments})]"])
    assert created(azure.deploy(template(resource(name, kind, condition=False), waiting))) == ["a"]


def test_a_full_reference_says_which_resource_it_is(azure):
    written = template(resource("a"), **output("[reference('a', '2026-01-01', 'Full')]"))
    found = azure.outputs(written)["it"]
    keys = ("apiVersion", "subscriptionId", "resourceGroupName", "scope", "resourceId")
    assert [found[each] for each in keys] == ["2026-01-01", "sub", "rg", "", f"{SINK}/a"]


def test_an_extension_declared_as_a_child_has_its_own_type(azure):
    lock = resource("a/Microsoft.Authorization/keep", f"{SINK}/providers/locks")
    azure.deploy(template(resource("a"), lock))
    kind = "Microsoft.Authorization/locks"
    [(_, listed)] = azure.service.provider.page(Scope("sub", "rg").id, kind, 0, 10)
    assert (listed.get("type"), listed.get("name")) == (kind, "keep")


@pytest.mark.parametrize(
    ("declared", "code"),
    [
        (group("two words"), "InvalidResourceGroup"),
        (group("logs", location=None), "LocationRequired"),
        (resource("a", properties="text"), "InvalidRequestContent"),
    ],
)
def test_a_body_that_no_provider_takes_is_refused_before_any_write(azure, declared, code):
    refusal = azure.refusal(template(group("first"), declared), scope=SUBSCRIPTION)
    assert (refusal.code, refusal.place) == (code, ("resources", 1))


@pytest.mark.parametrize(
    "expression",
    [
        "[reference('account').primaryEndpoints.blob]",
        "[reference('account', '1', 'Full').properties.primaryEndpoints.blob]",
        f"[reference(resourceId('{ACCOUNT}', parameters('word'))).primaryEndpoints.blob]",
        "[string(listKeys('account', '1'))]",
    ],
)
def test_what_is_read_from_a_resource_with_a_secret_name_is_hidden(azure, expression):
    written = symbolic({"account": resource(WORD, ACCOUNT)}, **SECURE)
    assert azure.outputs(written | output(expression, "string"), {"word": "tulip"}) == {"it": "***"}


@pytest.mark.parametrize("name", ["deployment().name", "resourceGroup().name"])
def test_a_module_does_not_learn_the_secret_that_names_it_or_its_group(azure, name):
    inner = template(resource("a", properties={"label": f"[concat({name}, '-1')]"}))
    module = nested(WORD, inner, resourceGroup=WORD)
    azure.deploy(template(group(WORD), module, **SECURE), {"word": "tulip"}, scope=SUBSCRIPTION)
    stored = azure.get(f"/subscriptions/sub/resourceGroups/tulip/providers/{SINK}/a")
    assert stored["properties"]["label"] == "***"


@pytest.mark.parametrize("word", ["tulip'bulb", "tulip" * 80])
@pytest.mark.parametrize(
    "written",
    [
        template(resource("a", dependsOn=[WORD])),
        template(resource("a", WORD)),
        template(**output("[reference(parameters('word'))]")),
    ],
)
def test_a_secret_that_names_nothing_is_not_quoted(azure, written, word):
    assert "tulip" not in azure.refusal(written | SECURE, {"word": word}).message


def test_a_missing_group_in_a_secret_id_is_not_quoted(azure):
    read = output(f"[reference(resourceId(parameters('word'), '{SINK}', 'a'), '1')]")
    ended = azure.deploy(read | SECURE, {"word": "tulip"})
    assert ended["error"]["details"][0]["code"] == "ResourceGroupNotFound"
    assert "tulip" not in json.dumps(ended)
