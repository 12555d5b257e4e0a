"""A what-if for an editor: the lines of its text, each with the place that it is about."""

import os
from collections.abc import Iterable, Mapping

from bicepvm.cli.output import Line, plain_text, printable
from bicepvm.cli.render import reports
from bicepvm.cli.render.diagnostics import diagnostic_lines
from bicepvm.deploy.reports import JSON_VERSION, WhatIf
from bicepvm.deploy.review.edit_places import EditPlace
from bicepvm.deploy.tenant import in_prose


def linked_whatif(
    whatif: WhatIf,
    where: reports.Where,
    declarations: Mapping[str, EditPlace],
    *,
    show_unchanged: bool,
) -> dict[str, object]:
    lines = _linked([*reports.heading_lines(whatif.tenant, where), ()])
    for change in reports.shown_changes(whatif, show_unchanged=show_unchanged):
        lines += _linked(reports.lines_of_change(change), declarations.get(change.symbol))
    lines += _linked(reports.open_point_lines(whatif, where))
    for each in whatif.diagnostics:
        lines += _linked(diagnostic_lines([each]), EditPlace(each.file, each.range.start.line + 1))
    closing = list(reports.closing_lines(whatif, show_unchanged=True))
    return {
        "version": JSON_VERSION,
        "tenant": in_prose(whatif.tenant),
        "hasChanges": whatif.has_changes,
        "summary": " ".join(map(plain_text, closing)),
        "lines": lines + _linked(closing),
    }


def _linked(lines: Iterable[Line], place: EditPlace | None = None) -> list[dict[str, object]]:
    link = {"file": os.path.abspath(place.file), "line": place.line} if place else {}
    return [{"text": printable(plain_text(each)), **(link if each else {})} for each in lines]
