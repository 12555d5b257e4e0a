import pytest

import bicepvm
from bicepvm.deploy.tenant import OperationError
from tests.deploy.helpers import errors, existing, kinds, resource, statuses

HUB = resource("hub", "directors")


def names(sandbox):
    return [each["name"] for each in sandbox.resources()]


def test_dependencies_go_first_and_outputs_have_their_ids(deploy, sandbox):
    note = resource("note", "library/scripts", "{ description: hub.id }")
    result = deploy(note + HUB + "output ids array = [hub.id, note.properties.description]")
    assert (result.status, names(sandbox)) == ("succeeded", ["hub", "note"])
    assert result.outputs == {"ids": [result.operations[0].id] * 2}


def test_a_second_deployment_writes_nothing(deploy, sandbox, monkeypatch):
    first = deploy(HUB)
    writes = []
    monkeypatch.setattr(sandbox, "write", writes.append)
    second = deploy(HUB)
    assert (second.status, writes) == ("succeeded", [])
    assert second.id != first.id and second.operations[0].id == first.operations[0].id


def test_nothing_is_deleted(deploy, sandbox):
    deploy(HUB + resource("note", "library/scripts"))
    deploy(resource("hub", "directors", when="false"))
    assert names(sandbox) == ["hub", "note"]


def test_a_child_is_found_within_its_parent(apply, sandbox):
    for parent in ("one", "two"):
        apply(resource(parent, "pipelines") + resource("step", "pipelines/children", parent=parent))
    assert names(sandbox) == ["one", "step", "two", "step"]


def test_a_refused_template_has_no_operations(deploy, sandbox):
    result = deploy(HUB + "param needed int")
    assert (result.status, result.id, result.operations) == ("refused", None, [])
    assert [each.code for each in errors(result)] == ["VM030"]
    assert not sandbox.path.exists()


@pytest.mark.parametrize(
    ("culprit", "code"),
    [
        (existing("bad", "pipelines"), "RESOURCE_NOT_FOUND"),
        (resource("bad", "targets"), "DEPLOYMENT_TEMPLATE_INVALID"),
    ],
)
def test_lookups_fail_before_the_first_write(deploy, sandbox, culprit, code):
    result = deploy(HUB + culprit)
    assert (result.status, result.error.code) == ("failed", code)
    assert statuses(result) == {"hub": "skipped", "bad": "failed"}
    assert sandbox.resources() == []


@pytest.mark.parametrize(
    ("tail", "key", "others"),
    [
        *(("directors", key, "") for key in ("mode", "containerType", "processingMode", "stage")),
        ("devices", "type", "relations: [{ id: '1', type: 'director' }], "),
        ("clusters", "type", "directors: [{ id: '1' }, { id: '2' }, { id: '3' }], "),
        ("datasets", "type", ""),
        ("datasets", "definitionType", ""),
        ("library/samples", "kind", ""),
        ("contentHub/routes", "pack", ""),
    ],
)
def test_a_fixed_property_is_refused_up_front(apply, whatif, deploy, sandbox, tail, key, others):
    def text(value):
        return resource("it", tail, f"{{ {others}{key}: '{value}' }}", name="'a/b'")

    for name in "xyz":
        sandbox.add("directors", name)
    apply(text("old"))
    forecast = whatif(HUB + text("new"))
    (error,) = errors(forecast)
    assert (error.code, error.range.start.line, kinds(forecast)["it"]) == ("VM043", 6, "modify")
    result = deploy(HUB + text("new"))
    assert result.error.code == "DEPLOYMENT_TEMPLATE_INVALID"
    assert statuses(result) == {"hub": "skipped", "it": "failed"}
    assert names(sandbox) == ["x", "y", "z", "a/b"]


def test_a_fixed_property_that_was_never_set_is_warned_about(whatif, deploy):
    deploy(HUB)
    text = resource("hub", "directors", "{ stage: 'staging' }")
    (warning,) = whatif(text).changes[0].warnings
    assert "'stage'" in warning
    assert deploy(text).operations[0].warnings == [warning]


@pytest.mark.parametrize(
    ("culprit", "code"),
    [
        (resource("bad", "library/scripts", "{ content: substring(hub.id, 99) }"), "EXPRESSION"),
        (resource("bad", "vault/secrets", "{ value: hub.id }"), "TEMPLATE_INVALID"),
        (resource("bad", "library/samples", "{ kind: hub.id }"), "TEMPLATE_INVALID"),
        (resource("bad", "directors", name="'hub${take(hub.id, 0)}'"), "TEMPLATE_INVALID"),
        (existing("bad", "pipelines", "'p${hub.id}'"), "NOT_FOUND"),
    ],
)
def test_it_stops_at_the_first_failure(deploy, sandbox, culprit, code):
    sandbox.add("library/samples", "bad", properties={"kind": "log"})
    later = resource("later", "library/scripts", "{ content: bad.id }")
    result = deploy(HUB + culprit + later + "output id string = hub.id")
    assert statuses(result) == {"hub": "succeeded", "bad": "failed", "later": "skipped"}
    assert code in result.error.code and result.error == result.operations[1].error
    assert errors(result)[0].range.start.line in range(4, 8)
    assert (result.outputs, names(sandbox)) == ({}, ["bad", "hub"])


def test_an_output_that_fails_leaves_the_resources(deploy):
    result = deploy(HUB + "output n int = int('#${hub.id}')")
    assert (result.status, result.error.code) == ("failed", "DEPLOYMENT_OUTPUT_FAILED")
    assert statuses(result) == {"hub": "succeeded"}


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (OperationError("OVER_QUOTA", "No room."), "OVER_QUOTA"),
        (bicepvm.TenantError("Gone."), "DEPLOYMENT_OPERATION_FAILED"),
        (KeyError("private"), "DEPLOYMENT_INTERNAL_ERROR"),
    ],
)
def test_a_write_that_fails(deploy, sandbox, monkeypatch, fault, code):
    def refuse(write):
        raise fault

    monkeypatch.setattr(sandbox, "write", refuse)
    result = deploy(HUB + resource("note", "library/scripts"))
    assert statuses(result) == {"hub": "failed", "note": "skipped"}
    assert result.error.code == code and "private" not in result.error.message
