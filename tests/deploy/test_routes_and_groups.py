"""Routes, datasets, profiles and the vault."""

import pytest

from tests.deploy.helpers import SECURE, errors, existing, kinds, resource, statuses, warnings

DEVICE = "{ type: 'tcp', relations: [{ id: hub.id, type: 'director' }] }"
ENDS = (
    resource("hub", "directors")
    + resource("feed", "devices", DEVICE, name="'eu/fw'")
    + resource("other", "devices", DEVICE, name="'eu'")
    + resource("sink", "targets", "{ type: 'file' }", name="'s3/logs'")
    + resource("far", "targets", "{ type: 'file' }", name="'fw/s3/logs'")
)


def route(name="eu/fw/s3/logs", device="feed", target="sink", more=""):
    body = f"{{ deviceId: {device}.id, targetId: {target}.id{more} }}"
    return ENDS + resource("link", "quickRoutes", body, name=repr(name))


def test_a_quick_route_is_found_by_the_names_of_its_ends(whatif, deploy, apply, sandbox):
    deploy(route("label"))
    assert list(sandbox.store.records("canvas")) == ["2", "4"]
    assert kinds(whatif(route()))["link"] == "noChange"
    assert len(apply(route(more=", configuration: 'a: 1'"))) == 1
    assert len(sandbox.resources()) == 6


@pytest.mark.parametrize("name", ["label", "not/these"])
def test_a_label_creates_a_route_once(whatif, deploy, name):
    assert "'eu/fw/s3/logs'" in warnings(whatif(route(name)))["link"][0]
    assert deploy(route(name)).error is None
    again = deploy(resource("early", "directors") + route(name))
    assert again.error.code == "QUICK_ROUTE_ALREADY_EXISTS"
    assert "'eu/fw/s3/logs'" in again.error.message and statuses(again)["early"] == "skipped"


def test_two_labels_for_one_new_edge_make_one_route(whatif, deploy):
    text = route("one") + resource("two", "quickRoutes", "{ deviceId: feed.id, targetId: sink.id }")
    assert "QUICK_ROUTE_ALREADY_EXISTS" in warnings(whatif(text))["two"][-1]
    assert deploy(text).error.code == "QUICK_ROUTE_ALREADY_EXISTS"


def test_a_name_that_fits_two_routes_is_settled_by_the_ids(whatif, deploy):
    deploy(route())
    deploy(route("label", "other", "far"))
    assert kinds(whatif(route(device="other", target="far")))["link"] == "noChange"
    read = deploy(existing("link", "quickRoutes", "'eu/fw/s3/logs'"))
    assert read.error.code == "RESOURCE_NAME_AMBIGUOUS"


@pytest.mark.parametrize("change", [{"device": "other"}, {"target": "far"}])
def test_the_ends_of_a_quick_route_are_fixed(whatif, deploy, change):
    deploy(route())
    assert [each.code for each in errors(whatif(route(**change)))] == ["VM043"]
    assert statuses(deploy(route(**change)))["hub"] == "skipped"


def test_an_advanced_route_is_replaced_as_a_whole(apply, sandbox):
    apply(ENDS + resource("all", "advancedRoutes", "{ filter: 'a', defaultTargetId: sink.id }"))
    apply(resource("all", "advancedRoutes", "{ filter: 'b' }"))
    assert sandbox.resources()[-1]["properties"] == {"filter": "b"}


@pytest.mark.parametrize(("old", "new"), [("datasets", "profiles"), ("profiles", "datasets")])
def test_a_device_leaves_the_groups_of_the_other_type(whatif, deploy, sandbox, old, new):
    both = "{ deviceIds: [feed.id, other.id] }"
    deploy(ENDS + resource("x", old, both) + resource("y", old, both))
    text = ENDS + resource("z", new, "{ deviceIds: [feed.id] }")
    foreseen = warnings(whatif(text))["z"]
    assert [each.partition(":")[0] for each in foreseen] == [
        f"The device 'eu/fw' leaves the {old[:-1]} '{name}'" for name in "xy"
    ]
    assert deploy(text).operations[-1].warnings == foreseen
    assert [each["properties"]["deviceIds"] for each in sandbox.resources()[-3:]] == [
        ["3"],
        ["3"],
        ["2"],
    ]


def test_the_what_if_follows_a_device_from_group_to_group(whatif, deploy):
    deploy(ENDS + resource("x", "profiles", "{ deviceIds: [feed.id] }"))
    text = ENDS + resource("z", "datasets", "{ deviceIds: [feed.id] }")
    text += resource("x", "profiles", "{ deviceIds: [] }")
    forecast = kinds(whatif(text))
    assert forecast == {each.symbol: each.change for each in deploy(text).operations}
    assert forecast["x"] == "noChange"


@pytest.fixture
def providers(sandbox):
    with sandbox.store.database.transaction():
        sandbox.store.put_record("provider", "p1", {"name": "own", "type": "local"})
        sandbox.store.put_record("provider", "p2", {"name": "azure", "type": "azurevault"})


def secret(body):
    return SECURE + resource("key", "vault/secrets", f"{{ value: pw, {body} }}")


@pytest.mark.parametrize("provider", ["p1", "p3"])
def test_a_provider_must_be_of_the_secrets_type(providers, whatif, deploy, provider):
    text = secret(f"type: 'azurevault', providerId: '{provider}'")
    assert "VAULT_PROVIDER_NOT_FOUND" in warnings(whatif(text))["key"][0]
    assert deploy(text).error.code == "VAULT_PROVIDER_NOT_FOUND"


@pytest.mark.parametrize(
    ("outside", "inside"),
    [
        ("type: 'azurevault', providerId: 'p2'", "type: 'local', providerId: 'p1'"),
        ("providerId: 'p2'", "providerId: 'p1'"),
    ],
)
def test_a_move_into_the_built_in_vault_needs_the_value(providers, whatif, deploy, outside, inside):
    deploy(secret(outside))
    forecast = whatif(secret(inside))
    assert (kinds(forecast)["key"], [e.code for e in errors(forecast)]) == ("modify", ["VM043"])
    assert deploy(secret(inside)).error.code == "DEPLOYMENT_TEMPLATE_INVALID"
    assert deploy(secret(inside), pw="s3cret").error is None
    assert deploy(secret(f"{inside}, description: 'kept'")).error is None
