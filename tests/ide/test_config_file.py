import json
import tomllib

import jsonschema_rs
import pytest

from bicepvm.ide.config_file import check_config_file
from bicepvm.text import Source
from tests.reference.generate import FOLDER

SCHEMA = jsonschema_rs.validator_for(
    json.loads((FOLDER / "bicepvm.schema.json").read_text("utf-8"))
)
POLICY = '[policy.tls]\nfor = "devices"\n'


def places(text, name="bicepvm.toml"):
    found = check_config_file(Source(text, f"/no-such-folder/{name}"))
    lines = text.splitlines()
    return [
        lines[start.line][start.character : end.character]
        for start, end in (e.range for e in found)
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("version = 1\nexclud = []", "exclud"),
        ('[env.a]\nsandbox = "a"\n\n[env.b]\nsandbox = "b"\n  prams = []', "prams"),
        ('[env.a]\nsandbox = "a"\n[ env."b c" ]\nparams = []', 'env."b c"'),
        ("version = 1\nenv.a = { sandbox = 1 }", "env.a"),
        ('[rules]\nunused-variable = "off"\nunused-paramter = "off"', "unused-paramter"),
        ("version = 1\n[build\n", "[build"),
        ('version = 1\nextend = "gone.toml"', "extend"),
        ('[catalog.devices.own]\nport = "number"\n"tls.on" = "boolean"', '"tls.on"'),
        (POLICY + 'assert = "true"\nlevel = "high"', "level"),
        (POLICY + 'assert = "1 == nme"', "nme"),
    ],
)
def test_a_mistake_is_at_its_place(text, place, newline):
    assert places(text.replace("\n", newline)) == [place]


def test_in_pyproject_only_our_table_counts():
    text = "[build]\nenable = 1\n[tool.bicepvm.build]\nenable = true\n"
    (found,) = check_config_file(Source(text, "/no-such-folder/pyproject.toml"))
    assert found.range.start == (3, 0)


@pytest.mark.parametrize(
    "text",
    [
        "",
        '[env.a]\nurl = "https://a.example"\ntoken-variable = "T"\nengine = "server"',
        '[env.a]\nurl = "https://a.example"\ntoken-variable = "T"\nengine = "other"',
        '[catalog.targets.own]\nport = "number"\nkey = { secret = true }',
        "[catalog.targets.own]\nkey = { secrt = true }",
        POLICY + 'assert = "true"',
        '[rules]\nunused-variable = "warn"',
        "exclude = [1]",
        "[build]\nenable = true",
    ],
)
def test_the_schema_agrees_with_the_reader(text):
    assert SCHEMA.is_valid(tomllib.loads(text)) == (places(text) == [])


def test_a_file_of_dotted_keys_is_refused_unread():
    text = "".join(f"k{each}{'.a' * 60} = 1\n" for each in range(1_100))
    (found,) = check_config_file(Source(text, "bicepvm.toml"))
    assert "more than 65,536 dots" in found.message
