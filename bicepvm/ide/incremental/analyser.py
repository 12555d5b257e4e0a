"""Checks one version of a template after another."""

from bisect import bisect_right
from typing import NamedTuple

from bicepvm import limits
from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template, analyse, analyse_again
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.check.templates import Checked, check_for_any_values
from bicepvm.ide.incremental.reparse import Statement, reparse, with_dependents
from bicepvm.model.budget import Cancellation
from bicepvm.project.config import Config
from bicepvm.project.files import check_length
from bicepvm.text import Source


class Version(NamedTuple):
    """One analysed text. Its `statements` are not listed until the first edit."""

    template: Template
    statements: list[Statement] | None
    rehearsals: tuple[Rehearsal, ...] = ()


class Analyser:
    """Analyses each version of a template from the last, whose results it thereby spoils.

    Call `analyse`, then `check` on what that gave.
    """

    def __init__(self) -> None:
        self._base: Version | None = None

    def analyse(self, source: Source) -> Version:
        check_length(source)
        return self._from_base(source) or Version(analyse(source), None)

    def check(self, version: Version, config: Config, cancellation: Cancellation | None) -> Checked:
        """Only a checked version becomes the base, so that a fault leaves nothing half-updated."""
        checked = check_for_any_values(version.template, config, version.rehearsals, cancellation)
        self._base = version._replace(rehearsals=checked.rehearsals)
        return checked

    def _from_base(self, source: Source) -> Version | None:
        """The version built on the last one. None if a fresh analysis is needed."""
        base, self._base = self._base, None
        if base is None or _is_spent(base.template):
            return None
        earlier = base.template.bindings
        before = base.statements or [Statement(each) for each in earlier.file.statements]
        faulty = _with_findings(earlier, before)
        was_shallow = _is_shallow(earlier, before)
        file, statements = reparse(earlier.file, before, source)
        changed = with_dependents(statements, faulty | (set(before) ^ set(statements)))
        stale = {node for each in changed for node in each.nodes}
        template = analyse_again(file, base.template, stale)
        if _is_spent(template):
            return None
        is_safe = was_shallow and _is_shallow(template.bindings, statements)
        return Version(template, statements, base.rehearsals if is_safe else ())


def _is_spent(template: Template) -> bool:
    """Whether the constants' budget, which edits share, is used up. A fresh one may last."""
    return template.evaluated.budget.left <= 0


def _with_findings(bindings: Bindings, statements: list[Statement]) -> set[Statement]:
    """The statements with findings, whose places and hints depend on the whole file."""
    starts = [each.root.start for each in statements]
    return {statements[bisect_right(starts, each.start) - 1] for each in bindings.findings}


def _is_shallow(bindings: Bindings, statements: list[Statement]) -> bool:
    """Whether evaluation stays within its depth, whichever declaration first needs a variable."""
    heights = {each.root: each.height for each in statements}
    chains: dict[Symbol, int] = {}
    for symbol in bindings.ordered:
        if symbol.kind == symbols.VARIABLE and symbol.declaration is not None:
            below = max((chains.get(each, 0) for each in symbol.uses), default=0)
            chains[symbol] = heights[symbol.declaration] + below
    deepest = max(heights.values(), default=0) + max(chains.values(), default=0)
    return deepest < limits.EVALUATION_DEPTH
