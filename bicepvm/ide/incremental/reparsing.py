"""Parses only the statements around an edit, and moves the later ones to their new place."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

from bicepvm.diagnostics.diagnostic import has_errors
from bicepvm.diagnostics.finding import Edit, Finding
from bicepvm.ide.incremental.statements import Statement
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_template
from bicepvm.text import Source, Span


def is_sound(file: tree.File) -> bool:
    """Recovery from a syntax error looks at other statements. Without one, each stands alone."""
    declares_only = all(isinstance(each, tree.Declaration) for each in file.statements)
    return declares_only and not file.garbled and not has_errors(file.findings)


def statements_of(file: tree.File) -> list[Statement]:
    return [Statement(each) for each in file.statements if isinstance(each, tree.Declaration)]


def reparse(
    earlier: tree.File, statements: list[Statement], source: Source
) -> tuple[tree.File, list[Statement]] | None:
    """Takes over the nodes of `earlier`, which must be sound.

    None, with nothing changed, if the new text may not be sound.
    """
    old, new = earlier.source.text, source.text
    growth = len(new) - len(old)
    edit = _replaced(old, new)
    # An untouched statement on each side is parsed too, to show that the edit ends short of it.
    first = bisect_left(statements, edit.start, key=lambda each: each.root.end) - 1
    last = bisect_right(statements, edit.end, key=lambda each: each.root.start)
    above = statements[first] if first >= 0 else None
    below = statements[last] if last < len(statements) else None
    start = len(old[: above.root.start].rstrip(" \t")) if above else 0
    end = below.root.end if below else len(old)
    if start and old[start - 1] not in "\r\n":
        return None
    piece = parse_template(Source(new[start : end + growth], source.path))
    if not is_sound(piece) or (below and not _ends_with_statement(piece)):
        return None

    parsed = statements_of(piece)
    for each in parsed:
        each.shift(start)
    for each in statements[last:]:
        each.shift(growth)
    untouched = {(each.root.start, each.root.end): each for each in (above, below) if each}
    parsed = [untouched.get((each.root.start, each.root.end), each) for each in parsed]
    statements = [*statements[: max(first, 0)], *parsed, *statements[last + 1 :]]
    comments = [
        *(each for each in earlier.comments if each.start < start),
        *(Span(each.start + start, each.end + start) for each in piece.comments),
        *(Span(a + growth, b + growth) for a, b in earlier.comments if a >= end),
    ]
    findings = [
        *(each for each in earlier.findings if each.start < start),
        *(_shifted(each, start) for each in piece.findings),
        *(_shifted(each, growth) for each in earlier.findings if each.start >= end),
    ]
    return tree.File(source, [each.root for each in statements], comments, findings), statements


def _ends_with_statement(piece: tree.File) -> bool:
    return bool(piece.statements) and piece.statements[-1].end == piece.end


def _replaced(old: str, new: str) -> Span:
    """The part of the old text outside which the two are the same."""
    shorter = min(len(old), len(new))
    head = _longest(shorter, lambda a, b: old[a:b] == new[a:b])
    tail = _longest(
        shorter - head,
        lambda a, b: old[len(old) - b : len(old) - a] == new[len(new) - b : len(new) - a],
    )
    return Span(head, len(old) - tail)


def _longest(most: int, agree_between: Callable[[int, int], bool]) -> int:
    agreed = 0
    while agreed < most:
        middle = (agreed + most + 1) // 2
        if agree_between(agreed, middle):
            agreed = middle
        else:
            most = middle - 1
    return agreed


def _shifted(finding: Finding, distance: int) -> Finding:
    fix = finding.fix
    if fix is not None:
        edits = (Edit(start + distance, end + distance, text) for start, end, text in fix.edits)
        fix = fix._replace(edits=tuple(edits))
    return finding._replace(start=finding.start + distance, end=finding.end + distance, fix=fix)
