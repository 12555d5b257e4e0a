"""Binds a file: declares its names, resolves every reference and orders the declarations."""

from collections.abc import Iterable, Mapping, Set
from typing import Final

from bicepvm.binding import cycles, resources, reuse, symbols
from bicepvm.binding.declared_types import TypeResolver
from bicepvm.binding.decorators import EXPORTABLE, RESOURCE_LOOP, bind_decorators, has_decorator
from bicepvm.binding.references import ANYWHERE, CONSTANT, DEFAULT, Resolver
from bicepvm.binding.reuse import Linker
from bicepvm.binding.symbols import Bindings, DeclaredFunction, Module, Resource, Symbol
from bicepvm.diagnostics import name_codes, resource_codes, syntax_codes, unsupported_codes
from bicepvm.diagnostics.finding import Finding, replacement
from bicepvm.functions import FUNCTIONS
from bicepvm.functions.registry import Function
from bicepvm.model import kinds
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Span, SpanIndex

SYMBOL_KINDS: Final = {
    "param": symbols.PARAMETER,
    "var": symbols.VARIABLE,
    "resource": symbols.RESOURCE,
    "output": symbols.OUTPUT,
    "metadata": symbols.METADATA,
    "type": symbols.TYPE,
    "module": symbols.MODULE,
    "func": symbols.FUNCTION,
    "test": symbols.TEST,
    "assert": symbols.ASSERTION,
}
_NAMELESS: Final = ("using", "extends")
_CASELESS: Final = (symbols.PARAMETER, symbols.VARIABLE, symbols.TYPE)
# In a parameter file, the values of the one that it extends.
BASE: Final = "base"
_PLACES: Final = {symbols.PARAMETER: DEFAULT, symbols.METADATA: CONSTANT}


def bind_template(
    file: tree.File, functions: Mapping[str, Function] = FUNCTIONS, linker: Linker | None = None
) -> Bindings:
    return _Binder(file, functions, _PLACES, linker).run()


def bind_again(file: tree.File, earlier: Bindings, stale: Set[Node]) -> Bindings:
    """Bind a new version of a file, reusing the symbols and tables of `earlier`.

    Nothing is reused for the `stale` nodes. Those are whole statements: all that changed or had a
    finding, and all that lead to one.
    """
    binder = _Binder(file, FUNCTIONS, _PLACES)
    binder.take_over(earlier, stale)
    return binder.run()


def bind_parameter_file(
    file: tree.File, functions: Mapping[str, Function], linker: Linker
) -> Bindings:
    """Bind a `.bicepparam` file, where a parameter's value may use anything in the file."""
    binder = _Binder(file, functions, {}, linker)
    if declarations_with(file, "extends"):
        binder.implicit[BASE] = Symbol(symbols.VARIABLE, tree.Name(0, 0, BASE))
    return binder.run()


def bind_with_names(file: tree.File, names: Iterable[str]) -> Bindings:
    """Bind a lone expression, to whose evaluator the caller will give these names' values."""
    binder = _Binder(file, FUNCTIONS, {})
    binder.implicit = {each: Symbol(symbols.VARIABLE, tree.Name(0, 0, each)) for each in names}
    return binder.run()


def declarations_with(file: tree.File, keyword: str) -> list[tree.Declaration]:
    return [s for s in file.statements if isinstance(s, tree.Declaration) and s.keyword == keyword]


def bind_expression(expression: Node, template: Bindings) -> list[Finding]:
    """Bind a lone expression as if it were one of the template's variables."""
    own_findings, template.findings = template.findings, []
    Resolver(template, FUNCTIONS).resolve(expression, Symbol(symbols.VARIABLE, None))
    found, template.findings = template.findings, own_findings
    return found


def _without_echoes(garbled: list[Span], findings: list[Finding]) -> list[Finding]:
    """Drop the echoes of syntax errors. A repeated name is none: its twin is reported too."""
    misread = SpanIndex(garbled)
    return [
        each
        for each in findings
        if not misread.overlap(Span(each.start, each.start + 1))
        or each.code == name_codes.BCP028.id
    ]


def _nested_declarations(resource: Resource) -> list[tree.Declaration]:
    extras = resource.body.extras if resource.body else []
    return [each for each in extras if isinstance(each, tree.Declaration)]


class _Binder:
    """One binding of one file. `places` restricts what each kind of declaration may refer to."""

    def __init__(
        self,
        file: tree.File,
        functions: Mapping[str, Function],
        places: Mapping[str, str],
        linker: Linker | None = None,
    ) -> None:
        self.linker = linker
        # Names that are in scope unless the file declares them.
        self.implicit: dict[str, Symbol] = {}
        self.bindings = Bindings(file)
        self.resolver = Resolver(self.bindings, functions)
        self.places = places
        self._kept: dict[Node | None, Symbol] = {}

    def take_over(self, earlier: Bindings, stale: Set[Node]) -> None:
        bindings = self.bindings
        self._kept = {s.declaration: s for s in earlier.symbols if s.declaration not in stale}
        bindings.targets, bindings.calls = earlier.targets, earlier.calls
        for node in stale:
            bindings.targets.pop(node, None)
            bindings.calls.pop(node, None)
        bindings.invalid = earlier.invalid - stale
        bindings.local_sources = {s: n for s, n in earlier.local_sources.items() if n not in stale}
        bindings.decorations = [each for each in earlier.decorations if each.argument not in stale]

    def run(self) -> Bindings:
        bindings = self.bindings
        self._declare_all()
        unbound = [each for each in bindings.symbols if each.declaration not in self._kept]
        TypeResolver(self.resolver).run(unbound)
        for symbol in unbound:
            self._bind_decorators(symbol)
            if isinstance(symbol, DeclaredFunction):
                self._bind_function(symbol)
            elif not isinstance(symbol, Resource):
                self.resolver.resolve(symbol.value, symbol, self.places.get(symbol.kind, ANYWHERE))
            elif symbol.enclosing is None:
                self._bind_resource(symbol)
        for symbol in unbound:
            if isinstance(symbol, Module):
                bindings.findings += reuse.check_arguments(bindings, symbol)
            elif isinstance(symbol, Resource):
                resources.bind_parent(bindings, symbol)
        bindings.ordered = cycles.in_order(bindings, bindings.symbols, lambda each: each.uses)
        self._check_loop_sources()
        if bindings.needs_build:
            bindings.findings += reuse.check_constants(bindings)
        bindings.findings = _without_echoes(bindings.file.garbled, bindings.findings)
        return bindings

    def _declare_all(self) -> None:
        bindings = self.bindings
        scopes: dict[str, dict[str, Symbol]] = {
            kind: {} for kind in (symbols.OUTPUT, symbols.METADATA, symbols.ASSERTION)
        }
        target_scopes = []
        for statement in bindings.file.statements:
            if isinstance(statement, tree.Import):
                reuse.declare_import(self.resolver, statement, self.linker)
            if not isinstance(statement, tree.Declaration) or statement.keyword in _NAMELESS:
                continue
            if statement.keyword == "targetScope":
                target_scopes.append(statement)
            elif statement.keyword == "resource":
                self._declare_resource(statement, None)
            elif statement.keyword == "module":
                file = reuse.link(bindings, statement.type, self.linker)
                self._declare(Module(statement, file), bindings.scope)
            elif statement.keyword == "test":
                self._declare(reuse.declare_test(bindings, statement, self.linker), bindings.scope)
            elif statement.keyword == "func":
                bindings.needs_build = True
                self._declare(DeclaredFunction(statement), bindings.scope)
            else:
                kind = SYMBOL_KINDS[statement.keyword]
                symbol = self._kept.get(statement) or Symbol(kind, statement.name, statement)
                self._declare(symbol, scopes.get(symbol.kind, bindings.scope))
        self._check_case(bindings.scope)
        self._check_target_scopes(target_scopes)
        for word, symbol in self.implicit.items():
            bindings.scope.setdefault(word, symbol)
        for statement in bindings.file.statements:
            if isinstance(statement, tree.Skipped):
                for name in statement.names:
                    bindings.scope.setdefault(name.text, Symbol(symbols.SKIPPED, name))

    def _declare(self, symbol: Symbol, scope: dict[str, Symbol]) -> None:
        self.bindings.symbols.append(symbol)
        self.resolver.declare(symbol, scope)
        if not symbol.name:
            symbol.broken = True

    def _declare_resource(self, declaration: tree.Declaration, enclosing: Resource | None) -> None:
        kept = self._kept.get(declaration)
        resource = kept if isinstance(kept, Resource) else Resource(declaration, enclosing)
        self._declare(resource, enclosing.children if enclosing else self.bindings.scope)
        if enclosing is not None:
            self.bindings.nested_labels.setdefault(resource.name, resource.label)
        if kept is None:
            resources.bind_type(self.bindings, resource)
        for nested in _nested_declarations(resource):
            self._declare_resource(nested, resource)

    def _check_case(self, scope: dict[str, Symbol]) -> None:
        """Bicep refuses two parameters, or two variables, whose names differ only in case."""
        seen: dict[tuple[str, str], Symbol] = {}
        for symbol in scope.values():
            first = seen.setdefault((symbol.kind, symbol.name.lower()), symbol)
            if first is not symbol and symbol.kind in _CASELESS:
                what = f"names that differ only in case ('{first.name}', '{symbol.name}')"
                self.bindings.report(syntax_codes.UNDESCRIBED.at(symbol.node, what=what))

    def _check_target_scopes(self, declarations: list[tree.Declaration]) -> None:
        for declaration in declarations:
            value = declaration.value and tree.ungrouped(declaration.value)
            is_tenant = isinstance(value, tree.Literal) and value.value == "tenant"
            if value is not None and not is_tenant and not isinstance(value, tree.Invalid):
                fix = replacement(value, "'tenant'")
                self.bindings.report(unsupported_codes.WRONG_SCOPE.at(value, fix=fix))
            if len(declarations) > 1:
                span = Span(declaration.start, declaration.start + len(declaration.keyword))
                self.bindings.report(name_codes.DUPLICATE_NAME.at(span, name=declaration.keyword))

    def _bind_decorators(self, symbol: Symbol) -> None:
        assert symbol.declaration is not None
        is_loop = isinstance(symbol, Resource) and symbol.loop is not None
        place = symbols.RESOURCE if isinstance(symbol, Module) else symbol.kind
        place = symbols.VARIABLE if place == symbols.ASSERTION else place
        decorators = symbol.declaration.decorators
        bind_decorators(
            self.resolver, decorators, RESOURCE_LOOP if is_loop else place, symbol.declared_type
        )
        symbol.is_exported = place in EXPORTABLE and has_decorator(decorators, "export")
        admitted = symbol.type.kinds
        is_nullable = admitted & kinds.NULL and admitted != kinds.ANY
        if symbol.kind == symbols.PARAMETER and is_nullable and symbol.value is not None:
            what = "a default on a nullable parameter"
            self.bindings.report(syntax_codes.UNDESCRIBED.at(symbol.value, what=what))

    def _bind_function(self, function: DeclaredFunction) -> None:
        if isinstance(function.value, tree.Function):
            names: dict[str, Symbol] = {}
            for each in function.parameters:
                self.resolver.declare(each, names)
            with self.resolver.scope(names):
                self.resolver.resolve(function.value.body, function)

    def _bind_resource(self, resource: Resource) -> None:
        resolver, loop = self.resolver, resource.loop
        variables = {}
        if loop is not None:
            resolver.resolve(loop.source, resource)
            variables = resolver.locals(loop.variables, loop.source)
        with resolver.scope(variables):
            resolver.resolve(resource.condition, resource)
            if isinstance(resource, Module):
                reuse.bind_module_body(resolver, resource)
                return
            with resolver.scope(resource.children):
                resources.bind_body(resolver, resource)
                for nested in _nested_declarations(resource):
                    if nested.name is not None:
                        child = self.bindings.targets[nested.name]
                        assert isinstance(child, Resource)
                        self._bind_resource(child)

    def _check_loop_sources(self) -> None:
        """Report each resource loop whose array depends on a resource, and so on the tenant."""
        # Each variable that leads to a resource, and that resource.
        leads_to: dict[Symbol, Symbol] = {}
        for symbol in self.bindings.ordered:
            if isinstance(symbol, Resource):
                if symbol.loop is not None and not symbol.broken:
                    self._check_loop_source(symbol, symbol.loop.source, leads_to)
                leads_to[symbol] = symbol
            elif not symbol.broken:
                reached = next((leads_to[each] for each in symbol.uses if each in leads_to), None)
                if reached is not None:
                    leads_to[symbol] = reached

    def _check_loop_source(
        self, resource: Resource, source: Node, leads_to: dict[Symbol, Symbol]
    ) -> None:
        for node in source.walk():
            if node in self.bindings.invalid:
                return
            read, steps = self.bindings.resource_at(node)
            reached = read or leads_to.get(self.bindings.targets.get(node, resource))
            if reached is not None:
                member = next((each for each in steps if each.operator == "."), None)
                if isinstance(node, tree.Access) and node.base in self.bindings.invalid:
                    return
                span = Span(node.start, member.end if read and member else node.end)
                self.bindings.report(resource_codes.RUNTIME_LOOP.at(span, resource=reached.name))
                self.bindings.invalid.add(source)
                return
