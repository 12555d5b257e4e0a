"""No secure value is in a reply, in the log or in any byte of the state."""

from uuid import uuid4

import pytest

from tests.arm.api.process import THINGS, module, outputs, request, template, thing

KEY, BAG = "[parameters('key')]", "[parameters('bag')]"
SECURE = {"key": {"type": "securestring"}}
USER = template(thing("a", key=KEY), parameters=SECURE)
GIVER = template(parameters=SECURE, outputs={"key": {"type": "securestring", "value": KEY}})
# Stands for the secret of the test.
X = "<secret>"


def given(*resources, **sections):
    parameters = SECURE | {"bag": {"type": "secureObject"}}
    content = template(*resources, parameters=parameters, **sections)
    return request(content, {"key": X, "bag": {"inner": [X]}})


def declared(schema, value):
    return request(template(parameters={"key": schema}), {"key": value})


def chosen_by_secret():
    """As Bicep compiles a condition in a module's parameter."""
    nested = module("m", USER)
    entry = "createObject('value', parameters('key'))"
    choice = f"[if(empty(parameters('key')), createObject('value', 'none'), {entry})]"
    nested["properties"]["parameters"] = {"key": choice}
    return nested


def named_by_secret():
    nested = module("m", template())
    text = """concat('{"', parameters('key'), '": {"value": 1}}')"""
    nested["properties"]["parameters"] = f"[json({text})]"
    return nested


SUCCEEDING = {
    "property": given(thing("a", key=KEY, list=[BAG], made="[concat('k=', parameters('key'))]")),
    "all properties": given(thing("a") | {"properties": BAG, "tags": {"t": KEY}, "location": KEY}),
    "outputs": given(outputs=outputs(key=KEY) | {"bag": {"type": "secureObject", "value": BAG}}),
    "read back": given(thing("a", key=KEY), outputs=outputs(key="[reference('a').key]")),
    "default": request(USER | {"parameters": {"key": SECURE["key"] | {"defaultValue": X}}}),
    "module": given(module("m", USER, {"key": KEY}, tags={"t": KEY})),
    "module's plain parameter": given(
        module("m", USER | {"parameters": {"key": {"type": "string"}}}, {"key": KEY})
    ),
    "module's location": given(module("m", template(), subscriptionId="other", location=KEY)),
    "module's chosen parameter": given(chosen_by_secret()),
    "literal for a module": request(template(module("m", USER, {"key": X}))),
    "variable for a module": request(
        template(module("m", USER, {"key": "[variables('v')]"}), variables={"v": X})
    ),
    "outer scope": given(
        module("m", template(thing("a", key=KEY, v="[variables('v')]")), scope="outer"),
        variables={"v": "[concat('k=', parameters('key'))]"},
    ),
    "module's secure output": given(
        module("m", GIVER, {"key": KEY}),
        thing("a", key="[listOutputsWithSecureValues('m', '1').key]"),
    ),
}
FAILING = {
    "allowed values": declared({"type": "securestring", "allowedValues": ["a"]}, X),
    "type": declared({"type": "secureObject"}, X),
    "expression": given(thing("a", n="[int(parameters('key'))]")),
    "lookup": given(thing("a", n="[parameters('bag')[parameters('key')]]")),
    "late expression": given(thing("a", key=KEY), thing("b", n="[int(reference('a').key)]")),
    "late output": given(thing("a", key=KEY), outputs=outputs(n="[json(reference('a').key)]")),
    "name": given(thing("[concat(parameters('key'), '/p')]") | {"type": f"{THINGS}/parts"}),
    "reference": given(thing("a", n=f"[reference(resourceId('{THINGS}', parameters('key')))]")),
    "parameter's name": given(named_by_secret()),
    "link": given(module("m", link={"uri": KEY})),
    "group": given(module("m", template(), resourceGroup=KEY)),
}


def with_secret(data, secret):
    if isinstance(data, dict):
        return {key: with_secret(each, secret) for key, each in data.items()}
    if isinstance(data, list):
        return [with_secret(each, secret) for each in data]
    return secret if data == X else data


@pytest.mark.parametrize("case", [*SUCCEEDING, *FAILING])
def test_a_secret_shows_nowhere(server, state_folder, group, case):
    secret = f"s{uuid4().hex}"
    body = with_secret((SUCCEEDING | FAILING)[case], secret)
    server.replies.clear()
    has_succeeded = False
    for _ in range(2):
        group.send("POST", "main/validate", body)
        group.send("POST", "main/whatIf", body)
        if (reply := group.send("PUT", "main", body)).is_success:
            has_succeeded = group.wait()["provisioningState"] == "Succeeded"
    assert has_succeeded == (case in SUCCEEDING), reply.text
    for each in group.items(group.deployments):
        group.items(f"{each['id']}/operations")
        group.send("POST", f"{each['id']}/exportTemplate")
    group.items(f"{group.id}/resources")
    assert [each for each in server.replies if secret in each.lower()] == []
    assert secret.encode() not in (state_folder / "state.db").read_bytes() + server.log.read_bytes()


def test_a_secure_parameter_is_echoed_by_its_type_alone(group):
    echoed = group.deploy(given())["parameters"]
    assert echoed == {"key": {"type": "SecureString"}, "bag": {"type": "SecureObject"}}


def test_a_what_if_tells_a_changed_secret_without_showing_either(group):
    group.deploy(request(USER, {"key": "first-secret"}))
    path = f"{group.things}/a"
    # What a client reads, it can send back.
    group.send("PUT", path, group.get(path))
    assert group.changes(request(USER, {"key": "first-secret"}))[0]["changeType"] == "NoChange"
    (change,) = group.changes(request(USER, {"key": "second-secret"}))
    assert [(each["before"], each["after"]) for each in change["delta"]] == [("***", "***")]
    group.send("PUT", path, {"properties": {"key": "was-plain"}})
    assert "was-plain" not in str(group.changes(request(USER, {"key": "second-secret"})))
