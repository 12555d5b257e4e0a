"""A what-if as a comment on a pull request.

Text of users and tenants stands only in code spans and fences, with more backticks around it than
in it. Nothing there is markup, a link or a mention.
"""

import re
from collections.abc import Iterable, Iterator

from bicepvm.catalog.schema import PROVIDER
from bicepvm.cli.output import plain_text, printable
from bicepvm.cli.render.deltas import delta_lines
from bicepvm.cli.render.diagnostics import diagnostic_lines, tally
from bicepvm.cli.render.reports import LOOKS, QUIET, summary_line
from bicepvm.deploy.reports import Change, WhatIf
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


def whatif_markdown(whatif: WhatIf, *, show_unchanged: bool) -> str:
    parts = []
    if whatif.changes or not whatif.would_fail:
        parts.append(f"### {plain_text(summary_line(whatif, is_folded=False))}")
    if whatif.would_fail:
        verdict = "The deployment would fail" if whatif.changes else "The template is refused"
        parts.append(f"### {verdict}.")
    parts.append(f"Tenant: {_span(whatif.tenant)}")
    if whatif.diagnostics:
        ordered = sorted(whatif.diagnostics, key=lambda each: each.severity is not Severity.ERROR)
        rows = [plain_text(each) for each in diagnostic_lines(ordered)][:-1]
        title, fence = tally(ordered), _fence(rows, "text")
        is_long = len(rows) > _FOLDED_PAST_LINES and not whatif.would_fail
        parts.append(_folded(title, fence) if is_long else f"**{title}**\n\n{fence}")
    shown = [c for c in whatif.changes if show_unchanged or c.change not in QUIET or c.warnings]
    room = MOST_BYTES - _BYTES_FOR_NOTES - sum(_size(each) + 2 for each in parts)
    sections = list(_fitting(map(_section, shown), room, gap=2))
    if len(sections) > _FOLDED_PAST_RESOURCES:
        parts.append(_folded(count_of(len(sections), "resource"), "\n\n".join(sections)))
    else:
        parts += sections
    if cut := len(shown) - len(sections):
        parts.append(
            f"**Cut to fit a comment: {count_of(cut, 'more resource')}.** The counts at the top "
            "include them, and `--format text` shows them all."
        )
    return "\n\n".join(parts) + "\n"


def _section(change: Change) -> str:
    name = "" if change.name is None else f" {_span(change.name)}"
    kind = _span(change.type.removeprefix(PROVIDER))
    parts = [f"{_span(change.symbol)} **{LOOKS[change.change].will}** ({kind}{name})"]
    notes = [f"- {_span(change.reason)}"] if change.reason else []
    notes += [f"- **Warning:** {_span(each)}" for each in change.warnings[:_MOST_NOTES]]
    if (more := len(change.warnings) - _MOST_NOTES) > 0:
        notes.append(f"- Cut to fit a comment: {count_of(more, 'more warning')}.")
    if notes:
        parts.append("\n".join(notes))
    rows = [plain_text(each[1:]) for each in delta_lines(change.delta)]
    if rows:
        # A diff fence is coloured by its first column: only our signs go there.
        rows = [re.sub(r"^  ([-+]) \|", r"\1   |", each) for each in rows]
        fence, is_long = _fence(rows, "diff"), len(rows) > _FOLDED_PAST_LINES
        parts.append(_folded(count_of(len(rows), "line"), fence) if is_long else fence)
    return "\n\n".join(parts)


def _one_line(text: str) -> str:
    shown = printable(text)
    more = len(shown) - _WIDEST_LINE
    return f"{shown[:_WIDEST_LINE]}… (cut: {count_of(more, 'character')})" if more > 0 else shown


def _span(text: str) -> str:
    shown = _one_line(text) or " "
    ticks, pad = backticks(shown, 1), " " if "`" in shown else ""
    return f"{ticks}{pad}{shown}{pad}{ticks}"


def _fence(rows: list[str], language: str) -> str:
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
