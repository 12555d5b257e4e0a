"""Tells where other parameter values could bring about a warning that these did not."""

from collections import defaultdict

from bicepvm import graphs
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

# A warning that is in neither set is taken to depend on every parameter.
_OF_THE_TEXT_ALONE = {
    "outside-subset",
    "secure-default",
    "unused-existing",
    "unused-parameter",
    "unused-variable",
    "needless-interpolation",
}
_OF_ONE_PROPERTY = {
    "empty-secret-in-text",
    "misplaced-setting",
    "misspelt-type",
    "not-in-catalog",
    "pipeline-shape",
    "possible-secret",
    "processor-value",
    "setting-kind",
    "setting-range",
    "setting-value",
    "unknown-processor",
    "unknown-processor-field",
    "unknown-setting",
    "verbatim-interpolation",
    "yaml-duplicate-key",
    "yaml-syntax",
}
# These decide whether, and as what, the other properties are checked.
_STEERING = ("type", "parent")


class Variability:
    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        users: dict[Symbol, list[Symbol]] = defaultdict(list)
        for symbol in bindings.symbols:
            for used in symbol.uses:
                users[used].append(symbol)
        parameters = bindings.of_kind(symbols.PARAMETER)
        self._varying = set(graphs.reachable(parameters, lambda each: users[each]))

    def may_arise(self, code: str, line: int) -> bool:
        if not self._varying or code in _OF_THE_TEXT_ALONE:
            return False
        start, end = self._bindings.file.source.line_span(line)
        holders = (r.declaration for r in reversed(self._bindings.resources) if r.declaration)
        resource = next((d for d in holders if d.start < start and end < d.end), None)
        if code not in _OF_ONE_PROPERTY or resource is None or resource.value is None:
            return True
        if resource not in self._bindings.file.statements:
            return True
        pending: list[Node] = [n for n in resource.children() if n is not resource.name]
        while pending:
            node = pending.pop()
            if self._bindings.targets.get(node) in self._varying:
                return True
            if not isinstance(node, tree.Property):
                pending += node.children()
            elif start <= node.start <= end or (node.name or "type").lower() in _STEERING:
                if any(self._bindings.targets.get(n) in self._varying for n in node.walk()):
                    return True
            elif node.start <= end and start <= node.end:
                pending += node.children()
        return False
