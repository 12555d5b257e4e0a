"""What names stand for, and the result of binding a file."""

from collections.abc import Callable
from typing import Final, NamedTuple

from bicepvm import graphs
from bicepvm.catalog.schema import ResourceType
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.spelling import Speller
from bicepvm.functions.registry import Function
from bicepvm.model import types
from bicepvm.model.values import Value
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import LoadedSource

PARAMETER: Final = "parameter"
VARIABLE: Final = "variable"
RESOURCE: Final = "resource"
OUTPUT: Final = "output"
METADATA: Final = "metadata"
TYPE: Final = "type"
FUNCTION: Final = "function"
MODULE: Final = "module"
TEST: Final = "test"
ASSERTION: Final = "assertion"
NAMESPACE: Final = "namespace"
LOCAL: Final = "loop or lambda variable"
# Declared by something that is reported and skipped.
SKIPPED: Final = "skipped"

BODY_KEYS: Final = ("name", "properties", "parent", "dependsOn")
_VIEW_OF_A_RESOURCE: Final[dict[str, types.Type]] = {
    **dict.fromkeys(("symbol", "type", "name"), types.STRING),
    "existing": types.BOOL,
    "properties": types.OBJECT,
}


class Symbol:
    """A declared name.

    `uses` maps each declaration that this one refers to onto its first mention. It is `broken` if a
    mistake that is already reported leaves it without a value or a type.
    """

    def __init__(
        self, kind: str, node: tree.Name | None, declaration: tree.Declaration | None = None
    ) -> None:
        self.kind = kind
        self.name = node.text if node else ""
        self.node: Node = node or declaration or tree.Invalid(0, 0, [])
        self.declaration = declaration
        self.declared_type: types.Declared | None = None
        self.uses: dict[Symbol, Node] = {}
        self.reads_environment = False
        self.is_exported = False
        self.broken = kind == SKIPPED

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    @property
    def value(self) -> Node | None:
        """Its expression: for a parameter, the default."""
        return self.declaration.value if self.declaration else None

    @property
    def type(self) -> types.Type:
        """As declared; `any` where nothing is."""
        return self.declared_type or types.ANY

    @property
    def description(self) -> str:
        """Its `@description`, if that is a literal or has been evaluated."""
        for each in self.declaration.decorators if self.declaration else ():
            match each.call.name.text, each.call.arguments:
                case "description", [tree.Literal(value=str(text))]:
                    return text
        return types.description_of(self.type)

    @property
    def a_kind(self) -> str:
        return f"an {self.kind}" if self.kind in (OUTPUT, ASSERTION) else f"a {self.kind}"


class Resource(Symbol):
    """A declared resource. `fields` are its body's properties, by their names in `BODY_KEYS`."""

    def __init__(self, declaration: tree.Declaration, enclosing: "Resource | None") -> None:
        super().__init__(RESOURCE, declaration.name, declaration)
        value = declaration.value
        self.loop = value if isinstance(value, tree.Loop) else None
        body = self.loop.body if self.loop else value
        self.body = body if isinstance(body, tree.ObjectLiteral) else None
        self.condition = self.loop.condition if self.loop else declaration.condition
        self.existing = declaration.existing
        self.enclosing = enclosing
        self.label: str = f"{enclosing.label}::{self.name}" if enclosing else self.name
        self.children: dict[str, Symbol] = {}
        self.fields: dict[str, tree.Property] = {}
        self.parent = enclosing
        self.parent_index: Node | None = None
        self.resource_type: ResourceType | None = None

    def field(self, key: str) -> Node | None:
        found = self.fields.get(key)
        return found.value if found else None

    @property
    def reference(self) -> types.Type | None:
        """The type of its symbol, or of an item of its loop. None after a mistake."""
        return self.resource_type.reference if self.resource_type else None


class Linked(NamedTuple):
    """Another file, analysed already. `type_of` gives the type of each of its symbols."""

    bindings: "Bindings"
    type_of: Callable[[Symbol], types.Type]

    @property
    def path(self) -> str:
        return self.bindings.file.source.path

    @property
    def exports(self) -> dict[str, Symbol]:
        return {name: each for name, each in self.bindings.scope.items() if each.is_exported}


class Module(Resource):
    """A declared module. Its `file` is None if that cannot be read."""

    def __init__(self, declaration: tree.Declaration, file: Linked | None) -> None:
        super().__init__(declaration, None)
        self.kind = MODULE
        self.file = file

    def declared(self, kind: str) -> dict[str, Symbol]:
        """Its file's parameters, or its outputs."""
        return {each.name: each for each in self.file.bindings.of_kind(kind)} if self.file else {}

    @property
    def reference(self) -> types.Type:
        listed = {name: each.type for name, each in self.declared(OUTPUT).items()}
        outputs = types.ObjectType(listed, None) if self.file else types.ANY
        return types.ResourceReference(MODULE, {"name": types.STRING, "outputs": outputs})


class TemplateTest(Module):
    """A `test`. It gives a template values as a module does, but the file may refuse them."""

    def __init__(self, declaration: tree.Declaration, file: Linked | None) -> None:
        super().__init__(declaration, file)
        self.kind = TEST

    @property
    def reference(self) -> types.Type:
        # An id reads as a name, and a secret as unknown, so the outputs' own types do not hold.
        listed: dict[str, types.Type] = dict.fromkeys(self.declared(OUTPUT), types.ANY)
        resource = types.ObjectType(_VIEW_OF_A_RESOURCE, types.ANY)
        outputs = types.ObjectType(listed, types.ANY)
        return types.ObjectType({"resources": types.ArrayType(resource), "outputs": outputs}, None)


class Imported(Symbol):
    """A name in this file for the `original` that another `file` exports."""

    def __init__(self, node: tree.Name, file: Linked, original: Symbol) -> None:
        super().__init__(original.kind, node)
        self.file, self.original = file, original
        self.declared_type = original.declared_type
        self.broken = original.broken


class Namespace(Symbol):
    """The name after `import * as`."""

    def __init__(self, node: tree.Name, file: Linked) -> None:
        super().__init__(NAMESPACE, node)
        self.file = file
        self.members = {name: Imported(node, file, each) for name, each in file.exports.items()}


def function_of(symbol: Symbol) -> "tuple[tree.Function, list[Symbol]] | None":
    """A declared or imported function's text, and the symbols of its parameters."""
    declared = symbol.original if isinstance(symbol, Imported) else symbol
    if isinstance(declared, DeclaredFunction) and isinstance(declared.value, tree.Function):
        return declared.value, declared.parameters
    return None


class DeclaredFunction(Symbol):
    """A `func`. Its `declared_type` is that of its result."""

    def __init__(self, declaration: tree.Declaration) -> None:
        super().__init__(FUNCTION, declaration.name, declaration)
        self.parameters: list[Symbol] = []
        self.broken = not isinstance(declaration.value, tree.Function)


class Decoration(NamedTuple):
    """A decorator's argument, to be evaluated and put on `target`."""

    name: str
    argument: Node
    target: types.Declared | None


class Bindings:
    """The result of binding a file: its symbols, and what each name and call refers to."""

    def __init__(self, file: tree.File) -> None:
        self.file = file
        self.findings: list[Finding] = []
        self.speller = Speller()
        self.scope: dict[str, Symbol] = {}
        # How each nested resource is written outside its parent.
        self.nested_labels: dict[str, str] = {}
        # Every declaration, nested ones too: in the order of the text, and each after its uses.
        self.symbols: list[Symbol] = []
        self.ordered: list[Symbol] = []
        # What each name refers to or, in a declaration, declares.
        self.targets: dict[Node, Symbol] = {}
        # The array over which each loop or lambda variable runs.
        self.local_sources: dict[Symbol, Node] = {}
        # Only the calls that can be made.
        self.calls: dict[Node, Function] = {}
        # Expressions that have a symbol or a function, but no value because of a mistake.
        self.invalid: set[Node] = set()
        self.decorations: list[Decoration] = []
        # The file that each path of a module or an import leads to.
        self.links: dict[Node, Linked] = {}
        # The other file's symbol that a key names: a module's parameter or output, or an export.
        self.foreign: dict[Node, tuple[Linked, Symbol]] = {}
        # What each call of a file function gives: the file for text, and otherwise the value.
        self.loaded: dict[Node, LoadedSource | Value] = {}
        # Whether it uses anything that the backend does not take.
        self.needs_build = file.needs_build
        # Filled on demand: written properties by folded key.
        self.key_indexes: dict[tree.ObjectLiteral, dict[str, list[tree.Property]]] = {}

    def of_kind(self, kind: str) -> list[Symbol]:
        return [each for each in self.symbols if each.kind == kind]

    def with_those_it_uses(self) -> "list[Bindings]":
        """This file, and each that its modules and imports lead to."""
        return list(
            graphs.reachable([self], lambda each: [e.bindings for e in each.links.values()])
        )

    def unused(self, kind: str) -> list[Symbol]:
        used = {each for symbol in self.symbols for each in symbol.uses}
        return [each for each in self.of_kind(kind) if each not in used and not each.is_exported]

    def built_in(self, name: str) -> str:
        """How to write a function or a decorator here: with `sys.` if a declaration hides it."""
        return f"sys.{name}" if name in self.scope else name

    def parameter_type(self, name: str) -> types.Type | None:
        symbol = self.scope.get(name)
        return symbol.type if symbol is not None and symbol.kind == PARAMETER else None

    @property
    def resources(self) -> list[Resource]:
        """In the order of deployment."""
        return [each for each in self.ordered if isinstance(each, Resource)]

    def report(self, finding: Finding) -> None:
        self.findings.append(finding)

    def resource_at(self, node: Node) -> tuple[Resource | None, list[tree.Step]]:
        """The resource that `a` or `a::b…` names, and the accesses that follow it."""
        steps: list[tree.Step] = []
        if isinstance(node, tree.Access):
            steps, node = node.steps, node.base
        skipped = 0
        while skipped < len(steps) and steps[skipped].operator == "::":
            node = steps[skipped].key or node
            skipped += 1
        target = self.targets.get(node)
        return (target, steps[skipped:]) if isinstance(target, Resource) else (None, steps)
