"""Renames a symbol. The new text is bound again, and every name must still mean what it did.

Properties are not renamed: a key is data, which may be read by a computed name or be deployed.
"""

from collections.abc import Callable

from bicepvm.binding import symbols
from bicepvm.binding.declared_types import BUILT_IN_TYPES
from bicepvm.binding.references import RESERVED_NAMES
from bicepvm.binding.symbols import Imported, Symbol
from bicepvm.diagnostics import name_codes, syntax_codes
from bicepvm.diagnostics.finding import Severity
from bicepvm.ide.across_files import home_of, mentions_everywhere, name_span, symbol_at
from bicepvm.ide.document import Document, TemplateDocument
from bicepvm.ide.json_parameters import Key
from bicepvm.ide.navigation import Location
from bicepvm.ide.rename_reach import Reach, gaps_in_users
from bicepvm.ide.workspace import Workspace
from bicepvm.model.strings import is_identifier, quote
from bicepvm.syntax import tokens
from bicepvm.syntax.lexer import tokenize
from bicepvm.text import Source, Span, shorten


class RenameError(Exception):
    """A rename that is refused. The message is for the user."""


def prepare_rename(workspace: Workspace, path: str, offset: int) -> Span | None:
    """The name that a rename at this offset would change, if there is one."""
    found = _symbol_at(workspace, path, offset)
    return found[2] if found else None


def rename(
    workspace: Workspace,
    path: str,
    offset: int,
    new_name: str,
    warn: Callable[[str], None] = lambda _: None,
) -> list[Location]:
    """The spans to replace with the new name. `warn` is told which files may keep the old one."""
    found = _symbol_at(workspace, path, offset)
    if found is None:
        raise RenameError("Only a declared name can be renamed. Put the cursor on one.")
    home, symbol = home_of(*found[:2])
    if new_name == symbol.name:
        return []
    _check_spelling(symbol, new_name)
    locations = []
    for file, namesake, spans in mentions_everywhere(workspace, *found[:2]):
        if namesake is not None:
            _check_all_read(file, namesake)
            _check_declared_names(file, namesake, new_name)
            _check_meaning(file, spans, new_name)
        locations += [Location(file.source, each) for each in spans]
    if not isinstance(home, TemplateDocument):
        if symbol.kind == symbols.PARAMETER:
            warn(f"'{symbol.name}' is renamed in this file only, as no template declares it.")
        return locations
    gaps = gaps_in_users(workspace, home, symbol)
    if symbol.kind == symbols.PARAMETER:
        reach = Reach(workspace, home, symbol.name)
        gaps += reach.gaps
        for source, keys in reach.json_files:
            locations += _json_mentions(source, keys, symbol.name, new_name)
    if gaps:
        warn(f"Rename '{symbol.name}' by hand where it was not reached. {' '.join(gaps)}")
    return locations


def _json_mentions(source: Source, keys: list[Key], name: str, new_name: str) -> list[Location]:
    # JSON keys that differ only in case are one key.
    if any(key.name != name and key.name.lower() == new_name.lower() for key in keys):
        raise RenameError(f"'{new_name}' is already given in {source.path}. Choose another name.")
    return [Location(source, key.span) for key in keys if key.name == name]


def _symbol_at(
    workspace: Workspace, path: str, offset: int
) -> tuple[Document, Symbol, Span] | None:
    """The file that has the symbol, the symbol, and the word at the offset."""
    document = workspace.document(path)
    word = document.word_at(offset)
    found = symbol_at(workspace, document, word[-1]) if word else None
    # A parameter file's `base` is declared nowhere, so its name has no extent.
    if found is None or found[1].kind == symbols.SKIPPED or found[1].node.end == 0:
        return None
    return *found, name_span(word[-1])


def _check_spelling(symbol: Symbol, name: str) -> None:
    is_built_in = symbol.kind == symbols.TYPE and name in BUILT_IN_TYPES
    if name in RESERVED_NAMES or name in tokens.LITERAL_WORDS or is_built_in:
        raise RenameError(f"'{name}' is reserved. Choose another name.")
    if not is_identifier(name):
        raise RenameError(
            f"{quote(shorten(name))} is not a name. "
            "Use ASCII letters, digits and _, and do not begin with a digit."
        )


def _where(document: Document, offset: int) -> str:
    return f"line {document.source.line_of(offset) + 1} of {document.path}"


def _check_all_read(document: Document, symbol: Symbol) -> None:
    """Refuse if a use may lie in text that the parser skipped: it would keep the old name."""
    errors = [each.start for each in document.file.findings if each.severity is Severity.ERROR]
    if not errors or symbol.kind in (symbols.OUTPUT, symbols.METADATA):
        return
    bound = {each.start for each in document.bindings.targets}
    for statement in document.file.statements:
        start, end = statement.start, statement.end
        is_in_reach = symbol.kind != symbols.LOCAL or start <= symbol.node.start < end
        if is_in_reach and any(start <= each <= end for each in errors):
            for offset in _possible_uses(document.source.text[start:end], symbol.name):
                if start + offset not in bound:
                    raise RenameError(
                        f"'{symbol.name}' may be used on {_where(document, start + offset)}, "
                        "where an error hides its meaning. Fix that error first."
                    )


def _possible_uses(text: str, name: str) -> list[int]:
    """The offsets at which the name, to judge by the tokens around it, refers to a symbol."""
    kinds, starts, _, values, _, _ = tokenize(text)
    found = []
    for index in range(1, len(kinds)):
        if kinds[index] == tokens.NAME and values[index] == name:
            before, after = kinds[index - 1], kinds[index + 1]
            begins_item = before in (tokens.NEWLINE, "{", ",")
            is_key_or_keyword = begins_item and after in (":", tokens.NAME)
            is_member = before == "." or kinds[max(index - 2, 0) : index] == [".", "?"]
            if not (is_key_or_keyword or is_member or after == "("):
                found.append(starts[index])
    return found


def _check_declared_names(document: Document, symbol: Symbol, name: str) -> None:
    scope = document.bindings.scope
    if scope.get(symbol.name) is not symbol:
        return
    for other in scope.values():
        ignores_case = other.kind == symbol.kind != symbols.RESOURCE
        clashes = other.name.lower() == name.lower() if ignores_case else other.name == name
        if clashes and other is not symbol:
            raise RenameError(
                f"'{other.name}' is already declared on {_where(document, other.node.start)}. "
                "Choose another name."
            )


def _check_meaning(document: Document, mentions: list[Span], name: str) -> None:
    """Refuse unless, with the mentions renamed, each name means what it meant before."""
    text = document.source.text
    starts = [0, *(each.end for each in mentions)]
    ends = [*(each.start for each in mentions), len(text)]
    kept = (text[start:end] for start, end in zip(starts, ends, strict=True))
    before, after = document.bindings, document.bind(name.join(kept))

    def adds(code: str) -> bool:
        old, new = (sum(f.code == code for f in each.findings) for each in (before, after))
        return new > old

    old_nodes, new_nodes = list(before.file.walk()), list(after.file.walk())
    if list(map(type, old_nodes)) != list(map(type, new_nodes)):
        raise RenameError(f"'{name}' would be read as a keyword. Choose another name.")
    if adds(name_codes.BCP028.id):
        raise RenameError(f"'{name}' is already declared in {document.path}. Choose another name.")
    twins = dict(zip(old_nodes, new_nodes, strict=True))
    for node, target in before.targets.items():
        if node in before.foreign and node is not target.node:
            # What another file declares is checked there.
            continue
        now = after.targets.get(twins[node])
        if now is None and isinstance(target, Imported) and target.kind == symbols.FUNCTION:
            # Its file does not have the new name yet, so this is no call.
            continue
        if now is not None and now.node.end == target.node.end == 0:
            continue
        if now is None or now.node is not twins.get(target.node):
            raise RenameError(
                f"On {_where(document, node.start)}, '{name}' would then mean another "
                "declaration, as one would hide the other. Choose another name."
            )
    if adds(syntax_codes.UNDESCRIBED.at(Span(0, 0), what=name).code):
        raise RenameError(
            f"'{name}' would hide the function or decorator of that name, which "
            f"{document.path} uses. Choose another name."
        )
