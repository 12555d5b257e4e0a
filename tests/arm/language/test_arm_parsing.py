import pytest

from bicepvm.arm.language.expressions import Access, Call, escaped, is_bracketed, parse_expression
from bicepvm.model.budget import EvaluationError


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("['it''s']", "it's"),
        ("['']", ""),
        ("['a]\n[b']", "a]\n[b"),
        ("[ -007 ]", -7),
        ("[-9223372036854775808]", -(2**63)),
        ("[[not(an expression)]", "[not(an expression)]"),
        ("[toLower\r\n\t( 'A' , 1 )]", Call("toLower", "tolower", ["A", 1])),
        ("[Own.F()]", Call("Own.F", "own.f", [])),
        ("[f().a[0].$b['c']]", Access(Call("f", "f", []), ["a", 0, "$b", "c"])),
    ],
)
def test_trees(text, tree):
    assert parse_expression(text) == tree


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[]", "character 2. Expected a function, a string or an integer, but it ends"),
        ("[f('a)]", "character 4. This string is never closed"),
        ('[f("a")]', "single quotes"),
        ("[f(‘a’)]", "character 4"),
        ("[f(1,)]", "character 6"),
        ("[f(1]", "Expected ',' or ')', but it ends"),
        ("[f() g()]", "Expected the end"),
        ("[f().]", "a property's name"),
        ("[f()[0]", "Expected ']'"),
        ("[note]", "start the string with '[['"),
        ("[f(1.5)]", "float('0.5')"),
        ("[f(true)]", "true()"),
        ("[9223372036854775808]", "64-bit"),
        pytest.param(f"[{'9' * 5000}]", "64-bit", id="5000 digits"),
    ],
)
def test_mistakes(text, problem):
    with pytest.raises(EvaluationError) as refused:
        parse_expression(text)
    assert problem in str(refused.value)


@pytest.mark.parametrize("text", ["[f('quokka]", "[f('quokka' 'quokka')]", "[quokka]"])
def test_a_mistake_is_never_quoted(text):
    with pytest.raises(EvaluationError) as refused:
        parse_expression(text)
    assert "quokka" not in str(refused.value)


@pytest.mark.parametrize("text", ["", "[", "]", "[a] b", " [a]", "[[a", "[a]", "[[a]]", "[]"])
def test_escaped_text_stands_for_itself(text):
    written = escaped(text)
    assert (parse_expression(written) if is_bracketed(written) else written) == text
