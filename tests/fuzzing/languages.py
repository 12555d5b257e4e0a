"""Fuzzes the languages inside strings: python -m tests.fuzzing.languages SECONDS"""

import json
import sys

EVENT = {"m": "<1>Mar  5 07:08:09 h a: k=1, 2024-03-05", "n": 3, "l": [1, "a"], "o": {"p": None}}
# A language, a step with the text at `?`, and samples.
FORMS = (
    ("condition", {"drop": {"if": "?"}}, "o?.p ?? n in [1, 2.5] && !(m matches `a+`) ? l[0] : -n"),
    ("condition", {"drop": {"if": "?"}}, "ctx.m.contains('\\u0041') or len(l) % 2 ** 3 < 1..4"),
    (
        "regex",
        {"gsub": {"field": "m", "pattern": "?", "replacement": "$1"}},
        r"(?iU)(?<a>[^\d\pL-]{1,2}|\Qa.\E)[[:word:]]\x41$",
    ),
    (
        "replacement",
        {"gsub": {"field": "m", "pattern": "(?<a>a)", "replacement": "?"}},
        r"$1x${a}$$\1",
    ),
    (
        "grok",
        {"grok": {"field": "m", "patterns": ["?"]}},
        r"<%{INT:a.b:int}>(?:%{MONTH}|x) +(?<c>\d)",
    ),
    ("dissect", {"dissect": {"field": "m", "pattern": "?"}}, "<%{a}>%{?b->} %{+a} %{}"),
    ("", {"set": {"field": "x", "value": "?"}}, "{{n}} {{{ .m }}} {{#a}}{{/a}} $secret{id=1}"),
    ("", {"set": {"field": "?", "value": 1}}, "o.p._ingest._value.0"),
    ("pipeline-name", {"pipeline": {"name": "?"}}, '{{ IngestPipeline "a.yml" }}'),
    (
        "date-format",
        {"date": {"field": "t", "output_format": "?"}},
        "Mon Jan __2 3:04:05.999 pm MST Z07:00 06",
    ),
    ("date-format", {"date": {"field": "t", "formats": ["?"]}}, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"),
    ("date-format", {"date": {"field": "t", "formats": ["?"]}}, "2006-01-02T15:04:05,000-07:00"),
    ("zone", {"date": {"field": "t", "timezone": "?"}}, "Europe/Paris"),
    ("cron", {"syslog": {"field": "text"}}, "*/5 1-2,3 30 2 MON"),
    ("interval", {"kv": {"field": "text", "field_split": ",", "value_split": "="}}, "1h30m,a=1"),
    ("target-template", {"csv": {"field": "text", "target_fields": ["a", "b"]}}, '{{.Year}},"a"'),
)


def mutated(chance):
    number = chance.randrange(len(FORMS))
    text = FORMS[number][2]
    for _ in range(chance.randrange(4)):
        at, other = chance.randrange(len(text) + 1), chance.choice(FORMS)[2]
        start = chance.randrange(len(other))
        text = (
            text[:at]
            + other[start : start + chance.randrange(4)]
            + text[at + chance.randrange(3) :]
        )
    return bytes([number]) + text.encode()


def exercise(data):
    """Check a text and run it. The first byte chooses its language. Returns the run's status."""
    import bicepvm
    from bicepvm.embedded.languages.checks import Surroundings, problems_in
    from bicepvm.embedded.yaml_document import check_yaml

    language, step, _ = FORMS[data[0] % len(FORMS) if data else 0]
    text = data[1:].decode(errors="ignore")
    for _, problem in problems_in(text, language, Surroundings("(?<a>a)")):
        assert 0 <= problem.start <= problem.end <= len(text), problem
    pipeline = json.dumps({"processors": [step]}).replace('"?"', json.dumps(text))
    for issue in check_yaml(pipeline, True).issues:
        assert 0 <= issue.span.start <= issue.span.end <= len(pipeline), issue
    event = EVENT | {"text": text, "t": "2024-03-05T07:08:09.120+01:00"}
    return json.loads(json.dumps(bicepvm.run_pipeline(pipeline, event).to_json()))["status"]


def fuzz(seconds):
    import tempfile
    from pathlib import Path

    import atheris

    with atheris.instrument_imports(include=["bicepvm"]):
        import bicepvm.embedded.yaml_document
        import bicepvm.library.run  # noqa: F401
    with tempfile.TemporaryDirectory() as corpus:
        for number, (_, _, sample) in enumerate(FORMS):
            Path(corpus, str(number)).write_bytes(bytes([number]) + sample.encode())
        options = [
            f"-max_total_time={seconds}",
            "-max_len=200",
            "-timeout=20",
            "-artifact_prefix=.fuzz/",
        ]
        Path(".fuzz").mkdir(exist_ok=True)
        atheris.Setup([sys.argv[0], corpus, *options], exercise)
        atheris.Fuzz()


if __name__ == "__main__":
    fuzz(int(sys.argv[1]))
