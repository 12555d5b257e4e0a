import json

import pytest

from bicepvm.api.bodies import ShapeError, read_reply, request_body
from bicepvm.api.profile import CONFIGURED, DEFAULT_ROWS, DOCUMENTED, WireProfile
from bicepvm.catalog.resource_types import TARGETS
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.deploy.tenant import Address, Withheld, Write
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.model.values import Object, conceal

PROFILE = WireProfile()


def test_only_two_routes_claim_to_be_documented():
    documented = [name for name in PROFILE.route_names if DEFAULT_ROWS[name].basis == DOCUMENTED]
    assert documented == ["deployments.types", "deployments.export"]


def test_no_two_routes_are_the_same():
    assert len(set(map(PROFILE.route, PROFILE.route_names))) == len(PROFILE.route_names)


def test_an_override_moves_a_route_and_an_id_stays_in_its_place():
    profile = WireProfile({"base": "/v2/", "devices.update": "PATCH /sources/{id}"})
    route = profile.route("devices.update")
    assert (route.method, route.filled(id="a/b?")) == ("PATCH", "/v2/sources/a%2Fb%3F")
    assert profile.rows["base"].basis == CONFIGURED


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("device.list", "GET /x", "devices.list"),
        ("devices.get", "GET /x", "must be of the form"),
        ("devices.list", "GET https://other.invalid/x", "must be of the form"),
        ("base", "@other.invalid", "must be of the form"),
    ],
)
def test_a_wrong_override_is_refused(name, value, words):
    with pytest.raises(InputError, match=words):
        WireProfile({name: value})


def test_inner_properties_travel_as_a_json_string_and_secrets_one_way():
    state = Object({"type": "azblob", "properties": Object({"client_secret": conceal("hunter2")})})
    body = request_body(PROFILE, Write(Address(TARGETS, "t"), state, None))
    assert json.loads(body["properties"]) == {"client_secret": "hunter2"}
    received = read_reply(BUILT_IN, PROFILE, TARGETS, body | {"id": 5})
    assert received.id == "5"
    assert isinstance(received.properties.get("properties").get("client_secret"), Withheld)


@pytest.mark.parametrize(
    "change", [{"id": None}, {"name": []}, {"properties": "[]"}, {"properties": "{"}, {"meta": 1}]
)
def test_a_resource_of_another_shape_is_refused(change):
    with pytest.raises(ShapeError):
        read_reply(BUILT_IN, PROFILE, TARGETS, {"id": "1", "name": "t"} | change)
