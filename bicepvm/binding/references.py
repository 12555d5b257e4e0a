"""Resolves the names and calls in expressions, and reports what cannot stand where it does."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any, Final

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Module, Namespace, Resource, Symbol
from bicepvm.diagnostics import build_codes, resource_codes, syntax_codes, unsupported_codes
from bicepvm.diagnostics import name_codes as codes
from bicepvm.diagnostics.finding import Finding, replacement
from bicepvm.diagnostics.spelling import did_you_mean
from bicepvm.functions.registry import Function
from bicepvm.model.strings import quote, upper
from bicepvm.syntax import tree
from bicepvm.syntax.tokens import LITERAL_WORDS
from bicepvm.syntax.tree import Node
from bicepvm.text import Span, count_of, listing, shorten

# Where an expression stands.
ANYWHERE: Final = "anywhere"
CONSTANT: Final = "constant"
DEFAULT: Final = "default"
DEPENDS_ON: Final = "dependsOn"

RESERVED_NAMES: Final = ("sys", "az")
FILE_FUNCTIONS: Final = (
    "loadTextContent",
    "loadJsonContent",
    "loadYamlContent",
    "loadFileAsBase64",
    "loadDirectoryFileInfo",
)
ONCE_ONLY: Final = ("newGuid", "utcNow")
ENVIRONMENT_FUNCTIONS: Final = (*ONCE_ONLY, "deployment", "tenant")


def argument_count(fewest: int, most: int | None, noun: str = "argument") -> str:
    """Say how many are taken, such as `1 to 3 arguments`."""
    if most is None:
        return f"at least {count_of(fewest, noun)}"
    return count_of(most, noun) if fewest == most else f"{fewest} to {count_of(most, noun)}"


class Resolver:
    """Records in `bindings` what the names and calls of expressions refer to.

    `owner` is the declaration whose expression is being resolved, and `place` is where that stands.
    """

    def __init__(self, bindings: Bindings, functions: Mapping[str, Function]) -> None:
        self.bindings = bindings
        self.functions = functions
        self.scopes: list[dict[str, Symbol]] = [bindings.scope]
        self.owner = Symbol(symbols.SKIPPED, None)
        self.place = ANYWHERE

    def resolve(self, node: Node | None, owner: Symbol, place: str = ANYWHERE) -> None:
        if node is not None:
            self.owner, self.place = owner, place
            self._visit(node)

    def declare(self, symbol: Symbol, scope: dict[str, Symbol]) -> None:
        """Add a symbol to a scope. A repeated name is reported, and broken, at both places."""
        if not symbol.name:
            return
        self.bindings.targets[symbol.node] = symbol
        if symbol.name in RESERVED_NAMES and symbol.kind not in (symbols.OUTPUT, symbols.METADATA):
            self.bindings.report(codes.RESERVED_NAME.at(symbol.node, name=symbol.name))
        first = scope.setdefault(symbol.name, symbol)
        if first is not symbol:
            unreported = [symbol] if first.broken else [first, symbol]
            for each in unreported:
                self.bindings.report(codes.DUPLICATE_NAME.at(each.node, name=symbol.name))
                each.broken = True

    @contextmanager
    def scope(self, names: dict[str, Symbol]) -> Iterator[None]:
        self.scopes.append(names)
        yield
        self.scopes.pop()

    def locals(self, variables: list[tree.Name], source: Node | None) -> dict[str, Symbol]:
        """Declare the variables of a loop or lambda that runs over `source`."""
        names: dict[str, Symbol] = {}
        for variable in variables:
            symbol = Symbol(symbols.LOCAL, variable)
            self.declare(symbol, names)
            if source is not None:
                self.bindings.local_sources[symbol] = source
        return names

    def _visit(self, node: Node) -> None:
        kind = type(node)
        if kind is not tree.Literal:
            _VISITORS.get(kind, Resolver._children)(self, node)

    def _children(self, node: Node) -> None:
        for child in node.children():
            self._visit(child)

    def _refuse(self, node: Node, finding: Finding) -> None:
        self.bindings.report(finding)
        self.bindings.invalid.add(node)

    def _find(self, name: str) -> Symbol | None:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        return None

    def _name(self, node: tree.Name) -> None:
        symbol = self._look_up(node)
        if symbol is not None:
            self._use(symbol, node, indexed=False)

    def _look_up(self, node: tree.Name) -> Symbol | None:
        symbol = self._find(node.text)
        if symbol is None:
            self.bindings.report(self._unknown_name(node))
            return None
        self.bindings.targets[node] = symbol
        return symbol

    def _unknown_name(self, node: tree.Name) -> Finding:
        name = node.text
        if name in RESERVED_NAMES:
            return codes.NOT_A_VALUE.at(node, name=name, what="a namespace")
        visible = (
            each.name
            for scope in reversed(self.scopes)
            for each in scope.values()
            if each.kind != symbols.TYPE and each is not self.owner
        )
        nested = self.bindings.nested_labels.get(name)
        if nested is not None:
            fix = replacement(node, nested)
            return codes.UNKNOWN_NAME.at(node, name=name, hint=did_you_mean([nested]), fix=fix)
        hint, close = self.bindings.speller.suggest(name, node, chain(visible, LITERAL_WORDS))
        return codes.UNKNOWN_NAME.at(node, name=shorten(name), hint=hint, fix=close)

    def _use(self, symbol: Symbol, node: Node, *, indexed: bool, root: Node | None = None) -> None:
        """Record a use of a symbol, if it is allowed here. In `a::b`, `root` is `a`, `node` `b`."""
        kind = symbol.kind
        if kind in (symbols.LOCAL, symbols.SKIPPED):
            return
        if kind in (symbols.TYPE, symbols.FUNCTION, symbols.NAMESPACE):
            self._refuse(node, codes.NOT_A_VALUE.at(node, name=symbol.name, what=symbol.a_kind))
        elif symbol.declaration is None:
            # It is imported, and so a constant, or it is a parameter file's `base`.
            return
        elif self.place == CONSTANT:
            self._refuse(node, codes.NOT_CONSTANT.at(root or node, name=symbol.name))
        elif self.place == DEFAULT and kind != symbols.PARAMETER:
            what = f"'{symbol.name}' is {symbol.a_kind}"
            self._refuse(node, codes.DEFAULT_REFERS.at(root or node, what=what))
        else:
            self.owner.uses.setdefault(symbol, node)
            is_loop = isinstance(symbol, Resource) and symbol.loop is not None
            if is_loop and not indexed and self.place != DEPENDS_ON:
                span = Span((root or node).start, node.end)
                self._refuse(node, resource_codes.LOOP_WITHOUT_INDEX.at(span, name=symbol.name))

    def _access(self, node: tree.Access) -> None:
        steps, position = node.steps, 0
        mention: Node = node.base
        if isinstance(mention, tree.Name):
            is_unfinished = steps[0].key is None and steps[0].operator == "."
            symbol = None if is_unfinished and mention.text == "sys" else self._look_up(mention)
            if isinstance(symbol, Namespace) and steps[0].operator == ".":
                symbol, mention, position = (
                    self._member(symbol, steps[0].key),
                    steps[0].key or mention,
                    1,
                )
            elif isinstance(symbol, Module):
                self._check_module_read(symbol, steps)
            while symbol and position < len(steps) and steps[position].operator == "::":
                symbol = self._child(symbol, steps[position])
                mention = steps[position].key or mention
                position += 1
            if symbol is None:
                self.bindings.invalid.add(node)
            else:
                following = steps[position].operator if position < len(steps) else ""
                place = self.place
                if following and place == DEPENDS_ON:
                    self.place = ANYWHERE
                self._use(symbol, mention, indexed=following == "[", root=node.base)
                self.place = place
        else:
            self._visit(mention)
        for step in steps[position:]:
            if step.operator == "[" and step.key is not None:
                self._visit(step.key)
            elif step.operator == "::" and node not in self.bindings.invalid:
                self._misplaced_child(node, step)

    def _member(self, namespace: Namespace, name: Node | None) -> Symbol | None:
        """The export that `namespace.name` stands for."""
        if not isinstance(name, tree.Name):
            return None
        member = namespace.members.get(name.text)
        if member is None:
            self._no_member(name, name.text, f"'{namespace.name}'", "export", namespace.members)
        else:
            self.bindings.targets[name] = member
            self.bindings.foreign[name] = member.file, member.original
        return member

    def _check_module_read(self, module: Module, steps: list[tree.Step]) -> None:
        reads = [each for each in steps if each.operator != "!"][1 if module.loop else 0 :]
        names = [each.property_name if each.key else None for each in reads]
        owner, outputs = f"The {module.kind} '{module.name}'", module.declared(symbols.OUTPUT)
        if module.file is None or not names or names[0] is None:
            return
        members = ("resources" if module.kind == symbols.TEST else "name", "outputs")
        if names[0] not in members:
            self._no_member(reads[0].key or reads[0], names[0], owner, "property", members)
        elif names[0] == "outputs" and len(names) > 1 and names[1] is not None:
            key = reads[1].key or reads[1]
            if names[1] in outputs:
                self.bindings.foreign[key] = module.file, outputs[names[1]]
            else:
                self._no_member(key, names[1], owner, "output", outputs)

    def _no_member(
        self, node: Node, name: str, owner: str, noun: str, known: Collection[str]
    ) -> None:
        hint, fix = self.bindings.speller.suggest(name, node, known)
        hint = hint or f" It has {shorten(listing(list(known)), 200) or 'none'}."
        fix = fix if isinstance(node, tree.Name) else None
        self.bindings.report(
            build_codes.NO_MEMBER.at(
                node, owner=owner, noun=noun, name=shorten(name), hint=hint, fix=fix
            )
        )

    def _child(self, parent: Symbol, step: tree.Step) -> Symbol | None:
        children = parent.children if isinstance(parent, Resource) else {}
        child = children.get(step.name)
        if step.key is None or (child is None and parent.broken):
            return None
        if child is None:
            hint, fix = self.bindings.speller.suggest(step.name, step.key, children)
            self.bindings.report(
                codes.UNKNOWN_CHILD.at(
                    step.key, parent=parent.name, name=step.name, hint=hint, fix=fix
                )
            )
        else:
            self.bindings.targets[step.key] = child
        return child

    def _misplaced_child(self, node: tree.Access, step: tree.Step) -> None:
        self.bindings.invalid.add(node)
        resource, _ = self.bindings.resource_at(node)
        # A child of a loop is reported where it is declared.
        if step.key is not None and not (resource and step.name in resource.children):
            parent = resource.name if resource else "…"
            finding = codes.UNKNOWN_CHILD.at(step.key, parent=parent, name=step.name, hint="")
            self.bindings.report(finding)

    def _object(self, node: tree.ObjectLiteral) -> None:
        self.check_keys(node)
        for each in node.properties:
            if each.name is None:
                self._visit(each.key)
            self._visit(each.value)
        for extra in node.extras:
            self._visit(extra)

    def check_keys(self, node: tree.ObjectLiteral | tree.StructuredType) -> None:
        """Report each key that is written twice, in any case."""
        members = node.properties if isinstance(node, tree.ObjectLiteral) else node.members
        if len(members) < 2 or len({upper(each.name or "") for each in members}) == len(members):
            return
        keys: dict[str, list[tuple[Node, str]]] = {}
        for each in members:
            if each.name is not None and each.key is not None:
                keys.setdefault(upper(each.name), []).append((each.key, each.name))
        for repeats in keys.values():
            if len(repeats) == 1:
                continue
            for key, name in repeats:
                self._refuse(node, codes.DUPLICATE_KEY.at(key, key=quote(shorten(name))))

    def _loop(self, node: tree.Loop) -> None:
        self._visit(node.source)
        with self.scope(self.locals(node.variables, node.source)):
            if node.condition is not None:
                self._visit(node.condition)
            self._visit(node.body)

    def _stray_lambda(self, node: tree.Lambda) -> None:
        reported = len(self.bindings.findings)
        self._lambda(node, None)
        self.bindings.findings[reported:] = [codes.MISPLACED_LAMBDA.at(node)]

    def _lambda(self, node: tree.Lambda, source: Node | None) -> None:
        with self.scope(self.locals(node.variables, source)):
            self._visit(node.body)

    def _own_function(self, node: tree.Call) -> Symbol | None:
        """The declared or imported function that a call names. `SKIPPED` after a mistake."""
        name, qualifier = node.name, node.namespace
        if qualifier is None:
            found = self._find(name.text)
            return found if found and found.kind == symbols.FUNCTION else None
        namespace = self._find(qualifier.text) if isinstance(qualifier, tree.Name) else None
        if not isinstance(namespace, Namespace):
            return None
        self.bindings.targets[qualifier] = namespace
        functions = {
            n: each for n, each in namespace.members.items() if each.kind == symbols.FUNCTION
        }
        if name.text in functions:
            return self._member(namespace, name)
        hint, fix = self.bindings.speller.suggest(name.text, name, functions)
        self.bindings.report(
            build_codes.NO_FUNCTION.at(
                name, namespace=namespace.name, name=name.text, hint=hint, fix=fix
            )
        )
        return Symbol(symbols.SKIPPED, None)

    def _call_own(self, node: tree.Call, symbol: Symbol) -> None:
        for argument in node.arguments:
            self._visit(argument)
        if symbol.kind == symbols.FUNCTION:
            self.bindings.targets[node.name] = symbol
        if symbol.declaration is not None:
            self.owner.uses.setdefault(symbol, node.name)
        declared = symbols.function_of(symbol)
        if declared is None or node.incomplete:
            self.bindings.invalid.add(node)
        elif len(declared[1]) != len(node.arguments):
            signature = f"{node.name.text}({', '.join(each.name for each in declared[1])})"
            finding = codes.ARGUMENT_COUNT.at(
                Span(node.opening, node.end),
                signature=signature,
                expected=argument_count(len(declared[1]), len(declared[1])),
                found=len(node.arguments),
            )
            self._refuse(node, finding)

    def _call(self, node: tree.Call) -> None:
        if self.bindings.needs_build and (own := self._own_function(node)):
            self._call_own(node, own)
            return
        function = self._function(node)
        reported = len(self.bindings.findings)
        self.arguments(node)
        if function is None:
            return
        finding = self._misplaced_call(node) or self._wrong_arguments(node, function)
        if node.incomplete:
            return
        if finding is None:
            self.bindings.calls[node] = function
            self.bindings.needs_build |= function.name in FILE_FUNCTIONS
        elif not self._is_echo(finding, reported):
            self.bindings.report(finding)

    def _is_echo(self, finding: Finding, since: int) -> bool:
        """Whether it only says that an unknown name or a misplaced lambda is no lambda."""
        return finding.code == codes.BCP070.id and any(
            (each.start, each.end) == (finding.start, finding.end)
            or (each.code == codes.BCP242.id and finding.start <= each.start < finding.end)
            for each in self.bindings.findings[since:]
        )

    def arguments(self, node: tree.Call) -> None:
        for argument in node.arguments:
            inner = tree.ungrouped(argument)
            if isinstance(inner, tree.Lambda):
                self._lambda(inner, node.arguments[0])
            else:
                self._visit(argument)

    def is_in_sys(self, node: tree.Call) -> bool:
        """Whether the call is in the `sys` namespace, as all must be. If not, report it."""
        namespace = node.namespace
        if namespace is None or (isinstance(namespace, tree.Name) and namespace.text == "sys"):
            return True
        if isinstance(namespace, tree.Name):
            symbol = self._find(namespace.text)
            if symbol is not None and symbol.broken:
                return False
        self.bindings.report(codes.FOREIGN_NAMESPACE.at(node.name, name=node.name.text))
        return False

    def _function(self, node: tree.Call) -> Function | None:
        if not self.is_in_sys(node):
            return None
        name, report = node.name.text, self.bindings.report
        function = self.functions.get(name)
        symbol = None if node.namespace else self._find(name)
        if symbol is not None and symbol.kind == symbols.SKIPPED:
            return None
        if function is not None:
            if symbol is not None:
                what = f"calling {name}() where {symbol.a_kind} has that name"
                fix = replacement(node.name, f"sys.{name}", safe=True)
                report(syntax_codes.UNDESCRIBED.at(node.name, what=what, fix=fix))
        elif symbol is not None:
            report(codes.NOT_A_FUNCTION.at(node.name, name=name, what=symbol.a_kind))
        elif name in FILE_FUNCTIONS and FILE_FUNCTIONS[0] not in self.functions:
            report(
                unsupported_codes.FILE_FUNCTION.at(
                    node.name, name=name, fix=unsupported_codes.OPT_IN
                )
            )
        else:
            hint, close = self.bindings.speller.suggest(name, node.name, self.functions)
            report(codes.UNKNOWN_FUNCTION.at(node.name, name=shorten(name), hint=hint, fix=close))
        return function

    def _misplaced_call(self, node: tree.Call) -> Finding | None:
        name = node.name.text
        if name not in ENVIRONMENT_FUNCTIONS:
            return None
        self.owner.reads_environment = True
        if name in ONCE_ONLY:
            return None if self.place == DEFAULT else codes.ONLY_IN_DEFAULT.at(node.name, name=name)
        if self.place == CONSTANT:
            return codes.NOT_CONSTANT.at(node.name, name=f"{name}()")
        if self.place == DEFAULT and name == "deployment":
            return codes.DEFAULT_REFERS.at(node.name, what="the deployment does not exist yet")
        return None

    def _wrong_arguments(self, node: tree.Call, function: Function) -> Finding | None:
        count, fewest, most = len(node.arguments), function.fewest, function.most
        if count < fewest or (most is not None and count > most):
            return codes.ARGUMENT_COUNT.at(
                Span(node.opening, node.end),
                signature=function.signature,
                expected=argument_count(fewest, most),
                found=count,
            )
        for index, written in enumerate(node.arguments):
            shape, argument = function.parameter_at(index).shape, tree.ungrouped(written)
            if not isinstance(argument, tree.Lambda):
                if shape is not None:
                    return codes.LAMBDA_EXPECTED.at(argument, name=function.name)
            elif shape is None:
                return codes.LAMBDA_UNEXPECTED.at(argument, name=function.name)
            elif not shape.fewest <= len(argument.variables) <= shape.most:
                expected = argument_count(shape.fewest, shape.most, "parameter")
                found = len(argument.variables)
                return codes.LAMBDA_ARITY.at(
                    argument, name=function.name, expected=expected, found=found
                )
        return None


_VISITORS: Final[dict[type[Node], Callable[[Resolver, Any], None]]] = {
    tree.Name: Resolver._name,
    tree.Access: Resolver._access,
    tree.ObjectLiteral: Resolver._object,
    tree.Call: Resolver._call,
    tree.Loop: Resolver._loop,
    tree.Lambda: Resolver._stray_lambda,
}
