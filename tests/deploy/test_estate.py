"""A realistic estate, from check to a deployment that changes nothing."""

import json
from collections import Counter
from pathlib import Path

import pytest

ESTATE = Path(__file__).parent.parent / "estate"
EXPECTED = json.loads((ESTATE / "expected.json").read_text())


@pytest.fixture(autouse=True)
def secrets(monkeypatch):
    for name, value in EXPECTED["env"].items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("form", ["bicepparam", "parameters.json"])
@pytest.mark.parametrize("tenant", ["dev", "prod"])
def test_the_whole_path(cli, folder, all_that_shows, tenant, form):
    template = (ESTATE / "main.bicep", "--params", ESTATE / f"{tenant}.{form}")
    counts = {"create": EXPECTED[tenant]["creates"], "ignored": EXPECTED[tenant]["ignored"]}
    assert cli("check", "--strict", *template).code == 0
    changes = cli("whatif", *template, "--format", "json").json["changes"]
    assert Counter(each["change"] for each in changes) == counts
    assert list(folder.iterdir()) == []
    deployed = cli("deploy", *template, "--yes", "--format", "json").json
    assert deployed["status"] == "succeeded"
    assert Counter(each["change"] for each in deployed["operations"]) == counts
    assert cli("whatif", *template, "--detailed-exitcode").code == 0
    shown = all_that_shows(*template)
    assert [each for each in EXPECTED["secrets"] if each in shown] == []


def test_one_parameter_shows_as_exactly_its_change(cli):
    cli("deploy", ESTATE / "dev.bicepparam", "--yes")
    result = cli("whatif", ESTATE / "dev.bicepparam", "-p", "bufferDays=2", "--format", "json").json
    assert [(c["symbol"], *d.values()) for c in result["changes"] for d in c["delta"]] == [
        (
            "collectors[0]",
            "properties.properties.persistent_storage.max_age",
            "change",
            86400,
            172800,
        )
    ]
