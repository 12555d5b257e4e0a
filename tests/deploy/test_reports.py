"""Our own cases, each after a bug that was reported against Bicep."""

import json
from pathlib import Path

import pytest

import bicepvm

LINES = (Path(__file__).parent / "reports.jsonl").read_text(encoding="utf-8").split("\n")


@pytest.mark.parametrize("case", list(map(json.loads, filter(None, LINES))), ids=lambda c: c["id"])
def test_report(cli, write, all_that_shows, case):
    wanted = case["expect"]
    values = write(json.dumps(case.get("params", {})), "params.json")
    template = (write(case["source"]), "--params", values)
    if "errors" in wanted:
        found = bicepvm.check_source(case["source"])
        assert {each.code for each in found if each.severity == "error"} == set(wanted["errors"])
    if "outputs" in wanted:
        outputs = cli("deploy", *template, "--yes", "--format", "json").json["outputs"]
        # Compared as JSON, because True == 1 in Python.
        for name, value in wanted["outputs"].items():
            assert json.dumps(outputs[name], sort_keys=True) == json.dumps(value, sort_keys=True)
    if "absent" in wanted:
        shown = all_that_shows(*template)
        assert [each for each in wanted["absent"] if each in shown] == []
