import uuid

import pytest

from bicepvm.analysis.template import analyse
from bicepvm.evaluate.contexts import deployment_context, random_guid
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.functions import FUNCTIONS
from bicepvm.parameters.bicepparam import (
    evaluate_parameter_file,
    load_parameter_file,
    parameter_file_functions,
)
from bicepvm.text import Source

LOCAL_FUNCTIONS = parameter_file_functions("", load_parameter_file(Source("")).files)
FILE_FUNCTIONS = {n: f for n, f in LOCAL_FUNCTIONS.items() if n not in FUNCTIONS}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_example_is_true(name):
    place = "param" if name in ("newGuid", "utcNow") else "output"
    template = analyse(Source(f"{place} holds bool = {FUNCTIONS[name].example}"))
    assert f"{name}(" in FUNCTIONS[name].example
    assert template.findings == []
    evaluator = Evaluator(template.bindings, deployment_context("run", "7", "lab"))
    value, failures = evaluator.run(template.bindings.symbols[0].value)
    assert value is True
    assert failures == []


@pytest.mark.parametrize("name", FILE_FUNCTIONS)
def test_parameter_file_example_is_true(name, tmp_path):
    (tmp_path / "parse.yaml").write_text("processors: []")
    (tmp_path / "ports.json").write_text("[514]")
    text = f"using 'main.bicep'\nparam holds = {FILE_FUNCTIONS[name].example}"
    file = load_parameter_file(Source(text, str(tmp_path / "main.bicepparam")))
    supplied, findings, *_ = evaluate_parameter_file(file, lambda _: None)
    assert supplied["holds"].value is True
    assert findings == []


def test_a_random_guid_is_a_new_uuid_of_version_4():
    guid = random_guid()
    assert str(uuid.UUID(guid)) == guid
    assert uuid.UUID(guid).version == 4
    assert random_guid() != guid
