from pathlib import Path

import pytest

from bicepvm import check_source
from bicepvm.diagnostics import evaluation_codes
from bicepvm.diagnostics.finding import Code
from bicepvm.rules import all_rules
from bicepvm.rules.all_rules import RULES
from tests.check.helpers import SECRET, SECURE, codes, resource, target

WITH_EXAMPLES = [rule.code for rule in RULES] + [
    each for each in vars(evaluation_codes).values() if isinstance(each, Code) and each.wrong
]


def test_every_file_is_in_the_list_of_rules():
    files = {each.stem for each in Path(all_rules.__file__).parent.glob("*.py")}
    listed = {rule.code.id.replace("-", "_") for rule in RULES}
    assert files - listed == {"__init__", "all_rules", "policies", "secret_to_plain"}


@pytest.mark.parametrize("code", WITH_EXAMPLES, ids=lambda code: code.id)
def test_examples(code):
    assert code.id in [each.code for each in check_source(code.wrong, info=True)]
    assert code.id not in [each.code for each in check_source(code.right, info=True)]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (resource("quickRoutes", "{ name: 'a/b' }"), ["missing-property"]),
        (resource("targets", "{ name: 't', properties: { tpye: 'a' } }"), ["VM040"]),
        (resource("directors", "[for n in ['a', 'A']: { name: n }]"), ["name-case"]),
        (target("{ my_passphrase: 'x' }"), ["possible-secret"]),
        (target("{ headers: { Authorization: 'Bearer \\${KEY}' } }"), []),
        (target("{ my_passphrase: '' }"), []),
        (SECURE + target("{ index: pw }"), ["secret-exposed"]),
        (SECURE + target("{ username: pw }"), []),
        (SECURE + resource("directors", "{ name: pw }"), ["secret-exposed"]),
        (SECURE + "output o object = { a: pw }", ["secret-exposed"]),
        (SECURE + "@secure()\noutput o string = pw", []),
        ("@secure()\nparam p object = { a: 'x' }", ["secure-default"]),
        ("@secure()\nparam p object = {}", []),
        ("@secure()\nparam p string = newGuid()", []),
    ],
)
def test_rule(template, expected):
    assert codes(template) == expected


@pytest.mark.parametrize(
    ("expression", "warns"),
    [
        ("'Password=${pw}'", True),
        ("concat('Password=', pw)", True),
        ("format('Password={0}', pw)", True),
        ("join(['admin', pw], ':')", True),
        ("'Basic ${base64('admin:${pw}')}'", True),
        ("'${tenant().name}:${pw}'", True),
        ("pw", False),
        ("'${pw}'", False),
        ("base64(pw)", False),
        ("empty(pw) ? '' : 'Password=${pw}'", False),
        ("'Password=${other}'", False),
        ("'Password=${{ a: pw, b: other }.b}'", False),
        ("'Password=${tenant().id == '1' ? pw : other}'", False),
    ],
)
def test_empty_secret_in_text(expression, warns):
    template = SECURE + "@secure()\nparam other string\n" + target(f"{{ password: {expression} }}")
    assert codes(template, pw="", other=SECRET) == ["empty-secret-in-text"] * warns
    assert codes(template, pw=SECRET, other=SECRET) == []
    assert codes(template) == []


def test_an_empty_default_in_text_is_said_to_be_one():
    template = "@secure()\nparam pw string = ''\n" + target("{ password: 'a:${pw}' }")
    (found,) = check_source(template)
    assert found.message.startswith("With the default")
    assert codes(template, pw=SECRET) == []
