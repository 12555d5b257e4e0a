"""Whole projects: the acceptance cases, random ones, and the manual's example."""

import json
import re
import shutil
from pathlib import Path

import pytest

import bicepvm
from tests.build.random_projects import random_project
from tests.test_cases import cases

ROOT = Path(__file__).parents[2]
CASES = cases("build.jsonl")
OUTSIDE_THE_SUBSET = r"VM00[1-8]|VM015"


def deployed(cli, path, *options):
    report = cli("deploy", path, *options, "--yes", "--format", "json", "--sandbox", f"{path}.db")
    assert report.code == 0, report.out
    return report.json


@pytest.mark.parametrize("case", [each for each in CASES if "errors" not in each.values[0]])
def test_a_project_and_its_built_text_deploy_as_bicep_means(case, project, cli, write):
    project(case["files"] | {"given.json": json.dumps(case.get("params", {}))})
    reports, built = [deployed(cli, case["entry"], "--params", "given.json")], ""
    if case["entry"].endswith(".bicep"):
        built = cli("build", case["entry"]).out
        write("", "bare/bicepvm.toml")
        reports.append(deployed(cli, write(built, "bare/main.bicep"), "--params", "given.json"))
    for report in reports:
        assert {name: report["outputs"][name] for name in case["outputs"]} == case["outputs"]
        made = [[e["type"], e["name"]] for e in report["operations"] if e["change"] == "create"]
        assert sorted(made) == sorted(case["resources"])
        order = [name for _, name in made]
        assert all(order.index(one) < order.index(other) for one, other in case.get("before", []))
    assert not [each for each in case.get("absent", []) if each in built + json.dumps(reports)]


@pytest.mark.parametrize("case", [each for each in CASES if "errors" in each.values[0]])
def test_a_mistake_lands_in_the_file_that_has_it(case, project):
    project(case["files"])
    found = bicepvm.check_file(case["entry"], parameters=case.get("params") or None)
    errors = [each for each in found if each.severity == "error"]
    places = {(Path(each.file).resolve(), each.range.start.line) for each in errors}
    assert places & {(Path(each["file"]).resolve(), each["line"]) for each in case["errors"]}
    assert not [each for each in errors if re.fullmatch("VM00[12358]|VM015", each.code)]


@pytest.mark.parametrize("seed", range(25))
def test_a_random_project_builds_to_the_backends_subset(seed, project, cli, write):
    project(random_project(seed))
    built = bicepvm.build_template("main.bicep")
    found = bicepvm.check_source(built)
    assert not [e for e in found if e.severity == "error" or re.match(OUTSIDE_THE_SUBSET, e.code)]
    assert bicepvm.build_template(write(built, "built.bicep")) == built
    direct, of_text = deployed(cli, "main.bicep"), deployed(cli, "built.bicep")
    assert direct["outputs"] == of_text["outputs"]
    assert [e["name"] for e in direct["operations"]] == [e["name"] for e in of_text["operations"]]


def test_the_example_changes_nothing_in_tenants_of_its_one_file_form(cli, folder, monkeypatch):
    shutil.copytree(ROOT / "tests/five_tenants", folder, dirs_exist_ok=True)
    for tenant in ("acme", "bolt", "cora", "dune", "echo"):
        monkeypatch.setenv(f"{tenant.upper()}_SENTINEL_SECRET", f"{tenant}-secret-value")
        assert cli("sandbox", "add", "directors", f"{tenant}-dir", "--env", tenant).code == 0
    assert cli("deploy", "main.bicep", "--all-envs", "--yes").code == 0
    # The example's own pipeline also masks earlier, which is a change.
    without_pipelines = shutil.ignore_patterns("pipelines")
    example = ROOT / "docs/examples/five-tenants"
    shutil.copytree(example, folder, dirs_exist_ok=True, ignore=without_pipelines)
    ran = cli("whatif", "main.bicep", "--all-envs", "--detailed-exitcode")
    assert ran.code == 0, ran.out
    assert ran.out.count("No changes") >= 5
