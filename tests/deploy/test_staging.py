import pytest

from bicepvm.catalog.resource_types import CHILD_PIPELINES, STAGINGS
from tests.deploy.helpers import after, deltas, errors, existing, kinds, resource, statuses


def edit(stage="'staging'", content="new"):
    return resource(
        "edit", "pipelines", f"{{ stage: {stage}, content: '{content}' }}", name="'flow'"
    )


def sync(ends="true"):
    body = f"{{ endStaging: {ends} }}"
    return resource("push", "pipelines/stagings/syncs", body, name="'sync'", parent="clone")


CLONE = resource("clone", "pipelines/stagings", name="'staging'", parent="flow")
STAGED = existing("flow", "pipelines") + CLONE
EDITED = STAGED + after("clone", edit())
THROUGH = EDITED + after("edit", sync())


@pytest.fixture(autouse=True)
def main(sandbox):
    return sandbox.add("pipelines", "flow", properties={"content": "old"})


def contents(sandbox):
    return [(each["name"], each["properties"].get("content")) for each in sandbox.resources()]


def test_a_change_through_staging_deploys_and_deploys_again(whatif, deploy, sandbox):
    assert ("properties.content", "change", "old", "new") in deltas(whatif(THROUGH))
    for change in ("modify", "noChange"):
        expected = ["read", "create", change, "run"]
        assert list(kinds(whatif(THROUGH)).values()) == expected
        result = deploy(THROUGH)
        assert result.error is None
        assert [each.change for each in result.operations] == expected
        assert contents(sandbox) == [("flow", "new")]


def test_the_clone_is_written_and_the_main_is_not(apply, sandbox):
    apply(EDITED)
    assert contents(sandbox) == [("flow", "old"), ("staging", "new")]
    assert sandbox.find_all(STAGINGS)[0].properties.entries == {}


def test_existing_reads_the_main_after_the_clone_is_written(whatif, deploy, sandbox):
    sandbox.add("pipelines/stagings", "staging", parent="flow")
    text = edit() + existing("flow", "pipelines") + "output o string = flow.properties.content\n"
    assert deploy(text).outputs == {"o": "old"}


def test_writing_the_clone_needs_one(whatif, deploy):
    assert [each.code for each in errors(whatif(edit()))] == ["PIPELINE_NOT_STAGED"]
    result = deploy(resource("first", "library/scripts") + edit())
    assert statuses(result) == {"first": "skipped", "edit": "failed"}


def test_a_clone_that_may_be_made_is_not_refused(whatif, deploy):
    maybe = resource(
        "clone", "pipelines/stagings", name="'staging'", parent="flow", when="s.id != ''"
    )
    text = resource("s", "library/scripts") + existing("flow", "pipelines") + maybe
    text += after("clone", edit())
    assert errors(whatif(text)) == [] and deploy(text).error is None


def test_an_unknown_stage_is_decided_at_its_turn(whatif, deploy, sandbox):
    sandbox.add("pipelines/stagings", "staging", parent="flow")
    text = resource("s", "library/scripts") + edit("s.id == '' ? 'main' : 'staging'")
    assert kinds(whatif(text))["edit"] == "unknown" and deploy(text).error is None
    assert contents(sandbox)[:2] == [("flow", "old"), ("staging", "new")]


@pytest.mark.parametrize("stage", ["'main'", "null"])
@pytest.mark.parametrize("already", [False, True])
def test_a_staged_main_is_locked(whatif, deploy, sandbox, stage, already):
    if already:
        deploy(STAGED)
    before, text = contents(sandbox), STAGED + after("clone", edit(stage))
    forecast = whatif(text)
    assert [each.code for each in errors(forecast)] == ["VM043"]
    assert kinds(forecast)["edit"] == "modify"
    assert deploy(text).error.code == "DEPLOYMENT_TEMPLATE_INVALID"
    assert contents(sandbox) == before
    assert deploy(STAGED + after("clone", edit(stage, "old"))).error is None


def test_ending_staging_unlocks_the_main(whatif, deploy, sandbox):
    deploy(STAGED)
    text = STAGED + sync() + after("push", edit("'main'"))
    assert errors(whatif(text)) == [] and deploy(text).error is None
    assert contents(sandbox) == [("flow", "new")]


def test_a_sync_alone_keeps_the_clone_and_makes_no_checks(deploy, sandbox):
    sandbox.add("gitops-locks", "flow")
    assert deploy(EDITED + after("edit", sync("false"))).error is None
    assert contents(sandbox) == [("flow", "new"), ("staging", "new")]


def test_children_of_the_clone_go_live_with_the_sync(deploy, sandbox):
    kept = sandbox.add("pipelines/children", "a", parent="flow", properties={"content": "old"})
    text = EDITED + "".join(
        resource(name, "pipelines/children", "{ content: 'new' }", parent="edit") for name in "ab"
    )
    assert deploy(text).error is None
    assert [each.properties.get("content") for each in sandbox.find_all(CHILD_PIPELINES)] == ["old"]
    assert deploy(text + after("a, b", sync())).error is None
    assert contents(sandbox) == [("flow", "new"), ("a", "new"), ("b", "new")]
    assert sandbox.find_all(CHILD_PIPELINES)[0].id == kept


def caller(name):
    return {"content": f"processors:\n  - pipeline:\n      name: {name}\n"}


@pytest.mark.parametrize(
    ("code", "kind", "name", "properties"),
    [
        ("PIPELINE_GITOPS_LOCKED", "gitops-locks", "flow", {}),
        ("PIPELINE_IN_USE", "targets", "sink", {"pipelineId": "2"}),
        ("PIPELINE_INVOKED", "pipelines", "other", caller("flow_staging.yml")),
        (
            "PIPELINE_INVOKED",
            "pipelines",
            "other",
            caller("'{{ IngestPipeline \"flow_staging\" }}'"),
        ),
        (None, "pipelines", "other", caller("flow # not flow_staging")),
        (None, "targets", "sink", {"pipelineId": "1", "description": "2"}),
    ],
)
def test_the_checks_before_ending_staging(whatif, deploy, sandbox, code, kind, name, properties):
    assert sandbox.add("pipelines/stagings", "staging", parent="flow") == "2"
    sandbox.add(kind, name, properties=properties)
    assert bool(whatif(THROUGH).changes[-1].warnings) == bool(code)
    error = deploy(THROUGH).error
    assert (error and error.code) == code
    assert contents(sandbox)[0] == ("flow", "old" if code else "new")


def test_a_template_can_use_the_clone(deploy):
    user = resource("sink", "targets", "{ type: 'file', pipelineId: edit.id }")
    assert deploy(EDITED + user + after("sink", sync())).error.code == "PIPELINE_IN_USE"


def test_a_pipeline_that_is_not_merged_cannot_be_staged(whatif, deploy):
    text = resource("flow", "pipelines", "{ review: true }", name="'fresh'") + CLONE
    assert [each.code for each in errors(whatif(text))] == ["PIPELINE_NOT_MERGED"]
    assert deploy(text).error.code == "PIPELINE_NOT_MERGED"


@pytest.mark.parametrize(
    ("ends", "content", "change"),
    [("true", "old", "modify"), ("true", "new", "noChange"), ("false", "new", "noChange")],
)
def test_a_write_after_a_sync_is_compared_with_the_clone(whatif, deploy, ends, content, change):
    child = resource("a", "pipelines/children", "{ content: '%s' }", parent="edit")
    deploy(EDITED + child % "new")
    text = STAGED + sync(ends) + after("push", edit("'main'", content)) + child % content
    forecast, result = whatif(text), deploy(text)
    assert errors(forecast) == [] and result.error is None
    assert kinds(forecast) == {each.symbol: each.change for each in result.operations}
    assert kinds(forecast)["edit"] == kinds(forecast)["a"] == change


def test_a_read_after_a_sync_sees_what_was_written_to_the_clone(whatif, deploy):
    text = THROUGH + (
        "resource live 'VirtualMetric/pipelines@2026-09-27' existing = {\n"
        "  name: 'flow'\n  dependsOn: [push]\n}\n"
    )
    text += resource("note", "library/scripts", "{ content: live.properties.content }")
    assert deltas(whatif(text))[-1] == ("properties.content", "add", None, "new")
    assert deploy(text).error is None
