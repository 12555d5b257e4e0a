"""The generic provider, and resource groups."""

import pytest

from tests.arm.api.process import THINGS, code, outputs, request, template, thing

LOCKS = "providers/Microsoft.Authorization/locks"


def test_the_life_of_a_resource(group):
    path = f"{group.things}/One"
    assert code(group.send("GET", path)) == (404, "ResourceNotFound")
    created = group.send("PUT", path, {"name": "other", "properties": {"a": 1, "b": 2}})
    properties = {"a": 1, "b": 2, "provisioningState": "Succeeded"}
    document = {"id": path, "name": "One", "type": THINGS, "properties": properties}
    assert (created.status_code, created.json()) == (201, document)
    again = group.send("PUT", path.upper(), document)
    assert (again.status_code, again.json()) == (200, document)
    group.send("PATCH", path, {"tags": {"t": "x"}, "properties": {"b": 3}})
    assert group.get(path) == document | {"tags": {"t": "x"}, "properties": properties | {"b": 3}}
    assert [group.send("DELETE", path).status_code for _ in range(2)] == [200, 204]


def test_a_deployed_resource_is_what_a_direct_put_creates(group):
    body = {"location": "eastus", "sku": {"name": "S"}, "properties": {"a": [1]}}
    only_in_templates = {"dependsOn": [], "condition": True, "comments": "c"}
    group.deploy(request(template(thing("a") | body | only_in_templates)))
    deployed = group.get(f"{group.things}/a")
    group.send("DELETE", f"{group.things}/a")
    assert group.send("PUT", f"{group.things}/a", body).json() == deployed


def test_children_and_extensions_come_and_go_with_their_parent(group):
    parent = f"{group.things}/a"
    child, lock = f"{parent}/parts/p", f"{parent}/{LOCKS}/l"
    assert code(group.send("PUT", child, {})) == (404, "ParentResourceNotFound")
    assert code(group.send("PUT", lock, {})) == (404, "ResourceNotFound")
    for path in (parent, child, lock, f"{parent}b", f"{parent}b/parts/q"):
        assert group.send("PUT", path, {}).status_code == 201
    assert (group.names(f"{parent}/parts"), group.names(f"{parent}/{LOCKS}")) == (["p"], ["l"])
    group.send("DELETE", parent)
    assert [group.send("HEAD", each).status_code for each in (child, lock)] == [404, 404]
    assert group.names(f"{group.id}/resources") == ["ab"]


def test_lists_are_paged_filtered_and_kept_to_their_scope(server, group):
    other = server.group(group.subscription, "rg2")
    for path in (f"{group.things}/a", f"{other.things}/b", f"{group.id}/{LOCKS}/c"):
        group.send("PUT", path, {})
    above = f"/subscriptions/{group.subscription}"
    assert group.names(f"{group.id}/resources") == ["a", "c"]
    assert group.names(f"{above}/resources?$filter=resourceType eq '{THINGS}'") == ["a", "b"]
    both = f"resourceGroup eq 'rg' and resourceType eq '{THINGS}'"
    assert group.names(f"{above}/resources?$filter={both}") == ["a"]
    assert group.names(group.get(f"{above}/providers/{THINGS}?$top=1")["nextLink"]) == ["b"]
    assert group.names(f"{above}/resourcegroups") == ["rg", "rg2"]
    assert not any(group.subscription in e["id"] for e in group.items(f"/providers/{THINGS}"))
    assert above in [each["id"] for each in group.items("/subscriptions")]


def test_list_actions_give_a_client_and_a_template_the_same_keys(group):
    path = f"{group.things}/a/authorizationRules/root"
    assert code(group.send("POST", f"{path}/listKeys")) == (404, "ResourceNotFound")
    key = f"[listKeys('{path}', '1').primaryKey]"
    body = request(template(thing("a"), thing("b", key=key), outputs=outputs(key=key)))
    assert group.outputs(body) == {
        "key": group.send("POST", f"{path}/listKeys").json()["primaryKey"]
    }
    assert [each["changeType"] for each in group.changes(body)] == ["NoChange"] * 2


def test_a_group_is_deleted_with_all_that_is_in_it(server, group):
    group.deploy(request(template(thing("a"))))
    assert group.send("DELETE", group.id).status_code == 200
    for method, path in (("GET", group.id), ("DELETE", group.id), ("PUT", f"{group.things}/a")):
        assert code(group.send(method, path, {})) == (404, "ResourceGroupNotFound")
    server.group(group.subscription)
    assert group.items(group.deployments) == group.items(group.things) == []


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("new", {}, (400, "LocationRequired")),
        ("new", {"location": ["eastus"]}, (400, "LocationRequired")),
        ("new.", {"location": "eastus"}, (400, "InvalidResourceGroup")),
        ("new", {"location": "eastus", "properties": 1}, (400, "InvalidRequestContent")),
        ("RG", {"location": "eastus"}, (409, "InvalidResourceGroupLocation")),
    ],
)
def test_a_bad_group_is_refused(group, name, body, expected):
    assert code(group.send("PUT", group.id.removesuffix("rg") + name, body)) == expected


def test_a_filter_on_groups_is_refused_and_not_ignored(subscription):
    reply = subscription.send("GET", f"{subscription.id}/resourcegroups?$filter=tagname eq 'a'")
    assert code(reply) == (400, "InvalidFilterInQueryString")
