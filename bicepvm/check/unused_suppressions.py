"""Finds the ignore comments that excuse nothing."""

from collections.abc import Callable, Iterator

from bicepvm.check.codes import WARNINGS, find_code
from bicepvm.check.suppressions import Suppressions
from bicepvm.diagnostics import ignore_codes as codes
from bicepvm.diagnostics.finding import Finding, Fix, Severity
from bicepvm.diagnostics.spelling import Speller

# Whether a warning, by its name, could arise on a line although it did not.
MayArise = Callable[[str, int], bool]


def unused_suppressions(
    excuses: Suppressions, findings: list[Finding], may_arise: MayArise
) -> Iterator[Finding]:
    """`findings` are all of the file's, hidden ones too."""
    used = {(excuses.line_of(each), each.code) for each in findings}
    speller = Speller()
    for excuse in excuses.all:
        if excuses.names(excuse.line, codes.UNUSED_IGNORE.id):
            continue
        if not excuse.names:
            yield codes.MALFORMED.at(excuse.comment)
        for index, (name, span) in enumerate(excuse.names):
            removal = Fix("Remove it", (excuses.removal(excuse, index),))
            if name in WARNINGS:
                if (excuse.line, name) not in used and not may_arise(name, excuse.line):
                    # One that slipped off its line should be moved, so removal is not `safe`.
                    yield codes.UNUSED.at(span, line=excuse.line + 1, name=name, fix=removal)
            elif (code := find_code(name)) and code.severity is Severity.ERROR:
                yield codes.IS_ERROR.at(span, name=code.id, fix=removal)
            else:
                hint, fix = speller.suggest(name, span, WARNINGS)
                yield codes.UNKNOWN.at(span, hint=hint, fix=fix or removal)
