"""The fixes that apply at a place in a document."""

from typing import NamedTuple

from bicepvm.check.codes import WARNINGS
from bicepvm.check.suppressions import Suppressions
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Edit, Finding
from bicepvm.diagnostics.ignore_codes import UNUSED_IGNORE
from bicepvm.fixes import fixes_for
from bicepvm.fixes.context import FixContext
from bicepvm.ide.document import Document, ParameterDocument, PipelineDocument, TemplateDocument
from bicepvm.ide.pipelines.editing import missing_fields
from bicepvm.rules import missing_processor_field
from bicepvm.text import Spanned

# A selection may cover a whole file of mistakes.
_MOST_DIAGNOSTICS = 100


class QuickFix(NamedTuple):
    """A fix. Its edits are sorted, do not overlap, and lie in the document asked about."""

    title: str
    edits: tuple[Edit, ...]
    diagnostic: Diagnostic | None
    is_preferred: bool


def quick_fixes(document: Document, span: Spanned) -> list[QuickFix]:
    """The fixes of each diagnostic that the span touches, likeliest first, suppressions last."""
    touched: list[tuple[Diagnostic, Finding]] = []
    for diagnostic in document.shown_diagnostics:
        finding, _ = origin_of(diagnostic)
        is_touched = finding.start <= span.end and span.start <= finding.end
        if diagnostic.file == document.path and is_touched and len(touched) < _MOST_DIAGNOSTICS:
            touched.append((diagnostic, finding))
    context = _fix_context(document)
    found: dict[tuple[Edit, ...], QuickFix] = {}
    for diagnostic, finding in touched:
        for rank, fix in enumerate(fixes_for(finding, context)):
            found.setdefault(fix.edits, QuickFix(fix.title, fix.edits, diagnostic, rank == 0))
        if diagnostic.code == missing_processor_field.CODE.id and (
            edit := missing_fields(document, finding.start)
        ):
            found[edit,] = QuickFix("Add the required fields", (edit,), diagnostic, True)
    if isinstance(document, PipelineDocument):
        # A suppression is a comment in Bicep.
        return list(found.values())
    suppressions = None
    for diagnostic, finding in touched:
        if finding.end and diagnostic.code in WARNINGS and diagnostic.code != UNUSED_IGNORE.id:
            suppressions = suppressions or Suppressions(document.source)
            if added := suppressions.addition(finding, context.newline):
                found.setdefault(added.edits, QuickFix(added.title, added.edits, diagnostic, False))
    return list(found.values())


def _fix_context(document: Document) -> FixContext:
    if isinstance(document, ParameterDocument):
        template = document.template.bindings if document.template else None
        return FixContext(
            document.bindings, document.typing, is_parameter_file=True, template=template
        )
    rehearsal = None
    # A build's rehearsal is of another text.
    if isinstance(document, TemplateDocument) and not document.template.parts:
        rehearsal = document.rehearsal
    return FixContext(document.bindings, document.typing, rehearsal=rehearsal)
