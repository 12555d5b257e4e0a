"""Where the values of an ARM template's parameters come from, and what is said of a bad one."""

import json

import pytest

from tests.arm.local.samples import JSON, marked, schema

OUTPUTS = {"size": {"type": "int", "value": "[parameters('size')]"}}


@pytest.fixture
def path(template):
    size = {"type": "int", "defaultValue": 1, "maxValue": 9}
    return template(parameters={"size": size}, outputs=OUTPUTS)


def test_a_later_source_wins_however_it_spells_the_name(arm, path, write, monkeypatch):
    monkeypatch.setenv("SIZE", "5")
    azure_file = schema("deploymentParameters") | {"parameters": {"SIZE": {"value": 3}}}
    sources = [
        [],
        ["--params", write('{"size": 2}', "flat.json")],
        ["--params", write(json.dumps(azure_file), "azure.json")],
        ["--params", write("using 'main.json'\nparam size = 2 + 2", "lab.bicepparam")],
        ["--param-env", "Size=SIZE"],
        ["-p", "size=6"],
    ]
    arguments = []
    for wanted, source in enumerate(sources, start=1):
        arguments += source
        assert arm("deploy", path, *arguments, *JSON).json["outputs"] == {"size": wanted}


def test_a_parameter_file_stands_for_its_template(arm, path, write):
    values = write("using '../main.json'\nparam size = 4", "env/lab.bicepparam")
    deployment = arm("deploy", values, *JSON).json
    assert (deployment["name"], deployment["outputs"]) == ("main", {"size": 4})


@pytest.mark.parametrize(
    ("line", "culprit", "cause"),
    [
        ("param size = 10", "10", "at most 9"),
        ("param sise = 1", "sise", "Did you mean 'size'?"),
        ("param size = int(readEnvironmentVariable('UNSET'))", "int(", "UNSET is not set"),
    ],
)
def test_a_fault_in_a_parameter_file_is_shown_there(arm, path, write, line, culprit, cause):
    values = write(f"using 'main.json'\n{line}", "lab.bicepparam")
    [found] = arm("whatif", path, "--params", values, *JSON).json["diagnostics"]
    assert found["file"] == values and marked(found).startswith(culprit)
    assert cause in found["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--params", "flat.json"], "It comes from flat.json."),
        (["-p", "size=big"], "written as JSON"),
        (["--param-env", "size=UNSET"], "UNSET is not set"),
    ],
)
def test_any_other_bad_value_is_shown_at_its_declaration(arm, path, write, arguments, cause):
    write('{"size": "3"}', "flat.json")
    ran = arm("whatif", path, *arguments, *JSON)
    [found] = ran.json["diagnostics"]
    assert (ran.code, marked(found)) == (1, '"size"') and cause in found["message"]


def test_each_unknown_name_is_reported(arm, path):
    ran = arm("whatif", path, "-p", "a=1", "-p", "b=2")
    assert "'a', which -p sets" in ran.out and "'b', which -p sets" in ran.out
