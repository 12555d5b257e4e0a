from pathlib import Path

import pytest

import bicepvm
from tests.deploy.helpers import resource

TEMPLATE = "param n int\n" + resource("hub", "directors") + "output twice int = n * 2\n"


def test_the_public_names():
    assert bicepvm.__all__ == [
        "BicepvmError",
        "Deployment",
        "Diagnostic",
        "InputError",
        "RestApi",
        "Sandbox",
        "TemplateError",
        "TenantError",
        "WhatIf",
        "__version__",
        "build_template",
        "check_file",
        "check_source",
        "deploy_file",
        "evaluate_expression",
        "export_template",
        "render_template",
        "run_pipeline",
        "run_tests",
        "whatif_file",
    ]
    assert all(getattr(bicepvm, name) for name in dir(bicepvm))
    assert not hasattr(bicepvm, "prepare_file")


def test_check_source():
    (found,) = bicepvm.check_source("\ufeff\nvar a = b", path="x.bicep")
    assert (found.file, found.code, found.severity) == ("x.bicep", "BCP057", "error")
    assert (found.range.start.line, found.range.start.character) == (1, 8)
    assert bicepvm.check_source(TEMPLATE) == []
    assert bicepvm.check_source(TEMPLATE, parameters={"n": "1"})[0].code == "VM031"


def test_check_file(write):
    values = write('{"n": true}', "values.json")
    assert bicepvm.check_file(Path(write(TEMPLATE)), parameter_files=[values])[0].code == "VM031"
    assert bicepvm.check_file("main.bicep", parameter_files=values, parameters={"n": 1}) == []


def test_evaluate_expression(write):
    assert bicepvm.evaluate_expression("{ a: [1, null] }") == {"a": [1, None]}
    assert bicepvm.evaluate_expression("n", template=write(TEMPLATE), parameters={"n": 3}) == 3
    with pytest.raises(bicepvm.TemplateError) as refusal:
        bicepvm.evaluate_expression("1 / 0")
    assert refusal.value.diagnostics


def test_the_default_sandbox(write):
    write(TEMPLATE)
    values = Path(write("using 'main.bicep'\nparam n = 4", "dev.bicepparam"))
    assert bicepvm.whatif_file(values).has_changes
    deployment = bicepvm.deploy_file(values)
    assert isinstance(deployment, bicepvm.Deployment)
    assert (deployment.name, deployment.outputs) == ("main", {"twice": 8})
    assert not bicepvm.whatif_file(values).has_changes


@pytest.mark.parametrize("name", ["check_file", "whatif_file", "deploy_file"])
def test_a_missing_file_raises(folder, name):
    with pytest.raises(bicepvm.InputError, match="nope"):
        getattr(bicepvm, name)("nope.bicep")


@pytest.mark.parametrize("value", [object(), float("nan"), {1: 2}, 2**70])
def test_a_python_value_that_no_template_can_hold(write, value):
    with pytest.raises(bicepvm.InputError, match="'list'"):
        bicepvm.deploy_file(write("param list array"), parameters={"list": [value]})
