import pytest

from bicepvm.functions import FUNCTIONS
from bicepvm.ide.signature_help import signature_help
from tests.ide.fixtures import USING, at_cursor


@pytest.mark.parametrize(
    ("text", "name", "active"),
    [
        ("var v = substring($0", "substring", 0),
        ("var v = sys.substring('a,b', $0)", "substring", 1),
        ("var v = substring(toUpper('a'), 1, $0\nvar w = 1", "substring", 2),
        ("var v = substring(toUpper('a$0", "toUpper", 0),
        ("var v = take([1, 2, $0], 1)", "take", 0),
        ("var v = map([], (a, $0", "map", 1),
        ("var v = '${split('${1}', $0", "split", 1),
        ("var v = take(\n  [],\n  $0\n)", "take", 1),
        ("@minValue($0\nparam p int", "@minValue", 0),
        ("@sys.description('a$0')\nparam p int", "@description", 0),
    ],
)
def test_finds_the_call_and_the_argument(text, name, active):
    found = signature_help(*at_cursor(text))
    assert (found.label.partition("(")[0], found.active) == (name, active)


@pytest.mark.parametrize(
    "text",
    [
        "var v = trim('a')$0",
        "var v = trim$0('a')",
        "var v = nothing($0",
        "var v = 'trim($0'",
        "var v = trim(\nvar w = $0",
        "@minValue(\nparam p int$0",
    ],
)
def test_nothing_outside_a_known_call(text):
    assert signature_help(*at_cursor(text)) is None


def test_each_parameter_is_found_in_its_place_in_the_label():
    for name in FUNCTIONS:
        found = signature_help(*at_cursor(f"var v = {name}(1, 2, 3, 4, 5, $0"))
        places = [found.label.index(each) for each in found.parameters]
        assert places == sorted(set(places))
        assert found.active == max(len(places) - 1, 0)


def test_a_parameter_file_has_functions_of_its_own():
    found = signature_help(*at_cursor("param p string", USING + "param p = loadTextContent($0"))
    assert found.parameters == ["path: string", "[encoding: string]"]
