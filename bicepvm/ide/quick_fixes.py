"""The fixes on offer at a place in a document."""

from typing import NamedTuple

from bicepvm.check.codes import WARNINGS
from bicepvm.check.suppressions import Suppressions
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Edit
from bicepvm.diagnostics.ignore_codes import UNUSED_IGNORE
from bicepvm.fixes import fixes_for
from bicepvm.fixes.context import FixContext
from bicepvm.ide.document import Document, ParameterDocument, TemplateDocument
from bicepvm.text import Spanned

# A selection may cover a whole file of mistakes.
_MOST_DIAGNOSTICS = 100


class QuickFix(NamedTuple):
    """The edits are sorted, do not overlap, and lie in the document that was asked about."""

    title: str
    edits: tuple[Edit, ...]
    diagnostic: Diagnostic | None
    is_preferred: bool


def quick_fixes(document: Document, span: Spanned) -> list[QuickFix]:
    """For each diagnostic that the span touches, the likeliest fix first. Ignoring comes last."""
    touched = [
        (each, finding)
        for each in document.diagnostics
        for finding, _ in [origin_of(each)]
        if each.file == document.path and finding.start <= span.end and span.start <= finding.end
    ]
    subject = _subject_of(document)
    offered: dict[tuple[Edit, ...], QuickFix] = {}
    for diagnostic, finding in touched[:_MOST_DIAGNOSTICS]:
        for rank, fix in enumerate(fixes_for(finding, subject)):
            offered.setdefault(fix.edits, QuickFix(fix.title, fix.edits, diagnostic, rank == 0))
    excusable = [
        (each, finding)
        for each, finding in touched[:_MOST_DIAGNOSTICS]
        if finding.end and each.code in WARNINGS and each.code != UNUSED_IGNORE.id
    ]
    if excusable:
        excuses = Suppressions(document.source)
        for diagnostic, finding in excusable:
            if added := excuses.addition(finding, subject.newline):
                offered.setdefault(
                    added.edits, QuickFix(added.title, added.edits, diagnostic, False)
                )
    return list(offered.values())


def _subject_of(document: Document) -> FixContext:
    if isinstance(document, ParameterDocument):
        template = document.template.bindings if document.template else None
        return FixContext(
            document.bindings, document.typing, is_parameter_file=True, template=template
        )
    rehearsal = document.rehearsal if isinstance(document, TemplateDocument) else None
    return FixContext(document.bindings, document.typing, rehearsal=rehearsal)
