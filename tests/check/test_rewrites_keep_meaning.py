"""`check --fix` and `fmt` change no value that is deployed, and no finding but those they mend."""

import random
from collections import Counter
from pathlib import Path

import pytest

import bicepvm
from bicepvm.check.autofix import fix_source
from bicepvm.project.config import Config
from bicepvm.syntax.formatter import format_text
from bicepvm.text import Source
from tests.check.helpers import existing, resource, target

DECLARATIONS = (
    "param note string?\nparam site string = 'ams'\nparam more { a: string? } = { a: null }\n"
    "var sure = note!\nvar alias = sure\nvar take = 'x'\n"
)
VALUES = [
    *("'${note}'", "'${note!}'", "'${alias}'", "'${more.a!}'", "'${more.?a!}'", "'${site}'"),
    *("'${[note!][0]}'", "'${note ?? site}'", "'${true ? note! : site}'", "'${take(site, 1)}'"),
    *("'500'", "'true'", "[\n1,\n2,\n]", "{ a: '${site}',\nb: 2 }", f"'{'long' * 20}'"),
]
KEYS = ["index", "batch_size", "use_compression", "timeout", "indx", "extra"]
RULES = ["setting-kind", "unknown-setting", "needless-interpolation", "needless-depends-on"]
MENDED = ("needless-interpolation", "needless-depends-on", "outside-subset")


def random_template(seed):
    chance = random.Random(seed)

    def line_end():
        ignore = f"// bicepvm: ignore[{', '.join(chance.sample(RULES, 2))}]"
        return chance.choice(["\n", "\n", f" {ignore}\n", f"\n{ignore}\n"])

    settings = "{ "
    for key in chance.sample(KEYS, 5):
        settings += f"{key}: {chance.choice(VALUES)}{chance.choice([', ', line_end()])}"
    inner = f"type: 'elastic'{line_end()}description: hub.name{line_end()}properties: {settings}}}"
    body = f"{{\nname: 't'{line_end()}dependsOn: [hub]{line_end()}properties: {{ {inner} }}\n}}"
    hub = resource("library/lookups", "{ name: 'hub' }", "hub")
    return DECLARATIONS + hub + resource("targets", body)


def deployed(text):
    Path("main.bicep").write_text(text, encoding="utf-8")
    with bicepvm.Sandbox("empty.db") as sandbox:
        changes = bicepvm.whatif_file("main.bicep", tenant=sandbox).to_json()["changes"]
    assert len(changes) == 2
    return changes


def findings(text, but=()):
    found = bicepvm.check_source(text)
    # That of an unused suppression has a line number.
    return Counter(
        e.message if e.code != "unused-ignore" else e.code for e in found if e.code not in but
    )


@pytest.mark.parametrize("seed", range(60))
def test_fmt_keeps_values_and_findings(seed, folder):
    text = random_template(seed)
    formatted = format_text(Source(text), is_parameter_file=False)
    assert deployed(formatted) == deployed(text)
    assert findings(formatted, ["outside-subset"]) == findings(text, ["outside-subset"])


@pytest.mark.parametrize("seed", range(60))
def test_fix_keeps_values_and_other_findings(seed, folder):
    text = random_template(seed)
    fixed = fix_source(Source(text), Config()).text
    assert deployed(fixed) == deployed(text)
    assert findings(fixed, MENDED) == findings(text, MENDED)


@pytest.mark.parametrize(
    ("written", "fixed", "offered"),
    [
        ("1.5", "json('1.5')", "Write it as json('…')"),
        ("-0.25", "json('-0.25')", "Write it as json('…')"),
        ("2.10", "2.10", "Write it as json('…')"),
        ("1.0", "1.0", "Write it as json('…')"),
        ("01.5", "01.5", "Write it as json('…')"),
        ("1.5e3", "1.5e3", "Write it as json('…')"),
        ("1.5E-3", "1.5E-3", "Write it as json('…')"),
        ("0.00001", "0.00001", "Write it as json('…')"),
        ("3.14159265358979323846", "3.14159265358979323846", "Write it as json('…')"),
        ("1.5GB", "1.5GB", "Put it in quotes"),
        ("10.0.0.1", "10.0.0.1", "Put it in quotes"),
    ],
)
def test_a_decimal_is_fixed_only_if_it_reads_the_same_afterwards(written, fixed, offered):
    text = "output o string = string({})\n"
    (finding,) = bicepvm.check_source(text.format(written))
    assert finding.code == "VM009"
    assert finding.help == offered
    assert fix_source(Source(text.format(written)), Config()).text == text.format(fixed)


def test_a_suppressed_line_is_not_split():
    line = target(f"{{ index: '{'i' * 90}', batch_size: '500' }}")
    text = f"// bicepvm: ignore[setting-kind]\n{line}"
    assert format_text(Source(text), is_parameter_file=False) == text


def test_fix_leaves_a_line_whose_suppression_would_slide_to_the_next():
    ignore = "// bicepvm: ignore[unknown-setting]"
    body = f"{{\n  dependsOn: [hub] {ignore}\n  name: hub.name\n}}"
    text = existing("directors", "{ name: 'hub' }", "hub") + resource("library/lookups", body)
    assert fix_source(Source(text), Config()).text == text
    assert "dependsOn" not in fix_source(Source(text.replace(f" {ignore}", "")), Config()).text


def test_an_array_of_only_a_comment_is_broken():
    text = format_text(Source("var a = [ /* none */ ]\n"), is_parameter_file=False)
    assert text == "var a = [\n  /* none */\n]\n"
