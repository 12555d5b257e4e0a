"""Drift as two tables, with a column for each environment."""

from collections.abc import Iterator

from bicepvm.catalog.schema import PROVIDER
from bicepvm.cli.output import Line
from bicepvm.cli.render.deltas import value_text
from bicepvm.cli.render.diagnostics import diagnostic_lines
from bicepvm.cli.render.table import table_lines
from bicepvm.deploy.drift import DRIFTED, Drift
from bicepvm.deploy.reports import Change, ChangeKind, Delta, DeltaKind

_STATES = {
    ChangeKind.CREATE: "missing",
    ChangeKind.MODIFY: "differs",
    ChangeKind.UNKNOWN: "unknown",
    ChangeKind.IGNORED: "ignored",
}
_WIDEST_VALUE = 24


def drift_lines(drifts: list[Drift]) -> Iterator[Line]:
    for each in drifts:
        title = (f"{each.environment}: ", "bold")
        yield title, each.whatif.tenant if each.whatif else (f"error: {each.error}", "red")
        yield from diagnostic_lines(each.whatif.diagnostics if each.whatif else [])
        yield from ((("warning: ", "bold yellow"), warning) for warning in each.warnings)
    read = [e for e in drifts if e.whatif and (e.whatif.changes or not e.whatif.would_fail)]
    names = [each.environment for each in read]
    for heading, rows in (
        ("RESOURCE (tenant -> template)", list(_difference_rows(read))),
        ("NOT IN THE TEMPLATE", list(_unmentioned_rows(read))),
    ):
        if rows:
            yield ()
            yield from table_lines([heading, *names], rows)
    yield ()
    drifted = [each.environment for each in read if each.has_drifted]
    if read:
        yield (
            f"Drift in {', '.join(drifted)}." if drifted else f"No drift in {', '.join(names)}.",
        )
    if unread := [each.environment for each in drifts if each.environment not in names]:
        yield ((f"Not compared: {', '.join(unread)}.", "bold red"),)


def _difference_rows(drifts: list[Drift]) -> Iterator[list[str]]:
    columns = [{c.symbol: c for c in each.whatif.changes} for each in drifts if each.whatif]
    for symbol in dict.fromkeys(symbol for column in columns for symbol in column):
        changes = [column.get(symbol) for column in columns]
        if not any(each and each.change in DRIFTED for each in changes):
            continue
        yield [symbol, *(_STATES.get(each.change, "same") if each else "-" for each in changes)]
        deltas = [_deltas(each) for each in changes]
        for path in dict.fromkeys(path for each in deltas for path in each):
            yield [f"  {path}", *(_cell(each[path]) if path in each else "" for each in deltas)]


def _deltas(change: Change | None) -> dict[str, Delta]:
    is_modified = change and change.change is ChangeKind.MODIFY
    return {each.path: each for each in change.delta} if change and is_modified else {}


def _cell(delta: Delta) -> str:
    before = "(none)" if delta.kind is DeltaKind.ADD else value_text(delta.before)
    after = "(none)" if delta.kind is DeltaKind.REMOVE else value_text(delta.after)
    return " -> ".join(
        each if len(each) <= _WIDEST_VALUE else f"{each[: _WIDEST_VALUE - 3]}..."
        for each in (before, after)
    )


def _unmentioned_rows(drifts: list[Drift]) -> Iterator[list[str]]:
    columns = [{(u.type, u.parent or "", u.name) for u in each.unmentioned} for each in drifts]
    for place in sorted(set().union(*columns)):
        type_name, parent, name = place
        under = f" of {value_text(parent)}" if parent else ""
        title = f"{type_name.removeprefix(PROVIDER)} {value_text(name)}{under}"
        yield [title, *("present" if place in column else "-" for column in columns)]
