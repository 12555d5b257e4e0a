"""What is remembered of each top-level statement from one edit to the next."""

from typing import Final

from bicepvm import graphs
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

# Types are resolved together, so each of them counts as declaring and mentioning this.
_ALL_TYPES: Final = "all types"


class Statement:
    """A top-level statement with all its nodes.

    `mentions` has every name in it that could refer to a declaration, its own included.
    """

    def __init__(self, root: Node) -> None:
        self.root = root
        self.nodes: list[Node] = []
        self.height = 0
        level: list[Node] = [root]
        while level:
            self.nodes += level
            self.height += 1
            level = [child for each in level if each.parts for child in each.children()]
        self._calls = [each for each in self.nodes if type(each) is tree.Call]
        self._declarations = [each for each in self.nodes if type(each) is tree.Declaration]
        self.declares = _declared_by(root)
        keys = {each.key for each in self.nodes if type(each) is tree.Property}
        keys.update(
            n.key for n in self.nodes if type(n) is tree.Step and n.key and n.operator == "."
        )
        names = {each.text for each in self.nodes if type(each) is tree.Name and each not in keys}
        self.mentions = (*names, *self.declares)

    def shift(self, distance: int) -> None:
        """Move it in the text."""
        if not distance:
            return
        for node in self.nodes:
            node.start += distance
            node.end += distance
        for call in self._calls:
            call.opening += distance
        for declaration in self._declarations:
            declaration.keyword_start += distance


def _declared_by(root: Node) -> list[str]:
    if isinstance(root, tree.Skipped):
        return [each.text for each in root.names]
    assert isinstance(root, tree.Declaration)
    names = [root.name.text] if root.name else []
    return [*names, _ALL_TYPES] if root.keyword == "type" else names


def with_dependents(statements: list[Statement], changed: set[Statement]) -> set[Statement]:
    """The changed statements, which may be gone, and all that lead to a name they declare."""
    mentioning: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in statement.mentions:
            mentioning.setdefault(name, []).append(statement)

    def dependents(statement: Statement) -> list[Statement]:
        # Popped, so that a name declared many times is followed once.
        return [each for name in statement.declares for each in mentioning.pop(name, ())]

    return set(graphs.reachable(changed, dependents))
