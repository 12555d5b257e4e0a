"""Drift as text and as Markdown. Each difference stands once, with its environments."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from bicepvm.cli.output import Line, plain_text, wrapped
from bicepvm.cli.render.deltas import CONTEXT_LINES, delta_lines, value_text
from bicepvm.cli.render.diagnostics import diagnostic_lines
from bicepvm.cli.render.markdown import Sections, comment, diagnostics_markdown, diff_fence, span
from bicepvm.cli.render.reports import Where, left_behind_lines, title_of, unmanaged_lines
from bicepvm.deploy.drift import Drift, Drifted
from bicepvm.deploy.reports import ChangeKind
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.text import listing

_STATES = {
    ChangeKind.CREATE: ("+", "is missing", "green"),
    ChangeKind.UNKNOWN: ("?", "cannot be compared", "cyan"),
}
_DIFFERS = ("~", "differs", "yellow")
_LEGEND = "Values read: in the tenant -> in the template."


class _Entry(NamedTuple):
    """What one environment has to say of one resource.

    `bare` are the `details` without the environment's name, or the lines around a change.
    """

    sign: str
    title: str
    state: str
    colour: str
    details: tuple[Line, ...] = ()
    bare: tuple[Line, ...] = ()
    places: tuple[str, ...] = ()


class _Finding(NamedTuple):
    """The entries of several environments as one."""

    entry: _Entry
    environments: list[str]


def drift_lines(drifts: list[Drift], arguments: list[str], width: int) -> Iterator[Line]:
    """`arguments` name the tenant, if it is no environment. No line is wider than `width`."""
    for line in _unwrapped_lines(drifts, arguments):
        yield from wrapped(line, width)


def _unwrapped_lines(drifts: list[Drift], arguments: list[str]) -> Iterator[Line]:
    for each in drifts:
        title = (f"{each.environment}: ", "bold")
        yield title, each.whatif.tenant if each.whatif else (f"error: {each.error}", "red")
        yield from ((("warning: ", "bold yellow"), warning) for warning in each.warnings)
    yield ()
    yield from diagnostic_lines(_diagnostics(drifts))
    findings = _findings(drifts, arguments)
    if any(each.entry.state == _DIFFERS[1] for each in findings):
        yield from (((_LEGEND, "dim"),), ())
    for entry, environments in findings:
        title = f"{entry.sign} {entry.title}", f"bold {entry.colour}"
        yield "  ", title, (f" {entry.state}", entry.colour), f" in {listing(environments)}"
        yield from entry.details
        if entry.places:
            yield "      ", (f"To accept it, edit {listing(list(entry.places))}", "dim")
        yield ()
    yield from (((each, "bold"),) for each in _summary(drifts))


def drift_markdown(drifts: list[Drift], arguments: list[str]) -> str:
    head = [f"### {each}" for each in _summary(drifts, span)]
    notes = []
    for each in drifts:
        state = span(each.whatif.tenant) if each.whatif else f"**Error:** {span(each.error or '')}"
        notes.append(f"- {span(each.environment)}: {state}")
        notes += [f"  - **Warning:** {span(warning)}" for warning in each.warnings]
    head += ["\n".join(notes), *diagnostics_markdown(_diagnostics(drifts))]
    sections = []
    for entry, environments in _findings(drifts, arguments):
        parts = [f"{span(entry.title)} **{entry.state}** in {', '.join(map(span, environments))}"]
        if entry.details:
            parts.append(diff_fence([plain_text(line)[6:] for line in entry.details]))
        if entry.places:
            parts.append(f"To accept it, edit {', '.join(map(span, entry.places))}.")
        sections.append("\n\n".join(parts))
    return comment([*head, _LEGEND] if sections else head, [Sections([], sections)])


def _diagnostics(drifts: list[Drift]) -> list[Diagnostic]:
    found = (d for each in drifts if each.whatif for d in each.whatif.diagnostics)
    return list({str(each): each for each in found}.values())


def _findings(drifts: list[Drift], arguments: list[str]) -> list[_Finding]:
    alike: dict[object, list[tuple[str, _Entry]]] = {}
    for drift in drifts:
        where = Where("", arguments if len(drifts) == 1 else ["--env", drift.environment])
        for entry in _entries(drift, where):
            key = entry.title, entry.state, tuple(map(plain_text, entry.bare))
            alike.setdefault(key, []).append((drift.environment, entry))
    findings = []
    for members in alike.values():
        entries = [entry for _, entry in members]
        places = tuple(dict.fromkeys(place for each in entries for place in each.places))
        entry = entries[0]._replace(places=places)
        if any(each.details != entry.details for each in entries):
            entry = entry._replace(details=entry.bare)
        findings.append(_Finding(entry, [name for name, _ in members]))
    return findings


def _entries(drift: Drift, where: Where) -> Iterator[_Entry]:
    if drift.whatif is None:
        return
    yield from map(_drifted_entry, drift.drifted)
    for left in drift.whatif.left_behind:
        _, *details = left_behind_lines(left, where)
        _, *bare = left_behind_lines(left, Where("", ["--env", "NAME"]))
        title = title_of(left.type, left.name)
        yield _Entry("!", title, "is left behind", "red", tuple(details), tuple(bare))
    listed = {(each.type, each.id) for each in drift.whatif.left_behind}
    for other in drift.unmentioned:
        if (other.type, other.id) not in listed:
            under = f" of {value_text(other.parent)}" if other.parent else ""
            yield _Entry("-", title_of(other.type, other.name) + under, "is undeclared", "magenta")
    for caveat in drift.whatif.caveats:
        message = (("      ", caveat.message),)
        yield _Entry("?", "Something", f"is {caveat.kind}", "cyan", message, message)


def _drifted_entry(drifted: Drifted) -> _Entry:
    change = drifted.change
    sign, state, colour = _STATES.get(change.change, _DIFFERS)

    def details(context: int) -> tuple[Line, ...]:
        if change.change is ChangeKind.UNKNOWN:
            return (("      ", change.reason or ""),)
        deltas = change.delta if change.change is ChangeKind.MODIFY else []
        return *delta_lines(deltas, change.type, context), *unmanaged_lines(change)

    title, places = title_of(change.type, change.name), tuple(map(str, drifted.places))
    return _Entry(sign, title, state, colour, details(CONTEXT_LINES), details(0), places)


def _summary(drifts: list[Drift], shown: Callable[[str], str] = str) -> Iterator[str]:
    read = [e for e in drifts if e.whatif and (e.whatif.changes or not e.whatif.would_fail)]

    def names(some: Iterable[Drift]) -> str:
        return ", ".join(shown(each.environment) for each in some)

    whatifs = [each.whatif for each in read if each.whatif]
    counts = {
        "left behind": sum(len(each.left_behind) for each in whatifs),
        "unmanaged": sum(each.unmanaged_count for each in whatifs),
        "not checked": sum(len(each.caveats) for each in whatifs),
    }
    points = ", ".join(f"{count} {words}" for words, count in counts.items() if count)
    if drifted := names(each for each in read if each.has_drifted):
        yield f"Drift in {drifted}: {points}." if points else f"Drift in {drifted}."
    elif points:
        yield f"Nothing that was compared differs in {names(read)}: {points}."
    elif read:
        yield f"No drift in {names(read)}."
    if unread := names(each for each in drifts if each not in read):
        yield f"Not compared: {unread}."
