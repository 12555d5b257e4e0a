"""Secrets that are no value of their own: a processor's credential, and a secure object's keys."""

import json

import pytest

from bicepvm.rules.support import examples

KEY = "Zq7Xv9Kw2Jp"
SPELLINGS = [
    f"processors:\n  - virustotal:\n      field: ip\n      api_key: {KEY}",
    f"processors:\n  - virustotal: {{field: ip, api_key: '{KEY}'}}\n  - drop:",
    f"processors:\n  - openai:\n      api_key: |\n        {KEY}\n      field: a",
    f"x: &k {KEY}\nprocessors:\n  - ipqs:\n      api_key: *k",
    f"processors:\n  - set:\n      on_failure:\n        - telegram:\n            bot_token: {KEY}",
]
LOOK_ALIKES = [
    f"processors:\n  - webhook:\n      headers:\n        Authorization: Bearer {KEY}",
    f"processors:\n  - virustotal:\n     field: [ip\n      api_key: {KEY}",
]


@pytest.mark.parametrize("content", SPELLINGS)
def test_a_credential_gets_a_warning(cli, write, content):
    found = cli("check", write(examples.pipeline(content)), "--format", "json").json
    assert "secret-in-pipeline" in [each["code"] for each in found["diagnostics"]]


@pytest.mark.parametrize("value", ["$secret{id=1}", "${KEY}", '"{{ key }}"', '""', "$env{K}"])
def test_a_reference_gets_none(cli, write, value):
    ran = cli("check", write(examples.step("virustotal", f"api_key: {value}")))
    assert "secret-in-pipeline" not in ran.out


@pytest.mark.parametrize("content", SPELLINGS + LOOK_ALIKES)
def test_a_credential_is_shown_nowhere(cli, write, folder, content):
    write(examples.pipeline(content) + "\noutput text string = tidy.properties.content\n")
    commands = [
        "check --format sarif",
        "whatif main.bicep --format markdown --out plan",
        "whatif main.bicep --format json",
        "deploy --plan plan --yes",
        "sandbox list --format json",
    ]
    shown = "".join(cli(*each.split()).out for each in commands) + (folder / "plan").read_text()
    (record,) = cli("deployments", "list", "--format", "json").json["deployments"]
    assert record["status"] == "succeeded"
    shown += cli("deployments", "show", record["id"], "--format", "json").out
    write(examples.pipeline("processors: []"))
    shown += cli("whatif", "main.bicep").out + cli("drift", "main.bicep", "--format", "json").out
    assert KEY not in shown


def test_a_new_credential_is_a_change(cli, write):
    cli("deploy", write(examples.pipeline(SPELLINGS[0])), "--yes")
    write(examples.pipeline(SPELLINGS[0].replace(KEY, "another")))
    assert "(only a secret differs)" in cli("whatif", "main.bicep").out


def test_export_makes_it_a_secure_parameter(cli, write):
    cli("deploy", write(examples.pipeline(SPELLINGS[0])), "--yes")
    exported = cli("export", "pipelines", "tidy").out
    assert KEY not in exported
    ran = cli("whatif", write(exported), "-p", f"pipelineContent1={KEY}")
    assert "No changes" in ran.out


@pytest.mark.parametrize("headers", ["given", "union(given, { Accept: 'x' })"])
def test_the_keys_of_a_secure_object(cli, write, headers):
    target = examples.target(f"url: 'https://example.com', headers: {headers}", "http")
    write(f"@secure()\nparam given object\n{target}")
    shown = ""
    for given in ({KEY: "a"}, {KEY: "b"}, {"other": "b"}):
        write(json.dumps({"given": given}), "p.json")
        ran = cli("deploy", "main.bicep", "--params", "p.json", "--yes")
        assert "headers.***:" in ran.out
        shown += ran.out
    assert KEY not in shown
