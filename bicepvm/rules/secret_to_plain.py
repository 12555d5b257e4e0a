"""A parameter file hands a secret to a parameter that is not secure.

This is the one rule for `.bicepparam` files, so it is not in the list of rules for templates.
"""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.origins import OriginWalker, branches_of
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
    wrong="",
    right="",
)
_PLAIN = CODE.message("'{name:public}' is given a secret, but is not @secure() in the template.")


def check_file(file: Bindings, template: Bindings) -> Iterator[Finding]:
    declared = {each.name: each.type for each in template.of_kind(symbols.PARAMETER)}
    secure_names = {name for name, each in declared.items() if types.is_secure(each)}
    secure = {each for each in file.of_kind(symbols.PARAMETER) if each.name in secure_names}
    # The declarations that are known to hold a secret.
    tainted: set[Symbol] = set()
    for symbol in file.ordered:
        source = _secret_in(file, symbol.value, secure, tainted) if symbol.value else None
        if source is None:
            continue
        tainted.add(symbol)
        wanted = declared.get(symbol.name) if symbol.kind == symbols.PARAMETER else None
        can_hold_text = wanted is not None and wanted.kinds & (kinds.STRING | kinds.CONTAINER)
        if wanted is not None and can_hold_text and not types.holds_secure(wanted):
            yield _PLAIN.at(source, name=symbol.name)


def _secret_in(
    file: Bindings, value: Node, secure: set[Symbol], tainted: set[Symbol]
) -> Node | None:
    """The part whose text comes from a secret. One that a secret only chooses does not."""
    pending, seen = [(value, value)], set()
    while pending:
        node, place = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        place = node if value.start <= node.start < value.end else place
        symbol = file.targets.get(node)
        if symbol in tainted or symbol in secure or _reads_secret(node):
            return place
        pending += ((each, place) for each in _carried(file, node, secure))
    return None


def _carried(file: Bindings, node: Node, secure: set[Symbol]) -> list[Node]:
    match node:
        case tree.Ternary() | tree.Binary():
            return branches_of(node)
        case tree.Call():
            function = file.calls.get(node)
            return node.arguments if function and function.carries_text else []
        case tree.Access() if file.targets.get(node.base) not in secure:
            return OriginWalker(file).sources(node)
    return list(node.children())


def _reads_secret(node: Node) -> bool:
    if not isinstance(node, tree.Call) or node.name.text != "readEnvironmentVariable":
        return False
    name = node.arguments[0] if node.arguments else None
    return isinstance(name, tree.Literal) and looks_secret(str(name.value))
