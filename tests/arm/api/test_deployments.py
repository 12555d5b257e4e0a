"""The endpoints of a deployment that runs to its end."""

import json
from uuid import uuid4

import pytest

from tests.arm.api.process import (
    DEPLOYMENTS,
    THINGS,
    Place,
    code,
    message,
    module,
    outputs,
    request,
    template,
    thing,
)

EMPTY = request(template())
FAILING = request(template(thing("bad", provisioningState="Failed")))
HASH = "/providers/Microsoft.Resources/calculateTemplateHash"


def test_a_put_is_accepted_and_polled_to_its_end(place):
    reply = place.send("PUT", "main?api-version=2025-04-01", EMPTY)
    assert (reply.status_code, reply.headers["Retry-After"]) == (201, "1")
    assert reply.json()["properties"]["provisioningState"] == "Accepted"
    poll = reply.headers["Azure-AsyncOperation"]
    assert poll.startswith(f"{place.server.url}{place.deployments}/main/operationStatuses/")
    assert poll.endswith("?api-version=2025-04-01")
    place.wait()
    status = place.send("GET", poll)
    assert status.json() == {"status": "Succeeded"}
    assert "Retry-After" not in status.headers
    assert place.send("PUT", "main", EMPTY).status_code == 200
    assert code(place.send("GET", poll)) == (404, "DeploymentOperationNotFound")


def test_the_record_has_azures_shape(group):
    content = template(
        thing("b") | {"dependsOn": ["a"], "location": "northeurope"},
        thing("a", size="[parameters('size')]"),
        parameters={"size": {"type": "int"}, "label": {"type": "string", "defaultValue": "x"}},
        outputs=outputs(size="[string(reference('a').size)]"),
    )
    group.deploy(request(content, {"size": 3}) | {"tags": {"team": "a"}})
    record = group.get("main")
    ended = record.pop("properties")
    assert record == {
        "id": f"{group.deployments}/main",
        "name": "main",
        "type": "Microsoft.Resources/deployments",
        "tags": {"team": "a"},
    }
    a, b = ({"id": f"{group.things}/{n}", "resourceType": THINGS, "resourceName": n} for n in "ab")
    assert ended["parameters"] == {
        "size": {"type": "Int", "value": 3},
        "label": {"type": "String", "value": "x"},
    }
    assert ended["outputs"] == {"size": {"type": "String", "value": "3"}}
    assert ended["outputResources"] == [{"id": a["id"]}, {"id": b["id"]}]
    assert ended["dependencies"] == [{"dependsOn": [a], **b}]
    kinds = [{"resourceType": "things", "locations": [None, "northeurope"]}]
    assert ended["providers"] == [{"namespace": "Test.Things", "resourceTypes": kinds}]
    assert ended["duration"].startswith("PT") and ended["timestamp"].endswith("Z")
    assert ended["correlationId"] and ended["templateHash"].isdigit()


def test_a_delete_removes_the_record_and_not_the_resources(place):
    assert place.send("HEAD", "main").status_code == 404
    place.deploy(request(template(thing("kept"))))
    assert place.send("HEAD", "main").status_code == 204
    assert [place.send("DELETE", "main").status_code for _ in range(2)] == [204, 204]
    for method, path in [
        ("GET", "main"),
        ("GET", "main/operations"),
        ("POST", "main/cancel"),
        ("POST", "main/exportTemplate"),
    ]:
        assert code(place.send(method, path)) == (404, "DeploymentNotFound")
    assert place.get(f"{place.things}/kept")["name"] == "kept"


def test_paths_ignore_case_and_names_keep_theirs(place):
    place.deploy(EMPTY, "Main(é)")
    for spell in (str.upper, str.lower):
        assert place.get(spell(f"{place.deployments}/Main(é)"))["name"] == "Main(é)"
        assert place.send("POST", spell("Main(é)/exportTemplate")).status_code == 200


def test_the_list_is_paged_and_filtered(place):
    for name in "abcde":
        place.deploy(FAILING if name in "bd" else EMPTY, name)
    assert place.names(f"{place.deployments}/") == list("edcba")
    assert "nextLink" not in place.get("?$top=5")
    assert place.names("?$filter=ProvisioningState EQ 'failed'") == ["d", "b"]
    first = place.get("?$top=2&$filter=provisioningState eq 'Succeeded'")
    place.send("DELETE", "e")
    second = place.get(first["nextLink"])
    assert [each["name"] for each in first["value"] + second["value"]] == list("eca")
    assert "nextLink" not in second


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("$top=0", "InvalidQueryParameterValue"),
        ("$top=two", "InvalidQueryParameterValue"),
        (f"$skiptoken={'9' * 30}", "InvalidQueryParameterValue"),
        ("$filter=name eq 'a'", "InvalidFilterInQueryString"),
        ("$filter=provisioningState eq Failed", "InvalidFilterInQueryString"),
    ],
)
def test_a_bad_query_is_refused(subscription, query, expected):
    assert code(subscription.send("GET", f"?{query}")) == (400, expected)


def test_operations_are_served_on_both_paths(place):
    old, new = (str(uuid4()) for _ in range(2))
    place.send("PUT", f"{place.things}/{old}", {})
    place.deploy(request(template(thing(old), thing("no") | {"condition": False}, thing(new))))
    listed = place.items("main/operations")
    found = [each["properties"] for each in listed]
    assert [(each["provisioningOperation"], each["statusCode"]) for each in found] == [
        ("Create", "OK"),
        ("Create", "Created"),
        ("EvaluateDeploymentOutput", "OK"),
    ]
    assert found[1]["targetResource"]["id"] == f"{place.things}/{new}"
    short = f"{place.id.lower()}/deployments/main/operations"
    first = place.get(f"{short}?$top=2")
    assert first["value"] + place.items(first["nextLink"]) == listed
    assert place.get(listed[1]["id"]) == place.get(f"{short}/{listed[1]['operationId']}")
    assert code(place.send("GET", f"{short}/0")) == (404, "DeploymentOperationNotFound")


def test_a_validation_writes_nothing(place):
    reply = place.send("POST", "main/validate", request(template(thing("checked"))))
    found = reply.json()["properties"]
    assert (reply.status_code, found["provisioningState"]) == (200, "Succeeded")
    assert found["validatedResources"] == [{"id": f"{place.things}/checked"}]
    assert place.items(place.deployments) == []
    assert place.send("HEAD", f"{place.things}/checked").status_code == 404


def test_the_template_is_exported_as_it_was_sent(place):
    content = template(thing("[concat('a', 'é')]"), variables={"v": [1.5, None]})
    place.deploy(request(content))
    assert place.send("POST", "main/exportTemplate").json() == {"template": content}


def test_the_hash_ignores_white_space_and_case(group):
    content = template(thing("a"))
    plain = group.send("POST", HASH, content).json()
    respelt = group.send("POST", HASH, content=json.dumps(content, indent=2).lower()).json()
    assert plain == respelt
    assert plain["minifiedTemplate"] == json.dumps(content, separators=(",", ":")).upper()
    assert plain["templateHash"] == group.deploy(request(content))["templateHash"]
    assert plain["templateHash"] != group.send("POST", HASH, template()).json()["templateHash"]


@pytest.mark.parametrize("place", ["subscription", "tenant"], indirect=True)
def test_above_a_group_a_name_keeps_its_location(place):
    assert code(place.refusal({"properties": EMPTY["properties"]})) == (400, "LocationRequired")
    place.deploy(EMPTY)
    for method, path in (("PUT", "main"), ("POST", "main/validate")):
        reply = place.send(method, path, EMPTY | {"location": "eastus"})
        assert code(reply) == (400, "InvalidDeploymentLocation")
    assert place.deploy(EMPTY | {"location": "West Europe"})["provisioningState"] == "Succeeded"


def test_the_first_failure_stops_it_with_the_resources_own_error(group):
    orphan = thing("none/child") | {"type": f"{THINGS}/parts"}
    reply = group.start(request(template(thing("a"), orphan, thing("b"))))
    error = group.wait()["error"]
    assert (error["code"], error["details"][0]["code"]) == (
        "DeploymentFailed",
        "ParentResourceNotFound",
    )
    assert group.get(reply.headers["Azure-AsyncOperation"]) == {"status": "Failed", "error": error}
    last = group.operations()[-1]
    assert (last["provisioningState"], last["statusCode"]) == ("Failed", "NotFound")
    assert last["statusMessage"]["error"] == error["details"][0]
    assert group.names(group.things) == ["a"]


def test_a_nested_failure_is_told_from_the_outside_in(group):
    error = group.deploy(request(template(module("inner", FAILING["properties"]["template"]))))
    codes, error = [], error["error"]
    while error:
        codes.append(error["code"])
        error = error.get("details", [None])[0]
    assert codes == ["DeploymentFailed", "ResourceDeploymentFailure"] * 2
    assert group.wait("inner")["provisioningState"] == "Failed"


def test_a_failed_output_leaves_the_resources(group):
    failing = outputs(o="[string(div(1, length(take(string(reference('a')), 0))))]")
    ended = group.deploy(request(template(thing("a"), outputs=failing)))
    assert ended["error"]["code"] == "DeploymentOutputEvaluationFailed"
    assert [each["provisioningState"] for each in group.operations()] == ["Succeeded", "Failed"]


def test_a_tenant_deployment_reaches_a_new_group_through_nested_ones(tenant, subscription):
    new = {"type": "Microsoft.Resources/resourceGroups", "apiVersion": "1", "name": "new"}
    inner = template(thing("a"), outputs=outputs(at="[resourceGroup().location]"))
    middle = template(
        new | {"location": "eastus"},
        module("inner", inner, resourceGroup="new", dependsOn=["new"]),
        outputs=outputs(at="[reference('inner').outputs.at.value]"),
    )
    outer = template(
        module("middle", middle, subscriptionId=subscription.subscription, location="eastus"),
        outputs=outputs(at="[reference('middle').outputs.at.value]"),
    )
    assert tenant.outputs(request(outer)) == {"at": "eastus"}
    group = Place(tenant.server, f"{subscription.id}/resourceGroups/new")
    listed = [each.names(each.deployments) for each in (tenant, subscription, group)]
    assert listed == [["main"], ["middle"], ["inner"]]
    assert group.wait("inner")["correlationId"] == tenant.wait()["correlationId"]


def test_the_tenant_is_that_of_a_token_issued_here(server, tenant):
    body = request(
        template(
            module("inner", template(outputs=outputs(id="[tenant().tenantId]")), location="x"),
            outputs=outputs(id="[reference('inner').outputs.id.value]"),
        )
    )
    stranger = Place(server, "", {"Authorization": "Bearer a.b.c"})
    own, default = (each.items("/tenants")[0]["tenantId"] for each in (tenant, stranger))
    assert own != default == Place(server, "").items("/tenants")[0]["tenantId"]
    assert tenant.outputs(body, own) == {"id": own}
    assert stranger.send("HEAD", own).status_code == 404
    assert stranger.outputs(body, own) == {"id": default}
    assert tenant.wait(own)["outputs"]["id"]["value"] == own


@pytest.mark.parametrize(
    ("method", "tail"), [("PUT", "/a"), ("GET", ""), ("POST", "/a/validate"), ("DELETE", "/a")]
)
def test_without_a_scope_there_are_no_deployments(subscription, method, tail):
    managed = f"/providers/Microsoft.Management/managementGroups/m/{DEPLOYMENTS}{tail}"
    assert code(subscription.send(method, managed, EMPTY)) == (404, "ResourceNotFound")
    missing = f"{subscription.id}/resourceGroups/none/{DEPLOYMENTS}{tail}"
    assert code(subscription.send(method, missing, EMPTY)) == (404, "ResourceGroupNotFound")


def test_a_wrong_method_is_told_the_right_ones(subscription):
    reply = subscription.send("GET", "main/whatIf")
    assert (*code(reply), reply.headers["Allow"]) == (405, "MethodNotAllowed", "POST")
    assert "takes POST" in message(reply)
