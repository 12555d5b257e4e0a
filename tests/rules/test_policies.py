"""A project's own rules."""

import os

import pytest

from bicepvm.ide.workspace import Workspace

POLICY = """[policy.tls]
for = "devices"
when = "properties.type == 'syslog'"
assert = "properties.properties.port > 0 && properties.properties.?tls.status == true"
message = "Every listener uses TLS."
"""
ENVIRONMENT = '[env.dev]\nsandbox = "s.db"\n'


def devices(tls, head=""):
    return f"""{head}
resource hub 'VirtualMetric/directors@2026-09-27' = {{ name: 'hub' }}
resource d 'VirtualMetric/devices@2026-09-27' = [for n in [1, 2]: {{
  name: 'd${{n}}'
  properties: {{
    type: 'syslog'
    relations: [{{ id: hub.id, type: 'director' }}]
    properties: {{
      port: 1000 + n
      tls: {{ status: {tls}
      }}
    }}
  }}
}}]
"""


@pytest.fixture
def found(cli, write):
    def found(template, *options, policy=POLICY):
        write(policy + ENVIRONMENT, "bicepvm.toml")
        ran = cli("check", write(template), *options, "--format", "json")
        return [(e["code"], e["severity"], e["message"]) for e in ran.json["diagnostics"]]

    return found


def test_it_lands_on_the_property_and_names_the_item(found, cli):
    message = "Every listener uses TLS. It does not hold for device 'd2' (d[1])."
    assert found(devices("n == 1")) == [("tls", "error", message)]
    assert "main.bicep:10:14: error tls" in cli("check").out
    assert found(devices("true")) == []


def test_it_holds_wherever_a_rule_does(found, cli):
    found(devices("false"))
    for command in (["whatif"], ["deploy", "--yes"], ["render"]):
        ran = cli(*command, "main.bicep", "--env", "dev")
        assert (ran.code, "error tls" in ran.out + ran.err) == (1, True)
    assert "name: d1" in ran.out
    (rule,) = cli("check", "--format", "sarif").json["runs"][0]["tool"]["driver"]["rules"]
    assert rule["shortDescription"]["text"] in cli("explain", "tls").out
    assert [
        each.code for each in Workspace().document(os.path.abspath("main.bicep")).diagnostics
    ] == ["tls"]


def test_a_policy_does_not_stop_a_repair(found, cli, write):
    found(devices("false"), policy="")
    assert cli("deploy", "main.bicep", "--env", "dev", "--yes").code == 0
    write(POLICY + ENVIRONMENT, "bicepvm.toml")
    assert cli("retire", "devices", "d1", "--env", "dev", "--yes").code == 0


def test_without_values_it_is_silent_and_with_them_decided(found):
    template = devices("on", "param on bool = false")
    assert found(template) == []
    ((code, _, message),) = found(template, "--env", "dev")
    assert (code, "environment 'dev'" in message) == ("tls", True)


def test_one_that_cannot_be_decided_says_so(found):
    template = devices("hub.id == 'x'")
    assert found(template) == []
    ((code, _, message),) = found(template, "--env", "dev")
    assert (code, "'tls' cannot be decided" in message) == ("policy-undecided", True)


def test_levels_and_a_suppression_with_its_reason(found):
    assert found(devices("false"), policy=POLICY + 'level = "warning"\n')[0][1] == "warning"
    assert found(devices("false"), policy=POLICY + '[rules]\ntls = "off"\n') == []
    assert found(devices("false // bicepvm: ignore[tls] The lab has no certificates.")) == []
    assert "write the reason" in found(devices("false // bicepvm: ignore[tls]"))[0][2]


@pytest.mark.parametrize(
    ("expression", "place"),
    [
        ("propertis.type == 'x'", "3:11"),
        ("name ==", "3:"),
        ("properties.tls", "3:"),
        ("name", "3:11"),
    ],
)
def test_a_broken_policy_is_an_error_in_the_configuration(cli, write, expression, place):
    write(f'[policy.p]\nfor = "devices"\nassert = "{expression}"\nlevel = "info"', "bicepvm.toml")
    ran = cli("check", write(devices("true")))
    assert ran.code == 1
    assert f"bicepvm.toml:{place}" in ran.out


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (
            '\n[policy.p]\nfor = "device"\nassert = "true"',
            "bicepvm.toml:2: There is no resource type",
        ),
        ('[policy.p]\nfor = "devices"', "needs 'assert'"),
        ('[policy.wrong-id]\nfor = "devices"\nassert = "true"', "a rule's name"),
        ('extend = "none.toml"', "no such file"),
        ('extend = "bicepvm.toml"', "without end"),
    ],
)
def test_a_malformed_table_is_refused(cli, write, text, advice):
    write(text, "bicepvm.toml")
    ran = cli("check", write(devices("true")))
    assert (ran.code, advice in ran.err) == (64, True)


def test_extend_shares_policies_and_levels(found, write):
    write(POLICY + '[rules]\nunused-variable = "error"\n', "org/shared.toml")
    template = devices("false", "var u = 1")
    shown = found(template, policy='extend = "org/shared.toml"\n[rules]\ntls = "warning"\n')
    assert [each[:2] for each in shown] == [("unused-variable", "error"), ("tls", "warning")]
