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
  - {name: lost, targets: [absent]}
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
        ("x: 1_000", "x: 1000"),
        ("x: 0x1F", "x: 31"),
        ("x: -0o17", "x: -15"),
        ("x: 0b11", "x: 3"),
        ("x: +5", "x: 5"),
        ("x: 1_000.5", "x: json('1000.5')"),
        ("x: _1", "x: '_1'"),
        ("max_tokens: 250", "max_tokens: 250"),
        ("password: 514, port: 514", "port: 514"),
        ("password: true, reuse: true", "reuse: true"),
        ("db_password: 1234", "db_password: dDbPassword"),
        ("api_key: 123456789012", "api_key: dApiKey"),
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
    output = "output text string = replace(ask.properties.content, 'api_key', 'k')\n"
    template = write(ran.out.replace("@secure()\n", "") + output)
    value = "a: 'b' \"c\" #\n\\"
    ran = cli("deploy", template, "--yes", "--format", "json", "-p", f"askOpenaiApiKey={value}")
    shown = ran.json["outputs"]["text"]
    text = shown["value"] if isinstance(shown, dict) else shown
    assert yaml.safe_load(text) == {"processors": [{"openai": {"k": value}}]}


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


@pytest.mark.parametrize("number", ["0755", "0_755", ".inf", "1_0.10", "0x" + "f" * 20])
def test_a_number_that_stays_text_is_warned_about(cli, number):
    text = f"devices: [{{name: d, type: syslog, properties: {{x: {number}}}}}]"
    ran = cli("import", "-", stdin=text.encode())
    assert f"x: '{number}'" in ran.out
    assert "kept as text" in ran.err


ENDPOINTS = """\
devices: [{id: 1, name: fw, type: syslog, properties: {port: PORT}}]
targets: [{name: siem, type: syslog, properties: {address: siem.example.com}}]
pipelines: [{name: clean, processors: []}]
"""
ROUTE = "routes: [{name: out, devices: [DEVICE], pipelines: [clean], targets: [siem]}]\n"


@pytest.mark.parametrize("device", ["fw", "'f*'", "{id: 1}"])
@pytest.mark.parametrize("is_one_file", [True, False])
def test_a_reference_means_what_is_nearest(cli, write, device, is_one_file):
    route = ROUTE.replace("DEVICE", device)
    for customer, port in (("acme", "514"), ("bolt", "1514")):
        endpoints = ENDPOINTS.replace("PORT", port)
        if is_one_file:
            write(endpoints + route, f"config/{customer}.yml")
        else:
            write(endpoints, f"config/{customer}/endpoints.yml")
            write(route, f"config/{customer}/routes.YAML")
    write("- not a configuration", "config/.github/ci.yml")
    ran = cli("import", "config")
    assert ran.code == 0
    assert re.findall(r"(?:device|target|pipeline)Id: (\w+)", ran.out) == [
        *("fw", "siem", "clean"),
        *("fw2", "siem2", "clean2"),
    ]


def test_a_reference_that_could_mean_two_is_warned_about(cli, write):
    files = [write(ENDPOINTS.replace("PORT", port), f"{port}.yml") for port in ("514", "1514")]
    ran = cli("import", *files, write(ROUTE.replace("DEVICE", "fw"), "routes.yml"))
    assert "routes.yml:1: This could mean what is at 514.yml:1 or at 1514.yml:1." in ran.err


def test_a_folder_without_yaml(cli, write):
    write("", "config/readme.txt")
    ran = cli("import", "config")
    assert ran.code == 64
    assert "no .yml or .yaml files" in ran.err


def test_a_routes_pipelines_each_get_a_route_and_may_be_outside_the_files(cli, write):
    route = ROUTE.replace("DEVICE", "fw").replace("[clean]", "[clean, vendor_pack]")
    ran = cli("import", write(ENDPOINTS.replace("PORT", "514") + route, "c.yml"))
    assert "resource vendorPack 'VirtualMetric/pipelines@2026-09-27' existing" in ran.out
    assert re.findall(r"pipelineId: (\w+)", ran.out) == ["clean", "vendorPack"]
    assert re.findall(r"name: '(out\w*)'", ran.out) == ["out_clean", "out_vendor_pack"]
    assert "- pipeline:" not in ran.out


@pytest.mark.parametrize("reference", ["$secret{id=12}", "$env{PASSWORD}", "${DB_PASSWORD}"])
def test_secret_references_stay_where_they_are_allowed(cli, write, reference):
    path = write(
        f"targets: [{{name: t, type: elastic, properties: {{password: '{reference}'}}}}]\n"
        f"pipelines: [{{name: p, processors: [{{openai: {{api_key: '{reference}'}}}}]}}]\n",
        "c.yml",
    )
    refused = cli("import", path)
    assert re.findall(r"^param (\w+)", refused.out, re.MULTILINE) == ["tPassword"]
    assert "allow-secret-references" in refused.err
    write("allow-secret-references = true", "bicepvm.toml")
    allowed = cli("import", path)
    assert "@secure" not in allowed.out
    assert allowed.out.count(reference) == 2
    assert cli("check", write(allowed.out)).code == 0
