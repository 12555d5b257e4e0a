"""The diagnostics of `bicepvm check`, as an editor shows them in one file."""

from lsprotocol import types

from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Severity
from bicepvm.ide.document import ParameterDocument
from bicepvm.text import Span, Spanned
from bicepvm_server.explanations import explanation_uri
from bicepvm_server.files import Files, OpenFile

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
}


def diagnostics_of(files: Files, file: OpenFile) -> list[types.Diagnostic]:
    if files.workspace.is_excluded(file.path):
        return []
    document = files.workspace.document(file.path)
    own = [to_lsp(each, file) for each in document.diagnostics if each.file == file.path]
    if isinstance(document, ParameterDocument):
        own += _caused_in_template(files, file, document)
    return own


def to_lsp(diagnostic: Diagnostic, file: OpenFile, span: Spanned | None = None) -> types.Diagnostic:
    """The diagnostic as LSP has it, at `span` if it is not to stand at its own place."""
    link = explanation_uri(diagnostic.code)
    return types.Diagnostic(
        range=file.positions.range(span or origin_of(diagnostic)[0]),
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.code,
        code_description=types.CodeDescription(link) if link else None,
        source="bicepvm",
        message=diagnostic.message,
    )


def _caused_in_template(
    files: Files, file: OpenFile, document: ParameterDocument
) -> list[types.Diagnostic]:
    """What the values cause in the template. It stands at `using`, as other values may be fine."""
    by_itself = document.template.diagnostics if document.template else []
    known = {(each.code, each.range) for each in by_itself}
    caused = [
        each
        for each in document.diagnostics
        if each.file != file.path and (each.code, each.range) not in known
    ]
    places = files.locations([(source, finding) for finding, source in map(origin_of, caused)])
    diagnostics = []
    for each, place in zip(caused, places, strict=True):
        diagnostic = to_lsp(each, file, document.using or Span(0, 0))
        related = types.DiagnosticRelatedInformation(place, "Here in the template.")
        diagnostic.related_information = [related]
        diagnostics.append(diagnostic)
    return diagnostics
