import shlex

import pytest

import bicepvm

COMMANDS = [["check"], ["whatif"], ["deploy", "--yes"], ["eval", "1", "--template"]]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", "COMMAND"),
        ("destroy", "invalid choice"),
        ("whatif", "FILE"),
        ("sandbox", "ACTION"),
        ("check --format xml", "invalid choice"),
        ("check --stirct", "unknown option --stirct"),
        ("check -x", "unknown option -x"),
        ("check nope", "no file or folder nope"),
        ("check empty", "no .bicep"),
        ("whatif nope.bicep", "no template at nope.bicep"),
        ("whatif empty", "is a folder"),
        ("whatif main.bicep --params nope.json", "no parameter file at nope.json"),
        ("deploy main.bicep -y --sandbox ''", "empty"),
        ("whatif main.bicep -p quokka7", "name"),
        ("whatif main.bicep -p pw=two quokka7", "too many arguments"),
        ("check values.json", "--params"),
        ("whatif values.json", "--params"),
        ("eval 1 --template values.json", "--params"),
        ("eval 1 -p a=1", "--template"),
        ("explain VM43", "Did you mean 'VM043'"),
    ],
)
def test_wrong_usage(cli, write, folder, line, said):
    write("")
    write('{"pw": "quokka7"}', "values.json")
    (folder / "empty").mkdir()
    ran = cli(*shlex.split(line))
    assert (ran.code, ran.out) == (64, "")
    assert ran.err.startswith("error: ") and said in ran.err and "quokka7" not in ran.err


@pytest.mark.parametrize("command", COMMANDS)
def test_binary_bytes(cli, write, command):
    ran = cli(*command, write(b"\x89PNG\r\n\x1a\n\x00\x00\x00\r"))
    assert ran.code == 1 and (ran.out + ran.err).count("binary data") == 1


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("values.json", b'{"pw": "quokka7" oops'),
        ("values.json", b'["quokka7"]'),
        ("values.json", b"\xff\xff\x00\x00quokka7"),
        ("values.bicepparam", b"using 'main.bicep'\nparam pw = 'quokka7"),
    ],
)
def test_a_bad_parameter_file(cli, write, folder, command, name, data):
    ran = cli(*command, write("@secure()\nparam pw string"), "--params", write(data, name))
    shown = ran.out + ran.err
    assert ran.code == 1 and shown.count(": error ") == 1 and name in shown
    assert "quokka7" not in shown and not (folder / ".bicepvm").exists()


@pytest.mark.parametrize(
    ("command", "place"),
    [
        (["check"], "bicepvm.cli.commands.check.find_files"),
        (["whatif"], "bicepvm.deploy.prepared.load_template"),
        (["deploy", "--yes"], "bicepvm.deploy.prepared.load_template"),
        (["eval"], "bicepvm.library.check.evaluate_lone_expression"),
    ],
)
def test_our_own_fault_is_vm015(cli, write, monkeypatch, command, place):
    def fail(*arguments):
        raise KeyError("quokka7")

    monkeypatch.setattr(place, fail)
    ran = cli(*command, write(""))
    assert ran.code == 70 and "VM015" in ran.out + ran.err and "quokka7" not in ran.out + ran.err


def test_version_and_help(cli):
    assert cli("--version") == (0, f"bicepvm {bicepvm.__version__}\n", "")
    for command in ("", "check", "eval", "whatif", "deploy", "explain", "sandbox", "sandbox add"):
        ran = cli(*command.split(), "--help")
        assert ran.code == 0 and ran.out.startswith(f"usage: bicepvm {command}")
