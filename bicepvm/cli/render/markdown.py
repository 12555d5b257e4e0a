"""A what-if as a comment on a pull request.

Text of users and tenants stands only in code spans and fences, with more backticks around it than
in it. Nothing there is markup, a link or a mention.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.cli.output import plain_text, printable
from bicepvm.cli.render.deltas import CONTEXT_LINES, delta_lines
from bicepvm.cli.render.diagnostics import diagnostic_lines, tally
from bicepvm.cli.render.reports import (
    LOOKS,
    NOWHERE,
    Where,
    command_of,
    shown_changes,
    summary_line,
    unmanaged_text,
    verdict_of,
)
from bicepvm.cli.render.several import Result, grouped
from bicepvm.deploy.reports import Change, LeftBehind, WhatIf
from bicepvm.diagnostics.diagnostic import Diagnostic, has_errors
from bicepvm.diagnostics.finding import Severity
from bicepvm.ide.markdown import backticks
from bicepvm.text import count_of

# GitHub takes 65,536 characters. The rest is room for a job's own heading.
MOST_BYTES = 60_000
_BYTES_FOR_NOTES = 500
_BYTES_PER_FENCE = 12_000
_WIDEST_LINE = 400
_MOST_NOTES = 10
_FOLDED_PAST_LINES = 20
_FOLDED_PAST_RESOURCES = 10


def whatif_markdown(whatif: WhatIf, where: Where = NOWHERE, *, show_unchanged: bool) -> str:
    parts = []
    if whatif.changes or not whatif.would_fail:
        parts.append(f"### {plain_text(summary_line(whatif, is_folded=False))}")
    if whatif.would_fail:
        parts.append(f"### {verdict_of(whatif)}.")
    if where.environment:
        parts.append(f"Environment: {span(where.environment)}")
    parts.append(f"Tenant: {span(whatif.tenant)}")
    parts += diagnostics_markdown(whatif.diagnostics)
    sections = _sections(whatif, where, show_unchanged, CONTEXT_LINES)
    return comment(parts, [sections])


def several_markdown(results: list[Result], *, show_unchanged: bool) -> str:
    settled = sum(each.error is None and each.whatif.is_settled for each in results)
    total = count_of(len(results), "environment")
    title = f"What-if: changes or problems in {len(results) - settled} of {total}."
    parts = [f"### No changes in {total}." if settled == len(results) else f"### {title}"]
    parts.append("\n".join(f"- {span(each.environment)}: {each.summary}" for each in results))
    blocks = []
    for group in grouped(results, show_unchanged=show_unchanged):
        first = group.members[0]
        names = ", ".join(span(each.environment) for each in group.members)
        head = [f"#### {names}", *diagnostics_markdown(group.diagnostics)]
        if first.error is not None:
            head.append(f"**Error:** {span(first.error)}")
        sections = _sections(first.whatif, group.where, show_unchanged, group.context)
        blocks.append(sections._replace(open=[*head, *sections.open]))
    return comment(parts, blocks)


class Sections(NamedTuple):
    """A part of a comment. What is `open` is never folded away, as its many `resources` are."""

    open: list[str]
    resources: list[str]


def comment(head: list[str], blocks: list[Sections]) -> str:
    """The head, and as much of each block as fits. What one does not need, the next may have."""
    parts, cut = list(head), 0
    for at, block in enumerate(blocks):
        room = MOST_BYTES - _BYTES_FOR_NOTES - sum(_size(each) + 2 for each in parts)
        fitting = list(_fitting([*block.open, *block.resources], room // (len(blocks) - at), gap=2))
        cut += len(block.open) + len(block.resources) - len(fitting)
        resources = fitting[len(block.open) :]
        parts += fitting[: len(block.open)]
        if len(resources) > _FOLDED_PAST_RESOURCES:
            parts.append(_folded(count_of(len(resources), "resource"), "\n\n".join(resources)))
        else:
            parts += resources
    if cut:
        parts.append(
            f"**Cut to fit a comment: {count_of(cut, 'more resource')}.** The counts at the top "
            "include them, and `--format text` shows them all."
        )
    return "\n\n".join(parts) + "\n"


def diagnostics_markdown(diagnostics: list[Diagnostic]) -> list[str]:
    if not diagnostics:
        return []
    ordered = sorted(diagnostics, key=lambda each: each.severity is not Severity.ERROR)
    rows = [plain_text(each) for each in diagnostic_lines(ordered)][:-1]
    title, fenced = tally(ordered), fence(rows, "text")
    is_long = len(rows) > _FOLDED_PAST_LINES and not has_errors(diagnostics)
    return [_folded(title, fenced) if is_long else f"**{title}**\n\n{fenced}"]


def _sections(whatif: WhatIf, where: Where, show_unchanged: bool, context: int) -> Sections:
    left = [_left_behind(each, where) for each in whatif.left_behind]
    caveats = [f"**{each.kind.capitalize()}:** {span(each.message)}" for each in whatif.caveats]
    shown = shown_changes(whatif, show_unchanged=show_unchanged)
    return Sections([*left, *caveats], [_section(each, context) for each in shown])


def _title(type_name: str, name: str | None) -> str:
    noun = RESOURCE_TYPES[type_name].noun if type_name in RESOURCE_TYPES else span(type_name)
    return noun if name is None else f"{noun} {span(name)}"


def _left_behind(left: LeftBehind, where: Where) -> str:
    command = command_of(left, where)
    advice = f"{left.advice} {span(command)}" if command else left.advice
    return f"{_title(left.type, left.name)} **is left behind**\n\n- {span(left.reason)}\n- {advice}"


def _section(change: Change, context: int) -> str:
    will = LOOKS[change.change].will
    parts = [
        f"{_title(change.type, change.name)} **{will}** ({span(change.path or change.symbol)})"
    ]
    notes = [f"- {span(change.reason)}"] if change.reason else []
    for each in change.unmanaged:
        notes.append(f"- **Unmanaged:** {span(unmanaged_text(each, change.type))} {each.advice}")
    notes += [f"- **Warning:** {span(each)}" for each in change.warnings[:_MOST_NOTES]]
    if (more := len(change.warnings) - _MOST_NOTES) > 0:
        notes.append(f"- Cut to fit a comment: {count_of(more, 'more warning')}.")
    if notes:
        parts.append("\n".join(notes))
    if rows := [plain_text(each[1:]) for each in delta_lines(change.delta, change.type, context)]:
        parts.append(diff_fence(rows))
    return "\n\n".join(parts)


def diff_fence(rows: list[str]) -> str:
    # A diff fence is coloured by its first column: only our signs go there.
    fenced = fence([re.sub(r"^  ([-+]) \|", r"\1   |", each) for each in rows], "diff")
    return (
        _folded(count_of(len(rows), "line"), fenced) if len(rows) > _FOLDED_PAST_LINES else fenced
    )


def _one_line(text: str) -> str:
    shown = printable(text)
    more = len(shown) - _WIDEST_LINE
    return f"{shown[:_WIDEST_LINE]}… (cut: {count_of(more, 'character')})" if more > 0 else shown


def span(text: str) -> str:
    shown = _one_line(text) or " "
    ticks, pad = backticks(shown, 1), " " if "`" in shown else ""
    return f"{ticks}{pad}{shown}{pad}{ticks}"


def fence(rows: list[str], language: str) -> str:
    kept = list(_fitting(map(_one_line, rows), _BYTES_PER_FENCE, gap=1))
    if cut := len(rows) - len(kept):
        kept.append(f"… cut to fit a comment: {count_of(cut, 'more line')}")
    body = "\n".join(kept)
    ticks = backticks(body, 3)
    return f"{ticks}{language}\n{body}\n{ticks}"


def _fitting(texts: Iterable[str], room: int, gap: int) -> Iterator[str]:
    """The first texts, as many as fit in `room` bytes with `gap` line ends after each."""
    for text in texts:
        room -= _size(text) + gap
        if room < 0:
            return
        yield text


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _size(text: str) -> int:
    return len(text.encode())
