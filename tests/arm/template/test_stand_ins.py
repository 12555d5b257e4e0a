"""What only a real service would know: it has a stand-in, wherever the value goes."""

import pytest

from tests.arm.template.writing import SINK, nested, output, resource, symbolic, template

STORE = resource("logs", "Microsoft.Storage/storageAccounts", properties={"tier": "Hot"})
BLOB = "https://logs.blob.core.windows.net/"


@pytest.mark.parametrize(
    "expression",
    [
        "reference('inner').outputs.it.value.primaryEndpoints.blob",
        "json(string(reference('logs'))).primaryEndpoints.blob",
        "union(createObject('a', 1), reference('logs')).primaryEndpoints.blob",
        "shallowMerge(createArray(reference('logs'))).primaryEndpoints.blob",
        f"if(contains(reference('logs'), 'primaryEndpoints'), '{BLOB}', '')",
    ],
)
def test_a_listed_stand_in_follows_its_object(azure, expression):
    read = "[reference(resourceId('Microsoft.Storage/storageAccounts', 'logs'))]"
    inner = nested("inner", template(**output(read)), dependsOn=["logs"])
    deployment = azure.deploy(template(STORE, inner, **output(f"[{expression}]", "string")))
    assert deployment["outputs"]["it"]["value"] == BLOB
    assert "diagnostics" not in deployment


@pytest.mark.parametrize(
    ("expression", "kind"),
    [
        ("reference('logs').creationTime", "string"),
        ("reference('logs').secondary.hosts[0].name", "string"),
        ("reference('logs').primaryEndpoints.internet", "string"),
        ("reference('logs', '1', 'Full').systemData.createdAt", "string"),
        ("split(reference('logs').host, '/')[2]", "string"),
        ("first(filter(reference('logs').hosts, lambda('x', true()))).name", "string"),
        ("union(reference('logs'), createObject()).host", "string"),
        ("listKeys('logs', '1').functionKeys.default", "string"),
        ("listSecrets('logs', '1').value[0].key", "string"),
        ("reference('logs').limits", "object"),
        ("reference('logs').hosts", "array"),
    ],
)
def test_any_other_property_gets_a_marked_stand_in_and_a_warning(azure, expression, kind):
    deployment = azure.deploy(template(STORE, **output(f"[{expression}]", kind)))
    (warning,) = deployment["diagnostics"]
    assert "bicepvm-stand-in" in str(deployment["outputs"]["it"]["value"])
    assert warning["code"] == "StandIn"


@pytest.mark.parametrize(
    ("expression", "kind", "value"),
    [
        ("add(reference('logs').port, 1)", "int", 0),
        ("reference('logs').isPrimary", "bool", False),
        ("if(reference('logs').isPrimary, 'a', 'b')", "string", "b"),
        ("coalesce(tryGet(reference('logs'), 'absent'), 'none')", "string", "none"),
    ],
)
def test_a_stand_in_where_text_will_not_do(azure, expression, kind, value):
    assert azure.outputs(template(STORE, **output(f"[{expression}]", kind))) == {"it": value}


def test_a_stand_in_passes_into_a_module_as_an_object(azure):
    inner = template(
        parameters={"limits": {"type": "object"}}, **output("[parameters('limits').most]", "string")
    )
    module = nested("inner", inner, parameters={"limits": "[reference('logs').limits]"})
    read = output("[reference('inner').outputs.it.value]", "string")
    assert azure.outputs(template(STORE, module, **read))["it"].endswith(".limits.most")


def test_the_warning_suggests_what_was_written(azure):
    deployment = azure.deploy(template(STORE, **output("[reference('logs').teir]", "string")))
    assert deployment["diagnostics"][0]["message"].endswith("Did you mean 'tier'?")


@pytest.mark.parametrize(
    ("expression", "part"),
    [
        ("listCallbackUrl('logs', '1').value", "https://logs."),
        ("listAccountSas('logs', '1', createObject()).accountSasToken", "sig="),
    ],
)
def test_list_functions_answer_in_their_own_shapes(azure, expression, part):
    assert part in azure.outputs(template(STORE, **output(f"[{expression}]", "string")))["it"]


def test_a_missing_output_is_the_templates_mistake(azure):
    module = nested("inner", template(**output("x", "string")))
    read = output("[reference('inner').outputs.other.value]", "string")
    error = azure.deploy(template(module, **read))["error"]
    assert "The deployment has no output 'other'." in error["message"]


def test_only_if_not_exists_creates_and_then_leaves_alone(azure):
    for days in (365, 30):
        options = {"@options": {"onlyIfNotExists": []}}
        declared = resource("a", properties={"days": days}, **options)
        read = output("[reference('a').days]", "int")
        assert azure.outputs(symbolic({"a": declared}, **read)) == {"it": 365}
    assert "@options" not in azure.get(f"{SINK}/a")
