import pytest

from tests.arm.template.writing import output, symbolic, template

DEFINITIONS = {
    "node": {
        "type": "object",
        "properties": {
            "port": {"type": "int", "maxValue": 9},
            "next": {"$ref": "#/definitions/node", "nullable": True},
        },
        "additionalProperties": False,
    },
    "pair": {"type": "array", "prefixItems": [{"type": "int"}, {"type": "bool"}], "items": False},
    "ports": {"type": "array", "items": {"$ref": "#/definitions/node/properties/port"}},
    "flags": {"type": "object", "additionalProperties": {"type": "bool"}},
    "login": {"type": "object", "properties": {"key": {"type": "securestring"}}},
    "sink": {
        "type": "object",
        "discriminator": {
            "propertyName": "kind",
            "mapping": {
                "file": {"type": "object", "properties": {"path": {"type": "string"}}},
                "net": {"type": "object", "properties": {"port": {"type": "int"}}},
            },
        },
    },
}


def taking(**schema):
    echo = output({"p": "[parameters('P')]"})
    return symbolic({}, definitions=DEFINITIONS, parameters={"p": schema}, **echo)


def defined(name):
    return {"$ref": f"#/definitions/{name}"}


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "STRING", "minLength": 2, "maxLength": 2}, "ab"),
        ({"type": "string"}, "[concat('not evaluated')]"),
        ({"type": "string", "allowedValues": ["UDP"]}, "udp"),
        ({"type": "array", "allowedValues": [1, 2]}, [2, 1, 2]),
        ({"type": "int", "minValue": 1, "maxValue": 1}, 1),
        ({"type": "bool", "nullable": True}, None),
        ({}, [1.5]),
        (defined("node"), {"port": 1, "next": {"port": 2}}),
        (defined("pair"), [1, True]),
        (defined("sink"), {"kind": "net", "port": 1}),
    ],
)
def test_a_value_that_fits(azure, schema, value):
    assert azure.outputs(taking(**schema), {"p": value}) == {"it": {"p": value}}


@pytest.mark.parametrize(
    ("schema", "value", "problem"),
    [
        ({"type": "int"}, "1", "must be an int, not a string"),
        ({"type": "int"}, True, "must be an int, not a bool"),
        ({"type": "string"}, None, "neither a value nor a default"),
        ({"type": "string", "allowedValues": ["a", "b"]}, "c", "must be 'a' or 'b', not 'c'"),
        ({"type": "array", "allowedValues": [1]}, [1, 2], "can hold only 1, not 2"),
        ({"type": "int", "minValue": 1}, 0, "at least 1"),
        ({"type": "string", "maxLength": 1}, "ab", "at most 1 character"),
        ({"type": "text"}, "a", "A type is string"),
        ({"type": "int", "minValue": "1"}, 1, "minValue: This must be an int"),
        (defined("node"), {"port": 1, "next": {"port": 10}}, "next.port must be at most 9"),
        (defined("node"), {"port": 1, "other": 1}, "cannot have the property 'other'"),
        (defined("pair"), [1], "must have 2 items"),
        (defined("ports"), [1, 10], "[1] must be at most 9"),
        (defined("flags"), {"a": 1}, "a must be a bool"),
        (defined("sink"), {"kind": "net", "path": "a"}, "lacks the property 'port'"),
        (defined("sink"), {"kind": "pipe"}, "kind must be 'file' or 'net', not 'pipe'"),
        (defined("absent"), 1, "is not in the template's definitions"),
    ],
)
def test_a_value_that_does_not(azure, schema, value, problem):
    refusal = azure.refusal(taking(**schema), {"p": value})
    assert (refusal.status, refusal.code) == (400, "InvalidTemplate")
    assert refusal.message.startswith("Deployment template validation failed: ")
    assert problem in refusal.message


@pytest.mark.parametrize(
    "definitions",
    [
        {"a": defined("b"), "b": defined("a")},
        {"a": {"type": "object", "discriminator": {"mapping": {"x": defined("a")}}}},
    ],
)
def test_a_type_cannot_be_itself(azure, definitions):
    assert "defined by itself" in azure.refusal(symbolic({}, definitions=definitions)).message


def test_a_secure_part_is_hidden_and_the_rest_is_not(azure):
    deployed = azure.deploy(taking(**defined("login")), {"p": {"user": "me", "key": "hunter22"}})
    assert deployed["parameters"]["p"]["value"] == {"user": "me", "key": "***"}
    assert deployed["outputs"]["it"]["value"] == {"p": {"user": "me", "key": "***"}}


def test_a_refused_secret_is_not_quoted(azure):
    refusal = azure.refusal(taking(type="securestring", allowedValues=["a"]), {"p": "hunter22"})
    assert "must be an allowed value, not ***" in refusal.message


def test_a_default_reads_a_later_parameter(azure):
    parameters = {
        "a": {"type": "string", "defaultValue": "[concat(parameters('b'), '!')]"},
        "b": {"type": "string", "defaultValue": "[resourceGroup().location]"},
    }
    written = template(parameters=parameters, **output("[parameters('a')]", "string"))
    assert azure.outputs(written) == {"it": "westeurope!"}
    assert azure.outputs(written, {"B": "x"}) == {"it": "x!"}


def test_new_guid_is_drawn_once(azure):
    parameters = {"a": {"type": "string", "defaultValue": "[newGuid()]"}}
    deployed = azure.deploy(
        template(parameters=parameters, **output("[parameters('a')]", "string"))
    )
    assert deployed["outputs"]["it"]["value"] == deployed["parameters"]["a"]["value"]
    assert "diagnostics" not in deployed


def test_a_parameter_that_is_not_declared(azure):
    refusal = azure.refusal(template(parameters={"port": {"type": "int"}}), {"prot": 1})
    assert "no parameter 'prot'. Did you mean 'port'?" in refusal.message


@pytest.mark.parametrize(
    ("variables", "problem"),
    [
        ({"a": "[variables('b')]", "b": ["[variables('a')]"]}, "'a' -> 'b' -> 'a'"),
        ({"unused": "[div(1, 0)]"}, "At variables.unused: This divides by zero"),
        ({"a": "[reference('x')]"}, "reference() cannot be used here"),
        ({"a": "[variables('nope')]"}, "no variable 'nope'"),
        ({"a": "[if(true(), 1, cidrHost('a', 1))]"}, "cidrHost() is not supported"),
        ({f"v{n}": f"[variables('v{n + 1}')]" for n in range(5_000)}, "levels deep"),
    ],
)
def test_a_variable_that_fails(azure, variables, problem):
    assert problem in azure.refusal(template(variables=variables)).message


def test_keys_are_expressions_and_brackets_can_be_escaped(azure):
    written = {"[toUpper('a')]": "[[1]", "b": "[1] or 2", "c": "[[", "d": "[\n  add(1,\n 2)\n]"}
    expected = {"A": "[1]", "b": "[1] or 2", "c": "[[", "d": 3}
    assert azure.outputs(template(**output(written))) == {"it": expected}


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        (template(languageVersion="3.0"), "supports '1.0' and '2.0'"),
        ({"resources": {}}, "Symbolic names need"),
        (template(imports={}), "Extensions are not supported"),
        (template(output={}), "Did you mean 'outputs'?"),
        (template(variables=[]), "At variables: This must be an object"),
        (template(outputs={"a": {"type": "int"}}), "either a 'value' or a 'copy'"),
        (template(**output("a", "int")), "The output 'it' is not valid: it must be an int"),
    ],
)
def test_a_template_of_the_wrong_shape(azure, written, problem):
    assert problem in azure.refusal(written).message


def test_what_only_azure_refuses_is_a_warning(azure):
    deployed = azure.deploy(template(**output("[utcNow('yyyy')]", "string")))
    (warning,) = deployed["diagnostics"]
    assert (warning["code"], warning["target"]) == ("RefusedByAzure", "outputs.it.value")
    assert deployed["provisioningState"] == "Succeeded"


def test_outputs_have_conditions_and_secure_ones_no_value(azure):
    outputs = {
        "off": {"condition": False, "type": "int", "value": "[div(1, 0)]"},
        "on": {"condition": "[true()]", "type": "int", "value": 1},
        "key": {"type": "securestring", "value": "a"},
    }
    expected = {"on": {"type": "Int", "value": 1}, "key": {"type": "SecureString"}}
    assert azure.deploy(template(outputs=outputs))["outputs"] == expected


def test_defaults_cannot_double_without_end(azure):
    parameters = {"p0": {"type": "array", "defaultValue": ["x"]}} | {
        f"p{n + 1}": {"type": "array", "defaultValue": [f"[parameters('p{n}')]"] * 2}
        for n in range(60)
    }
    assert "larger than 4 MB" in azure.refusal(template(parameters=parameters)).message
