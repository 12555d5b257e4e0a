import pytest

from bicepvm.arm.local.codes import ARM_CODES
from bicepvm.check.codes import CODES

TEMPLATE = "param n int = 1\nparam text string = ''\n@secure()\nparam pw string = newGuid()\n"


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (["{ a: [1, 'é', null] }"], {"a": [1, "é", None]}),
        (["-(2)"], -2),
        (["--format", "json", "-2+3"], 1),
    ],
)
def test_eval(cli, arguments, value):
    assert cli("eval", *arguments).json == value


def test_eval_that_fails(cli):
    ran = cli("eval", "1 +")
    assert (ran.code, ran.out) == (1, "") and "BCP009" in ran.err
    assert cli("eval", "1 +", "--format", "json").json["diagnostics"][0]["code"] == "BCP009"


def test_where_parameters_come_from_and_which_wins(cli, write, monkeypatch):
    monkeypatch.setenv("N", "5")
    arguments = ["eval", "n", "--template", write(TEMPLATE)]
    sources = [
        [],
        ["--params", write('{"n": 2}', "flat.json")],
        ["--params", write('{"parameters": {"n": {"value": 3}}}', "arm.json")],
        ["--params", write("using 'main.bicep'\nparam n = 4", "dev.bicepparam")],
        ["--param-env", "n=N"],
        ["-p", "n=6"],
    ]
    for wanted, source in enumerate(sources, start=1):
        arguments += source
        assert cli(*arguments).json == wanted


def test_p_is_text_for_a_string_and_a_secret_is_hidden(cli, write):
    ran = cli("eval", "[text, pw]", "--template", write(TEMPLATE), "-p", "text=1=[", "-p", "pw=x")
    assert ran.json == ["1=[", "***"]


def test_a_parameter_file_stands_for_its_template(cli, write):
    write(TEMPLATE)
    values = write("using '../main.bicep'\nparam n = 4", "env/dev.bicepparam")
    assert cli("eval", "n + 1", "--template", values).json == 5


def test_every_code_is_listed_and_explained(cli):
    codes = [*CODES, *ARM_CODES]
    assert [line.split()[0] for line in cli("explain").out.splitlines()] == codes
    assert len(cli("explain", "--format", "json").json["codes"]) == len(codes)
    for code in codes:
        assert cli("explain", code.lower()).out.startswith(f"{code}: ")
    assert cli("explain", "VM042", "--format", "json").json["severity"] == "error"
