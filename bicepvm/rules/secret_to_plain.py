"""A parameter file hands a secret to a parameter that is not secure.

This is the one rule for `.bicepparam` files, so it is not in the list of rules for templates.
"""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.origins import OriginWalker
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.catalog.secret_names import looks_secret
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.model import kinds, types
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

CODE = warning(
    "secret-to-plain",
    "Secret handed to a plain parameter",
    "The value of a parameter that is not @secure() is stored with the deployment, for all its "
    "readers to see. So `param login = readEnvironmentVariable('SIEM_PASSWORD')` in a parameter "
    "file is wrong for a template with `param login string`, and right once that has `@secure()`. "
    "The same goes for a value that is built from a secure parameter.",
    "",
    "",
)
_PLAIN = CODE.message("'{name:public}' is given a secret, but is not @secure() in the template.")


def check_file(file: Bindings, template: Bindings) -> Iterator[Finding]:
    declared = {each.name: each.type for each in template.of_kind(symbols.PARAMETER)}
    secure = {name for name, each in declared.items() if types.is_secure(each)}
    search = _SecretFinder(file, secure)
    for symbol in file.ordered:
        source = search.secret_in(symbol.value) if symbol.value else None
        if source is None:
            continue
        search.tainted.add(symbol)
        wanted = declared.get(symbol.name) if symbol.kind == symbols.PARAMETER else None
        can_hold_text = wanted is not None and wanted.kinds & (kinds.STRING | kinds.CONTAINER)
        if wanted is not None and can_hold_text and not types.holds_secure(wanted):
            yield _PLAIN.at(source, name=symbol.name)


class _SecretFinder:
    """Finds secrets in a parameter file. `tainted` are the declarations known to hold one."""

    def __init__(self, file: Bindings, secure: set[str]) -> None:
        self._file = file
        self._secure = secure
        self.tainted: set[Symbol] = set()

    def _is_secure(self, node: Node) -> bool:
        symbol = self._file.targets.get(node)
        return bool(symbol and symbol.kind == symbols.PARAMETER and symbol.name in self._secure)

    def secret_in(self, expression: Node) -> Node | None:
        """The part whose text comes from a secret. One that a secret only chooses does not."""
        pending, seen = [(expression, expression)], set()
        while pending:
            node, place = pending.pop()
            if node in seen:
                continue
            seen.add(node)
            place = node if expression.start <= node.start < expression.end else place
            is_tainted = self._file.targets.get(node) in self.tainted
            if is_tainted or self._is_secure(node) or _reads_secret(node):
                return place
            pending += ((each, place) for each in self._carried(node))
        return None

    def _carried(self, node: Node) -> list[Node]:
        match node:
            case tree.Ternary():
                return [node.if_true, node.if_false]
            case tree.Binary() if node.operators[0] != "??":
                return []
            case tree.Call():
                function = self._file.calls.get(node)
                return node.arguments if function and function.carries_text else []
            case tree.Access() if not self._is_secure(node.base):
                return OriginWalker(self._file).sources(node)
        return list(node.children())


def _reads_secret(node: Node) -> bool:
    if not isinstance(node, tree.Call) or node.name.text != "readEnvironmentVariable":
        return False
    name = node.arguments[0] if node.arguments else None
    return isinstance(name, tree.Literal) and looks_secret(str(name.value))
