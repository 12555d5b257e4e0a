"""Repairs strings: `+` between them, and a `${…}` that was meant as text."""

import re
from collections.abc import Iterator

from bicepvm.diagnostics.evaluation_codes import WRONG_OPERANDS
from bicepvm.diagnostics.finding import Edit, Finding, Fix, replacement
from bicepvm.diagnostics.name_codes import BCP057
from bicepvm.fixes.context import FixContext
from bicepvm.model import kinds
from bicepvm.model.strings import quote
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node


def escaped_hole(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Escape a `${…}` that was meant as text, such as the shell's `${NAME:-default}`."""
    is_name = finding.code == BCP057.id
    if not is_name and finding.start not in context.syntax_error_starts:
        return
    line = context.line_at(finding.start)
    start = context.text.rfind("${", line.start, finding.start)
    if start < 0:
        return
    hole = re.compile(r"\$\{[A-Za-z_][^{}'\r\n]*\}").match(context.text, start)
    if hole and finding.start < hole.end() and (not is_name or finding.start == start + 2):
        yield Fix(r"Keep it as text: write \${ for ${", (Edit(start, start, "\\"),))


def is_about_plus(finding: Finding) -> bool:
    cause = finding.phrase.find(WRONG_OPERANDS)
    return cause is not None and cause.fields["symbol"] == "+"


def interpolation(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Turn a sum of strings into one string with interpolation."""
    cause = finding.phrase.find(WRONG_OPERANDS)
    if cause is None or not is_about_plus(finding):
        return
    path = context.path_to(finding)
    chain = None
    for node in reversed(path):
        if _is_sum(node):
            chain = node
        elif chain is not None and not isinstance(node, tree.Group):
            break
    if chain is None or not (_joins_text(context, chain) or cause.fields["joins_text"]):
        return
    operands = list(_operands(context, chain))
    parts = [part for each in operands for part in _parts(each)]
    holes = [context.text[each.start : each.end] for each in parts if isinstance(each, Node)]
    if context.has_comment(chain) or any(re.search(r"[\r\n]", each) for each in holes):
        return
    # Beside numbers, some of the signs may have been meant to add.
    safe = all(context.typing.of(each).kinds == kinds.STRING for each in operands)
    yield replacement(chain, _string(context, parts), "Join it with interpolation", safe=safe)


def _is_sum(node: Node) -> bool:
    return isinstance(node, tree.Binary) and set(node.operators) == {"+"}


def _joins_text(context: FixContext, node: Node) -> bool:
    node = tree.ungrouped(node)
    if _is_sum(node):
        return any(_joins_text(context, each) for each in node.children())
    return context.typing.of(node).kinds & ~kinds.NULL == kinds.STRING


def _operands(context: FixContext, chain: Node) -> Iterator[Node]:
    """What a sum joins, with inner sums of text flattened."""
    operands = [tree.ungrouped(each) for each in chain.children()]
    numbers = next(
        (i for i, n in enumerate(operands) if context.typing.of(n).kinds != kinds.INT), 0
    )
    if numbers > 1:
        # These are added before any text is met.
        written = list(chain.children())[:numbers]
        operands[:numbers] = [tree.Binary(written, ["+"] * (numbers - 1))]
    for each in operands:
        if _is_sum(each) and _joins_text(context, each):
            yield from _operands(context, each)
        else:
            yield each


def _parts(node: Node) -> Iterator[str | Node]:
    """The texts and the holes that an operand adds to the string."""
    if isinstance(node, tree.Literal) and type(node.value) in (str, int):
        yield str(node.value)
    elif isinstance(node, tree.Interpolation):
        for text, hole in zip(node.texts, node.holes, strict=False):
            yield from (text, hole)
        yield node.texts[-1]
    else:
        yield node


def _string(context: FixContext, parts: list[str | Node]) -> str:
    # Neighbouring texts are escaped as one, as '$' and '{' would open a hole.
    pieces, text = [], ""
    for part in parts:
        if isinstance(part, str):
            text += part
        else:
            pieces += [quote(text)[1:-1], "${", context.text[part.start : part.end], "}"]
            text = ""
    return f"'{''.join(pieces)}{quote(text)[1:]}"
