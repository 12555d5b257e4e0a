"""A bad request gets a 400 with its cause, and nothing is written."""

import copy
import json
import random

import pytest

from bicepvm import limits
from tests.arm.api.process import code, message, module, outputs, request, template, thing

GOOD = thing("good")
CYCLE = template(GOOD, thing("a") | {"dependsOn": ["b"]}, thing("b") | {"dependsOn": ["a"]})
SIZED = template(GOOD, parameters={"size": {"type": "int", "allowedValues": [1]}})


def with_properties(**properties):
    return request(template(GOOD), **properties)


@pytest.mark.parametrize(
    ("body", "expected", "cause"),
    [
        (request(CYCLE), "InvalidTemplate", "Deployment template validation failed:"),
        (request(template(GOOD, module("inner", CYCLE))), "InvalidTemplate", "resources[1]"),
        (request(SIZED), "InvalidTemplate", "neither a value nor a default"),
        (request(SIZED, {"size": 2}), "InvalidTemplate", "'size' is not valid"),
        (request(SIZED, parameters={"size": 1}), "InvalidTemplate", '{"value"'),
        (request(SIZED, parameters={"size": {"reference": {}}}), "InvalidTemplate", "Key Vault"),
        (request(), "InvalidTemplate", "either a 'template' or a 'templateLink'"),
        (request(templateLink={"id": "/spec"}), "InvalidTemplate", "Template specs"),
        (with_properties(mode="complete"), "DeploymentModeNotSupported", "Incremental"),
        (with_properties(mode="Other"), "InvalidRequestContent", "mode"),
        (with_properties(onErrorDeployment={"type": "x"}), "InvalidTemplate", "not supported"),
        (with_properties() | {"tags": ["a"]}, "InvalidRequestContent", "tags"),
        (template(GOOD), "InvalidRequestContent", "'properties'"),
        ([], "InvalidRequestContent", "not a JSON object"),
    ],
)
def test_a_bad_deployment(group, body, expected, cause):
    reply = group.refusal(body)
    assert code(reply) == (400, expected)
    assert cause in message(reply)


@pytest.mark.parametrize("place", ["subscription", "tenant"], indirect=True)
def test_what_belongs_in_a_group_is_refused_above_one(place):
    account = thing("a") | {"type": "Microsoft.Storage/storageAccounts"}
    for content in (template(account), template(outputs=outputs(a="[resourceGroup().id]"))):
        assert code(place.refusal(request(content))) == (400, "InvalidTemplate")


@pytest.mark.parametrize("name", ["a b", "a" * 65, "a%00", "a%0A"])
def test_a_bad_name(group, name):
    assert code(group.send("PUT", name, with_properties())) == (400, "InvalidDeployment")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the text ends"),
        (b'{"properties":\n  {"mode" 1}}', "line 2, column 11"),
        (b'{"a": "\xff"}', "not valid UTF-8"),
        (b'{"a": NaN}', "line 1"),
        pytest.param(b"[" * 100_000, "nests more than", id="deep"),
    ],
)
def test_malformed_json(group, content, cause):
    for path in ("main", f"{group.things}/a"):
        reply = group.send("PUT", path, content=content)
        assert code(reply) == (400, "InvalidRequestContent")
        assert cause in message(reply)
    assert group.items(group.deployments) == group.items(group.things) == []


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_may_have_4_mb_and_no_more(group, is_chunked):
    def put(size):
        content = json.dumps(with_properties()).encode().ljust(size)
        return group.send("PUT", "main", content=iter([content]) if is_chunked else content)

    for size in (limits.ARM_TEMPLATE_BYTES + 1, 4 * limits.ARM_TEMPLATE_BYTES):
        reply = put(size)
        assert code(reply) == (400, "RequestContentTooLarge")
        assert "4 MB" in message(reply)
    assert group.items(group.deployments) == group.items(group.things) == []
    assert put(limits.ARM_TEMPLATE_BYTES).status_code == 201


def test_a_web_page_is_refused(server):
    assert code(server.http.get("/tenants", headers={"Origin": "null"})) == (403, "Forbidden")


# No string here is an address, so no mutation can lead to a download.
ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 2**63 - 1, "", " ", "/", "a/b", "a//b", "\0", "\ud800", "***"),
    *([], [None], [[]], [{}], {}, {"": None}, {"value": None}, {"uri": "x"}, {"relativePath": 1}),
    *("[", "[]", "[null()]", "[parameters('key')]", "[parameters('bag')]", "[reference('a')]"),
    *("[reference('a').size]", "[json(string(parameters('bag')))]", "[deployment()]"),
    *("Failed", "outer", "Microsoft.Resources/deployments", "Microsoft.Resources/resourceGroups"),
    *("/subscriptions/x", "/providers/A.B/c", "(" * 500, f"[{'not(' * 3000}true(){')' * 3000}]"),
]
ODD_KEYS = [
    *("id", "name", "type", "location", "tags", "scope", "copy", "condition", "properties"),
    *("templateLink", "parametersLink", "debugSetting", "whatIfSettings", "provisioningState"),
    *("resourceGroup", "subscriptionId", "dependsOn", "resources", "mode", "parameters"),
]
RICH = request(
    template(
        thing("a", size=1, list=[1, {"key": "[parameters('key')]"}], bag="[parameters('bag')]"),
        thing("[concat('b', copyIndex())]", size="[reference('a').size]")
        | {"copy": {"name": "loop", "count": 2}},
        module(
            "inner",
            template(thing("c"), parameters={"p": {"type": "securestring"}}),
            {"p": "[listKeys('a', '1').primaryKey]"},
            dependsOn=["loop"],
            location="westeurope",
        ),
        parameters={"key": {"type": "securestring"}, "bag": {"type": "secureObject"}},
        outputs=outputs(state="[reference('inner').provisioningState]"),
    ),
    {"key": "hunter2", "bag": {"a": ["hunter2"]}},
    whatIfSettings={"resultFormat": "FullResourcePayloads"},
)


def containers(data):
    if isinstance(data, dict | list):
        yield data
        for each in data.values() if isinstance(data, dict) else data:
            yield from containers(each)


def mutated(data, chance):
    data = copy.deepcopy(data)
    for _ in range(chance.randint(1, 2)):
        holder = chance.choice([each for each in containers(data) if each or each is data])
        if isinstance(holder, list):
            key = chance.randrange(len(holder))
        else:
            key = chance.choice(list(holder) if holder and chance.random() < 0.6 else ODD_KEYS)
        holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        if chance.random() < 0.1:
            del holder[key]
    return data


def test_no_mutated_body_gives_a_500(place, seed=8, rounds=100):
    chance, statuses = random.Random(seed), set()
    for _ in range(rounds):
        body = json.dumps(mutated(RICH, chance))
        resource = json.dumps(mutated({"location": "x", "properties": {"list": [{}]}}, chance))
        sent = [
            ("POST", "main/whatIf", body),
            (chance.choice(["PUT", "PATCH"]), f"{place.things}/a", resource),
            ("PUT", "main", body),
        ]
        for method, path, content in sent:
            reply = place.send(method, path, content=content)
            assert reply.status_code < 500, (reply.text, content)
        statuses.add(reply.status_code)
        if reply.is_success:
            assert "InternalServerError" not in str(place.wait()), body
    assert {200, 400} <= statuses


def test_no_mutated_path_gives_a_500(group, seed=8, rounds=300):
    chance = random.Random(seed)
    words = [
        *("subscriptions", "resourceGroups", "providers", "Microsoft.Resources", "deployments"),
        *("operations", "operationStatuses", "listKeys", "resources", "things", "a", "cancel"),
        *("%00", "%ff", "%2F", "%25", "%0D%0A", "%E2%80%A8", "İ", "'", "9" * 30),
    ]
    starts = ["", group.id, group.things, group.deployments, f"{group.things}/a/providers"]
    for _ in range(rounds):
        path = "/".join([chance.choice(starts), *chance.choices(words, k=chance.randint(1, 4))])
        method = chance.choice(["GET", "PUT", "PATCH", "POST", "DELETE", "HEAD", "OPTIONS"])
        query = chance.choice(["", "?$top=1", f"?$filter={chance.choice(words)}", "?=&%ff=%00"])
        reply = group.send(method, path + query, request(template()))
        assert reply.status_code < 500, (method, path, reply.text)
