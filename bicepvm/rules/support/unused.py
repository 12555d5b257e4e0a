"""The search that the three rules about unused declarations share."""

from collections.abc import Callable, Iterator

from bicepvm.binding.symbols import Resource
from bicepvm.diagnostics.finding import Finding, Fix, Message
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.edits import removal


def unused(kind: str, message: Message) -> Callable[[RuleContext], Iterator[Finding]]:
    """Return a `check` for unused declarations of this kind. Of resources, only existing ones."""

    def check(context: RuleContext) -> Iterator[Finding]:
        if not context.is_well_formed:
            return
        for symbol in context.bindings.unused(kind):
            is_deployed = isinstance(symbol, Resource) and not symbol.existing
            if not is_deployed and symbol.declaration is not None:
                fix = Fix("Remove it", (removal(context.text, symbol.declaration),))
                yield message.at(symbol.node, name=symbol.name, fix=fix)

    return check
