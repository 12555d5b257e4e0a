"""No secret shows in what the ARM commands print, nor in the lines of source that they quote."""

import json

import pytest

from tests.arm.local.samples import JSON, SECRET, STATE, nested, thing

SECURE = {"type": "secureString"}
INNER = {"parameters": {"word": SECURE}, "resources": []}
READ = "[parameters('word')]"


def shown_by(arm, *arguments):
    runs = [
        arm(action, *arguments, *form, *STATE)
        for form in ((), JSON)
        for action in ("whatif", "deploy")
    ]
    return "".join(each.out + each.err for each in runs)


@pytest.mark.parametrize(
    "source",
    [("-p", f"word={SECRET}"), ("--param-env", "word=WORD"), ("--params", "values.json")],
    ids=lambda source: source[0],
)
def test_a_value_is_neither_shown_nor_stored(arm, template, write, folder, monkeypatch, source):
    monkeypatch.setenv("WORD", SECRET)
    write(json.dumps({"word": SECRET}), "values.json")
    path = template(
        thing("a", {"plain": READ, "inside": "[concat('x=', parameters('word'))]"}),
        parameters={"word": SECURE},
        outputs={"o": {"type": "string", "value": READ}},
    )
    shown = shown_by(arm, path, *source)
    assert "o = ***" in shown and SECRET not in shown
    assert ("secret-on-command-line" in shown) == (source[0] == "-p")
    assert not any(
        SECRET.encode() in each.read_bytes() for each in folder.glob("*.db*") if each.is_file()
    )


def test_a_secret_that_names_a_resource_is_hidden(arm, template):
    reader = thing("b", {"of": "[reference(parameters('word'), '2024-01-01', 'Full').id]"})
    path = template(thing(READ), reader, parameters={"word": SECURE})
    shown = shown_by(arm, path, "-p", f"word={SECRET}")
    assert "2 created" in shown and SECRET not in shown


def test_what_a_parameter_file_computes_from_a_secret_is_hidden(arm, template, write):
    template(
        thing("a", {"url": "[parameters('url')]"}),
        parameters={"word": SECURE, "url": {"type": "string"}},
    )
    lines = ["using 'main.json'", f"param word = '{SECRET}'", "var v = word", "param url = 'x${v}'"]
    shown = shown_by(arm, write("\n".join(lines), "lab.bicepparam"))
    assert "1 created" in shown and SECRET not in shown


@pytest.mark.parametrize(
    "sections",
    [
        {"parameters": {"p": {"defaultValue": SECRET, **SECURE}}},
        {"parameters": {"p": {"defaultValue": f"[trim('{SECRET}')]", **SECURE}}},
        {"parameters": {"p": {"allowedValues": [SECRET], **SECURE}}},
        {"parameters": {"p": {"defaultValue": {"a": [SECRET]}, "type": "secureObject"}}},
        {
            "parameters": {"p": {"defaultValue": SECRET, "$ref": "#/d"}},
            "definitions": {"d": SECURE},
        },
        {"outputs": {"o": {"value": SECRET, **SECURE}}},
        {"variables": {"v": SECRET}, "outputs": {"o": {"value": "[variables('V')]", **SECURE}}},
        {
            "variables": {"a": SECRET, "b": "[variables('a')]"},
            "resources": [nested("module", INNER, {"word": "[variables('b')]"})],
        },
        {
            "variables": {"copy": [{"input": SECRET, "name": "all"}]},
            "resources": [nested("module", INNER, {"word": "[variables('all')[0]]"})],
        },
        {"resources": [{"properties": {"parameters": {"word": {"value": SECRET}}, **SECURE}}]},
        {"resources": [{"properties": {"templateLink": {"uri": f"a?sig={SECRET}"}}}]},
    ],
)
def test_a_literal_is_masked_in_the_quoted_line(arm, write, sections):
    text = json.dumps(
        {"oops": 1, **sections, "resources": sections.get("resources", [])}, separators=(",", ":")
    )
    assert text.index(SECRET) + len(SECRET) < 87, "It must lie in the part that is quoted."
    ran = arm("whatif", write(text, "main.json"))
    assert '"oops"' in ran.out and "***" in ran.out and SECRET not in ran.out


@pytest.mark.parametrize(
    "text",
    [
        f'{{"resources": [], "p": {{"type": "secureString",\n"defaultValue": "{SECRET}" x}}}}',
        f'{{"word": "{SECRET}" x}}',
    ],
)
def test_a_line_that_is_not_json_is_masked(arm, write, text):
    ran = arm("whatif", write(text, "main.json"))
    assert "not valid JSON" in ran.out and SECRET not in ran.out


def test_a_plain_default_beside_a_secure_one_is_quoted(arm, template):
    path = template(
        parameters={
            "word": SECURE | {"defaultValue": ""},
            "n": {"type": "Int", "defaultValue": "one"},
        }
    )
    assert '"defaultValue": "one"' in arm("whatif", path).out
