import pytest

from bicepvm import check_file, check_source, render_template
from bicepvm.ide import refactorings
from bicepvm.ide.workspace import Workspace
from bicepvm.project.config import Config
from bicepvm.rules.support.examples import existing, resource, target
from bicepvm.text import Span
from tests.ide.fixtures import document_of, edited

LOOP = "output o array = [for n in [1, 2]: {}]"
VARIABLE, PARAMETER = "Extract a variable", "Extract a parameter"


def extracted(marked):
    """The text after each extraction of what stands between « and »."""
    text = marked.replace("«", "").replace("»", "")
    span = Span(marked.index("«"), marked.index("»") - 1)
    return {
        e.title: edited(text, e.edits) for e in refactorings.extractions(document_of(text), span)
    }


@pytest.mark.parametrize(
    ("marked", "titles"),
    [
        (target("address: 'a', port: «514»"), {VARIABLE, PARAMETER}),
        (target("address: 'a«»b'"), {VARIABLE, PARAMETER}),
        ("param p int = 1\r\n// Why.\r\noutput o int = « p + 1 »\r\n", {VARIABLE, PARAMETER}),
        ("var v = 1\noutput o int = «v * 2»", {VARIABLE}),
        (
            "output o object = {\n  a: «{\n    b: '''\n    x\n    '''\n  }»\n}",
            {VARIABLE, PARAMETER},
        ),
        ("output o array = «map([1], n => n + 1)»", {VARIABLE, PARAMETER}),
        (existing("t", "targets") + "output o string = «t.name»", {VARIABLE}),
        ("param a array = []\noutput o int = empty(a) ? 0 : «length(a[0])»", {VARIABLE}),
        ("param a array = []\noutput o bool = !empty(a) && «a[0] == 1»", {VARIABLE}),
        ("param a array = []\noutput o int = empty(a) ? «0» : 1", {VARIABLE, PARAMETER}),
        (target("address: 'a'").replace("= {", "= if «(true)» {", 1), set()),
        (LOOP.format("«n + 1»"), set()),
        ("output o int = «1 + 2» * 3", set()),
        ("param p int = «1»\noutput o int = p", set()),
        ("@description(«'a'»)\noutput o int = 1", set()),
        ("output o object = { «'a'»: 1 }", set()),
        (
            existing("t", "targets") + resource("p", "pipelines", "name: 'p'", "dependsOn: «[t]»"),
            set(),
        ),
    ],
)
def test_an_extraction_changes_nothing_that_is_deployed(marked, titles, write):
    def deployed(text):
        return render_template(write(text))

    found = extracted(marked)
    assert set(found) == titles
    for text in found.values():
        assert check_source(text) == []
        assert deployed(text) == deployed(marked.replace("«", "").replace("»", ""))


@pytest.mark.parametrize(
    "user",
    [
        "@export()\nvar w = v",
        "func f() string => v",
        "var w = v\noutput o string = loadTextContent(w)",
    ],
)
def test_what_must_be_constant_does_not_become_a_parameter(write, folder, user):
    write("[build]\nenabled = true\n", "bicepvm.toml")
    workspace, path = Workspace(), str(folder / "main.bicep")
    workspace.set_text(path, f"var v = 'a.txt'\n{user}\n")
    found = refactorings.extractions(workspace.document(path), Span(8, 15))
    assert [each.title for each in found] == [VARIABLE]


def test_a_secret_does_not_become_a_plain_parameter():
    assert PARAMETER not in extracted(target("password: «'made-up-4711'»", "kafka"))
    secure = "@secure()\nparam s string\n"
    assert PARAMETER not in extracted(secure + target("password: «'a${s}'»", "kafka"))


def test_a_parameter_file_has_what_is_required(write, folder):
    text = "param port int\n@secure()\nparam apiKey string\nparam site string = 'a'\n"
    write("", "main.bicepparam")
    document = document_of(text)
    document.source.path = str(folder / write(text))
    path, written = refactorings.parameter_file(document, Span(0, 0))
    assert path == str(folder / "main2.bicepparam")
    assert written.endswith("param port = 0\nparam apiKey = readEnvironmentVariable('API_KEY')\n")
    assert {each.code for each in check_file(write(written, path))} == {"unused-parameter"}


def test_pasted_yaml_joins_the_template_and_loses_its_secret():
    own = "metadata description = 'Mine'\nvar siem = 1\noutput o int = siem\n\n"
    yaml = (
        "targets:\n  - name: siem\n    type: kafka\n"
        "    properties: { address: a, port: 1, topic: t, password: made-up-4711 }\n"
    )
    document = document_of(own + yaml)
    fix = refactorings.conversion(document, Span(len(own), len(own + yaml)), Config())
    text = edited(own + yaml, fix.edits)
    assert check_source(text) == []
    assert "type: 'kafka'" in text
    assert "made-up-4711" not in text
