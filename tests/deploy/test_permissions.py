"""Permissions and features are checked first, and a history shows only what one may read."""

import pytest

import bicepvm
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.deploy.access.permissions import may_read
from tests.deploy.helpers import errors, existing, resource

SCRIPT = resource("note", "library/scripts")
PIPELINE = "PIPELINE_READ,PIPELINE_CREATE,PIPELINE_EDIT"


@pytest.fixture
def lacking(write):
    """The keys that a role lacks to deploy."""

    def lacking(text, role, run=bicepvm.deploy_file, **options):
        with bicepvm.Sandbox("tenant.db", role=role, **options) as tenant:
            found = errors(run(write(text), tenant=tenant))
        assert [each for each in found if each.code.startswith("BCP")] == []
        return sorted(e.message.split(",")[0].split()[-1] for e in found if e.code == "VM403")

    return lacking


def test_the_whole_list_comes_before_anything_is_read(cli, write, folder, monkeypatch):
    monkeypatch.delattr(bicepvm.Sandbox, "find")
    text = SCRIPT + resource("other", "library/scripts") + existing("pool", "clusters")
    ran = cli("deploy", write(text), "-y", "--role=user", "--edition=basic", "--format=json")
    assert (ran.code, ran.json["status"], ran.json["error"]["code"]) == (1, "refused", "VM403")
    assert [each["message"] for each in ran.json["diagnostics"] if each["code"] == "VM403"] == [
        "'note' needs the permission LIBRARY_CREATE, which your role lacks.",
        "'note' needs the permission LIBRARY_EDIT, which your role lacks.",
        "'pool' needs the feature cluster, which this edition lacks.",
    ]
    assert [each.name for each in folder.iterdir()] == ["main.bicep"]


def test_a_whatif_needs_only_reads_and_features(lacking):
    text = SCRIPT + existing("pool", "clusters")
    assert lacking(text, "User", bicepvm.whatif_file) == []
    found = lacking(text, ["CLUSTER_READ"], bicepvm.whatif_file, edition="Standard")
    assert found == ["LIBRARY_READ", "cluster"]


def test_an_existing_resource_needs_a_read_and_an_ignored_one_nothing(lacking):
    text = existing("hub", "directors") + resource("note", "library/scripts", when="false")
    assert lacking(text, []) == ["DIRECTOR_READ"]


@pytest.mark.parametrize(
    ("review", "needs_merge"),
    [("true", False), ("1 < 2", False), ("false", True), ("other.id != ''", True)],
)
def test_a_reviewed_pipeline_needs_no_merge(lacking, review, needs_merge):
    text = existing("other", "pipelines")
    text += resource("parse", "pipelines", f"{{ content: 'processors: []', review: {review} }}")
    text += resource("tidy", "pipelines/children", "{ content: 'processors: []' }", parent="parse")
    assert lacking(text, PIPELINE) == ["PIPELINE_COMMIT_MERGE"] * needs_merge


@pytest.mark.parametrize(
    ("body", "needs_delete"),
    [
        ("{}", False),
        ("{ endStaging: false }", False),
        ("{ endStaging: true }", True),
        ("{ endStaging: parse.id != '' }", True),
    ],
)
def test_only_a_sync_that_ends_its_staging_needs_delete(lacking, body, needs_delete):
    text = existing("parse", "pipelines") + resource(
        "staging", "pipelines/stagings", parent="parse"
    )
    text += resource("sync", "pipelines/stagings/syncs", body, parent="staging")
    assert lacking(text, "Contributor") == ["PIPELINE_DELETE"] * needs_delete


def test_a_user_reads_every_type(folder):
    user = bicepvm.Sandbox(role="User").identify()
    assert all(may_read(user, each) for each in RESOURCE_TYPES.values())


def test_a_check_that_cannot_be_completed(deploy, sandbox, monkeypatch):
    failed = sandbox.identify()._replace(access_fault="No answer.")
    monkeypatch.setattr(sandbox, "identify", lambda: failed)
    result = deploy(SCRIPT)
    assert (result.status, result.error.code) == ("refused", "VM500")
    assert not sandbox.path.exists()


def test_a_tenant_that_cannot_tell_is_not_second_guessed(deploy, sandbox, monkeypatch):
    silent = sandbox.identify()._replace(permissions=None, features=None)
    monkeypatch.setattr(sandbox, "identify", lambda: silent)
    assert deploy(resource("hub", "directors")).status == "succeeded"


@pytest.mark.parametrize("option", ["--role=Boss", "--role=DEVICE_REED", "--role=", "--edition=x"])
def test_an_unknown_role_or_edition(cli, write, option):
    ran = cli("whatif", write(SCRIPT), option)
    assert ran.code == 64 and "Use " in ran.err


def test_a_reader_sees_only_the_types_that_they_may_read(cli, write):
    text = "param word string = 'tulip'\noutput said string = word\n" + resource("hub", "directors")
    text += existing("sink", "targets", "'hidden-name'")
    made = cli("deploy", write(text), "-y", "--format=json").json["id"]
    role = "--role=DEPLOYMENT_READ,DIRECTOR_READ"
    shown = cli("deployments", "show", made, role, "--format=json").json
    hidden = {
        "code": "RESOURCE_NOT_FOUND",
        "message": "Details are hidden: reading VirtualMetric/targets needs TARGET_READ",
    }
    hub, sink = shown["operations"]
    assert hub["name"] == "hub" and "restricted" not in hub
    assert (sink["restricted"], sink["name"], sink["error"]) == (True, None, hidden)
    assert (shown["error"], shown["missingPermissions"]) == (hidden, ["TARGET_READ"])
    assert (shown["template"], shown["parameters"], shown["outputs"]) == (None, {}, {})
    rest = cli("deployments", "show", made, role).out
    rest += cli("deployments", "list", role, "--format=json").out
    assert "restricted" in rest and "hidden-name" not in rest and "tulip" not in rest


def test_the_history_needs_deployment_read(cli):
    ran = cli("deployments", "list", "--role=DEVICE_READ")
    assert ran.code == 1 and "DEPLOYMENT_READ" in ran.err
