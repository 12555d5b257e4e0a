from tests.deploy.helpers import deltas, errors, existing, kinds, resource

UNKNOWN = "(known after deploy)"
HUB = resource("hub", "directors")


def test_all_seven_kinds(whatif, sandbox):
    sandbox.add("pipelines", "flow")
    sandbox.add("library/scripts", "same")
    sandbox.add("library/scripts", "edited")
    result = whatif(
        HUB
        + existing("flow", "pipelines")
        + resource("same", "library/scripts")
        + resource("edited", "library/scripts", "{ description: 'new' }")
        + resource("clone", "pipelines/stagings", name="'staging'", parent="flow")
        + resource("push", "pipelines/stagings/syncs", name="'sync'", parent="clone")
        + resource("off", "library/scripts", when="false")
        + resource("late", "library/scripts", name="'for-${hub.id}'")
    )
    assert kinds(result) == {
        "hub": "create",
        "flow": "read",
        "same": "noChange",
        "edited": "modify",
        "clone": "create",
        "push": "run",
        "off": "ignored",
        "late": "unknown",
    }
    assert result.has_changes and not result.would_fail
    late = next(each for each in result.changes if each.symbol == "late")
    assert late.name == UNKNOWN and "'hub'" in late.reason


def test_it_writes_nothing(whatif, sandbox):
    whatif(HUB)
    assert not sandbox.path.exists()
    sandbox.add("directors", "other")
    before = sandbox.path.read_bytes()
    whatif(HUB)
    assert sandbox.path.read_bytes() == before


def test_an_id_is_known_once_its_resource_exists(whatif, sandbox):
    text = HUB + resource("note", "library/scripts", "{ description: hub.id, content: hub.name }")
    assert [each[3] for each in deltas(whatif(text))] == [UNKNOWN, "hub"]
    hub_id = sandbox.add("directors", "hub")
    assert [each[3] for each in deltas(whatif(text))] == [hub_id, "hub"]


def test_a_reference_reads_new_and_kept_properties(whatif, sandbox):
    sandbox.add("library/scripts", "one", properties={"language": "go", "content": "old"})
    result = whatif(
        resource("one", "library/scripts", "{ content: 'new' }")
        + resource("two", "library/scripts", "one.properties")
    )
    assert {d.path: d.after for d in result.changes[1].delta} == {
        "properties.language": "go",
        "properties.content": "new",
    }


def test_a_condition_that_is_learnt_late(whatif, deploy):
    text = HUB + resource("note", "library/scripts", when="empty(hub.id)")
    assert kinds(whatif(text))["note"] == "unknown"
    assert deploy(text).operations[1].change == "ignored"


def test_a_whole_body_that_is_learnt_late(whatif, apply):
    text = HUB + resource("twin", "directors", "hub.properties")
    assert deltas(whatif(text)) == [("properties", "add", None, UNKNOWN)]
    apply(text)


def test_a_missing_reference_and_its_child_are_unknown(whatif):
    result = whatif(
        existing("flow", "pipelines") + resource("step", "pipelines/children", parent="flow")
    )
    assert kinds(result) == {"flow": "unknown", "step": "unknown"}
    assert [each.code for each in errors(result)] == ["RESOURCE_NOT_FOUND"]
    assert "bicepvm sandbox add pipelines flow --sandbox tenant.db" in result.changes[0].reason


def test_a_reference_finds_what_an_earlier_resource_creates(whatif, deploy):
    text = (
        HUB + existing("again", "directors", "hub.name") + "output same bool = again.id == hub.id"
    )
    assert kinds(whatif(text)) == {"hub": "create", "again": "read"}
    assert deploy(text).outputs == {"same": True}


def test_symbols_of_loops_and_nested_resources(whatif):
    result = whatif(
        "resource many 'VirtualMetric/directors@2026-09-27' = [for n in ['a', 'b']: { name: n }]\n"
        "resource flow 'VirtualMetric/pipelines@2026-09-27' = {\n"
        "  name: 'flow'\n  resource step 'children' = { name: 'step' }\n}\n"
    )
    assert list(kinds(result)) == ["many[0]", "many[1]", "flow", "flow::step"]
    assert result.changes[-1].type == "VirtualMetric/pipelines/children"
