"""An interpolation of nothing but one string."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.diagnostics.finding import Edit, Finding, Fix, warning
from bicepvm.model import kinds
from bicepvm.rules.support.context import FileContext
from bicepvm.rules.support.guards import symbols_in
from bicepvm.syntax import tree

CODE = warning(
    "needless-interpolation",
    "Interpolation of a string alone",
    "With no text around it, interpolation only turns a value into a string, and this is one.",
    "param site string\n\noutput label string = '${site}'",
    "param site string\n\noutput label string = site",
)
_ALREADY_TEXT = CODE.message("This is a string already. Leave out the quotes and the ${{}}.")


def check(context: FileContext) -> Iterator[Finding]:
    typing, bindings = context.template.typing, context.bindings
    if not context.is_well_formed or not typing.lone_holes:
        return
    # The tenant may hold null for any property, and interpolation makes that ''.
    from_tenant: set[symbols.Symbol] = set()
    # `!` takes null out of a type, but not out of the value.
    asserted: set[symbols.Symbol] = set()
    for symbol in bindings.ordered:
        value = symbol.value if symbol.kind == symbols.VARIABLE else None
        if value and (_asserts_not_null(value) or not asserted.isdisjoint(symbol.uses)):
            asserted.add(symbol)
        if symbol.kind == symbols.RESOURCE or not from_tenant.isdisjoint(symbol.uses):
            from_tenant.add(symbol)
    for node, hole in typing.lone_holes.items():
        resource, steps = bindings.resource_at(hole)
        is_property = resource is not None and any(each.name == "properties" for each in steps)
        if typing.of(hole).kinds != kinds.STRING or is_property:
            continue
        named = symbols_in(bindings, hole)
        if _asserts_not_null(hole) or not asserted.isdisjoint(named):
            continue
        opening, closing = ("(", ")") if isinstance(hole, tree.Binary | tree.Ternary) else ("", "")
        edits = (Edit(node.start, hole.start, opening), Edit(hole.end, node.end, closing))
        is_tight = (node.end - node.start) - (hole.end - hole.start) == len("'${}'")
        is_sure = not any(each in from_tenant or each.kind == symbols.LOCAL for each in named)
        fix = Fix("Remove the interpolation", edits, safe=is_tight and is_sure)
        yield _ALREADY_TEXT.at(node, fix=fix)


def _asserts_not_null(node: tree.Node) -> bool:
    return any(isinstance(each, tree.Step) and each.operator == "!" for each in node.walk())
