"""Binds what a file takes from others: imports, and the bodies and outputs of modules."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from bicepvm import graphs
from bicepvm.binding import symbols
from bicepvm.binding.origins import MOST_HOPS, OriginWalker
from bicepvm.binding.references import ANYWHERE, DEPENDS_ON, ONCE_ONLY, Resolver
from bicepvm.binding.symbols import (
    Bindings,
    Imported,
    Linked,
    Module,
    Namespace,
    Resource,
    Symbol,
    TemplateTest,
)
from bicepvm.diagnostics import build_codes as codes
from bicepvm.diagnostics import test_codes
from bicepvm.diagnostics.finding import Finding
from bicepvm.model import kinds
from bicepvm.model.strings import quote
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import listing, shorten

# Gives the file at a path, or why it cannot be used.
Linker = Callable[[tree.Literal], Linked | Finding]

MODULE_KEYS = ("name", "params", "dependsOn")
TEST_KEYS = ("params", "env", "snapshot", "refused")


def link(bindings: Bindings, path: Node | None, linker: Linker | None) -> Linked | None:
    bindings.needs_build = True
    if not isinstance(path, tree.Literal) or linker is None:
        return None
    found = linker(path)
    if isinstance(found, Finding):
        bindings.report(found)
        return None
    bindings.links[path] = found
    return found


def declare_import(resolver: Resolver, statement: tree.Import, linker: Linker | None) -> None:
    bindings = resolver.bindings
    file = link(bindings, statement.path, linker)
    for item in statement.items:
        local = item.alias or item.name
        assert local is not None
        symbol = Symbol(symbols.SKIPPED, local)
        if file is not None and item.name is None:
            symbol = Namespace(local, file)
        elif file is not None and item.name is not None:
            if original := file.exports.get(item.name.text):
                symbol = Imported(local, file, original)
                bindings.foreign[item.name] = file, original
            else:
                bindings.report(_not_exported(bindings, item.name, file))
        resolver.declare(symbol, bindings.scope)


def _not_exported(bindings: Bindings, name: tree.Name, file: Linked) -> Finding:
    hint, fix = bindings.speller.suggest(name.text, name, file.exports)
    if name.text in file.bindings.scope:
        hint, fix = " Put @export() above it there.", None
    return codes.NOT_EXPORTED.at(name, path=file.path, name=name.text, hint=hint, fix=fix)


def declare_test(
    bindings: Bindings, declaration: tree.Declaration, linker: Linker | None
) -> TemplateTest:
    path = declaration.type
    is_of_parameters = isinstance(path, tree.Literal) and str(path.value).endswith(".bicepparam")
    test = TemplateTest(declaration, link(bindings, None if is_of_parameters else path, linker))
    if test.loop or test.condition:
        bindings.report(test_codes.NO_LOOP.at(test.node))
    return test


def bind_module_body(resolver: Resolver, module: Module) -> None:
    """The loop's variables must be in scope."""
    body, bindings = module.body, resolver.bindings
    if body is None:
        module.broken = True
        return
    resolver.check_keys(body)
    module.broken |= body.incomplete
    is_test = isinstance(module, TemplateTest)
    keys = TEST_KEYS if is_test else MODULE_KEYS
    unknown_key = test_codes.UNKNOWN_KEY if is_test else codes.UNKNOWN_MODULE_KEY
    for each in body.properties:
        resolver.resolve(each.value, module, DEPENDS_ON if each.name == "dependsOn" else ANYWHERE)
        if each.name is not None and each.name in keys:
            module.fields[each.name] = each
            continue
        key = each.name or "…"
        hint, fix = bindings.speller.suggest(key, each.key, _not_in(body, keys))
        if key == "scope":
            hint = " Every resource belongs to the tenant, so leave it out."
        bindings.report(unknown_key.at(each.key, key=quote(shorten(key)), hint=hint, fix=fix))
        module.broken = True
    for extra in body.extras:
        if isinstance(extra, tree.Spread):
            bindings.report(codes.SPREAD_IN_BODY.at(extra, key="params"))
        elif isinstance(extra, tree.Declaration):
            bindings.report(unknown_key.at(extra, key="a resource", hint=""))


class Argument(NamedTuple):
    """A parameter's value or, unless `is_exact`, an object that may have it."""

    node: Node
    is_exact: bool


def arguments_for(bindings: Bindings, module: Module, name: str) -> list[Argument]:
    """The sources of a parameter's value. The first that has it counts."""
    walker = OriginWalker(bindings)
    found: list[Argument] = []
    given = module.field("params")
    pending: list[Node] = [given] if given else []
    for _ in range(MOST_HOPS + len(pending)):
        if not pending:
            return found
        written = pending.pop()
        if isinstance(written, tree.Property):
            return [*found, Argument(written.value, is_exact=True)]
        node = walker.past_names(written)
        if isinstance(node, tree.ObjectLiteral) and all(each.name for each in node.properties):
            for each in node.members():
                if isinstance(each, tree.Spread):
                    pending.append(each.operand)
                elif isinstance(each, tree.Property) and each.name == name:
                    pending.append(each)
        else:
            found.append(Argument(written, is_exact=False))
    return [Argument(given, is_exact=False)] if given else []


def _not_in(written: tree.ObjectLiteral, keys: Iterable[str]) -> Iterator[str]:
    """The keys that the object does not have yet."""
    given = {each.name for each in written.properties}
    yield from (each for each in keys if each not in given)


def check_arguments(bindings: Bindings, module: Module) -> Iterator[Finding]:
    """Report the parameters that a module does not have, and those that it lacks a value for."""
    if module.file is None or module.broken:
        return
    declared, given = module.declared(symbols.PARAMETER), module.field("params")
    is_misspelt = False
    for each in given.properties if isinstance(given, tree.ObjectLiteral) else ():
        if each.name in declared:
            bindings.foreign[each.key] = module.file, declared[each.name]
        elif each.name is not None and "refused" not in module.fields:
            assert isinstance(given, tree.ObjectLiteral)
            hint, fix = bindings.speller.suggest(each.name, each.key, _not_in(given, declared))
            is_misspelt = is_misspelt or bool(fix)
            yield codes.UNKNOWN_PARAMETER.at(
                each.key, path=module.file.path, name=shorten(each.name), hint=hint, fix=fix
            )
    if isinstance(module, TemplateTest):
        # An environment may give the rest.
        return
    missing = []
    for name, parameter in declared.items():
        if arguments_for(bindings, module, name):
            continue
        if function := once_only_call(parameter):
            yield codes.ONCE_ONLY_DEFAULT.at(module.node, name=name, function=function)
        elif parameter.value is None and not parameter.type.kinds & kinds.NULL:
            missing.append(quote(name))
    is_unread = isinstance(given, tree.ObjectLiteral) and given.incomplete
    if missing and not is_misspelt and not is_unread:
        yield codes.MISSING_ARGUMENTS.at(module.node, module=module.name, names=listing(missing))


def once_only_call(parameter: Symbol) -> str | None:
    """The function in its default that only a real parameter may call, if any."""
    nodes = parameter.value.walk() if parameter.value and parameter.reads_environment else ()
    calls = (each.name.text for each in nodes if isinstance(each, tree.Call))
    return next((each for each in calls if each in ONCE_ONLY), None)


def check_constants(bindings: Bindings) -> Iterator[Finding]:
    """Report each function and exported variable that leads to a parameter or a resource."""
    for symbol in bindings.symbols:
        if not (symbol.kind == symbols.FUNCTION or symbol.is_exported) or symbol.broken:
            continue
        for used, mention in symbol.uses.items():
            if used.kind == symbols.FUNCTION:
                continue
            behind = graphs.reachable([used], lambda each: each.uses)
            cause = next(
                (e for e in behind if isinstance(e, Resource) or e.kind == symbols.PARAMETER), None
            )
            if cause is not None:
                what = (
                    used.a_kind if cause is used else f"which needs the {cause.kind} '{cause.name}'"
                )
                is_function = symbol.kind == symbols.FUNCTION
                message = codes.NOT_IN_FUNCTION if is_function else codes.EXPORT_READS
                yield message.at(mention, name=used.name, what=what)
