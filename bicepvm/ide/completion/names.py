"""Offers the names that an expression can use: symbols, functions and resources' ids."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Resource, Symbol
from bicepvm.ide.completion.item import BEST, BUILT_IN, DECLARED, FITTING, Offer
from bicepvm.ide.completion.probe import Probe
from bicepvm.ide.document import ParameterDocument
from bicepvm.ide.mentions import functions_of
from bicepvm.model import kinds, types
from bicepvm.model.type_text import type_text
from bicepvm.syntax import tree
from bicepvm.typecheck.expected import Expected
from bicepvm.typecheck.shown_types import without_literals

_KINDS = {symbols.PARAMETER: "Field", symbols.RESOURCE: "Interface"}


def _is_constant(probe: Probe) -> bool:
    declaration = probe.declaration
    is_metadata = declaration is not None and declaration.keyword in ("metadata", "targetScope")
    return is_metadata or any(isinstance(each, tree.Decorator) for each in probe.path)


def _is_default(probe: Probe) -> bool:
    in_template = not isinstance(probe.document, ParameterDocument)
    return in_template and probe.declaration is not None and probe.declaration.keyword == "param"


def _visible(probe: Probe) -> Iterator[Symbol]:
    """The document's own symbols, but not the one being declared."""
    if _is_constant(probe):
        return
    scope = probe.document.bindings.scope
    declaration = probe.declaration
    own = declaration.name.text if declaration and declaration.name else ""
    is_output = declaration is not None and declaration.keyword == "output"
    allowed = (symbols.PARAMETER, symbols.VARIABLE, symbols.RESOURCE)[
        : 1 if _is_default(probe) else 3
    ]
    yield from (s for s in scope.values() if s.kind in allowed and (is_output or s.name != own))
    for enclosing in probe.resources[:-1]:
        parent = scope.get(enclosing.name)
        scope = parent.children if isinstance(parent, Resource) else {}
        yield from (each for each in scope.values() if each.name != own)


def symbol_offers(probe: Probe, expected: Expected) -> Iterator[Offer]:
    typed = [(each, probe.typing.of_symbol(each)) for each in reversed(probe.locals)]
    typed += [(each, probe.document.typing.of_symbol(each)) for each in _visible(probe)]
    for symbol, symbol_type in typed:
        fits = expected.kinds != kinds.ANY and symbol_type.kinds & expected.kinds & ~kinds.NULL
        rank = FITTING if fits or symbol.kind == symbols.LOCAL else DECLARED
        if expected.secret:
            rank = BEST if types.holds_secure(symbol_type) else DECLARED
        yield Offer(
            symbol.name,
            _KINDS.get(symbol.kind, "Variable"),
            rank,
            detail=type_text(without_literals(symbol_type), 1),
            documentation=types.description_of(symbol_type),
        )


def function_offers(probe: Probe, *, qualified: bool = False) -> Iterator[Offer]:
    """`qualified`: `sys.` is written already."""
    refused: tuple[str, ...] = ("deployment",) if _is_default(probe) else ("newGuid", "utcNow")
    if _is_constant(probe) and not isinstance(probe.document, ParameterDocument):
        refused = ("newGuid", "utcNow", "deployment", "tenant")
    for name, function in functions_of(probe.document).items():
        if name in refused:
            continue
        is_hidden = not qualified and name in probe.document.bindings.scope
        call = "" if probe.line_after.startswith("(") else "($0)" if function.parameters else "()"
        label = f"sys.{name}" if is_hidden else name
        yield Offer(label, "Function", BUILT_IN, label + call, function.signature, function.summary)


def reference_offers(probe: Probe, expected: Expected) -> Iterator[Offer]:
    """The ids, or the symbols, of the resources whose type belongs here."""
    tails = expected.ids_of or expected.symbols_of
    if not tails or _is_constant(probe) or _is_default(probe):
        return
    own = [each.label for each in probe.resources]
    index = next(
        (s.name for s in reversed(probe.locals) if probe.typing.of_symbol(s) is types.INT), "0"
    )
    for resource in probe.document.bindings.symbols:
        if not isinstance(resource, Resource) or resource.resource_type is None:
            continue
        is_own = bool(own) and f"{resource.label}::".startswith(f"{own[-1]}::")
        if resource.resource_type.tail not in tails or is_own or not resource.name:
            continue
        # A whole loop can be waited for; anything else is about one of its items.
        is_indexed = resource.loop is not None and len(expected.symbols_of) <= 1
        member = ".id" if expected.ids_of else ""
        label = f"{resource.label}[{index}]{member}" if is_indexed else resource.label + member
        snippet = f"{resource.label}[${{1:{index}}}]{member}" if is_indexed else ""
        yield Offer(label, "Reference", BEST, snippet, resource.resource_type.name)
