"""A message masks the secrets that it would quote, and nothing that would tell what they are."""

import ast
import re
from pathlib import Path

import pytest

import bicepvm
from bicepvm import check_source
from bicepvm.check.codes import CODES
from tests.check.helpers import SECRET, resource, target


def with_secret(text, secret):
    """The messages of a template that also has this literal secret."""
    found = check_source(f"{text}\n@secure()\nparam zz string = '{secret}'\n")
    return [(each.message, each.help) for each in found]


def pipeline(yaml):
    return resource("pipelines", f"{{ name: 'p', properties: {{ content: '''\n{yaml}\n''' }} }}")


NAMES_AND_OWN_WORDS = [
    "var o = { port: 1 }\noutput a int = o.prot",
    "var port = 1\noutput a int = prot",
    "output a string = tolower('A')",
    "output a int = 'a' + 1",
    "output a int = length(1)",
    "output a bool = bool('x')",
    "output a int = 1 / 0",
    "param a strnig",
    "param a int = 1 surplus",
    "@allowed(['east', 'west'])\nparam a string = 'x'",
    "param a { port: int } = {}",
    "param a int = 0\n" + resource("pipelines", "{ name: string(1 / a) }"),
    resource("targets", "{ name: 't', propertis: {} }"),
    resource("targets", "{ name: 't', properties: { tpye: 'x' } }"),
    target("{ indx: 'x' }"),
    target("{ password: 'x' }"),
    pipeline("processors:\n  - lowercas:\n      field: a"),
    pipeline("processors:\n  - lowercase:\n      feild: a"),
]


@pytest.mark.parametrize("text", NAMES_AND_OWN_WORDS)
def test_no_message_changes_when_the_secret_is_one_of_its_words(text):
    usual = with_secret(text, SECRET)
    words = set(re.findall(r"\w{4,}", " ".join(message for message, _ in usual)))
    assert set(usual) - set(with_secret("", SECRET))
    for word in sorted(words):
        assert with_secret(text, word) == usual, word


@pytest.mark.parametrize(
    "code", [each for each in CODES.values() if each.wrong], ids=lambda c: c.id
)
def test_no_code_masks_its_own_words(code):
    usual = with_secret(code.wrong, SECRET)
    words = set(re.findall(r"\w{4,}", " ".join(message for message, _ in usual)))
    boilerplate = set(re.findall(r"\w{4,}", str(with_secret("", SECRET))))
    for word in sorted(words - boilerplate):
        # What the template itself says is the user's data.
        if not all(part in code.wrong for part in word.split("_")):
            assert with_secret(code.wrong, word) == usual, word


@pytest.mark.parametrize(
    "use",
    [
        "output a int = int(copy)",
        "output a bool = bool('x${copy}')",
        "output a int = {}[copy]",
        "output a int = any(null)[copy]",
        "output a int = { '${copy}': 1 }['x${copy}']",
        "output a object = { '${copy}': 1, '${toUpper(copy)}': 2, '${copy}${''}': 3 }",
        "output a 'east' | 'west' = any(copy)",
        "output a { *: int } = any({ '${copy}': 'x' })",
        "@sealed()\noutput a {} = any({ '${copy}': 1 })",
        resource("pipelines", "{ name: '! ${copy}' }"),
        resource("pipelines", "{ name: 'p', properties: { '${copy}': 1 } }"),
    ],
)
def test_a_copy_of_a_secret_is_masked_wherever_it_is_quoted(use):
    text = f"var copy = '{SECRET}'\n{use}"
    assert SECRET in str(with_secret(text, "another")).lower()
    assert SECRET not in str(with_secret(text, SECRET))


def test_a_key_in_a_path_is_masked_even_if_it_needs_no_quotes():
    text = "var copy = 'made_up'\noutput a { *: int } = any({ '${copy}': 'x' })"
    assert "type: *** must be an int" in str(with_secret(text, "made_up"))


def test_a_computed_key_is_masked_even_if_it_is_a_name_elsewhere():
    text = "var copy = 'port'\nvar o = { port: 1 }\noutput a int = {}[copy]"
    assert "no property ***." in str(with_secret(text, "port"))


# What may be formatted straight into a failure's text, which is never masked.
OWN_WORDS = re.compile(
    r"(describe_kind|kinds\.describe|count_of|type)\(.*|limits\.\w+|_[A-Z_]+|.*(function|parameter)[._]name"
    r"|name|symbol|hint|excess|brace|letter|token|last|index|count|match\.start\(\)|.*\(_STANDARD\)\)"
)


def test_a_failure_quotes_a_value_only_through_a_phrase():
    root = Path(bicepvm.__file__).parent
    files = [
        path for each in ("evaluate", "functions", "model") for path in (root / each).glob("*.py")
    ]
    holes = [
        hole
        for path in files
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call)
        and ast.unparse(call.func) in ("EvaluationError", "TooLargeError")
        for hole in ast.walk(call)
        # A format such as :d takes only numbers.
        if isinstance(hole, ast.FormattedValue) and hole.format_spec is None
    ]
    assert holes
    assert [
        text for each in holes if not OWN_WORDS.fullmatch(text := ast.unparse(each.value))
    ] == []
