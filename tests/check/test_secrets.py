import pytest

from bicepvm import check_source
from tests.check.helpers import SECRET, SECURE, all_that_is_shown, codes, errors, resource, target

DECLARATIONS = (
    SECURE + "@secure()\nparam login { pin: int }\nparam plain string\nparam on bool\n"
    "var blank = { east: { key: '' }, west: { key: '' } }\n"
)
VALUES = {"pw": "4711", "login": {"pin": 4711}, "plain": "east", "on": True}


@pytest.mark.parametrize("values", [{}, VALUES], ids=["unknown", "supplied"])
@pytest.mark.parametrize(
    ("expression", "accepted"),
    [
        ("pw", True),
        ("''", True),
        ("null", True),
        ("'${plain}:${pw}'", True),
        ("concat('a', pw)", True),
        ("format('{0}', pw)", True),
        ("base64(pw)", True),
        ("string(int(pw))", True),
        ("'${login.pin}'", True),
        ("on ? pw : ''", True),
        ("(on ? null : '') ?? ''", True),
        ("coalesce(on ? null : '', '')", True),
        ("blank[plain].key", True),
        ("(on ? blank.east : blank.west).key", True),
        ("filter([blank.east], x => on)[0].?other", True),
        ("first(map([pw], x => trim(x)))", True),
        ("'text'", False),
        ("4711", False),
        ("plain", False),
        ("base64(plain)", False),
        ("'${length(pw)}'", False),
        ("'${int(pw) + 1}'", False),
        ("string(empty(pw))", False),
        ("objectKeys(login)[0]", False),
        ("empty(pw) ? 'a' : 'b'", False),
        ("{ a: pw, b: 'text' }.b", False),
        ("(on ? { a: pw, b: 'x' } : { a: pw, b: 'y' }).b", False),
        ("'$env{KEY}'", False),
    ],
)
def test_what_a_secret_property_takes(expression, accepted, values):
    found = errors(DECLARATIONS + target(f"{{ password: {expression} }}"), **values)
    assert found == ([] if accepted else ["VM042"])


def test_a_literal_that_a_secret_chooses():
    template = SECURE + target("{ password: empty(pw) ? 'x' : pw }")
    assert codes(template) == ["may-fail"]
    assert codes(template, pw="") == ["VM042"]
    assert codes(template, pw=SECRET) == []


def test_a_plain_parameter_whose_default_is_built_from_a_secure_one():
    template = SECURE + "param login string = 'a:${pw}'\n" + target("{ password: login }")
    assert codes(template) == ["may-fail"]
    assert codes(template, pw=SECRET) == []
    assert codes(template, pw=SECRET, login="text") == ["VM042"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (target("{ deep: [{ Client_Secret: 'x' }] }"), ["VM042"]),
        (target("{ token: { enabled: true } }"), []),
        ("param l array\nvar v = [for x in l: { token: x }]\n" + target("{ a: v }"), ["VM042"]),
        (resource("vault/secrets", "{ name: 'v', properties: { value: 'x' } }"), ["VM042"]),
        (resource("vault/secrets", "{ name: 'v', properties: { value: { a: '' } } }"), []),
    ],
)
def test_which_properties_are_secret(template, expected):
    assert errors(template) == expected


VAULT = resource("vault/secrets", f"{{ name: 'v', properties: {{ value: '{SECRET}' }} }}")
LEAKS = {
    "at the property": target(f"{{ password: '{SECRET}' }}"),
    "in a variable": f"var v = {{ a: '{SECRET}', b: 1 / 0 }}\n" + target("{ password: v.a }"),
    "used as a name too": f"var v = '{SECRET}'\n"
    + target("{ password: v }")
    + resource("pipelines", "{ name: v }", "flow"),
    "cut short": f"var v = '{SECRET * 9}'\noutput n int = int(v)\n" + target("{ password: v }"),
    "a secure default": f"@secure()\nparam p string = '{SECRET}'",
    "a default that fails": f"@secure()\nparam p string = string(int(toUpper('{SECRET}')))",
    "a default that refers and fails": "param a string = ''\n@secure()\n"
    f"param p string = string(int(toUpper('{SECRET}${{a}}')))",
    "a default of another type": f"@secure()\nparam p object = '{SECRET}'",
    "a default that is not allowed": f"@secure()\n@allowed(['a'])\nparam p string = '{SECRET}'",
    "a default that is not closed": f"@secure()\nparam p string = '{SECRET}",
    "in double quotes": target(f'{{ password: "{SECRET}" }}'),
    "a vault secret of another version": VAULT.replace("2026", "2020"),
    "a vault secret of a misspelt type": VAULT.replace("secrets", "secret"),
    "under a name that looks secret": target(f"{{ x_api_key: '{SECRET}' }}"),
}


@pytest.mark.parametrize("case", LEAKS)
def test_a_literal_secret_is_masked(case):
    found = check_source(LEAKS[case])
    assert found
    assert SECRET not in all_that_is_shown(found).lower()


@pytest.mark.parametrize(
    ("template", "others"),
    [
        (resource("pipelines", "{ name: pw }"), {}),
        (resource("pipelines", "{ name: 'p', properties: { stage: pw } }"), {}),
        (resource("directors", "[for n in [pw, 'made-up-${4711}']: { name: n }]"), {}),
        ("output o 'a' = pw", {}),
        ("@allowed(['a'])\nparam p string", {"p": f"Password={SECRET}"}),
        ("param p string\noutput o int = int(p)", {"p": f"Password={SECRET}"}),
    ],
)
def test_a_supplied_secret_is_not_quoted(template, others):
    found = check_source(SECURE + template, parameters={"pw": SECRET, **others})
    assert found
    assert SECRET not in all_that_is_shown(found)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ('{"title": ["made-up-4711"]}', "title must be a string"),
        ('{"made-up-4711": 1}', "has no property ***"),
        ('{"title": "made-up-4711"}', None),
    ],
)
def test_a_body_parsed_from_a_secret_is_checked_without_being_shown(body, problem):
    text = SECURE + resource("pipelines", "{ name: 'p', properties: json(pw) }")
    found = check_source(text, parameters={"pw": body})
    refusals = [each.message for each in found if each.code == "VM040"]
    assert [problem in each for each in refusals] == [True] * (problem is not None)
    assert SECRET not in all_that_is_shown(found)
