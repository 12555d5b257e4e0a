"""Finds the nodes at a place in the text, and their roles. A path leads from the root inwards."""

from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Span, Spanned


def path_to(root: Node, span: Spanned) -> list[Node]:
    """Down to the innermost node that covers the span."""
    path = [root]
    while True:
        covering = (n for n in path[-1].children() if n.start <= span.start <= span.end <= n.end)
        inner = next(covering, None)
        if inner is None:
            return path
        path.append(inner)


def nodes_at(root: Node, offset: int) -> list[Node]:
    """Down to the innermost node at a cursor. A node's end counts as in it."""
    path = [root]
    while True:
        touching = [each for each in path[-1].children() if each.start <= offset <= each.end]
        if not touching:
            return path
        # Between two nodes, a name that ends here beats punctuation that begins here.
        path.append(touching[0] if _ends_in_name(touching[0], offset) else touching[-1])


def _ends_in_name(node: Node, offset: int) -> bool:
    while children := list(node.children()):
        node = children[-1]
    return isinstance(node, tree.Name) and node.end == offset


def span_of(node: Spanned) -> Span:
    return Span(node.start, node.end)


def key_text(node: Node, parent: Node) -> str | None:
    """The property that the node names: in an object, in an object type or in an access."""
    if isinstance(parent, tree.Property | tree.TypeMember) and node is parent.key:
        return parent.name
    return parent.property_name if isinstance(parent, tree.Step) else None


def is_type_position(path: list[Node]) -> bool:
    """Whether the last node of the path stands where a type does."""
    for parent, child in zip(path[-2::-1], path[::-1], strict=False):
        if isinstance(parent, tree.Declaration | tree.TypeMember | tree.TypedName):
            return child is parent.type
        if isinstance(parent, tree.Function):
            return child is parent.result
    return False
