"""Decides an assertion, and finds the values that explain one that does not pass."""

from collections.abc import Iterator

from bicepvm.analysis.template import Template
from bicepvm.analysis.view import shown
from bicepvm.binding import symbols
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.model.bicep_text import bicep_text
from bicepvm.model.values import Unknown, describe_kind
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.testing.results import Verdict
from bicepvm.text import SpanIndex, shorten

_MOST_OPERANDS = 12
_LONGEST_VALUE = 400


def decide(node: Node, evaluator: Evaluator) -> tuple[Verdict, str]:
    value, failures = evaluator.run(node)
    if certain := [each for each in failures if each.certain]:
        return Verdict.FAILED, f"It cannot be evaluated. {certain[0].reason}"
    if isinstance(value, Unknown):
        return Verdict.UNKNOWN, f"Cannot tell: {value.cause.removesuffix('.')}."
    if value is True:
        return Verdict.PASSED, ""
    return Verdict.FAILED, "It is false." if value is False else f"It is {describe_kind(value)}."


def operands_of(node: Node, file: Template, evaluator: Evaluator) -> list[tuple[str, str]]:
    """The text and the value of each operand and argument, outermost first."""
    secrets, found = SpanIndex(file.secrets.spans), {}
    hidden = file.secrets.texts(file.source)
    for each in _parts(node):
        symbol = file.bindings.targets.get(each)
        if secrets.overlap(each) or (symbol and symbol.kind == symbols.TEST):
            continue
        value, failures = evaluator.run(each)
        text = bicep_text(shown(value), indent=None)
        if not failures and not isinstance(value, Unknown) and not any(e in text for e in hidden):
            written = " ".join(file.source.text[each.start : each.end].split())
            found[shorten(written, 70)] = shorten(text, _LONGEST_VALUE)
        if len(found) == _MOST_OPERANDS:
            break
    return list(found.items())


def _parts(node: Node) -> Iterator[Node]:
    if isinstance(node, tree.Call):
        children = node.arguments
    elif isinstance(node, tree.Binary | tree.Unary | tree.Ternary | tree.Group):
        children = list(node.children())
    else:
        return
    for each in children:
        if isinstance(each, tree.Name | tree.Access | tree.Call | tree.Binary | tree.Interpolation):
            yield each
        yield from _parts(each)
