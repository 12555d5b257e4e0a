"""Parses only the statements around an edit, and moves the later ones to their new place.

Recovery from a syntax error asks about the whole file: whether its brackets match, and how many
hints it has had. So the piece that is parsed takes in every error, and with them every statement
whose reading depends on those answers. What lies outside has matching brackets and adds nothing.
"""

import re
from bisect import bisect_left, bisect_right
from typing import Final, NamedTuple

from bicepvm import graphs
from bicepvm.diagnostics.finding import Edit, Finding, Severity
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_template
from bicepvm.syntax.tree import Node
from bicepvm.text import Source, Span

# Where a closer is missing, the parser takes such a line for the start of the next declaration.
_OUTDENTED_MEMBER = re.compile(r"[\r\n](?![ \t])[^\r\n]*(?:@|resource)")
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


class _Piece(NamedTuple):
    """The parsed text that stands for the old text in `replaced`.

    Its offsets are short by `distance`, and `damaged` are its statements with mistakes.
    """

    file: tree.File
    replaced: Span
    distance: int
    damaged: set[Node]


def reparse(
    earlier: tree.File, statements: list[Statement], source: Source
) -> tuple[tree.File, list[Statement]]:
    """The tree and the statements of the new text. It takes over the nodes of `earlier`."""
    old, new = earlier.source.text, source.text
    growth = len(new) - len(old)
    edit, damaged = _replaced(old, new), _damaged(earlier)
    needed = _hull(edit, damaged)
    piece = _parse_around(needed, earlier, source)
    if piece.damaged:
        fragile = {each for each in earlier.statements if _is_fragile(each, old)}
        if (wider := _hull(needed, fragile)) != needed:
            piece = _parse_around(wider, earlier, source)

    (start, end), distance = piece.replaced, piece.distance
    above, below, intact = [], [], {}
    for each in statements:
        root = each.root
        if root.start < start:
            above.append(each)
        elif root.start > end:
            each.shift(growth)
            below.append(each)
        elif root not in damaged and (root.end < edit.start or root.start > edit.end):
            each.shift(growth if root.start > edit.end else 0)
            intact[root.start - distance, root.end - distance] = each
    for root in piece.file.statements:
        statement = None if root in piece.damaged else intact.get((root.start, root.end))
        if statement is None:
            statement = Statement(root)
            statement.shift(distance)
        above.append(statement)
    statements = above + below
    return _spliced(earlier, piece, source, [each.root for each in statements]), statements


def _damaged(file: tree.File) -> set[Node]:
    """The statements that a mistake touches. One at the start of a line may be the last line's."""
    statements = file.statements
    found = {each for each in statements if not isinstance(each, tree.Declaration)}
    errors = (Span(f.start, f.start) for f in file.findings if f.severity is Severity.ERROR)
    for start, end in (*errors, *file.garbled):
        first = bisect_left(statements, start, key=lambda each: each.start) - 1
        last = bisect_left(statements, end, key=lambda each: each.end)
        found.update(statements[max(first, 0) : max(first, last) + 1])
    return found


def _is_fragile(statement: Node, text: str) -> bool:
    """Whether unmatched brackets elsewhere may change how it, or the one before, is read."""
    if not isinstance(statement, tree.Declaration) or not _begins_line(text, statement.start):
        return True
    return _OUTDENTED_MEMBER.search(text, statement.keyword_start, statement.end) is not None


def _begins_line(text: str, offset: int) -> bool:
    return not offset or text[offset - 1] in "\r\n"


def _hull(span: Span, nodes: set[Node]) -> Span:
    """The smallest span that covers this one and the nodes."""
    starts, ends = (each.start for each in nodes), (each.end for each in nodes)
    return Span(min([span.start, *starts]), max([span.end, *ends]))


def _parse_around(needed: Span, earlier: tree.File, source: Source) -> _Piece:
    """Parse what is needed, and an untouched statement on each side to show the edit's end."""
    old, statements = earlier.source.text, earlier.statements
    growth = len(source.text) - len(old)
    start = 0
    for index in reversed(range(bisect_left(statements, needed.start, key=lambda s: s.end))):
        margin = len(old[: statements[index].start].rstrip(" \t"))
        if _begins_line(old, margin):
            start = margin
            break
    # Messages name lines, so the piece keeps its line numbers.
    padding = "\n" * source.line_of(start)
    distance = start - len(padding)
    following = bisect_right(statements, needed.end, key=lambda each: each.start)
    spare = 1
    while True:
        last = statements[following + spare] if following + spare < len(statements) else None
        end = last.end if last else len(old)
        file = parse_template(Source(padding + source.text[start : end + growth], source.path))
        piece = _Piece(file, Span(start, end), distance, _damaged(file))
        if last is None or _ends_intact(piece, last.end - last.start):
            return piece
        spare *= 8


def _ends_intact(piece: _Piece, length: int) -> bool:
    """Whether the piece ends in a sound statement of this length."""
    end = piece.file.end
    return any(
        (each.start, each.end) == (end - length, end) and each not in piece.damaged
        for each in piece.file.statements[-1:]
    )


def _spliced(earlier: tree.File, piece: _Piece, source: Source, roots: list[Node]) -> tree.File:
    """The whole new file: the piece, between what lay before and after it."""
    (start, end), distance = piece.replaced, piece.distance
    growth = len(source.text) - earlier.end
    comments = [
        *(each for each in earlier.comments if each.start < start),
        *(Span(a + distance, b + distance) for a, b in piece.file.comments),
        *(Span(a + growth, b + growth) for a, b in earlier.comments if a >= end),
    ]
    findings = [
        *(each for each in earlier.findings if each.start < start),
        *(_shifted(each, distance) for each in piece.file.findings),
        *(_shifted(each, growth) for each in earlier.findings if each.start > end),
    ]
    file = tree.File(source, roots, comments, findings)
    file.garbled = [Span(a + distance, b + distance) for a, b in piece.file.garbled]
    return file


def _replaced(old: str, new: str) -> Span:
    """The part of the old text outside which the two are the same."""
    shorter = min(len(old), len(new))
    # Each search is for the longest length at which the two still agree.
    lengths = range(1, shorter + 1)
    head = bisect_left(lengths, True, key=lambda n: not new.startswith(old[:n]))
    end = bisect_left(lengths, True, hi=shorter - head, key=lambda n: not new.endswith(old[-n:]))
    return Span(head, len(old) - end)


def _shifted(finding: Finding, distance: int) -> Finding:
    fix = finding.fix
    if fix is not None:
        edits = (Edit(start + distance, end + distance, text) for start, end, text in fix.edits)
        fix = fix._replace(edits=tuple(edits))
    return finding._replace(start=finding.start + distance, end=finding.end + distance, fix=fix)
