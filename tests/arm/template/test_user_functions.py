import pytest

from tests.arm.template.writing import nested, output, symbolic, template


def functions(value, kind="string", **parameter):
    member = {
        "parameters": [{"name": "text", "type": "string", **parameter}],
        "output": {"type": kind, "value": value},
    }
    other = {"output": {"type": "string", "value": "other"}}
    return {"functions": [{"namespace": "our", "members": {"f": member, "other": other}}]}


CALLED = output("[OUR.F('a')]", "string")
OUTSIDE = {"parameters": {"p": {"type": "int", "defaultValue": 1}}, "variables": {"v": "variable"}}


def test_it_reads_its_parameters_and_the_scope(azure):
    declared = functions("[concat(parameters('TEXT'), resourceGroup().name, deployment().name)]")
    assert azure.outputs(template(**declared, **CALLED)) == {"it": "argmain"}


def test_its_value_can_be_an_object(azure):
    declared = functions({"a": ["[parameters('text')]"]}, "object")
    assert azure.outputs(template(**declared, **output("[our.f('x')]"))) == {"it": {"a": ["x"]}}


def test_an_outer_scope_template_calls_its_parents(azure):
    module = nested("m", template(**CALLED), "outer")
    read = output("[reference('m').outputs.it.value]", "string")
    declared = functions("[toUpper(parameters('text'))]")
    assert azure.outputs(template(module, **declared, **read)) == {"it": "A"}


@pytest.mark.parametrize(
    ("declared", "problem"),
    [
        (functions("[parameters('p')]"), "reads only its own parameters"),
        (functions("[variables('v')]"), "cannot read the template's variables"),
        (functions("[our.other()]"), "cannot call another"),
        (functions("[reference('a')]"), "cannot use reference()"),
        (functions("[listKeys('a', '1')]"), "cannot use listKeys()"),
        (functions("a", defaultValue="a"), "cannot have a default"),
    ],
)
def test_a_restriction_holds_though_it_is_never_called(azure, declared, problem):
    refusal = azure.refusal(template(**declared, **OUTSIDE))
    assert refusal.code == "InvalidTemplate"
    assert problem in refusal.message


@pytest.mark.parametrize(
    ("declared", "call", "problem"),
    [
        (functions("a"), "[our.f(1)]", "The argument 'text' of our.f() is not valid"),
        (functions(1), "[our.f('a')]", "The result of our.f() is not valid"),
        (functions("a"), "[our.f()]", "takes 1 argument, but is given 0"),
        (functions("a"), "[our.g('a')]", "declares no function 'our.g'"),
        (functions("[parameters(toLower('P'))]"), "[our.f('a')]", "only its own parameters"),
    ],
)
def test_a_call_that_is_refused(azure, declared, call, problem):
    assert (
        problem in azure.refusal(template(**declared, **OUTSIDE, **output(call, "string"))).message
    )


def test_language_version_2_lifts_the_two_that_bicep_needs(azure):
    declared = functions("[concat(our.other(), variables('v'))]")
    assert azure.outputs(symbolic({}, **declared, **OUTSIDE, **CALLED)) == {"it": "othervariable"}


def test_recursion_ends_in_a_short_refusal(azure):
    refusal = azure.refusal(symbolic({}, **functions("[our.f('a')]"), **CALLED))
    assert "levels deep" in refusal.message
    assert len(refusal.message) < 200
