"""What a release offered is still there. Additions pass."""

import json
from pathlib import Path

import pytest

import bicepvm
from tests.compatibility import interface

RELEASE = json.loads((Path(__file__).parent / "0.1.0/interface.json").read_text(encoding="utf-8"))
TEMPLATE = "resource edge 'VirtualMetric/directors@2026-09-27' = { name: 'edge' }\n"
ATTRIBUTES = {
    "whatif": "changes diagnostics has_changes tenant to_json would_fail",
    "change": "change delta name reason symbol to_json type warnings",
    "deployment": "diagnostics error id name operations outputs status tenant to_json",
    "operation": "change error id name outputs status symbol to_json type warnings",
    "export": "template tenant to_json warnings within_limits",
}


def missing_attributes(value, names):
    return [name for name in names.split() if not hasattr(value, name)]


@pytest.mark.parametrize("name", RELEASE["names"])
def test_a_public_name_stays(name):
    assert name in bicepvm.__all__
    assert hasattr(bicepvm, name)


@pytest.mark.parametrize("name", RELEASE["signatures"])
def test_a_function_takes_the_same_arguments(name):
    before, now = set(RELEASE["signatures"][name]), set(interface.signatures()[name])
    required_additions = [each for each in now - before if "=" not in each]
    assert before - now == set()
    assert required_additions == []


def test_every_command_and_flag_stays():
    now = interface.commands()
    for command, flags in RELEASE["commands"].items():
        assert set(flags) - set(now[command]) == set(), command


@pytest.mark.parametrize("name", ["InputError", "TemplateError", "TenantError"])
def test_an_error_keeps_its_base(name):
    assert issubclass(getattr(bicepvm, name), bicepvm.BicepvmError)


def test_a_diagnostic_keeps_its_attributes():
    with pytest.raises(bicepvm.TemplateError) as raised:
        bicepvm.evaluate_expression("absent")
    (found,) = raised.value.diagnostics
    assert isinstance(found, bicepvm.Diagnostic)
    assert missing_attributes(found, "file code severity message range help") == []
    assert found.severity == "error"
    assert missing_attributes(found.range.start, "line character") == []
    assert missing_attributes(found.range.end, "line character") == []


def test_results_keep_their_attributes(write):
    with bicepvm.Sandbox("tenant.db") as sandbox:
        whatif = bicepvm.whatif_file(write(TEMPLATE), tenant=sandbox)
        deployment = bicepvm.deploy_file("main.bicep", tenant=sandbox)
        export = bicepvm.export_template(tenant=sandbox)
        assert [each["name"] for each in sandbox.resources()] == ["edge"]
        assert sandbox.path.name == "tenant.db"
    assert isinstance(whatif, bicepvm.WhatIf)
    assert isinstance(deployment, bicepvm.Deployment)
    results = {
        "whatif": whatif,
        "change": whatif.changes[0],
        "deployment": deployment,
        "operation": deployment.operations[0],
        "export": export,
    }
    for name, result in results.items():
        assert missing_attributes(result, ATTRIBUTES[name]) == [], name


def test_a_rest_api_keeps_its_url():
    with bicepvm.RestApi("http://127.0.0.1:8470", token="never-sent") as tenant:
        assert tenant.url == "http://127.0.0.1:8470"
