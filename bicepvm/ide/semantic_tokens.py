"""Tells the editor what each name is. Strings, numbers and comments are left to the grammar."""

from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.declared_types import BUILT_IN_TYPES
from bicepvm.binding.decorators import DECORATORS
from bicepvm.binding.references import RESERVED_NAMES
from bicepvm.ide.document import Document
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import is_type_position, key_text
from bicepvm.syntax.tree import Node
from bicepvm.text import Span

TOKEN_TYPES = (
    "namespace",
    "type",
    "class",
    "parameter",
    "variable",
    "property",
    "function",
    "decorator",
    "keyword",
)
TOKEN_MODIFIERS = ("declaration", "defaultLibrary")
_DECLARATION, _BUILT_IN = 1, 2

_TYPE_OF_KIND = {
    symbols.PARAMETER: "parameter",
    symbols.RESOURCE: "class",
    symbols.MODULE: "class",
    symbols.FUNCTION: "function",
    symbols.NAMESPACE: "namespace",
    symbols.TYPE: "type",
    symbols.METADATA: "property",
}


class SemanticToken(NamedTuple):
    span: Span
    type_index: int
    modifier_bits: int


def semantic_tokens(document: Document) -> list[SemanticToken]:
    """The file's tokens: sorted, each on one line, and apart from each other."""
    collector = _Collector(document)
    collector.visit([document.file])
    return sorted(collector.found.values())


class _Collector:
    def __init__(self, document: Document) -> None:
        self._targets = document.bindings.targets
        self._functions = document.functions
        self.found: dict[int, SemanticToken] = {}

    def _add(self, start: int, length: int, token_type: str, modifiers: int = 0) -> None:
        span = Span(start, start + length)
        self.found[start] = SemanticToken(span, TOKEN_TYPES.index(token_type), modifiers)

    def visit(self, path: list[Node]) -> None:
        node = path[-1]
        if isinstance(node, tree.Declaration):
            self._add(node.keyword_start, len(node.keyword), "keyword")
        for child in node.children():
            path.append(child)
            if isinstance(child, tree.Name):
                # The type `sys.string` is one name, though anything may stand around its dot.
                namespace, _, word = child.text.rpartition(".")
                if namespace:
                    self._add(child.start, len(namespace), "namespace", _BUILT_IN)
                if (role := self._role(child, word, path)) is not None:
                    self._add(child.end - len(word), len(word), *role)
            elif child.parts:
                self.visit(path)
            path.pop()

    def _role(self, name: tree.Name, word: str, path: list[Node]) -> tuple[str, int] | None:
        """The name's token type and modifiers. None for a name that means nothing."""
        parent, symbol = path[-2], self._targets.get(name)
        if symbol is not None:
            token_type = _TYPE_OF_KIND.get(symbol.kind, "variable")
            return token_type, _DECLARATION if name is symbol.node else 0
        if key_text(name, parent) is not None:
            return "property", _DECLARATION if isinstance(parent, tree.TypeMember) else 0
        if isinstance(parent, tree.Call) and name is parent.name:
            if isinstance(path[-3], tree.Decorator):
                return "decorator", _BUILT_IN if word in DECORATORS else 0
            return "function", _BUILT_IN if word in self._functions else 0
        if is_type_position(path):
            return "type", _BUILT_IN if word in BUILT_IN_TYPES else 0
        return ("namespace", _BUILT_IN) if word in RESERVED_NAMES else None
