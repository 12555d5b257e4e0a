"""One event through one pipeline."""

import pytest

import bicepvm
from bicepvm.simulation.engine import PROCESSORS

AFTER = "set: {field: after, value: 1}"


def run(*steps, top="", stubs=None, **event):
    text = top + "processors:\n" + "".join(f"  - {each}\n" for each in steps)
    return bicepvm.run_pipeline(text, event, stubs=stubs)


@pytest.mark.parametrize(
    ("step", "event", "wanted"),
    [
        ("set: {field: a.b, value: ['{{n}}', 2]}", {"n": 1}, {"n": 1, "a": {"b": ["1", 2]}}),
        ("set: {field: a, copy_from: b, override: false}", {"a": 0, "b": 1}, {"a": 0, "b": 1}),
        ("set: {field: a, value: '{{b}}', ignore_empty_value: true}", {}, {}),
        (
            "append: {field: a, value: [x, y], allow_duplicates: false}",
            {"a": "x"},
            {"a": ["x", "y"]},
        ),
        ("rename: {fields: [{from: a, to: b.c}]}", {"a": 1}, {"b": {"c": 1}}),
        ("remove: {field: [x, a], ignore_missing: true}", {"a": 1}, {}),
        ("keep: {field: [a]}", {"a": 1, "b": 2}, {"a": 1}),
        (
            "convert: {field: a, type: auto}",
            {"a": ["1", "1.23456", "true", "x"]},
            {"a": [1, 1.235, True, "x"]},
        ),
        ("dot_expander: {field: a.b}", {"a.b": 1}, {"a": {"b": 1}}),
        (
            "case: {field: a, cases: [{condition: a > 1, value: big}], default: small}",
            {"a": 1},
            {"a": "small"},
        ),
        ("coalesce: {fields: [x, a], target_field: b}", {"a": 0}, {"a": 0, "b": 0}),
        ("uppercase: {field: a}", {"a": "straße"}, {"a": "STRAßE"}),
        ("lowercase: {field: a}", {"a": ["A"]}, {"a": ["a"]}),
        ("trim: {field: a}", {"a": " x "}, {"a": "x"}),
        ("split: {field: a, separator: '.'}", {"a": "x.y."}, {"a": ["x", "y"]}),
        ("join: {field: a, separator: 0}", {"a": ["x", "y"]}, {"a": "x0y"}),
        ("dissect: {field: a, pattern: '%{a->} %{?x} %{+a}'}", {"a": "p   q r"}, {"a": "p r"}),
        (
            "kv: {field: a, field_split: ' ', value_split: '='}",
            {"a": "a=x b=y"},
            {"a": "x", "b": "y"},
        ),
        ("json: {field: a, add_to_root: true}", {"a": '{"a": 1, "b.c": 2}'}, {"a": 1, "b.c": 2}),
        ("csv: {field: a, target_fields: [a, b]}", {"a": '"x,y",z'}, {"a": "x,y", "b": "z"}),
        (
            "date: {field: a, target_field: a, formats: ['dd MMM yyyy HH:mm:ss.SSS']}",
            {"a": "05 Mar 2024 07:08:09.120"},
            {"a": "2024-03-05T07:08:09.120Z"},
        ),
        (
            "foreach: {field: a, processors: [{continue: {if: _ingest._key == 0}}, "
            "{uppercase: {field: _ingest._value}}]}",
            {"a": ["x", "y"]},
            {"a": ["x", "Y"]},
        ),
        ("group: {name: g, processors: [{return: {}}, {drop: {}}]}", {}, {}),
        ("group: {name: g, parent_group: h, processors: [{drop: {}}]}", {}, {}),
        (
            "fail: {message: no, on_failure: [{set: {field: a, value: "
            "'{{_ingest.on_failure_message}}'}}, {recover: {}}]}",
            {},
            {"a": "no"},
        ),
    ],
)
def test_a_processor(step, event, wanted):
    result = run(step, AFTER, **event)
    assert (result.status, result.event) == ("kept", wanted | {"after": 1}), result.reason


def test_there_are_36():
    assert len(PROCESSORS) == 36


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (["geoip: {field: m, ignore_failure: true}"], "not simulated"),
        (["trim: {field: m, chars: x}"], "its setting chars"),
        (["drop: {if: novel(m)}"], "novel()"),
        (["drop: {if: m}"], "neither true nor false"),
        (["drop: {if: service.m == nil}"], "service"),
        (["gsub: {field: m, pattern: '(?<=a)b', replacement: c}"], "lookaround"),
        (["grok: {field: m, patterns: ['%{OURS:a}']}"], "OURS"),
        (["set: {field: a, value: '${SITE}'}"], "director"),
        (["set: {field: a, value: __SITE__}"], "placeholder"),
        (["set: {field: a, value: '{{q}}'}"], "escape"),
        (["pipeline: {name: other, ignore_missing_pipeline: true}"], "tenant"),
        (["keep: {field: o.p}"], "whole parent"),
        (["fail: {message: x, on_failure: [{trim: {field: m}}]}", AFTER], "recover"),
        (["fail: {message: x, ignore_failure: true}", "drop: {if: error != nil}"], "error.message"),
        (["kv: {field: m, field_split: ' ', value_split: '='}", "drop: {if: k == 1}"], "kv"),
        (["gsub: {field: long, pattern: '(a|aa)+$', replacement: x}"], "seconds"),
    ],
)
def test_it_never_guesses(steps, reason):
    result = run(*steps, m="k=1", q='"', o={"p": 1, "q": 2}, long="a" * 5000 + "b")
    assert result.status == "unknown"
    assert reason in result.reason
    assert "after" not in result.event


def test_a_stub_stands_in_only_for_what_is_not_simulated():
    stubs = {"geo": {"geo.city": "Oslo"}, "trim": {"m": "stub"}}
    result = run("geoip: {field: m, tag: geo}", "trim: {field: m}", stubs=stubs, m=" x")
    assert (result.status, result.event) == ("kept", {"m": "x", "geo": {"city": "Oslo"}})
    assert [each["outcome"] for each in result.to_json()["steps"]] == ["stubbed", "done"]


def test_a_failure_climbs_to_the_pipelines_handler_or_drops_the_event():
    steps = "group: {name: g, processors: [{trim: {field: x}}]}", AFTER
    handler = "on_failure: [{set: {field: a, value: '{{_ingest.on_failure_processor_type}}'}}]\n"
    assert run(*steps, top=handler).event == {"a": "trim"}
    dropped = run(*steps)
    assert dropped.status == "dropped"
    assert dropped.reason.startswith("trim (step 2 of pipeline): the event has no field x.")


def test_a_grok_says_how_far_it_got():
    result = run("grok: {field: m, patterns: ['^x', '%{IP:a} to %{IP:b}']}", m="1.2.3.4 to gw")
    assert "after «1.2.3.4 to », the pattern wants «%{IP:b}» and the text has «gw»" in result.reason


@pytest.mark.parametrize(
    ("steps", "event", "reason"),
    [
        (["pipeline: {name: pipeline}"], {}, "loop of calls"),
        (["set: {field: m, value: '{{m}}{{m}}'}"] * 40, {"m": "x"}, "MiB"),
        (["set: {field: m.m, copy_from: m}"] * 99, {"m": {}}, "deep"),
        ([AFTER], {"m": "x" * 2**21}, "larger than"),
        (["a: b: c"], {}, "not valid YAML"),
    ],
)
def test_what_is_past_a_limit_fails(steps, event, reason):
    result = run(*steps, **event)
    assert result.status == "failed"
    assert reason in result.reason


def test_a_credential_in_the_pipeline_is_masked_and_the_callers_event_stays():
    event = {"a": {}}
    text = "processors:\n- set: {field: a.b, value: {password: hunter2hunter2}}\n"
    result = bicepvm.run_pipeline(text, event)
    assert "hunter2" not in str(result.to_json())
    assert (result.event, event) == ({"a": {"b": {"password": "***"}}}, {"a": {}})
