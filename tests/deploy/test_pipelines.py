import pytest

from tests.deploy.helpers import SECURE, errors, existing, kinds, resource, statuses


def flow(content="one", review="false"):
    return resource("flow", "pipelines", f"{{ content: '{content}', review: {review} }}")


def step(content="one"):
    return resource("step", "pipelines/children", f"{{ content: '{content}' }}", parent="flow")


def commits(sandbox):
    found = [each for each in sandbox.surroundings() if each["type"] == "commits"]
    return [(each["name"], each["properties"]["status"]) for each in found]


def test_each_lands_in_a_commit_of_its_own_parent_first(apply, sandbox):
    apply(step() + flow())
    apply(step() + flow())
    apply(step("two") + flow())
    assert commits(sandbox) == [("flow", "merged"), ("step", "merged"), ("step", "merged")]


def test_the_parent_stays_live_when_a_child_fails(deploy, sandbox):
    child = resource(
        "step", "pipelines/children", "{ title: flow.properties.title }", parent="flow"
    )
    assert statuses(deploy(flow() + child)) == {"flow": "succeeded", "step": "failed"}
    assert commits(sandbox) == [("flow", "merged")]


@pytest.mark.parametrize("exists", [False, True])
def test_review_merges_nothing_and_piles_nothing_up(whatif, deploy, sandbox, exists):
    if exists:
        sandbox.add("pipelines", "flow")
    before, text = sandbox.resources(), flow(review="true") + step()
    assert all("stays pending" in each.warnings[0] for each in whatif(text).changes)
    first, second = deploy(text), deploy(text)
    assert first.error is None and second.error is None
    assert [each.id for each in first.operations] == [each.id for each in second.operations]
    assert all("no other is made" in each.warnings[-1] for each in second.operations)
    assert commits(sandbox) == [("flow", "pending"), ("step", "pending")]
    assert sandbox.resources() == before


@pytest.mark.parametrize("stale", [False, True])
def test_review_leaves_own_commits_with_a_warning(deploy, sandbox, stale):
    sandbox.add("pipelines", "flow")
    sandbox.add("commits", "flow", properties={"stale": stale})
    assert "left as they are" in deploy(flow(review="true")).operations[0].warnings[-1]
    assert commits(sandbox) == [("flow", "pending")] * 2


@pytest.mark.parametrize("commit", [{}, {"author": "another", "stale": True}])
def test_without_review_own_and_stale_commits_are_rejected(deploy, sandbox, commit):
    sandbox.add("commits", "flow", properties=commit)
    assert "rejected" in deploy(flow()).operations[0].warnings[0]
    assert commits(sandbox) == [("flow", "rejected"), ("flow", "merged")]


def test_a_merge_makes_anothers_commit_stale(apply, sandbox):
    sandbox.add("pipelines", "flow")
    sandbox.add("commits", "flow", properties={"author": "another"})
    apply(flow())
    assert sandbox.surroundings()[0]["properties"].items() >= {
        ("stale", True),
        ("status", "pending"),
    }


def test_a_reserved_name_is_refused_at_lookup(whatif, deploy, sandbox):
    sandbox.add("commits", "flow", properties={"author": "another"})
    text = resource("first", "library/scripts") + flow()
    assert kinds(whatif(text))["flow"] == "unknown"
    result = deploy(text)
    assert result.error.code == "PIPELINE_NAME_RESERVED"
    assert statuses(result) == {"first": "skipped", "flow": "failed"}
    assert deploy(existing("flow", "pipelines")).error.code == "RESOURCE_NOT_FOUND"


def test_review_refuses_a_child_that_a_stale_commit_reserves(whatif, deploy, sandbox):
    sandbox.add("pipelines", "flow")
    sandbox.add("commits", "step", parent="flow", properties={"stale": True})
    text = flow(review="true") + step()
    assert [each.code for each in errors(whatif(text))] == ["PIPELINE_NAME_RESERVED"]
    assert statuses(deploy(text)) == {"flow": "skipped", "step": "failed"}
    assert commits(sandbox) == [("step", "pending")]
    assert deploy(flow() + step()).error is None


def test_a_commit_keeps_no_secret(deploy, sandbox):
    text = SECURE + resource("flow", "pipelines", "{ content: pw, review: true }", name="pw")
    assert deploy(text, pw="quokka7").error is None
    assert commits(sandbox) == [("***", "pending")]
    assert not any(b"quokka7" in each.read_bytes() for each in sandbox.path.parent.glob("*.db*"))
