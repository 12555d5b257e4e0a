"""Mistakes that are no slip of a letter, and those made far from where they take effect."""

import pytest

from bicepvm import check_source
from bicepvm.diagnostics.diagnostic import origin_of
from tests.check.helpers import existing, resource
from tests.rules.test_settings import device, target, warnings

ENDS = existing("devices", "{ name: 'a' }", "a") + existing("targets", "{ name: 'b' }", "b")


def pipeline(processor, form="{}"):
    content = form.format(f"'''\nprocessors:\n  - {processor}\n'''")
    return resource("pipelines", f"{{ name: 'p', properties: {{ content: {content} }} }}")


def route(name="a/b", more=""):
    properties = f"{{ deviceId: a.id, targetId: b.id{more} }}"
    return ENDS + resource("quickRoutes", f"{{ name: '{name}', properties: {properties} }}")


def in_loop(items, template):
    return template.replace("= { name: 'r'", f"= [for e in {items}: {{ name: e.n")[:-1] + "]"


@pytest.mark.parametrize(
    ("template", "wrong", "right", "code"),
    [
        (target("{ HERE: 'a' }", "azblob"), "storage_account", "account", "unknown-setting"),
        (target("{ HERE: '/a' }", "file"), "path", "location", "unknown-setting"),
        (target("{ format: HERE }", "file"), "'parqet'", "'ndjson'", "setting-value"),
        ("param p string = HERE\n" + device("{ protocol: p }"), "'upd'", "'udp'", "setting-value"),
        ("var p = HERE\n" + device("{ port: p }"), "'514'", "514", "setting-kind"),
        ("var p = { a: HERE }\n" + device("{ port: p.a }"), "70000", "7000", "setting-range"),
        (in_loop("[{ n: 'a', p: HERE }]", device("{ port: e.p }")), "0", "1", "setting-range"),
        (pipeline("HERE: { field: a }"), "delete", "remove", "unknown-processor"),
        (pipeline("HERE: { field: a }"), "parse_json", "json", "unknown-processor"),
        (
            pipeline("rename: { field: a, HERE: b }"),
            "to",
            "target_field",
            "unknown-processor-field",
        ),
        (pipeline("remove: { field: HERE }"), "“a”", '"a"', "yaml-syntax"),
        (
            pipeline("set:\n      field: '{{{{a}}}}'\n      HERE: {0}", "format({}, 'x')"),
            "vaule",
            "value",
            "unknown-processor-field",
        ),
        (route("${a.HERE}/b"), "id", "name", "route-name"),
        (
            route(more=", configuration: '''\nprocessors:\n  - HERE: { field: a }\n'''"),
            "remve",
            "remove",
            "unknown-processor",
        ),
    ],
)
def test_a_mistake_is_found_where_it_is_written(template, wrong, right, code):
    (found,) = warnings(check_source(template.replace("HERE", wrong)))
    assert (found.code, origin_of(found)[0].start) == (code, template.index("HERE"))
    assert warnings(check_source(template.replace("HERE", right))) == []


@pytest.mark.parametrize(("name", "codes"), [("pipelineName", ["not-an-id"]), ("pipelineId", [])])
def test_a_parameter_that_holds_a_name_is_no_id(name, codes):
    template = f"param {name} string\n" + route(more=f", pipelineId: {name}")
    assert [each.code for each in warnings(check_source(template))] == codes
