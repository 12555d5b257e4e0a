"""What could not be read, in a parameter file or an option, shows only if it is known as plain."""

import json

import pytest

from tests.check import broken_secrets
from tests.check.broken_secrets import MARKER, TEMPLATE

ARM = {
    "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
    "contentVersion": "1.0.0.0",
    "parameters": {
        "site": {"type": "string", "defaultValue": ""},
        "hec": {"type": "securestring", "defaultValue": ""},
        "login": {"type": "secureObject", "defaultValue": {}},
    },
    "resources": [],
}
TENANT = ("main.bicep", "--sandbox", "s.db")
COMMANDS = [
    *(("check", "main.bicep", "--format", f) for f in ("text", "json", "sarif", "github")),
    *(("whatif", *TENANT, "--out", "plan", "--format", f) for f in ("text", "json", "markdown")),
    *(("deploy", *TENANT, "--yes", "--format", f) for f in ("text", "json")),
    ("eval", "site", "--template", "main.bicep"),
    ("arm", "deploy", "main.json", "-g", "lab", "--state", "arm.db"),
]


@pytest.fixture(autouse=True)
def templates(write):
    write(TEMPLATE)
    write(json.dumps(ARM), "main.json")


def assert_hidden(cli, commands, case):
    for command in commands:
        ran = cli(*command)
        assert MARKER not in ran.out + ran.err, case
        assert "VM015" not in ran.out + ran.err, case


def stored(folder):
    files = [each for each in folder.rglob("*") if each.is_file() and each.stem != "given"]
    return b"".join(each.read_bytes() for each in files).decode("latin-1")


def test_a_broken_parameter_file_shows_no_secret(cli, write, folder):
    commands = [(*each, "--params", "given.bicepparam") for each in COMMANDS]
    commands += [("fmt", "--check", "given.bicepparam")]
    commands += [("check", "given.bicepparam", "--format", f) for f in ("text", "sarif")]
    for text in broken_secrets.parameter_files(seed=1, count=25):
        write(text, "given.bicepparam")
        assert_hidden(cli, commands, text)
    assert MARKER not in stored(folder)


def test_many_more_broken_lines_under_check(cli, write):
    for index, text in enumerate(broken_secrets.parameter_files(seed=2, count=400)):
        write(text, f"given{index}.bicepparam")
    for output_format in ("text", "sarif"):
        ran = cli("check", "--format", output_format)
        assert ran.code == 1
        assert [line for line in ran.out.splitlines() if MARKER in line] == []


def test_a_broken_json_file_shows_no_secret(cli, write, folder):
    for text in broken_secrets.json_files(seed=3, count=12):
        write(text, "given.json")
        assert_hidden(cli, [(*each, "--params", "given.json") for each in COMMANDS], text)
    assert MARKER not in stored(folder)


def test_a_broken_option_shows_no_secret(cli, folder):
    for words in broken_secrets.options(seed=4, count=30):
        assert_hidden(cli, [(*each, *words) for each in COMMANDS[::2]], words)
    assert MARKER not in stored(folder)


@pytest.mark.parametrize(
    "line",
    [
        "-p hec=§ check",
        "--§ check",
        "arm -p hec=§ whatif",
        "arm whatif main.json --par=hec=§",
        "arm whatif main.json -g lab -p §==",
        "check main.bicep --strict=§",
        "check main.bicep hec=§",
        "check main.bicep -p hec=a §",
        "deploy -p hec=a §",
        "deploy main.bicep -y§",
        "whatif main.bicep --sandbox s.db --param-env hec=§",
        "whatif main.bicep --sandbox s.db --param-env hce=§",
    ],
)
def test_a_slip_on_the_command_line(cli, line):
    ran = cli(*line.replace("§", MARKER).split())
    assert "error" in ran.out + ran.err
    assert MARKER[1:] not in ran.out + ran.err


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("param hec = §", "param hec = ***"),
        ("param hec = §", "fix: Put it in single quotes"),
        ("param hec = 'it'§'", "Expected the end of the line, but found '***'."),
        ('param hec = "§"', "fix: Use single quotes"),
        ("hec = '§'", "| hec = ***"),
        ("parm hec = '§'", "Did you mean 'param'?"),
        ("param hce = '§'", "no parameter 'hce'"),
        ("param hec = readEnvironmentVariabel('§')", "Did you mean 'readEnvironmentVariable'?"),
        ("param site = oslo", "The name 'oslo' does not exist"),
        ('param site = "oslo"', 'param site = "oslo"'),
        ("param site = 'oslo param hec = '§'", "param site = 'oslo param***"),
        ("param hec = 12//§", "param hec = ***"),
    ],
)
def test_the_message_stays_useful(cli, write, line, shown):
    text = f"using 'main.bicep'\n{line}\n".replace("§", MARKER)
    ran = cli("check", write(text, "given.bicepparam"))
    assert shown in ran.out
    assert MARKER not in ran.out


@pytest.mark.parametrize("given", ["hec=NO_SUCH_VARIABLE", "site=no.such"])
def test_a_plain_variable_is_named(cli, given):
    ran = cli("whatif", *TENANT, "--param-env", given)
    assert f"{given.partition('=')[2]} is not set" in ran.out + ran.err
