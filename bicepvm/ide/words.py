"""What the word under the cursor is, by its place in the tree."""

from collections.abc import Mapping

from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.evaluate.bicepparam import parameter_file_functions
from bicepvm.functions import FUNCTIONS
from bicepvm.functions.registry import Function
from bicepvm.ide.document import Document, ParameterDocument
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Span, Spanned


def span_of(node: Spanned) -> Span:
    return Span(node.start, node.end)


def declared_by(bindings: Bindings, node: Node | None) -> Symbol | None:
    """The symbol that the node declares, if it is a declaration with a name."""
    if isinstance(node, tree.Declaration) and node.name is not None:
        return bindings.targets.get(node.name)
    return None


def functions_of(document: Document) -> Mapping[str, Function]:
    is_template = not isinstance(document, ParameterDocument)
    return FUNCTIONS if is_template else parameter_file_functions(document.path)


def word_at(document: Document, offset: int) -> list[Node]:
    """The path to the name or the literal at the offset. Empty where there is none."""
    path = document.nodes_at(offset)
    if isinstance(path[-1], tree.Decorator):
        path += [path[-1].call, path[-1].call.name]
    return path if isinstance(path[-1], tree.Name | tree.Literal) else []


def key_text(node: Node, parent: Node) -> str | None:
    """The property that the node names: in an object, in an object type or in an access."""
    if isinstance(parent, tree.Property | tree.TypeMember) and node is parent.key:
        return parent.name
    return parent.property_name if isinstance(parent, tree.Step) else None


def is_type_position(path: list[Node]) -> bool:
    """Whether the last node of the path stands where a type does."""
    for parent, child in zip(path[-2::-1], path[::-1], strict=False):
        if isinstance(parent, tree.Declaration | tree.TypeMember):
            return child is parent.type
    return False
