"""A `${name}` in a multi-line string, where it stays text."""

import re
from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.diagnostics.finding import Edit, Finding, Fix, warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import FileContext
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Span

_ZONE = "param zone string\n\n"
CODE = warning(
    "verbatim-interpolation",
    "Interpolation in a multi-line string",
    "Text between triple quotes is taken as it stands, so ${name} is not replaced by a value. "
    "Write a placeholder, and fill it in with replace().",
    _ZONE + examples.step("set", "field: zone", "value: ${zone}"),
    _ZONE
    + examples.step("set", "field: zone", "value: __ZONE__")
    .replace(": '''", ": replace('''")
    .replace("\n'''", "\n''', '__ZONE__', zone)"),
)
_ONLY_TEXT = CODE.message(
    "A multi-line string does not interpolate, so this stays text and is not the value of "
    "{name:public}. Fill it in with replace()."
)
_HOLE = r"\$\{ *((?:\w+\()*([A-Za-z_]\w*)[^{}\r\n]{0,200})\}"
_VALUES = (symbols.PARAMETER, symbols.VARIABLE, symbols.RESOURCE)


def _strings(text: str, statements: list[Node]) -> Iterator[tuple[Node, frozenset[str]]]:
    """Each multi-line string that may hold a hole, with the loop and lambda variables in scope."""
    pending = [(each, frozenset[str]()) for each in statements]
    while pending:
        node, local = pending.pop()
        first = text.find("'''", node.start, node.end)
        if first < 0 or text.find("${", first, text.rfind("'''", first, node.end)) < 0:
            continue
        if isinstance(node, tree.Loop | tree.Lambda):
            local |= {each.text for each in node.variables}
        if isinstance(node, tree.Literal) and first == node.start:
            yield node, local
        pending += [(each, local) for each in node.children()]


def _filling(string: Node, hole: re.Match[str], bindings: symbols.Bindings) -> Fix | None:
    if not re.fullmatch(r"[\w.]+", hole[1]):
        return None
    replace, to_text = bindings.built_in("replace"), bindings.built_in("string")
    closing = f", '\\{hole[0]}', {to_text}({hole[1]}))"
    edits = Edit(string.start, string.start, f"{replace}("), Edit(string.end, string.end, closing)
    return Fix("Fill it in with replace()", edits)


def check(context: FileContext) -> Iterator[Finding]:
    text, scope = context.text, context.bindings.scope
    strings = list(_strings(text, list(context.bindings.file.statements)))
    # A template that spells out a placeholder, or builds them, replaces it itself.
    if not strings or "\\${${" in text:
        return
    replaced = set(re.findall(r"(?:\\|, *''')(\$\{[^{}\r\n]{1,200}\})'", text))
    for string, local in strings:
        for hole in re.compile(_HOLE).finditer(text, string.start, string.end):
            name = hole[2]
            is_value = name in local or (name in scope and scope[name].kind in _VALUES)
            if is_value and hole[0] not in replaced:
                fix = _filling(string, hole, context.bindings)
                yield _ONLY_TEXT.at(Span(*hole.span()), name=name, fix=fix)
