"""`bicepvm run`, and an event's whole way through a template."""

import pytest

MASK = "processors:\n- gsub: {field: message, pattern: '\\d+', replacement: N}\n"


def resource(symbol, kind, properties, name=None):
    return (
        f"resource {symbol} 'VirtualMetric/{kind}@2026-09-27' = "
        f"{{ name: '{name or symbol}', properties: {{ {properties} }} }}\n"
    )


def pipeline(symbol, text):
    return resource(symbol, "pipelines", f"content: '''\n{text}'''")


def estate(device="", target="", more="", mask=MASK):
    relations = "relations: [{ id: hub.id, type: 'director' }]"
    return (
        resource("hub", "directors", "")
        + resource("far", "directors", "")
        + resource("fw", "devices", f"type: 'syslog', {relations}{device}")
        + resource("siem", "targets", f"type: 'console'{target}")
        + resource("lake", "targets", "type: 'console'")
        + pipeline("mask", mask)
        + resource(
            "quick",
            "quickRoutes",
            "deviceId: fw.id, targetId: siem.id, pipelineId: mask.id",
            "fw/siem",
        )
        + more
    )


def route(settings):
    return resource("all", "advancedRoutes", f"defaultTargetId: siem.id, {settings}")


MASKED, PLAIN = ("fw/siem", "siem", "pin N"), ("all", "siem", "pin 12")


@pytest.mark.parametrize(
    ("template", "status", "received"),
    [
        (estate(), "kept", [MASKED]),
        (estate(more=route("filter: 'device.name == \"fw\"'")), "kept", [MASKED, PLAIN]),
        (estate(more=route("filter: 'device.name == \"dns\"'")), "kept", [MASKED]),
        (estate(more=route("status: 'passive'")), "kept", [MASKED]),
        (estate(more=route("relations: [{ id: far.id, type: 'director' }]")), "kept", [MASKED]),
        (estate(more=route("filter: 'odd(message)'")), "unknown", [MASKED]),
        (estate(device=", status: 'passive'"), "dropped", []),
        (estate(target=", filter: 'message contains \"12\"'"), "dropped", []),
        (
            estate(", pipelineId: early.id", more=pipeline("early", "processors:\n- final: {}\n")),
            "kept",
            [("fw/siem", "siem", "pin 12")],
        ),
        (
            estate(mask=MASK.replace("\n", "\n- reroute: {destination: lake, clone: true}\n", 1)),
            "kept",
            [("fw/siem", "lake", "pin 12"), MASKED],
        ),
        (
            estate(mask=MASK + "- reroute: {destination: lake, staging: true}\n- commit: {}\n"),
            "unknown",
            [("fw/siem", "lake", "pin N")],
        ),
        (
            estate(mask="processors:\n- pipeline: {name: inner}\n", more=pipeline("inner", MASK)),
            "kept",
            [MASKED],
        ),
    ],
)
def test_what_each_target_receives(cli, write, template, status, received):
    ran = cli("run", write(template), "--device", "fw", "--line", "pin 12", "--format", "json")
    (result,) = ran.json["results"]
    assert result["status"] == status, result["reason"]
    assert [
        (e["route"], e["target"], e["event"]["message"]) for e in result["deliveries"]
    ] == received
    assert ran.code == (1 if status == "unknown" else 0)


def test_the_text_shows_a_doubled_event(cli, write):
    shown = cli("run", write(estate(more=route(""))), "--device", "fw", "--line", "pin 12").out
    assert '~ message: "pin N"' in shown
    assert "Target 'siem' receives, by route 'all' (2 times in all)" in shown
    assert "simulation" in shown


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_a_secure_value_in_a_pipeline_is_never_opened(cli, write, output_format):
    text = "processors:\\n- trim: {field: message}\\n- set: {field: k, value: @@}\\n"
    content = f"content: replace('{text}', '@@', base64(key))"
    template = write("@secure()\nparam key string\n" + resource("p", "pipelines", content))
    given = ("-p", "key=hunter2", "--line", "hunter2 ", "--format", output_format)
    ran = cli("run", template, "--pipeline", "p", *given)
    assert ran.code == 1
    assert "set (step 2 of p): it has a value that is secret" in ran.out
    assert "hunter2" not in ran.out + ran.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_broken_line_does_not_stop_the_others(cli, write, encoding):
    lines = 'é 1\r\n{"message":\r\n\r\n' + "x" * 2**21 + '\n{"message": "2"}'
    path = write(MASK, "p.yml")
    ran = cli("run", path, "--input", "-", "--format", "json", stdin=lines.encode(encoding))
    results = ran.json["results"]
    assert [each["event"] for each in results] == [{"message": "é N"}, None, None, {"message": "N"}]
    assert results[2]["reason"] == "line 4: the event is larger than 1 MiB"
    assert ran.code == 1


def test_an_event_that_a_failure_drops_fails_the_command(cli, write):
    assert cli("run", write(MASK, "p.yml"), "--event", "{}").code == 1
    assert cli("run", write("processors:\n- drop:\n", "p.yml"), "--event", "{}").code == 0


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["main.bicep", "--line", "x"], "--pipeline NAME or --device NAME"),
        (["main.bicep", "--pipeline", "maks", "--line", "x"], "Did you mean 'mask'?"),
        (["p.yml", "--device", "fw", "--line", "x"], "are for a template"),
        (["p.yml", "--event", "[]"], "not a JSON object"),
        (["p.yml", "--input", "none.log"], "cannot be read"),
        (["p.yml", "--input", "-"], "has no event"),
        (["p.yml", "--line", "x", "--stub", "geoip"], "A stub is"),
    ],
)
def test_bad_input_is_explained(cli, write, arguments, advice):
    write(estate())
    write(MASK, "p.yml")
    ran = cli("run", *arguments)
    assert ran.code == 64
    assert advice in ran.err
