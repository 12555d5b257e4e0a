"""The what-ifs of several tenants as one text, in which those with the same changes are one."""

from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.cli.output import Line, plain_text, table_lines
from bicepvm.cli.render.deltas import CONTEXT_LINES
from bicepvm.cli.render.diagnostics import diagnostic_lines, tally
from bicepvm.cli.render.reports import NOWHERE, Where, change_lines, summary_line, verdict_of
from bicepvm.deploy.reports import WhatIf
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.finding import Severity
from bicepvm.text import listing


class Result(NamedTuple):
    """An environment's what-if. With an `error` it could not be made, and is empty."""

    environment: str
    whatif: WhatIf
    error: str | None = None

    def to_json(self) -> dict[str, object]:
        return {**self.whatif.to_json(), "environment": self.environment, "error": self.error}

    @property
    def summary(self) -> str:
        if self.error is not None:
            return "Not previewed."
        whatif = self.whatif
        counts = plain_text(summary_line(whatif, is_folded=False)).removeprefix("What-if: ")
        if not whatif.would_fail:
            return counts
        failure = f"{verdict_of(whatif)}: {tally(whatif.diagnostics)}."
        return f"{failure} {counts}" if whatif.changes else failure


class Group(NamedTuple):
    """Environments with the same changes. `context`: see `delta_lines`."""

    members: list[Result]
    context: int

    @property
    def where(self) -> Where:
        names = [each.environment for each in self.members]
        return Where(listing(names), ["--env", names[0] if len(names) == 1 else "NAME"])

    @property
    def diagnostics(self) -> list[Diagnostic]:
        found = (each for member in self.members for each in member.whatif.diagnostics)
        return list({str(each): each for each in found}.values())


def grouped(results: list[Result], *, show_unchanged: bool) -> list[Group]:
    """The environments that have something to show."""

    def text(result: Result, context: int) -> tuple[str, ...]:
        lines = change_lines(result.whatif, NOWHERE, show_unchanged=show_unchanged, context=context)
        return tuple(map(plain_text, lines))

    alike: dict[object, list[Result]] = {}
    for each in results:
        errors = tuple(str(d) for d in each.whatif.diagnostics if d.severity is Severity.ERROR)
        changes = text(each, 0)
        if changes or each.error or each.whatif.diagnostics:
            alike.setdefault((changes, errors, each.error), []).append(each)
    groups = []
    for members in alike.values():
        # The lines around a change are shown only if they too are the same everywhere.
        is_same = len({text(each, CONTEXT_LINES) for each in members}) == 1
        groups.append(Group(members, CONTEXT_LINES if is_same else 0))
    return groups


def several_lines(results: list[Result], *, show_unchanged: bool) -> Iterator[Line]:
    for group in grouped(results, show_unchanged=show_unchanged):
        first, where = group.members[0], group.where
        heading = "Environment: " if len(group.members) == 1 else "Environments: "
        yield from (((heading, "bold"), where.environment), ())
        if first.error is not None:
            yield from (("  ", ("error: ", "bold red"), first.error), ())
        yield from change_lines(
            first.whatif, where, show_unchanged=show_unchanged, context=group.context
        )
        yield from diagnostic_lines(group.diagnostics)
    rows = [[each.environment, each.whatif.tenant, each.summary] for each in results]
    yield from table_lines(["ENVIRONMENT", "TENANT", "WHAT-IF"], rows)
