"""A deployment that is still running."""

import pytest

from tests.arm.api.process import Server, code, module, outputs, request, template, thing

TWO = template(thing("first"), thing("second"))


def test_it_runs_until_it_is_canceled(slow_place):
    place = slow_place
    poll = place.start(request(TWO)).headers["Azure-AsyncOperation"]
    place.wait_for_thing("first")
    status = place.send("GET", poll)
    assert (status.json(), status.headers["Retry-After"]) == ({"status": "Accepted"}, "1")
    assert place.get("main")["properties"]["provisioningState"] == "Running"
    assert place.names("?$filter=provisioningState eq 'Running'") == ["main"]
    assert [each["provisioningState"] for each in place.operations()] == ["Running"]
    assert code(place.send("PUT", "MAIN", request(TWO))) == (409, "DeploymentActive")
    assert code(place.send("DELETE", "main")) == (409, "DeploymentActive")

    assert place.send("POST", "main/cancel").status_code == 204
    assert place.wait()["provisioningState"] == "Canceled"
    assert place.get(poll) == {"status": "Canceled"}
    assert place.names(place.things) == ["first"]
    assert code(place.send("POST", "main/cancel")) == (409, "DeploymentNotActive")
    assert place.deploy(request(template()))["provisioningState"] == "Succeeded"


@pytest.mark.parametrize(("canceled", "parent"), [("main", "Canceled"), ("inner", "Failed")])
def test_a_cancel_reaches_nested_deployments(slow_group, canceled, parent):
    slow_group.start(request(template(module("inner", TWO), thing("after"))))
    slow_group.wait_for_thing("first")
    slow_group.send("POST", f"{canceled}/cancel")
    assert slow_group.wait()["provisioningState"] == parent
    assert slow_group.wait("inner")["provisioningState"] == "Canceled"
    assert slow_group.names(slow_group.things) == ["first"]


def test_its_group_cannot_be_deleted(slow_group):
    slow_group.start(request(TWO))
    assert code(slow_group.send("DELETE", slow_group.id)) == (409, "DeploymentActive")
    slow_group.send("POST", "main/cancel")
    slow_group.wait()
    assert slow_group.send("DELETE", slow_group.id).status_code == 200


def test_it_fails_when_a_resource_is_deleted_under_it(slow_group):
    slow_group.start(request(TWO))
    slow_group.wait_for_thing("first")
    slow_group.send("DELETE", f"{slow_group.things}/first")
    assert slow_group.wait()["error"]["details"][0]["code"] == "ResourceNotFound"


def test_a_resource_is_polled_until_it_is_provisioned(tmp_path):
    content = template(thing("a"), outputs=outputs(state="[reference('a').provisioningState]"))
    with Server(tmp_path, "--delay", "0.05") as server:
        group = server.group()
        direct = group.send("PUT", f"{group.things}/direct", {}).json()
        assert direct["properties"] == {"provisioningState": "Creating"}
        assert group.outputs(request(content)) == {"state": "Succeeded"}
