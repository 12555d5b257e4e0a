"""Makes a secret come from a secure parameter."""

import re
from collections.abc import Iterable, Iterator

from bicepvm.binding import symbols
from bicepvm.binding.origins import branches_of
from bicepvm.binding.symbols import Symbol
from bicepvm.diagnostics.finding import Edit, Finding, Fix
from bicepvm.fixes.context import FixContext
from bicepvm.model import kinds, types
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

_MOST_PARTS = 20


def secure_parameter(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Make the parameters in a secret secure, or move its text into new secure ones."""
    if context.is_parameter_file:
        return
    path = context.path_to(finding)
    branches = _branches(context, path[-1])
    parameters = dict.fromkeys(p for each in branches for p in _parameters(context, each))
    for symbol in filter(_can_be_secured, parameters):
        yield Fix(f"Make '{symbol.name}' a @secure() parameter", tuple(_secured(context, symbol)))
    # Text with a parameter in it may have its secret in either.
    texts = [each for each in branches if _is_written_text(context, each)]
    if not texts:
        return
    wanted, names = name_for(path), list[str]()
    for count in range(1, len(texts) + 1):
        names.append(context.unused_name(wanted if count == 1 else f"{wanted}Case{count}"))
    declared = secure_declaration(context, names)
    start = min(context.path_to(each)[1].start for each in texts)
    edits = [Edit(each.start, each.end, name) for each, name in zip(texts, names, strict=True)]
    title = f"Move it into a new @secure() parameter, {names[0]}"
    yield Fix(title, (context.add_declaration(declared, start), *edits))


def secure_declaration(context: FixContext, names: Iterable[str]) -> str:
    """The text that declares a secure parameter of each name."""
    secure = context.bindings.built_in("secure")
    return "\n\n".join(f"@{secure}()\nparam {name} string" for name in names)


def _branches(context: FixContext, node: Node) -> list[Node]:
    """The expressions of which one becomes the value."""
    found, pending = [], [node]
    for _ in range(_MOST_PARTS):
        if not pending:
            break
        each = context.written(pending.pop())
        if branches := branches_of(each):
            pending += reversed(branches)
        else:
            found.append(each)
    return list(dict.fromkeys(found))


def _is_written_text(context: FixContext, node: Node) -> bool:
    """Whether it is text with nothing secure in it."""
    if isinstance(node, tree.Literal):
        return node.value not in (None, "")
    if isinstance(node, tree.Call) and context.typing.of(node).kinds != kinds.STRING:
        return False
    return isinstance(node, tree.Interpolation | tree.Call) and not any(
        types.holds_secure(each.type) for each in _parameters(context, node)
    )


def _parameters(context: FixContext, node: Node) -> Iterator[Symbol]:
    for each in node.walk():
        symbol = context.bindings.targets.get(context.written(each))
        if symbol is not None and symbol.kind == symbols.PARAMETER:
            yield symbol


def _can_be_secured(symbol: Symbol) -> bool:
    is_text_or_object = symbol.type.kinds & ~kinds.NULL in (kinds.STRING, kinds.OBJECT)
    return is_text_or_object and not types.is_secure(symbol.type)


def _secured(context: FixContext, symbol: Symbol) -> Iterator[Edit]:
    """The edits that add @secure() to a parameter, and drop a default that is a secret."""
    declaration, default = symbol.declaration, symbol.value
    assert declaration is not None
    start = declaration.keyword_start
    secure = context.bindings.built_in("secure")
    yield Edit(start, start, f"@{secure}()\n{context.indent_at(start)}")
    is_secret = isinstance(default, tree.Literal) and default.value not in (None, "")
    if is_secret and declaration.type is not None:
        yield Edit(declaration.type.end, declaration.end, "")


def name_for(path: list[Node], key: str | None = None) -> str:
    """A name such as `elasticPassword`, from the declaration and the key, by default the path's."""
    owner = next((n.name for n in reversed(path) if isinstance(n, tree.Declaration)), None)
    key = key or next((n.name for n in reversed(path) if isinstance(n, tree.Property)), None)
    words = re.findall(r"[A-Za-z0-9]+", key or "value")
    return (owner.text if owner else "the") + "".join(w[0].upper() + w[1:] for w in words)
