"""The languages inside strings: each mistake is marked where it is, and nothing else is."""

import json
import random
import re
from pathlib import Path

import pytest

import bicepvm
from bicepvm.rules.support import examples
from tests.fuzzing.languages import exercise, mutated


def marked(template):
    """Each warning's code, and the text that it marks."""
    lines = template.split("\n")
    found = [each for each in bicepvm.check_source(template) if each.severity != "info"]
    return [
        (each.code, lines[start.line][start.character : end.character])
        for each in found
        for start, end in [each.range]
    ]


def step(name, **settings):
    return examples.step(name, *(f"{key}: {json.dumps(each)}" for key, each in settings.items()))


def when(condition):
    return step("drop", **{"if": condition})


def gsub(pattern, replacement="x"):
    return step("gsub", field="m", pattern=pattern, replacement=replacement)


def grok(pattern, **definitions):
    return step("grok", field="m", patterns=[pattern], pattern_definitions=definitions)


def date(form, **more):
    return step("date", field="m", formats=[form], **more)


def file_target(key, text):
    return examples.target(f"{key}: '{text}'", "file")


@pytest.mark.parametrize(
    ("template", "code", "place"),
    [
        (when('a == "x" && b = 2'), "bad-condition", "="),
        (when("port => 1"), "bad-condition", "=>"),
        (when("a == 1 AND b == 2"), "bad-condition", "AND"),
        (when("ip == 10.0.0.1"), "bad-condition", "10.0.0.1"),
        (when("a in (1, 2)"), "bad-condition", "("),
        (when("a is not null"), "bad-condition", "is"),
        (when("a == 1 && a == 2"), "bad-condition", "a == 2"),
        (when("a != 1 || b || a != 2"), "bad-condition", "a != 2"),
        (when("a == 'x' || 'y'"), "bad-condition", "'y'"),
        (when("a matches 'b(c'"), "bad-condition", "("),
        (examples.step("drop", "if: >", "  a == 1 &&", "  b <> 2"), "bad-condition", "<>"),
        (examples.step("drop", "if: 'a == ''x'' && b = 1'"), "bad-condition", "="),
        (examples.step("drop", "if: !ok"), "bad-condition", "!ok"),
        (examples.route_to("lake.id, filter: 'a == \\'x\\' b'"), "bad-condition", "b"),
        (gsub("\\d+)"), "bad-regex", ")"),
        (gsub("a{3,1}"), "bad-regex", "{3,1}"),
        (gsub("[z-a]"), "bad-regex", "z-a"),
        (gsub("(a)", "$1x"), "bad-regex", "$1x"),
        (step("regex_extract", field="m", regex="a"), "bad-regex", '"a"'),
        (grok("%{IP:a} %{WROD:b}"), "bad-grok", "WROD"),
        (grok("%{a:IP}"), "bad-grok", "a:IP"),
        (grok("{%IP:a}"), "bad-grok", "{%"),
        (grok("%{A}", A="x%{A}"), "bad-grok", "A"),
        (step("dissect", field="m", pattern="%{a}%{b}"), "bad-dissect", "%{a}"),
        (step("set", field="m", value=["{{#eq a 0}}x"]), "bad-template", "#eq a 0"),
        (file_target("name", "{{.Yaer}}"), "bad-template", "Yaer"),
        (date("dd/mm/yyyy"), "bad-date", "mm"),
        (date("UNIX", timezone="Asia/Tokio"), "bad-date", "Asia/Tokio"),
        (file_target("cron", "*/0 * * * *"), "bad-schedule", "*/0"),
        (file_target("cron", "0 0 31 4 *"), "bad-schedule", "31 4"),
        (file_target("interval", "5min"), "bad-schedule", "5min"),
        (file_target("name", "$secrte{id=1}"), "bad-token", "secrte"),
    ],
)
def test_a_mistake_is_marked(template, code, place):
    assert marked(template) == [(code, place)]


@pytest.mark.parametrize(
    "template",
    [
        when("a?.b.unheardOf(1) && whatever(c) not in ['x', \"y\"] || !d;"),
        when("all(items, {.size > 1})"),
        when("name[0:2] == 'ab'"),
        when("a =~ /x=1/ && b.any(e -> e == 1)"),
        when("a == 1 && b == 2 || a == 2"),
        when("${CONDITION}"),
        gsub("(?<=a)(?>b)\\1(?<c.d>[]^-])++(?x) ("),
        gsub("(?<user>a)", "${user}$1 $$2 ${SUFFIX}"),
        grok("%{FW_RULE:a} %{IPV5} 100%{2} %{IP:[a][b]:float}"),
        examples.using_pattern("TICKET_ID", waits=True).replace("TICKET_ID", "WORDS"),
        step("set", field="m", value='{"a": {"b": "{{ a | f }}"}}'),
        step("script", source="if (a) {{ x = '${' }"),
        date("MMM d HH:mm:ss", timezone="CET"),
        file_target("cron", "0 18-8/2 L JAN 7"),
        file_target("interval", "1h30m"),
        examples.pipeline(
            "processors:\n- remove: {field: a}\n- set: {field: a.b, value: x}\n- trim: {field: a.b}"
        ),
        examples.pipeline("# __NOTE__\nprocessors:\n- drop: {if: a}\n- pipeline: {name: tidy}"),
    ],
)
def test_what_may_be_right_is_not_flagged(template):
    assert marked(template) == []


def test_a_plain_mistake_has_a_fix():
    (found,) = bicepvm.check_source(when("a = 1"))
    assert found.help == "Correct the operator"


def test_a_pipelines_file_is_checked_by_itself(write, cli):
    text = "processors:\n- drop: {if: a = 1}\n- virustotal: {api_key: hunter2, field: __F__}\n"
    ran = cli("check", write(text, "p.yml"), "--strict")
    assert ran.code == 1
    assert "p.yml:2:16: warning bad-condition" in ran.out
    assert "2 warnings" in ran.out
    assert "hunter2" not in ran.out


def test_no_string_crashes_a_parser_or_a_run():
    chance = random.Random(0)
    outcomes = {exercise(mutated(chance)) for _ in range(1500)}
    assert outcomes == {"kept", "dropped", "unknown"}


def test_the_usual_mistakes_are_flagged_but_for_those_that_may_be_right():
    text = (Path(__file__).parent / "mistakes.bicep").read_text("utf-8")
    starts = {text.count("\n", 0, e.start()): int(e[1]) for e in re.finditer(r"// (\d\d) ", text)}
    lines = [each.range.start.line for each in bicepvm.check_source(text)]
    flagged = {max(n for start, n in starts.items() if start < line) for line in lines}
    assert set(starts.values()) - flagged == {3, 5, 9, 33}
