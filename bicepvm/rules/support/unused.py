"""The search that the three rules about unused declarations share."""

from collections.abc import Iterator

from bicepvm.binding.symbols import Resource
from bicepvm.diagnostics.finding import Finding, Fix, Message
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.edits import removal


def unused(context: RuleContext, kind: str, message: Message) -> Iterator[Finding]:
    """Report each declaration of this kind that nothing uses. Of resources, only existing ones."""
    if not context.is_well_formed:
        return
    used = {each for symbol in context.bindings.symbols for each in symbol.uses}
    for symbol in context.bindings.of_kind(kind):
        is_deployed = isinstance(symbol, Resource) and not symbol.existing
        if symbol not in used and not is_deployed and symbol.declaration is not None:
            fix = Fix("Remove it", (removal(context.text, symbol.declaration),))
            yield message.at(symbol.node, name=symbol.name, fix=fix)
