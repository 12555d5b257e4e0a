import json

import pytest

from bicepvm import InputError, check_file, check_source, evaluate_expression
from bicepvm.check.templates import check_template
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.library.check import evaluate_with_sources
from bicepvm.project.config import Config
from bicepvm.text import Source
from tests.check.helpers import (
    SECRET,
    SECURE,
    all_that_is_shown,
    codes,
    errors,
    target,
    without_untidiness,
)

USING = "using 'main.bicep'\n"


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("flat.json", '{"port": 601}', 601),
        ("arm.json", '{"contentVersion": "1", "parameters": {"port": {"value": 601}}}', 601),
        ("bare.json", '{"parameters": {"port": {"value": 601}}}', 601),
        ("a.bicepparam", USING + "var base = 600\nparam port = base + 1", 601),
        ("a.bicepparam", USING + "param port = int(readEnvironmentVariable('PORT'))", 602),
        ("a.bicepparam", USING + "param port = int(loadTextContent('port.txt'))", 603),
        ("a.bicepparam", USING + "param port = null", 514),
    ],
)
def test_file(write, monkeypatch, name, text, expected):
    monkeypatch.setenv("PORT", "602")
    write("port.txt", "603")
    template = write("main.bicep", "param port int = 514")
    files = [write(name, text)]
    assert evaluate_expression("port", template=template, parameter_files=files) == expected


def test_precedence(write, monkeypatch):
    monkeypatch.setenv("FOUR", "4")
    names = "abcdef"
    template = write("main.bicep", "".join(f"param {name} int = 0\n" for name in names))
    sources = ParameterSources(
        files=[write(f"{n}.json", json.dumps(dict.fromkeys(names[n:], n))) for n in (1, 2)],
        values=dict.fromkeys("def", 3),
        variables=dict.fromkeys("ef", "FOUR"),
        texts={"f": "5"},
    )
    assert evaluate_with_sources("[a, b, c, d, e, f]", template, sources) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("declaration", "text", "expected"),
    [
        ("param p string", "514", []),
        ("param p int[]", "[514]", []),
        ("param p int", "many", ["VM031"]),
        ("@secure()\nparam p string", "x", ["secret-on-command-line"]),
    ],
)
def test_text_is_read_by_type(declaration, text, expected):
    found = check_template(Source(declaration), ParameterSources(texts={"p": text}), Config())
    assert [each.code for each in without_untidiness(found)] == expected


@pytest.mark.parametrize(
    ("declaration", "good", "bad"),
    [
        ("param p int", 1, True),
        ("param p string", "", None),
        ("param p string?", None, 1),
        ("param p 'udp' | 'tcp'", "tcp", "TCP"),
        ("param p { host: string, port: int? }", {"HOST": "a", "more": 1}, {"port": 1}),
        ("@sealed()\nparam p { a: int }", {"a": 1}, {"a": 1, "b": 2}),
        ("param p [int, string]", [1, "a"], [1]),
        ("type t = { kids: t[] }\nparam p t", {"kids": [{"kids": []}]}, {"kids": [{}]}),
        ("@allowed(['a', 'b'])\nparam p array", ["b", "a"], ["a", "c"]),
        ("@minValue(1)\nparam p int", 1, 0),
        ("@maxValue(9)\nparam p int", 9, 10),
        ("@minLength(1)\nparam p array", [0], []),
        ("@maxLength(1)\nparam p string", "é", "😀"),
        ("@secure()\nparam p string", "**", "***"),
        ("@secure()\nparam p object", {"a": ""}, {"a": "***"}),
    ],
)
def test_value_is_checked(declaration, good, bad):
    assert errors(declaration, p=good) == []
    assert errors(declaration, p=bad) == ["VM031"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("param p int = 1 / 0", ["VM014"]),
        ("metadata m = [1][1]", ["VM014"]),
        ("@minValue(int('x'))\nparam p int", ["VM014"]),
        ("param p int = 'a'", ["BCP027"]),
        ("@maxValue(1)\nparam p int = 2", ["VM031"]),
        ("param a int = 2\n@maxValue(1)\nparam p int = a", ["VM031"]),
        ("param a string\nparam p int = any(a + 1)", ["VM031"]),
        ("param a string = 'x'\nparam p int = int(a)", ["fails-with-defaults"]),
        ("param p string = '${newGuid()}${utcNow()}${tenant().id}'", []),
    ],
)
def test_default(template, expected):
    assert codes(template) == expected


def test_missing_values():
    template = SECURE + "param a int\nparam b int?\nparam c int = 1"
    assert codes(template) == []
    (found,) = without_untidiness(check_source(template, parameters={}))
    assert (found.code, found.range.start.line) == ("VM030", 2)


def test_undeclared_values():
    (found,) = without_untidiness(check_source("param port int = 1", parameters={"Port": 1}))
    assert (found.code, "Did you mean 'port'" in found.message) == ("VM032", True)
    many = check_source("", parameters={f"p{n}": n for n in range(25)})
    assert len(many) == 21
    assert many[-1].message.startswith("5 more")


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        f'{{"pw": "{SECRET}" oops',
        f'{{"contentVersion": "1", "parameters": {{"pw": "{SECRET}"}}}}',
        f'{{"pw": ["{SECRET}"]}}',
    ],
)
def test_bad_json_file(write, text):
    found = check_file(write("main.bicep", SECURE), parameter_files=[write("p.json", text)])
    assert [each.code for each in without_untidiness(found)] == ["VM031"]
    assert SECRET not in all_that_is_shown(found)


def test_missing_file(write, tmp_path):
    with pytest.raises(InputError, match="no parameter file"):
        check_file(write("main.bicep", ""), parameter_files=[tmp_path / "none.json"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("param mode = 'a'", []),
        ("param mode = 'a'\nparam pw = readEnvironmentVariable('NOT_SET')", []),
        ("", ["VM030"]),
        (f"param mode = 'a'\nparam pv = '{SECRET}'", ["VM032"]),
        (f"param mode = 'a'\nparam pw = ['{SECRET}']", ["VM031"]),
        (f"param mode = 'a'\nparam pw = string(int(toUpper('{SECRET}')))", ["VM031"]),
        (f"param mode = 'a'\nparam pw = '{SECRET}", ["BCP005"]),
        (f"var v = '{SECRET}'\nparam pw = v\nparam mode = string(int(v))", ["VM031"]),
        (f"var v = '{SECRET}'\nparam pw = v\nparam mode = v", ["VM031"]),
        (f"param pw = '{SECRET}'\nparam mode = toUpper(pw)", ["VM031", "secret-to-plain"]),
    ],
)
def test_bicepparam_is_checked_against_its_template(write, text, expected):
    write("main.bicep", SECURE + "param mode 'a' | 'b'")
    found = without_untidiness(check_file(write("main.bicepparam", USING + text)))
    assert [each.code for each in without_untidiness(found)] == expected
    assert {each.file for each in found} <= {str(write("main.bicepparam", ""))}
    assert SECRET not in all_that_is_shown(found).lower()


def test_a_plain_parameter_made_from_a_secure_one(write):
    template = write("main.bicep", SECURE + "param o object")
    text = f"param pw = '{SECRET}'\nparam o = {{ a: base64(pw), b: 1 }}"
    files = [write("main.bicepparam", USING + text)]
    assert evaluate_expression("o", template=template, parameter_files=files) == {
        "a": "***",
        "b": 1,
    }
    write("main.bicep", SECURE + "param o object\n" + target("{ password: o.a }"))
    found = without_untidiness(check_file(files[0]))
    assert [each.code for each in found] == ["secret-to-plain", "VM042"]


def test_an_unset_variable_stands_for_secure_parts(write):
    declaration = "param login {\n  @secure()\n  key: string\n}\n"
    write("main.bicep", declaration + target("{ password: login.key }"))
    text = USING + "param login = json(readEnvironmentVariable('NOT_SET'))"
    assert [each.code for each in check_file(write("a.bicepparam", text))] == ["outside-subset"]
