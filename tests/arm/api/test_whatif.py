import pytest

from tests.arm.api.process import THINGS, code, module, request, template, thing


def delta(group, before, after):
    group.send("PUT", f"{group.things}/a", {"properties": before})
    (change,) = group.changes(request(template(thing("a", **after))))
    assert change["changeType"] == ("Modify" if change["delta"] else "NoChange")
    return change["delta"]


def leaf(path, kind, before, after):
    return {"path": path, "propertyChangeType": kind, "before": before, "after": after}


def branch(path, kind, *children):
    return {"path": path, "propertyChangeType": kind, "children": list(children)}


def test_create_then_no_change_then_modify(place):
    body, address = request(template(thing("predicted", size=1))), f"{place.things}/predicted"
    after = {"id": address, "name": "predicted", "type": THINGS, "properties": {"size": 1}}
    assert place.changes(body) == [{"resourceId": address, "changeType": "Create", "after": after}]
    assert place.send("HEAD", address).status_code == place.send("HEAD", "main").status_code == 404
    place.deploy(body)
    assert [each["changeType"] for each in place.changes(body)] == ["NoChange"]
    (change,) = place.changes(request(template(thing("predicted", more=2))))
    assert change["before"] == place.get(address)
    assert change["after"]["properties"] == {"size": 1, "more": 2, "provisioningState": "Succeeded"}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a": 1, "readOnly": 2}, {"A": 1, "absent": None}, []),
        ({"a": {"b": 1, "c": 2}}, {"a": {"b": True}}, [leaf("properties.a.b", "Modify", 1, True)]),
        ({}, {"a": {"b": 1}}, [leaf("properties.a", "Create", None, {"b": 1})]),
        ({"a": 1}, {"a": None}, [leaf("properties.a", "Delete", 1, None)]),
        ({"a": []}, {"a": [None]}, [leaf("properties.a", "Modify", [], [None])]),
        (
            {"a": [1, 2, 3]},
            {"a": [1, 5]},
            [
                branch(
                    "properties.a", "Array", leaf("1", "Modify", 2, 5), leaf("2", "Delete", 3, None)
                )
            ],
        ),
        (
            {"a": [{"b": 1}, []]},
            {"a": [{}, [7]]},
            [
                branch(
                    "properties.a",
                    "Array",
                    branch("0", "Modify", leaf("b", "Delete", 1, None)),
                    branch("1", "Array", leaf("0", "Create", None, 7)),
                )
            ],
        ),
    ],
)
def test_a_delta_has_only_what_the_template_sets(group, before, after, expected):
    assert delta(group, before, after) == expected


def test_what_cannot_be_predicted_is_unsupported_with_the_reason(group):
    reader = thing("b", size="[reference('a').size]")
    changes = group.changes(request(template(thing("a", size=1), reader, module("m", template()))))
    assert [each["changeType"] for each in changes] == ["Create", "Unsupported", "Unsupported"]
    assert "things/a', which is not deployed yet" in changes[1]["unsupportedReason"]
    assert "nested deployment" in changes[2]["unsupportedReason"]


def test_a_reference_reads_what_an_existing_resource_will_be(group):
    reader = thing("b", size="[reference('a').size]", key="[listKeys('a', '1').primaryKey]")
    group.deploy(request(template(thing("a", size=1), reader)))
    changes = group.changes(request(template(thing("a", size=2), reader)))
    assert changes[1]["delta"] == [leaf("properties.size", "Modify", 1, 2)]


def test_resource_id_only_leaves_the_documents_out(group):
    def body(form):
        return request(template(thing("a", size=2)), whatIfSettings={"resultFormat": form})

    group.send("PUT", f"{group.things}/a", {})
    changes = group.changes(body("resourceIdOnly"))
    assert changes == [{"resourceId": f"{group.things}/a", "changeType": "Modify"}]
    assert code(group.send("POST", "main/whatIf", body("Short"))) == (400, "InvalidRequestContent")
