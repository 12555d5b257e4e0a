"""Follows the syntax from a declaration down to a node, to find the shape expected there."""

from itertools import pairwise

from bicepvm.binding.symbols import Bindings, Resource
from bicepvm.catalog.pickers import PICKERS
from bicepvm.fixes.expected import MERGING_FUNCTIONS
from bicepvm.ide import shapes
from bicepvm.ide.document import Document, ParameterDocument, TemplateDocument
from bicepvm.ide.navigation import home_of
from bicepvm.ide.shapes import ANYTHING, Shape, Siblings
from bicepvm.ide.shown_types import without_literals
from bicepvm.model import kinds, types
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.typecheck.inference import Typing

_PICKER = Shape(
    name="picker",
    type_text="string",
    kinds=kinds.STRING,
    description="Makes the console's form offer the names of resources of this kind.",
    values=tuple(PICKERS.values()),
)


class Expectations:
    """The paths may come from a reparsed part of the document, with `bindings` of its own."""

    def __init__(
        self, document: Document, bindings: Bindings | None = None, typing: Typing | None = None
    ) -> None:
        self._document = document
        self._bindings = bindings or document.bindings
        self._typing = typing or document.typing

    def at(self, path: list[Node]) -> Shape:
        """For the last node of a path from the file. A property and its key have the value's."""
        shape = ANYTHING
        for parent, child in pairwise(path):
            shape = self._step(shape, parent, child)
        return shape

    def members_of(self, path: list[Node]) -> list[Shape]:
        """The keys that the object literal at the end of the path takes."""
        literal = path[-1]
        assert isinstance(literal, tree.ObjectLiteral)
        return self.at(path).members(self.siblings(literal))

    def _step(self, shape: Shape, parent: Node, child: Node) -> Shape:
        match parent:
            case tree.Declaration():
                return self._declared(parent) if child is parent.value else ANYTHING
            case tree.Decorator() if parent.call.name.text == "metadata":
                return Shape(name="metadata", members=lambda siblings: [_PICKER])
            case tree.ObjectLiteral() if isinstance(child, tree.Property):
                return shape.member(child.name or "", self.siblings(parent))
            case tree.ArrayLiteral():
                return shape.item()
            case tree.Loop() if child is parent.body:
                return shape.item()
            case tree.Ternary() if child is not parent.condition:
                return shape
            case tree.Binary() if parent.operators[0] in ("==", "!="):
                other = parent.operands[child is parent.operands[0]]
                return shapes.of_type(self._declared_choices(other))
            case tree.Binary() if parent.operators[0] == "??":
                return shape
            case tree.Call() if parent.name.text in (*MERGING_FUNCTIONS, "metadata"):
                return shape
            case tree.Call() if parent.name.text == "map" and isinstance(child, tree.Lambda):
                return shape.item()
            case tree.Property() | tree.Group() | tree.Invalid() | tree.Lambda():
                return shape
        return ANYTHING

    def _declared(self, declaration: tree.Declaration) -> Shape:
        if declaration.keyword == "targetScope":
            return Shape(kinds=kinds.STRING, values=("tenant",))
        symbol = self._bindings.targets.get(declaration.name or declaration)
        if isinstance(symbol, Resource):
            nested = symbol.enclosing is not None
            body = shapes.of_resource_body(
                symbol.resource_type, existing=symbol.existing, nested=nested
            )
            return Shape(item=lambda: body) if symbol.loop else body
        if symbol is None:
            return ANYTHING
        if isinstance(self._document, ParameterDocument):
            home, declared = home_of(self._document, symbol)
            if home is self._document:
                return ANYTHING
            return shapes.of_type(declared.type, symbol.name)
        # The document's own symbol has its decorators evaluated.
        known = self._document.bindings.scope.get(symbol.name)
        is_same = known is not None and known.kind == symbol.kind and known.declared_type
        return shapes.of_type(known.type if known and is_same else symbol.type, symbol.name)

    def _declared_choices(self, node: Node) -> types.Type:
        """Literals that were declared as a type can be offered; inferred ones may be secrets."""
        base = node.base if isinstance(node, tree.Access) else node
        symbol = self._bindings.targets.get(base)
        is_declared = symbol is not None and isinstance(
            self._typing.of_symbol(symbol), types.Declared
        )
        known = self._document.bindings.scope.get(symbol.name) if symbol and base is node else None
        # The document's own symbol knows its @allowed values.
        found = known.type if known and known.declared_type else self._typing.of(node)
        if types.is_secure(found) or (symbol and types.is_secure(symbol.type)):
            return types.of_kinds(found.kinds)
        return found if is_declared else without_literals(found)

    def siblings(self, literal: tree.ObjectLiteral) -> Siblings:
        def text_of(key: str) -> str | None:
            found = (each.value for each in literal.properties if (each.name or "").lower() == key)
            node = next(found, None)
            return None if node is None else self._text_of(node)

        return text_of

    def _text_of(self, node: Node) -> str | None:
        """Where its type, or a parameter's default, tells."""
        match self._typing.of(node).alternatives:
            case (types.LiteralType(value=str(text)),):
                return text
        document = self._document
        if (
            isinstance(node, tree.Name)
            and isinstance(document, TemplateDocument)
            and document.rehearsal
        ):
            symbol = document.bindings.scope.get(node.text)
            value = document.rehearsal.parameters.values.get(symbol) if symbol else None
            return value if isinstance(value, str) else None
        return None
