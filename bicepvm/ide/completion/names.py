"""Completion of the names that an expression can use: symbols, functions and resources' ids."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Linked, Resource, Symbol
from bicepvm.ide.completion.context import CompletionContext
from bicepvm.ide.completion.item import BEST, BUILT_IN, DECLARED, FITTING, CompletionItem
from bicepvm.ide.document import ParameterDocument
from bicepvm.ide.markdown import prose
from bicepvm.ide.signature_help import declared_help
from bicepvm.model import kinds, types
from bicepvm.model.type_text import type_text
from bicepvm.typecheck.expected import Expected
from bicepvm.typecheck.inference import without_literals

_KINDS = {
    symbols.PARAMETER: "Field",
    symbols.RESOURCE: "Interface",
    symbols.MODULE: "Module",
    symbols.NAMESPACE: "Module",
    symbols.TYPE: "Class",
}


def _is_constant(context: CompletionContext) -> bool:
    """Whether the cursor is in a value that may refer to no declaration."""
    return context.in_decorator or context.keyword in ("metadata", "targetScope")


def _is_default(context: CompletionContext) -> bool:
    """Whether the cursor is in a parameter's default."""
    return context.keyword == "param" and not isinstance(context.document, ParameterDocument)


def _visible(context: CompletionContext) -> Iterator[Symbol]:
    """The document's own symbols, but not the one being declared."""
    if _is_constant(context):
        return
    scope = context.document.bindings.scope
    declaration = context.declaration
    own = declaration.name.text if declaration and declaration.name else ""
    is_output = context.keyword == "output"
    allowed = [symbols.FUNCTION, symbols.NAMESPACE]
    if context.keyword != "func":
        allowed += [symbols.PARAMETER]
    if not _is_default(context):
        allowed += [symbols.VARIABLE]
        allowed += (
            [] if context.keyword == "func" else [symbols.RESOURCE, symbols.MODULE, symbols.TEST]
        )
    for symbol in scope.values():
        is_unread = context.document.secrets.within(symbol.node)
        if symbol.kind in allowed and (is_output or symbol.name != own) and not is_unread:
            yield symbol
    for enclosing in context.resources[:-1]:
        parent = scope.get(enclosing.name)
        scope = parent.children if isinstance(parent, Resource) else {}
        yield from (each for each in scope.values() if each.name != own)


def symbol_items(context: CompletionContext, expected: Expected) -> Iterator[CompletionItem]:
    """The symbols in scope. Those of a fitting type rank first."""
    typed = [(each, context.typing.of_symbol(each)) for each in reversed(context.locals)]
    typed += [(each, context.document.typing.of_symbol(each)) for each in _visible(context)]
    for symbol, symbol_type in typed:
        fits = expected.kinds != kinds.ANY and symbol_type.kinds & expected.kinds & ~kinds.NULL
        rank = FITTING if fits or symbol.kind == symbols.LOCAL else DECLARED
        if expected.secret:
            rank = BEST if types.holds_secure(symbol_type) else DECLARED
        yield _symbol_item(context, symbol, symbol_type, rank)


def export_items(context: CompletionContext, file: Linked) -> Iterator[CompletionItem]:
    for symbol in file.exports.values():
        yield _symbol_item(context, symbol, file.type_of(symbol), BEST)


def _symbol_item(
    context: CompletionContext, symbol: Symbol, symbol_type: types.Type, rank: int
) -> CompletionItem:
    if signature := declared_help(symbol):
        is_called = context.declaration is not None and not context.line_after.startswith("(")
        snippet = f"{symbol.name}($0)" if is_called else ""
        return CompletionItem(
            symbol.name, "Function", rank, snippet, signature.label, signature.documentation
        )
    detail = type_text(without_literals(symbol_type), 1)
    about = types.description_of(symbol_type) or prose(symbol.description)
    return CompletionItem(symbol.name, _KINDS.get(symbol.kind, "Variable"), rank, "", detail, about)


def function_items(
    context: CompletionContext, *, qualified: bool = False
) -> Iterator[CompletionItem]:
    """The functions that may be called here. `qualified` says that `sys.` is written already."""
    refused: tuple[str, ...] = ("deployment",) if _is_default(context) else ("newGuid", "utcNow")
    if _is_constant(context) and not isinstance(context.document, ParameterDocument):
        refused = ("newGuid", "utcNow", "deployment", "tenant")
    hiding = {*context.document.bindings.scope, *(each.name for each in context.locals)}
    hiding.update(name for each in context.resources for name in each.children)
    for name, function in context.document.functions.items():
        if name in refused:
            continue
        is_hidden = not qualified and name in hiding
        parentheses = "($0)" if function.parameters else "()"
        call = "" if context.line_after.startswith("(") else parentheses
        label = f"sys.{name}" if is_hidden else name
        yield CompletionItem(
            label, "Function", BUILT_IN, label + call, function.signature, function.summary
        )


def reference_items(context: CompletionContext, expected: Expected) -> Iterator[CompletionItem]:
    """The ids, or the symbols, of the resources whose type belongs here."""
    type_names = expected.ids_of or expected.symbols_of
    if not type_names or _is_constant(context) or _is_default(context):
        return
    own = [each.label for each in context.resources]
    index = next(
        (s.name for s in reversed(context.locals) if context.typing.of_symbol(s) is types.INT), "0"
    )
    for resource in context.document.bindings.symbols:
        if not isinstance(resource, Resource) or resource.resource_type is None:
            continue
        is_own = bool(own) and f"{resource.label}::".startswith(f"{own[-1]}::")
        if resource.resource_type.short_name not in type_names or is_own or not resource.name:
            continue
        # A whole loop can be waited for; anything else is about one of its items.
        is_indexed = resource.loop is not None and len(expected.symbols_of) <= 1
        member = ".id" if expected.ids_of else ""
        label = f"{resource.label}[{index}]{member}" if is_indexed else resource.label + member
        snippet = f"{resource.label}[${{1:{index}}}]{member}" if is_indexed else ""
        yield CompletionItem(label, "Reference", BEST, snippet, resource.resource_type.name)
