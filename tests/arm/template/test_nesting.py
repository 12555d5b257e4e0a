import pytest

from bicepvm.arm.ids import Scope
from tests.arm.template.writing import SINK, created, nested, output, resource, template

GROUPS = "Microsoft.Resources/resourceGroups"
OWN_NAME = {"parameters": {"name": {"type": "string", "defaultValue": "own"}}}
NAMED = template(
    resource("[parameters('name')]"), **OWN_NAME, **output("[parameters('name')]", "string")
)


@pytest.mark.parametrize(("scope", "name"), [("inner", "own"), ("outer", "parents")])
def test_whose_parameters_a_nested_template_reads(azure, scope, name):
    written = template(nested("m", NAMED, scope), parameters={"name": {"type": "string"}})
    assert created(azure.deploy(written, {"name": "parents"})) == [name]


def test_one_module_is_named_by_the_output_of_another(azure):
    passed = {"name": "[concat(reference('first').outputs.it.value, '2')]"}
    written = template(nested("second", NAMED, parameters=passed), nested("first", NAMED))
    assert created(azure.deploy(written)) == ["own", "own2"]


def test_an_outer_scope_template_sees_its_parents_loop_and_resources(azure):
    inner = template(resource("[concat('s', copyIndex())]", tags="[reference('source').tags]"))
    written = template(
        nested("[concat('m', copyIndex())]", inner, "outer", copy={"name": "ms", "count": 2}),
        resource("source", properties={"tags": {"a": "b"}}),
    )
    assert created(azure.deploy(written)) == ["source", "s0", "s1"]
    assert azure.get(f"{SINK}/s1")["tags"] == {"a": "b"}


def test_an_inner_template_inside_an_outer_one_keeps_its_own_names(azure):
    passing = nested("deep", NAMED, parameters={"name": "[concat(variables('v'), '1')]"})
    written = template(nested("m", template(passing), "outer"), variables={"v": "[[top]"})
    assert created(azure.deploy(written)) == ["[top]1"]


def test_from_the_tenant_to_a_new_resource_group(azure):
    sink = template(resource("[resourceGroup().location]"))
    module = nested("m", sink, resourceGroup="new", dependsOn=[f"[resourceId('{GROUPS}', 'new')]"])
    subscription = template(module, resource("new", GROUPS, location="mars"))
    written = template(nested("s", subscription, subscriptionId="other", location="x"))
    assert created(azure.deploy(written, scope=Scope())) == ["new", "mars"]
    assert azure.get(f"/subscriptions/other/resourceGroups/new/providers/{SINK}/mars")


def test_a_secret_stays_one_on_its_way_down_and_back(azure):
    inner = template(
        parameters={"key": {"type": "string"}}, **output("[parameters('key')]", "securestring")
    )
    back = "[listOutputsWithSecureValues('m', '2025-04-01').it]"
    written = template(
        nested("m", inner, parameters={"key": "[parameters('key')]"}),
        resource("a", condition=True, properties={"key": back}),
        resource("b", properties={"key": "[parameters('key')]"}),
        parameters={"key": {"type": "securestring"}},
    )
    assert created(azure.deploy(written, {"key": "hunter22"})) == ["a", "b"]
    rows = azure.service.state.query("SELECT secrets FROM resources WHERE secrets != '[]'")
    assert len(rows) == 2 and rows[0] == rows[1]
    assert "hunter22" not in str(azure.service.state.query("SELECT * FROM deployments"))


@pytest.mark.parametrize(
    ("module", "scope", "code", "problem"),
    [
        (
            nested("m", template(resource("[div(1, 0)]"))),
            Scope("sub", "rg"),
            "InvalidTemplate",
            "At resources[1].properties.template.resources[0].name: This divides by zero",
        ),
        (
            nested("m", NAMED, parameters={"name": 1}),
            Scope("sub", "rg"),
            "InvalidTemplate",
            "must be a string",
        ),
        (nested("MAIN", NAMED), Scope("sub", "rg"), "InvalidTemplate", "Give it another name"),
        (nested("m", NAMED, "sideways"), Scope("sub", "rg"), "InvalidTemplate", "'inner' or"),
        (nested("m", NAMED, subscriptionId="s"), Scope("sub"), "LocationRequired", "location"),
        (nested("m", NAMED, resourceGroup="rg"), Scope(), "InvalidTemplate", "subscriptionId"),
        (
            nested("m", NAMED, scope="inner")
            | {"scope": "Microsoft.Management/managementGroups/a"},
            Scope(),
            "InvalidTemplate",
            "Management groups are not supported",
        ),
    ],
)
def test_a_nested_fault_is_found_before_anything_is_written(azure, module, scope, code, problem):
    refusal = azure.refusal(template(resource("first"), module), scope=scope)
    assert (refusal.status, refusal.code) == (400, code)
    assert problem in refusal.message


def test_a_fault_beside_an_unknown_parameter_is_found_too(azure):
    inner = NAMED | {"variables": {"a": "[div(1, 0)]"}}
    written = template(resource("a"), nested("m", inner, parameters={"name": "[reference('a').n]"}))
    assert "divides by zero" in azure.refusal(written).message


def test_loops_of_modules_cannot_multiply_without_end(azure, monkeypatch):
    monkeypatch.setattr("bicepvm.arm.deploy.plan._STEPS_PER_PLAN", 20_000)
    written = template()
    for level in range(4):
        written = template(
            nested(f"[concat('{level}-', copyIndex())]", written, copy={"name": "a", "count": 800})
        )
    assert "too much work" in azure.refusal(written).message


def test_deployments_nest_16_deep(azure):
    written = template(resource("deepest"))
    for level in range(16):
        written = template(nested(f"m{level}", written))
    assert created(azure.deploy(written)) == ["deepest"]
    assert "more than 16 levels" in azure.refusal(template(nested("top", written))).message
