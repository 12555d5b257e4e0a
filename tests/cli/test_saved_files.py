"""Files as editors and people save them: the clean file's result, or the cause."""

import pytest

PIPELINE = """resource p 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'p'
  properties: {
    content: '''
name: p
processors: []
'''
  }
}
"""
YAML = "pipelines:\n  - name: p\n    processors:\n      - remove:\n          field: a\n"
LINE_ENDS = pytest.mark.parametrize("end", ["\r\n", "\r"])


@LINE_ENDS
def test_line_ends_are_no_change(cli, folder, end):
    (folder / "lf.bicep").write_bytes(PIPELINE.encode())
    (folder / "as saved.bicep").write_bytes(PIPELINE.replace("\n", end).encode("utf-16"))
    assert cli("deploy", "lf.bicep", "--yes").code == 0
    assert cli("whatif", "as saved.bicep", "--detailed-exitcode").code == 0


@LINE_ENDS
def test_line_ends_do_not_change_an_import(cli, end):
    clean = cli("import", "-", stdin=YAML.encode())
    assert "remove:" in clean.out
    assert cli("import", "-", stdin=YAML.replace("\n", end).encode()).out == clean.out


@LINE_ENDS
def test_line_ends_in_the_configuration(cli, folder, end):
    (folder / "a.bicep").write_text("param a int")
    (folder / "bicepvm.toml").write_bytes(f'[rules]{end}unused-parameter = "off"{end}'.encode())
    assert cli("check", "a.bicep", "--strict").code == 0


@pytest.mark.parametrize(
    ("name", "text", "cause", "exit_code"),
    [
        ("a.bicep", "var a = “x”", "curly quotes", 1),
        ("a.bicep", 'var a = "x"', "double quotes", 1),
        ("a.bicep", "var\xa0a = 1", "no-break space", 1),
        ("a.bicep", "// caf\udce9", "Windows-1252", 1),
        ("a.json", "{“a”: 1}", "curly quotes", 1),
        ("bicepvm.toml", "exclude = [“a”]\n", "curly quotes", 64),
        ("bicepvm.toml", "exclude\xa0= []\n", "no-break space", 64),
        ("bicepvm.toml", 'exclude = ["C:\\Users"]\n', "backslashes", 64),
        ("bicepvm.toml", 'exclude = ["C:\\logs"]\n', "backslashes", 64),
        ("a.yaml", YAML.replace("field: a", "field: “a”"), "curly quotes", 64),
        ("a.yaml", YAML.replace("name: p", "name:\xa0p"), "no-break space", 64),
        ("a.yaml", YAML.replace("  - name", "\t- name"), "tabs", 64),
    ],
)
def test_the_cause_is_named(cli, folder, name, text, cause, exit_code):
    (folder / "a.bicep").write_text("")
    (folder / "a.json").write_text("{}")
    (folder / name).write_bytes(text.encode(errors="surrogateescape"))
    command = ("import", name) if name == "a.yaml" else ("check", "a.bicep", "--params", "a.json")
    ran = cli(*command)
    assert ran.code == exit_code
    assert cause in ran.out + ran.err


def test_json_with_a_comment_and_a_trailing_comma(cli, folder):
    (folder / "a.bicep").write_text("param a int")
    (folder / "a.json").write_text('{ // port\n"a": 7,\n}')
    assert cli("eval", "a", "--template", "a.bicep", "--params", "a.json").out == "7\n"


@pytest.mark.parametrize("command", ["check", "whatif"])
def test_a_secret_for_a_plain_parameter_is_found_through_params(cli, folder, monkeypatch, command):
    monkeypatch.setenv("SIEM_PASSWORD", "made-up")
    (folder / "a.bicep").write_text("param a string")
    (folder / "a.bicepparam").write_text(
        "using 'a.bicep'\nparam a = readEnvironmentVariable('SIEM_PASSWORD')"
    )
    ran = cli(command, "a.bicep", "--params", "a.bicepparam")
    assert (ran.out + ran.err).count("warning secret-to-plain") == 1


def test_signs_in_strings_and_comments_count_against_no_limit(cli, write):
    commas, dots = "," * 1_100_000, "." * 110_000
    write(f"# {dots}\nexclude = []\n[catalog.directors]\na.values = ['''{dots}''']", "bicepvm.toml")
    write(f'{{ /* {commas} */ "a": "{commas}" }}', "a.json")
    ran = cli("eval", "length(a)", "--template", write("param a string"), "--params", "a.json")
    assert ran.out == "1100000\n"
