import json
from pathlib import Path

import pytest

from bicepvm.deploy.plans import file_format
from tests.deploy.helpers import resource, target

TEMPLATE = (
    "param level string = 'warn'\nparam stamp string = newGuid()\n"
    + resource("hub", "directors")
    + resource("flow", "pipelines", "{ title: level, description: stamp, content: '''\na\nb\n''' }")
)


@pytest.fixture
def planned(cli, write):
    assert cli("whatif", write(TEMPLATE), "-p", "level=info", "--out", "plan.json").code == 0
    return json.loads(Path("plan.json").read_text())


def test_a_plan_deploys_with_its_own_values_whatever_the_line_ends(cli, write, planned):
    write(TEMPLATE.replace("\n", "\r\n"))
    assert cli("deploy", "--plan", "plan.json", "-y").code == 0
    stamp = planned["parameters"]["stamp"]
    again = cli("whatif", "main.bicep", "-p", "level=info", "-p", f"stamp={stamp}")
    assert "No changes: 2 unchanged" in again.out
    twice = cli("deploy", "--plan", "plan.json", "-y")
    assert twice.code == 1 and "'hub' was planned as create, and is now noChange" in twice.out


@pytest.mark.parametrize(
    ("template", "more", "said"),
    [
        (TEMPLATE + "// note\n", [], "The template main.bicep has changed"),
        (TEMPLATE, ["-p", "level=debug"], '\'level\' differs: it was "info", and is now "debug"'),
        (TEMPLATE, ["--sandbox", "other.db"], "The plan is for the tenant sandbox .bicepvm"),
        (TEMPLATE, ["--name", "other"], "name was 'main'"),
    ],
)
def test_what_differs_is_named_and_nothing_is_written(cli, write, planned, template, more, said):
    ran = cli("deploy", "-y", write(template), "--plan", "plan.json", *more)
    assert ran.code == 1 and said in ran.out
    report = cli("deploy", "-y", "--plan", "plan.json", "--format", "json", *more).json
    assert (report["status"], report["error"]["code"]) == ("refused", "DEPLOYMENT_PLAN_OUTDATED")
    assert "2 to create" in cli("whatif", "main.bicep", *more).out


def test_a_typed_value_wins_over_a_file_again_and_a_changed_file_is_noticed(cli, write):
    files = ("--params", write('{"level": "a", "stamp": "s"}', "p.json"))
    cli("whatif", write(TEMPLATE), *files, "-p", "level=b", "--out", "plan.json")
    write('{"level": "a", "stamp": "t"}', "p.json")
    out = cli("deploy", "--plan", "plan.json", "-y", *files).out
    assert "'stamp' differs" in out and "'level'" not in out


def test_a_plan_is_the_same_whatever_the_secrets(cli, write, monkeypatch):
    def plan(secret):
        monkeypatch.setenv("PW", secret)
        write(
            "@secure()\nparam pw string\n@secure()\nparam drawn string = newGuid()\n"
            f"@secure()\nparam fixed string = 'x{secret}'\n"
            "param size int = length(pw)\nparam coded string = base64(pw)\nparam copy string\n"
            "param derived string\n"
            + target("{ token: pw, password: drawn, a: size, b: coded, c: copy, d: derived }")
        )
        write(
            "using 'main.bicep'\nparam pw = readEnvironmentVariable('PW')\n"
            "param copy = 'u:${readEnvironmentVariable('PW')}'\n"
            "param derived = base64(readEnvironmentVariable('PW'))\n",
            "main.bicepparam",
        )
        ran = cli("whatif", "main.bicepparam", "--out", "plan.json")
        assert ran.code == 0, ran.out
        return Path("plan.json").read_text()

    assert plan("first-secret") == plan("the-second-secret")
    assert cli("deploy", "--plan", "plan.json", "-y").code == 0


def test_secrets_must_be_given_again(cli, write, monkeypatch):
    monkeypatch.setenv("PW", "a-secret")
    write("@secure()\nparam pw string\n" + target("{ token: pw }"))
    cli("whatif", "main.bicep", "--param-env", "pw=PW", "--out", "plan.json")
    ran = cli("deploy", "--plan", "plan.json", "-y")
    assert ran.code == 1 and "--param-env pw=" in ran.out
    assert cli("deploy", "--plan", "plan.json", "-y", "--param-env", "pw=PW").code == 0


def test_the_selection_is_restored(cli, write):
    cli("whatif", write(TEMPLATE), "--only", "hub", "--out", "plan.json")
    assert "another --only" in cli("deploy", "--plan", "plan.json", "-y", "--only", "flow").err
    assert cli("deploy", "--plan", "plan.json", "-y").code == 0
    assert "1 to create, 1 unchanged" in cli("whatif", "main.bicep").out


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda text: text.replace('"version": 1', '"version": 2'), "has version 2"),
        (lambda text: text.replace('"version": 1', '"version": "x"'), "damaged"),
        (lambda text: text.replace("info", "debug"), "damaged"),
        (lambda text: text[:200], "damaged"),
        (lambda text: "[" * 9_000, "damaged"),
        (lambda text: "{}", "not a saved plan"),
        (lambda text: text + " " * 10_000, "larger than"),
    ],
)
def test_a_bad_plan_is_refused(cli, write, planned, monkeypatch, spoil, said):
    monkeypatch.setattr(file_format, "MOST_BYTES", 10_000)
    write(spoil(Path("plan.json").read_text()), "plan.json")
    ran = cli("deploy", "--plan", "plan.json", "-y")
    assert ran.code == 64 and said in ran.err


def test_no_plan_for_a_failure_and_no_other_file_replaced(cli, write):
    assert cli("whatif", write("param a int\n"), "--out", "plan.json").code == 1
    assert not Path("plan.json").exists()
    assert "is not a plan" in cli("whatif", write(TEMPLATE), "--out", "main.bicep").err
    assert "cannot be written" in cli("whatif", "main.bicep", "--out", "no/plan.json").err
    assert "Name the template" in cli("deploy", "-y").err


def test_a_forgotten_secret_with_an_empty_default_is_noticed(cli, write, monkeypatch):
    monkeypatch.setenv("PW", "a-secret")
    write("@secure()\nparam pw string = ''\n" + target("{ token: pw }"))
    cli("whatif", "main.bicep", "--param-env", "pw=PW", "--out", "plan.json")
    ran = cli("deploy", "--plan", "plan.json", "-y")
    assert ran.code == 1 and "at properties.properties.token" in ran.out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_plan_that_a_tool_saved_again_still_deploys(cli, write, encoding):
    cli("whatif", write(TEMPLATE), "-p", 'level=é["\\', "--out", "plan.json")
    compact = json.dumps(json.loads(Path("plan.json").read_text()), ensure_ascii=False)
    assert cli("deploy", "--plan", write(compact.encode(encoding), "plan.json"), "-y").code == 0


@pytest.mark.parametrize("field", ["file", "tenant"])
def test_a_name_longer_than_any_string_is_refused(cli, write, planned, field):
    plan = file_format.read_plan("plan.json")._replace(**{field: "x" * 5_000_000})
    ran = cli("deploy", "--plan", write(file_format.encode(plan), "plan.json"), "-y")
    assert ran.code == 64 and "damaged" in ran.err


def test_a_plan_of_exactly_the_largest_size_deploys(cli, planned, monkeypatch):
    monkeypatch.setattr(file_format, "MOST_BYTES", Path("plan.json").stat().st_size)
    assert cli("deploy", "--plan", "plan.json", "-y").code == 0


@pytest.mark.parametrize("value", [2**63, {"a": 1, "A": 2}, [[0] * 1024] * 256])
def test_a_value_that_no_template_can_hold_is_refused(cli, write, planned, value):
    plan = file_format.read_plan("plan.json")
    write(file_format.encode(plan._replace(parameters={"level": value})), "plan.json")
    ran = cli("deploy", "--plan", "plan.json", "-y")
    assert ran.code == 64 and "damaged" in ran.err and "'level'" in ran.err
