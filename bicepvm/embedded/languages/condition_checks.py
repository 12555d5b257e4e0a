"""The mistakes in a condition: what does not parse, and what can never be what was meant."""

from collections.abc import Iterator

from bicepvm.embedded.languages.condition_tokens import BeyondUsError
from bicepvm.embedded.languages.conditions import Node, parse_condition
from bicepvm.embedded.languages.problem import LanguageError, Problem
from bicepvm.embedded.languages.regexes import regex_problems

# For each connective, the comparison that makes it pointless if it has two different constants.
_POINTLESS = {
    "&&": ("==", "A field cannot have both values, so this is never true. Did you mean ||?"),
    "||": ("!=", "A field always differs from one of them, so this is always true. Use &&."),
}


def condition_problems(text: str) -> list[Problem]:
    try:
        root = parse_condition(text) if text.strip() else None
    except LanguageError as error:
        return [error.problem]
    except BeyondUsError:
        return []
    problems: list[Problem] = []
    pending = [root] if root else []
    while pending:
        node = pending.pop()
        operands = list(node.operands)
        if node.kind in _POINTLESS:
            operands = _chain(node)
            problems += _pointless(node.kind, operands, text)
        elif node.kind == "matches":
            problems += _bad_pattern(operands[1], text)
        pending += operands
    return problems


def _chain(node: Node) -> list[Node]:
    """The operands of `a && b && c`."""
    operands, kind = [], node.kind
    while node.kind == kind:
        node, last = node.operands
        operands.append(last)
    return [node, *reversed(operands)]


def _pointless(connective: str, operands: list[Node], text: str) -> Iterator[Problem]:
    comparison, message = _POINTLESS[connective]
    compared: dict[str, Node] = {}
    for each in operands:
        if each.kind == "constant" and isinstance(each.value, str):
            advice = "This text is compared with nothing. Repeat the field, or use in [ ]."
            yield Problem(advice, each.start, each.end)
        elif each.kind == comparison and each.operands[1].kind == "constant":
            field, value = each.operands
            if field.kind in ("name", ".", "?."):
                earlier = compared.setdefault(text[field.start : field.end], value)
                if earlier.value != value.value:
                    yield Problem(message, each.start, each.end)


def _bad_pattern(pattern: Node, text: str) -> Iterator[Problem]:
    # There `\b` is the string's own escape, and YAML's quotes are not to blame.
    if pattern.kind != "constant" or not isinstance(pattern.value, str) or "\b" in pattern.value:
        return
    inside = pattern.start + 1
    for each in regex_problems(pattern.value):
        if text.startswith(pattern.value, inside):
            yield each._replace(start=inside + each.start, end=inside + each.end)
        else:
            yield Problem(each.message, pattern.start, pattern.end)
