"""The search that the three rules about unused declarations share."""

from collections.abc import Iterator

from bicepvm.binding.symbols import Resource
from bicepvm.diagnostics.finding import Finding, Fix, Message
from bicepvm.rules.support import across
from bicepvm.rules.support.rule import RuleContext


def unused(context: RuleContext, kind: str, message: Message) -> Iterator[Finding]:
    bindings = context.bindings
    candidates = {
        each: None
        for each in bindings.of_kind(kind)
        if not isinstance(each, Resource) or each.existing
    }
    if not candidates or not across.is_well_formed(bindings):
        return
    used = set().union(*(each.uses for each in bindings.symbols))
    for symbol in candidates:
        if symbol not in used and symbol.declaration is not None:
            edit = across.removal(context.template.source.text, symbol.declaration)
            yield message.at(symbol.node, name=symbol.name, fix=Fix("Remove it", (edit,)))
