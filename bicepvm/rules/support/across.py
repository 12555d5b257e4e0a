"""What the rules about several resources share: examples, places and edits."""

import re
from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.origins import OriginWalker, origin_in
from bicepvm.binding.symbols import Bindings, Resource
from bicepvm.catalog.schema import PROVIDER, VERSION, ResourceType
from bicepvm.diagnostics.finding import Edit, Severity
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import Path
from bicepvm.rules.support.rule import RuleContext
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Spanned


def example(symbol: str, tail: str, *lines: str) -> str:
    body = "".join(f"  {each}\n" for each in lines)
    return f"resource {symbol} '{PROVIDER}{tail}@{VERSION}' = {{\n{body}}}\n\n"


def existing_example(symbol: str, tail: str) -> str:
    return f"resource {symbol} '{PROVIDER}{tail}@{VERSION}' existing = {{ name: '{symbol}' }}\n\n"


def deployments(
    context: RuleContext, *wanted: ResourceType
) -> Iterator[tuple[str, list[Instance]]]:
    """What each rehearsal writes of these types, after the words that begin its messages.

    Resources of different rehearsals may never be deployed together, so they are kept apart.
    """
    for number, rehearsal in enumerate(context.rehearsals):
        written = [
            each
            for each in rehearsal.instances
            if each.type in wanted and each.deploys is not False and not each.symbol.existing
        ]
        written.sort(key=lambda each: each.symbol.node.start)
        yield "With the default parameter values: " if number else "", written


def deploy_together(context: RuleContext, first: Instance, second: Instance) -> bool:
    """Whether one of them cannot be deployed without the other."""
    if first.deploys is True or second.deploys is True:
        return True
    text = context.template.source.text
    one, other = (None if each.symbol.loop else each.symbol.condition for each in (first, second))
    return bool(one and other and text[one.start : one.end] == text[other.start : other.end])


def place_of(context: RuleContext, instance: Instance, path: Path) -> Node:
    """The text of a value. For one that a loop's item supplies, that is in the loop's array."""
    node, loop = context.origin(instance, *path).value, instance.symbol.loop
    if loop is None or not loop.variables or instance.index is None:
        return node
    base, steps = (node.base, node.steps) if isinstance(node, tree.Access) else (node, [])
    targets = context.bindings.targets
    if targets.get(base) is not targets.get(loop.variables[0]):
        return node
    array = OriginWalker(context.bindings).past_names(loop.source)
    given = targets.get(array)
    if given and given.kind == symbols.PARAMETER and given.value and context.assumes_defaults:
        array = given.value
    if not isinstance(array, tree.ArrayLiteral) or any(each.operator != "." for each in steps):
        return node
    found = origin_in(context.bindings, array, (instance.index, *(each.name for each in steps)))
    return found.value if found.is_exact else node


def is_well_formed(bindings: Bindings) -> bool:
    """After a mistake in syntax or in a name, what refers to what is a guess."""
    findings = (*bindings.file.findings, *bindings.findings)
    return not any(each.severity is Severity.ERROR for each in findings)


def depends_on_addition(
    text: str, waiting: Resource, awaited: Resource, after: Node | None
) -> Edit | None:
    """Extends a `dependsOn` that is written as an array, or starts one after the given property."""
    waits = waiting.field("dependsOn")
    if isinstance(waits, tree.ArrayLiteral):
        at = waits.items[-1].end if waits.items else waits.start + 1
        return Edit(at, at, ", " * bool(waits.items) + awaited.label)
    if waits is not None or after is None:
        return None
    indent = text[text.rfind("\n", 0, after.start) + 1 : after.start]
    line_break = "\r\n" if "\r\n" in text else "\n"
    gap = ", " if indent.strip() else line_break + indent
    return Edit(after.end, after.end, f"{gap}dependsOn: [{awaited.label}]")


def removal(text: str, span: Spanned) -> Edit:
    """Takes an item's comma with it, and its line if nothing else is on that."""
    start, end = span.start, span.end
    before = text[max(0, start - 200) : start]
    if comma := re.compile(r"[ \t]*,[ \t]*").match(text, end):
        end = comma.end()
    elif before.rstrip(" \t").endswith(","):
        return Edit(start - len(before) + before.rindex(","), end, "")
    indent = before.rpartition("\n")[2]
    if not indent.strip() and (rest := re.compile(r"[ \t]*\r?\n").match(text, end)):
        start, end = start - len(indent), rest.end()
    return Edit(start, end, "")
