import pytest

from tests.deploy.helpers import resource, target


@pytest.fixture
def hosts(sandbox):
    """Directors with the ids 1 to 8, and a cluster with the id 9."""
    for name in "abcdefgh":
        sandbox.add("directors", name)
    sandbox.add("clusters", "ring")


def device(relations, more=""):
    items = ", ".join(f"{{ id: '{each}', type: '{kind}' }}" for each, kind in relations.items())
    return resource("feed", "devices", f"{{ type: 'tcp', relations: [{items}]{more} }}")


def test_a_create_lists_each_setting(apply):
    assert apply(target("{ index: 'web', headers: { 'x.y': 1 }, none: {} }")) == [
        ("properties.type", "add", None, "splunk"),
        ("properties.properties.index", "add", None, "web"),
        ("properties.properties.headers['x.y']", "add", None, 1),
        ("properties.properties.none", "add", None, {}),
    ]


def test_the_order_of_a_set_means_nothing(hosts, apply):
    apply(device({"7": "director", "8": "director"}, ", tags: ['a', 'b']"))
    assert apply(device({"8": "director", "7": "director"}, ", tags: ['b', 'a', 'b']")) == []


def test_a_delta_names_the_item_of_a_set(hosts, apply):
    apply(device({"7": "director", "8": "director"}, ", tags: ['a']"))
    assert apply(device({"9": "cluster", "8": "Director"}, ", tags: ['a', 'b', true]")) == [
        ("properties.relations[id='9']", "add", None, {"id": "9", "type": "cluster"}),
        ("properties.relations[id='8'].type", "change", "director", "Director"),
        ("properties.relations[id='7']", "remove", {"id": "7", "type": "director"}, None),
        ("properties.tags['b']", "add", None, "b"),
        ("properties.tags[true]", "add", None, True),
    ]


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        ("{ a: 1, b: 2 }", "{ b: 2, a: 1 }", []),
        ("{ a: 1 }", "{ A: 1 }", []),
        ("{ a: 1, b: 2 }", "{ a: 1 }", [("b", "remove", 2, None)]),
        ("{ a: 1 }", "{ a: true }", [("a", "change", 1, True)]),
        ("{ a: 1 }", "{ a: '1' }", [("a", "change", 1, "1")]),
        ("{ a: 'x' }", "{ a: 'X' }", [("a", "change", "x", "X")]),
        ("{ a: { b: 1, c: 1 } }", "{ a: { b: 1 } }", [("a.c", "remove", 1, None)]),
        ("{ a: [1, 2] }", "{ a: [2, 1] }", [("a", "change", [1, 2], [2, 1])]),
        ("{ a: [{ b: 1 }] }", "{ a: [{ b: 2 }] }", [("a[0].b", "change", 1, 2)]),
        ("{ a: '\\n' }", "{ a: '\\r\\n' }", [("a", "change", "\n", "\r\n")]),
        # The catalogue's default, which the tenant fills in again, and another value.
        ("{ timeout: 30 }", "{}", []),
        ("{ timeout: 31 }", "{}", [("timeout", "remove", 31, None)]),
    ],
)
def test_inner_settings_are_replaced_whole(apply, before, after, wanted):
    apply(target(before))
    assert apply(target(after)) == [(f"properties.properties.{p}", *rest) for p, *rest in wanted]


def test_a_property_left_out_is_kept(hosts, apply, sandbox):
    apply(device({"7": "director"}, ", tags: ['a'], properties: { port: 9 }"))
    assert len(apply(device({"7": "director"}, ", status: 'passive'"))) == 1
    stored = sandbox.resources()[-1]["properties"]
    assert (stored["tags"], stored["properties"]) == (["a"], {"port": 9})


def test_null_removes_a_property(apply):
    apply(resource("note", "library/scripts", "{ description: 'x' }"))
    assert apply(resource("note", "library/scripts", "{ description: null }")) == [
        ("properties.description", "remove", "x", None)
    ]


@pytest.mark.parametrize(
    ("tail", "body", "removed"),
    [
        ("targets", "{ type: 'file', filter: 'x', libraries: ['4'] }", "libraries['4']"),
        ("advancedRoutes", "{ filter: 'x' }", "filter"),
        ("pipelines/children", "{ title: 'x' }", "title"),
    ],
)
def test_what_a_type_clears(apply, tail, body, removed):
    flow, parent = resource("flow", "pipelines"), "flow" if "/" in tail else None
    apply(flow + resource("it", tail, body, parent=parent))
    changed = apply(flow + resource("it", tail, parent=parent))
    assert [each[:2] for each in changed] == [(f"properties.{removed}", "remove")]


def test_a_directive_is_not_stored(apply):
    assert apply(resource("flow", "pipelines", "{ stage: 'main', review: false }")) == []


def test_saving_a_template_with_crlf_changes_nothing(apply):
    lines = "'''\none\ntwo\n'''"
    text = resource("flow", "pipelines", f"{{ content: {lines}, description: {lines} }}")
    text += target(f"{{ query: {lines} }}")
    apply(text)
    assert apply(text.replace("\n", "\r\n")) == []
    assert len(apply(text.replace("\n", "\r\n").replace("two", "three"))) == 3
    assert apply(text.replace("two", "three")) == []
