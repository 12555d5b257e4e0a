from pathlib import Path

import pytest

import bicepvm

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


@pytest.mark.parametrize("path", sorted(EXAMPLES.rglob("*.bicep*")), ids=lambda path: path.name)
def test_example_is_clean(path):
    assert bicepvm.check_file(path) == []


@pytest.mark.parametrize("name", ["listener.bicep", "library.bicep", "estate/lab.bicepparam"])
def test_example_deploys_and_then_changes_nothing(name, tmp_path, monkeypatch):
    monkeypatch.setenv("SIEM_TOKEN", "not-a-real-token")
    with bicepvm.Sandbox(tmp_path / "sandbox.db") as sandbox:
        sandbox.add("directors", "edge")
        assert bicepvm.whatif_file(EXAMPLES / name, tenant=sandbox).has_changes
        assert bicepvm.deploy_file(EXAMPLES / name, tenant=sandbox).status == "succeeded"
        assert not bicepvm.whatif_file(EXAMPLES / name, tenant=sandbox).has_changes


def test_the_demo_changes_exactly_one_property(tmp_path, monkeypatch):
    monkeypatch.setenv("SIEM_TOKEN", "not-a-real-token")
    path = EXAMPLES / "estate" / "lab.bicepparam"
    with bicepvm.Sandbox(tmp_path / "sandbox.db") as sandbox:
        bicepvm.deploy_file(path, tenant=sandbox)
        whatif = bicepvm.whatif_file(path, tenant=sandbox, parameters={"bufferHours": 48})
    deltas = [(d.path, d.before, d.after) for change in whatif.changes for d in change.delta]
    assert deltas == [("properties.properties.persistent_storage.max_age", 86400, 172800)]
