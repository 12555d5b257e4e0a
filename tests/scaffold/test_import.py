import re

import pytest
import yaml

CONFIGURATION = """\
devices:
  - id: 1
    name: fw/1
    type: syslog
    tags: [edge]
    pipelines: [Clean-Up, enrich]
    properties: {port: 514}
  - {name: fw2, type: syslog, status: no, properties: {port: 514}}
---
pipelines:
  - name: Clean-Up
    processors:
      # Noise.
      - drop: {if: "a == no"}
  - name: enrich
    processors:
      - pipeline:
          name: '{{ IngestPipeline "Clean-Up" }}'
      - virustotal:
          field: hash
          api_key: hunter2-in-pipeline
targets:
  - name: store
    type: elastic
    description: the password is hunter2-in-target
    colour: red
    properties:
      password: hunter2-in-target
      token: ${HUNTER2}
      proxy: https://me:hunter2@example.com
routes:
  - {name: all, devices: [1], targets: [{name: store}]}
  - {name: some, if: a > 1, devices: ["fw*"], pipelines: [enrich], targets: [store]}
  - {name: lost, pipelines: [absent], targets: [store]}
"""


def test_a_configuration_deploys_without_its_secrets(cli, write):
    ran = cli("import", write(CONFIGURATION, "c.yml"))
    assert ran.code == 0 and "hunter2" not in (ran.out + ran.err).lower()
    for part in ("'fw-1/store'", "deviceId: fw1.id", "  # Noise.\n", "      name: clean_up\n"):
        assert part in ran.out
    for part in ("c.yml:26: 'colour'", "'lost' is left out", "another director", "'clean_up'"):
        assert part in ran.err
    assert cli("fmt", "--check", write(ran.out)).code == 0
    names = re.findall(r"^param (\w+)", ran.out, re.MULTILINE)
    for name in ("directorName", "director2Name"):
        cli("sandbox", "add", "directors", name)
    deployed = cli("deploy", "main.bicep", "--yes", *(f"-p{each}={each}" for each in names))
    assert deployed.code == 0, deployed.out + deployed.err


@pytest.mark.parametrize(
    ("setting", "written"),
    [
        ("x: no", "x: 'no'"),
        ("reuse: no", "reuse: false"),
        ("x: 0.5", "x: json('0.5')"),
        ("x: 1.10", "x: '1.10'"),
        ("x: 0123", "x: '0123'"),
        ("x: 12:30", "x: '12:30'"),
        ("x: 99999999999999999999", "x: '99999999999999999999'"),
        ("x: 2026-01-02", "x: '2026-01-02'"),
        ("x: '${HOST}'", r"x: '\${HOST}'"),
        ("x: 1, X: 2", "x: 1\n    }"),
        ("a: &a {b: 1}, c: {<<: *a, d: 2}", "c: {\n        b: 1\n        d: 2"),
        ("password: &p abc, x: *p", "x: dx"),
        ("password: true", "password: dPassword"),
    ],
)
def test_scalars(cli, setting, written):
    text = f"devices: [{{name: d, type: syslog, properties: {{{setting}}}}}]"
    assert written in cli("import", "-", stdin=text.encode()).out


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pipelines_with_aliases_comments_and_cycles(cli, write, newline):
    text = """\
shared: &step {set: {field: é😀, value: no}}
pipelines:
  - name: a
    processors: [*step, {pipeline: {name: b}}]
  - name: b
    # password: hunter2
    processors: [{pipeline: {name: a}}]
  - name: c
    processors: []  # Kept.
"""
    ran = cli("import", write(text.replace("\n", newline), "c.yml"))
    assert "value: no\n" in ran.out and "hunter2" not in ran.out
    assert "name: c\nprocessors: []  # Kept.\n" in ran.out
    assert ran.out.count("dependsOn") == 1


def test_any_secret_fits_into_a_pipeline(cli, write):
    ran = cli("import", write("processors: [{openai: {api_key: hunter2}}]", "ask.yml"))
    output = "output text string = ask.properties.content\n"
    template = write(ran.out.replace("@secure()\n", "") + output)
    value = "a: 'b' \"c\" #\n\\"
    ran = cli("deploy", template, "--yes", "--format", "json", "-p", f"askOpenaiApiKey={value}")
    shown = ran.json["outputs"]["text"]
    text = shown["value"] if isinstance(shown, dict) else shown
    assert yaml.safe_load(text) == {"processors": [{"openai": {"api_key": value}}]}


BOMB = "a0: &a0 hunter2\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a: 1\npassword: 'hunter2", "c.yml:2:"),
        ("a: hunter2\na: 2", "c.yml:2: This key is already on line 1"),
        ("password: *hunter2", "c.yml:1: This alias"),
        ("a: &a [*a]", "c.yml:1: This alias"),
        ("a: 1\nb: hunter2\x01", "c.yml:2:"),
        ("a: " + "[" * 5000, "levels deep"),
        (BOMB, "aliases written out"),
        ("#" * 2_000_000, "MiB"),
        ("devices: hunter2", "must be a list"),
        ("devices: [{name: a}]", "no 'type'"),
        ("", "nothing to import"),
    ],
    ids=range(11),
)
def test_bad_input(cli, write, text, said):
    ran = cli("import", write(text, "c.yml"))
    assert (ran.code, ran.out) == (64, "")
    assert said in ran.err and "hunter2" not in ran.err
