import pytest

from bicepvm.arm.ids import Scope
from tests.arm.template.writing import SINK, created, output, resource, symbolic, template

GROUP = "/subscriptions/sub/resourceGroups/rg"
LOCK = "Microsoft.Authorization/locks"


@pytest.mark.parametrize(
    "entry",
    [
        "b",
        "B",
        f"{SINK}/b",
        f"[resourceId('{SINK}', 'b')]",
        f"/SUBSCRIPTIONS/sub/resourcegroups/RG/providers/{SINK}/b",
    ],
)
def test_the_ways_to_depend_on_a_resource(azure, entry):
    deployed = azure.deploy(template(resource("a", dependsOn=[entry]), resource("b")))
    assert created(deployed) == ["b", "a"]
    (dependency,) = deployed["dependencies"]
    assert [each["resourceName"] for each in (dependency, *dependency["dependsOn"])] == ["a", "b"]


@pytest.mark.parametrize("entry", ["c", "b/c", f"{SINK}/b/rules/c", f"{SINK}/rules/b/c"])
def test_the_ways_to_depend_on_a_child(azure, entry):
    parent = resource("b", resources=[resource("c", "rules", dependsOn=["b"])])
    assert created(azure.deploy(template(resource("a", dependsOn=[entry]), parent))) == [*"bca"]


@pytest.mark.parametrize(
    ("value", "order"),
    [
        ("[reference('b').provisioningState]", "ba"),
        ("[listKeys('b', '2026-01-01').primaryKey]", "ba"),
        ("[map(createArray(1), lambda('x', reference('b')))]", "ba"),
        (f"[resourceId('{SINK}', 'b')]", "ab"),
        ("[if(false(), reference('b'), 1)]", "ab"),
        ("[or(true(), reference('b').x)]", "ab"),
    ],
)
def test_implicit_dependencies(azure, value, order):
    written = template(resource("a", properties={"x": value}), resource("b"))
    assert created(azure.deploy(written)) == [*order]


def test_a_branch_that_a_resource_decides_is_waited_for(azure):
    value = "[if(reference('b').on, reference('c').n, reference('b').absent)]"
    written = template(
        resource("a", properties={"x": value}),
        resource("b", properties={"on": True}),
        resource("c", properties={"n": 7}),
    )
    assert created(azure.deploy(written)) == [*"bca"]
    assert azure.get(f"{SINK}/a")["properties"]["x"] == 7


def test_a_reference_by_id_waits_for_nothing(azure):
    value = f"[reference(resourceId('{SINK}', 'b'), '2026-01-01')]"
    deployed = azure.deploy(template(resource("a", properties={"x": value}), resource("b")))
    assert deployed["error"]["details"][0]["code"] == "ResourceNotFound"


def test_a_resource_that_is_not_deployed_is_neither_evaluated_nor_waited_for(azure):
    written = template(
        resource("a", dependsOn=["off"]),
        resource("off", condition=False, dependsOn=["a"], properties={"x": "[div(1, 0)]"}),
        resource("[string(div(1, 0))]", condition="[false()]"),
        resource("a", condition=False),
    )
    assert created(azure.deploy(written)) == ["a"]


def test_a_name_that_two_resources_share(azure):
    other = "Contoso.Logs/sources"
    assert (
        len(created(azure.deploy(template(resource("a", dependsOn=["a"]), resource("a", other)))))
        == 2
    )
    written = template(resource("a"), resource("a", other), **output("[reference('a')]"))
    assert "Several resources are named 'a'" in azure.refusal(written).message


def test_a_long_chain_is_ordered_without_recursion(azure):
    chain = [resource(f"n{n}", dependsOn=[f"n{n + 1}"]) for n in range(799)]
    assert created(azure.deploy(template(*chain, resource("n799"))))[:2] == ["n799", "n798"]


def test_children_inside_their_parent(azure):
    grandchild = resource("g", "filters")
    children = [resource("c", "rules", resources=[grandchild]), resource("p/d", f"{SINK}/rules")]
    deployed = azure.deploy(template(resource("p", resources=children)))
    assert created(deployed) == [*"pcgd"]
    assert deployed["dependencies"] == []
    assert azure.get(f"{SINK}/p/rules/c/filters/g")["type"] == f"{SINK}/rules/filters"
    assert "resources" not in azure.get(f"{SINK}/p")


@pytest.mark.parametrize("scope", [f"{SINK}/a", f"[resourceId('{SINK}', 'a')]"])
def test_an_extension_resource(azure, scope):
    lock = f"[extensionResourceId(resourceId('{SINK}', 'a'), '{LOCK}', 'l')]"
    written = template(
        resource("after", dependsOn=[lock]),
        resource("l", LOCK, scope=scope, dependsOn=["a"]),
        resource("a"),
    )
    assert created(azure.deploy(written)) == ["a", "l", "after"]
    assert "scope" not in azure.get(f"{SINK}/a/providers/{LOCK}/l")


def test_only_the_body_is_sent(azure):
    declared = resource("a", comments="[no] [code]", condition=True, dependsOn=[], sku={"n": 1})
    azure.deploy(template(declared))
    assert azure.get(f"{SINK}/a") == {
        "id": f"{GROUP}/providers/{SINK}/a",
        "name": "a",
        "type": SINK,
        "sku": {"n": 1},
        "properties": {"provisioningState": "Succeeded"},
    }


@pytest.mark.parametrize(
    ("resources", "problem"),
    [
        ([resource("a", dependsOn=["a"])], "Circular dependency: 'a' -> 'a'"),
        (
            [resource("a", dependsOn=["b"]), resource("b", tags="[reference('a')]")],
            "Circular dependency: 'a' -> 'b' -> 'a'",
        ),
        ([resource("a", dependsOn=["sinc"]), resource("sink")], "Did you mean 'sink'?"),
        ([resource("a", dependsOn="b")], "must be an array"),
        ([resource("a", dependsOn=[1])], "a resource's name or id"),
        ([resource("a", tags="[reference('b')]")], "neither a resource of this template"),
        ([resource("[reference('b').n]"), resource("b")], "reference() cannot be used here"),
        ([resource("a"), resource("A")], "declared more than once"),
        ([resource("a/b")], "takes 1 name segment, but is given 2"),
        ([resource("")], "cannot be empty"),
        ([resource(1)], "must be a string, not an int"),
        ([resource("a", "sinks")], "is not a resource type"),
        ([resource("a", condition="yes")], "must be a bool"),
        ([resource("a", resourceGroup="other")], "Only a nested deployment"),
        ([resource("a", scope="nowhere")], "A scope is an id"),
        ([resource("a", existing=True)], "languageVersion"),
        ([{"type": SINK, "name": "a"}], "'apiVersion' is missing"),
        (["a"], "At resources[0]: This must be an object"),
    ],
)
def test_resources_that_are_refused(azure, resources, problem):
    assert problem in azure.refusal(template(*resources)).message


@pytest.mark.parametrize(
    ("scope", "kind", "is_allowed"),
    [
        (Scope("sub"), "Microsoft.Authorization/policyDefinitions", True),
        (Scope("sub"), "Microsoft.Storage/storageAccounts", False),
        (Scope(), "Microsoft.Management/managementGroups", True),
        (Scope(), "Microsoft.Resources/resourceGroups", False),
        (Scope(), "Microsoft.Storage/storageAccounts", False),
    ],
)
def test_a_type_lives_at_its_own_level(azure, scope, kind, is_allowed):
    written = template(resource("a", kind), **output(f"[resourceId('{kind}', 'a')]", "string"))
    if is_allowed:
        assert azure.outputs(written, scope=scope) == {"it": f"{scope.id}/providers/{kind}/a"}
        assert azure.get(f"{scope.id}/providers/{kind}/a")
    else:
        assert (
            f"cannot be deployed to a {scope.level}" in azure.refusal(written, scope=scope).message
        )


def test_symbolic_names(azure):
    copy = {"name": "many", "count": 2}
    resources = {
        "last": resource("z", dependsOn=["many"], properties={"n": "[reference('many[1]').n]"}),
        "many": resource("[string(copyIndex())]", copy=copy, properties={"n": "[copyIndex()]"}),
    }
    written = symbolic(resources, **output("[reference('last', '2026-01-01', 'Full')]"))
    deployed = azure.deploy(written)
    assert created(deployed) == ["0", "1", "z"]
    assert deployed["outputs"]["it"]["value"]["properties"]["n"] == 1


def test_an_existing_resource_is_read_only_when_it_is_needed(azure):
    azure.deploy(template(resource("old", properties={"n": 1})))
    resources = {
        "found": resource("[reference('pointer').to]", existing=True),
        "missing": resource("nowhere", existing=True),
        "unnamed": resource("[split(null(), '/')[0]]", existing=True),
        "user": resource("user", properties={"n": "[reference('found').n]"}),
        "pointer": resource("p", properties={"to": "old"}),
    }
    assert created(azure.deploy(symbolic(resources))) == ["p", "user"]
    assert azure.get(f"{SINK}/user")["properties"]["n"] == 1


def test_a_secret_can_name_a_resource(azure):
    written = template(
        resource("[parameters('s').name]"),
        resource("next", dependsOn=["[parameters('s').name]"]),
        parameters={"s": {"type": "secureObject"}},
    )
    deployed = azure.deploy(written, {"s": {"name": "hunter22"}})
    assert created(deployed) == ["***", "next"]
    assert "hunter22" not in str(deployed)
    assert azure.get(f"{SINK}/hunter22")


def test_iterations_keep_their_order_and_children_follow_their_parent(azure):
    waits = ["[if(equals(copyIndex(), 0), 'late', 'p')]"]
    written = template(
        resource("[string(copyIndex())]", copy={"name": "l", "count": 2}, dependsOn=waits),
        resource("p", resources=[resource("c", "rules")], dependsOn=["early"]),
        resource("early"),
        resource("late"),
    )
    assert created(azure.deploy(written)) == ["early", "p", "c", "late", "0", "1"]


def test_an_iteration_can_wait_for_a_later_one(azure):
    waits = "[take(createArray('1'), sub(1, copyIndex()))]"
    looped = resource("[string(copyIndex())]", copy={"name": "l", "count": 2}, dependsOn=waits)
    assert created(azure.deploy(template(looped))) == ["1", "0"]


def test_a_named_part_of_a_resource_has_an_id(azure):
    declared = resource("a", properties={"subnets": [{"name": "s", "properties": {}}]})
    read = output("[reference('a').subnets[0].id]", "string")
    assert azure.outputs(template(declared, **read)) == {
        "it": f"{GROUP}/providers/{SINK}/a/subnets/s"
    }
