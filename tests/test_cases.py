"""The acceptance cases. Each one's `basis` says where its expectation comes from."""

import json
from pathlib import Path

import pytest

import bicepvm


def cases(name):
    lines = (Path(__file__).parent / "cases" / name).read_text(encoding="utf-8").split("\n")
    return [pytest.param(case, id=case["id"]) for case in map(json.loads, filter(None, lines))]


@pytest.mark.parametrize("case", cases("diagnostics.jsonl"))
def test_diagnostics(case):
    found = [each for each in bicepvm.check_source(case["source"]) if each.severity == "error"]
    assert sorted((each.code, each.range.start.line) for each in found) == sorted(
        (each["code"], each["start"][0]) for each in case["errors"]
    )
    ranges = [(each.code, list(each.range.start), list(each.range.end)) for each in found]
    for wanted in case["errors"]:
        if "end" in wanted:
            assert (wanted["code"], wanted["start"], wanted["end"]) in ranges


@pytest.mark.parametrize("case", cases("expressions.jsonl"))
def test_expressions(case):
    if case.get("error"):
        with pytest.raises(bicepvm.TemplateError) as refusal:
            bicepvm.evaluate_expression(case["expr"])
        assert "VM015" not in [each.code for each in refusal.value.diagnostics]
    else:
        # Compared as JSON, because True == 1 in Python.
        value = bicepvm.evaluate_expression(case["expr"])
        assert json.dumps(value, sort_keys=True) == json.dumps(case["value"], sort_keys=True)


@pytest.mark.parametrize("case", cases("embedded.jsonl"))
def test_mistakes_inside_strings(case):
    found = bicepvm.check_source(case["source"])
    assert {each.severity for each in found} == {"warning"}


@pytest.mark.parametrize("case", cases("pipelines.jsonl"))
def test_pipelines(case):
    def field(path):
        value = result.event
        for key in path.split("."):
            value = value.get(key, KeyError) if isinstance(value, dict) else KeyError
        return value

    result = bicepvm.run_pipeline(case["pipeline"], case["event"])
    assert result.status == case["status"]
    assert json.dumps({each: field(each) for each in case["fields"]}) == json.dumps(case["fields"])
    assert all(field(each) is KeyError for each in case["without"])
