import pytest

from tests.arm.template.writing import SINK, created, loop, output, resource, template


def looped(count, name="[concat('s', copyIndex(1))]", **more):
    return resource(name, copy={"name": "sinks", "count": count}, **more)


def test_a_resource_loop_and_what_waits_for_it(azure):
    written = template(resource("last", dependsOn=["sinks"]), looped(3))
    assert created(azure.deploy(written)) == ["s1", "s2", "s3", "last"]
    assert azure.get(f"{SINK}/s1").keys() == {"id", "name", "type", "properties"}


def test_an_empty_loop_satisfies_a_dependency(azure):
    written = template(resource("last", dependsOn=["sinks"]), looped(0, "[div(1, 0)]"))
    assert created(azure.deploy(written)) == ["last"]


def test_a_condition_is_asked_for_each_iteration(azure):
    written = template(looped(4, condition="[equals(mod(copyIndex('sinks'), 2), 0)]"))
    assert created(azure.deploy(written)) == ["s1", "s3"]


def test_property_loops_nest_in_each_other_and_in_a_resource_loop(azure):
    numbers = "[createArray(copyIndex(), copyIndex('rows', 10), copyIndex('cells'))]"
    row = {"copy": [loop("cells", "[copyIndex('rows')]", numbers)]}
    azure.deploy(template(looped(2, properties={"deep": {"copy": [loop("rows", 2, row)]}})))
    rows = [{"cells": []}, {"cells": [[1, 11, 0]]}]
    assert azure.get(f"{SINK}/s2")["properties"]["deep"] == {"rows": rows}


def test_variable_loops(azure):
    variables = {
        "copy": [loop("top", 2, "[copyIndex('top')]")],
        "inner": {"copy": [loop("list", "[length(variables('top'))]", "x")], "kept": 1},
        "data": {"copy": ["not", "a", "loop"]},
    }
    read = {name: f"[variables('{name}')]" for name in ("top", "inner", "data")}
    assert azure.outputs(template(variables=variables, **output(read)))["it"] == {
        "top": [0, 1],
        "inner": {"list": ["x", "x"], "kept": 1},
        "data": {"copy": ["not", "a", "loop"]},
    }


def test_an_output_loop_reads_the_resources(azure):
    copy = {"count": 2, "input": "[reference(concat('s', copyIndex(1))).n]"}
    written = template(
        looped(2, properties={"n": "[copyIndex(5)]"}),
        outputs={"it": {"type": "array", "copy": copy}},
    )
    assert azure.outputs(written) == {"it": [5, 6]}


@pytest.mark.parametrize("count", [-1, 801, "3", 1.5, True, None, "[add(800, 1)]"])
@pytest.mark.parametrize(
    "written",
    [
        lambda count: template(looped(count)),
        lambda count: template(resource("a", properties={"copy": [loop("x", count, 1)]})),
        lambda count: template(variables={"copy": [loop("x", count, 1)]}),
        lambda count: template(outputs={"x": {"type": "array", "copy": loop("x", count, 1)}}),
    ],
)
def test_a_count_is_an_int_up_to_800(azure, written, count):
    assert "an int from 0 to 800" in azure.refusal(written(count)).message


def test_nested_loops_are_refused_before_a_value_is_built(azure):
    inner = {"copy": [loop("b", 800, "[div(1, 0)]")]}
    refusal = azure.refusal(template(variables={"copy": [loop("a", 800, inner)]}))
    assert "more than 640,000 iterations" in refusal.message


def test_all_the_loops_of_a_template_share_the_limit(azure, monkeypatch):
    monkeypatch.setattr("bicepvm.limits.ARM_COPY_ITERATIONS", 12)
    ports = {"copy": [loop("ports", 2, "[reference('first').n]")]}
    resources = resource("first", properties={"n": 1}), looped(3, properties=ports)

    def written(count):
        return template(*resources, variables={"copy": [loop("v", count, 1)]})

    assert len(created(azure.deploy(written(3)))) == 4
    assert "more than 12 iterations" in azure.refusal(written(4)).message


def test_an_expansion_past_4_mb_is_refused(azure):
    written = template(looped(800, properties={"text": "[padLeft('', 6000, 'x')]"}))
    assert "larger than 4 MB once it is expanded" in azure.refusal(written).message


@pytest.mark.parametrize(
    ("declared", "problem"),
    [
        (looped(2, "same"), "declared more than once"),
        (resource("[string(copyIndex())]"), "only be used inside a copy loop"),
        (looped(1, "[string(copyIndex('other'))]"), "not inside a copy loop named 'other'"),
        (resource("a", properties={"copy": [loop("x", 1, "[copyIndex()]")]}), "copyIndex('x')"),
        (resource("a", properties={"copy": [{"name": "x", "count": 1}]}), "'input' is missing"),
        (resource("a", properties={"x": 1, "copy": [loop("x", 1, 1)]}), "'x' is there twice"),
        (resource("a", copy={"name": "a", "count": 1, "mode": "fast"}), "'serial' or 'parallel'"),
        (resource("a", copy={"name": "a", "count": 1, "batchSize": 0}), "at least 1"),
        (looped(1, resources=[resource("c", "rules")]), "Declare the child outside"),
        (resource("a", resources=[looped(1)]), "Declare the child outside"),
    ],
)
def test_a_loop_that_is_refused(azure, declared, problem):
    assert problem in azure.refusal(template(declared)).message


def test_the_loops_of_all_resources_are_counted_before_any_is_built(azure):
    written = template(looped(800, properties={"copy": [loop("ports", 800, "[div(1, 0)]")]}))
    assert "more than 640,000 iterations" in azure.refusal(written).message
