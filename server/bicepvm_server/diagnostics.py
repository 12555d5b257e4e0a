"""The diagnostics of `bicepvm check`, as an editor shows them in one file."""

from lsprotocol.types import DiagnosticSeverity

from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Severity
from bicepvm.ide.document import ParameterDocument
from bicepvm.text import Span, Spanned
from bicepvm_server.explanations import explanation_uri
from bicepvm_server.files import Files, OpenFile
from bicepvm_server.positions import Json

_SEVERITIES = {
    Severity.ERROR: DiagnosticSeverity.Error,
    Severity.WARNING: DiagnosticSeverity.Warning,
    Severity.INFO: DiagnosticSeverity.Information,
}


def diagnostics_of(files: Files, file: OpenFile) -> list[Json]:
    if files.workspace.is_excluded(file.path):
        return []
    document = files.workspace.document(file.path)
    own = [shown(each, file) for each in document.diagnostics if each.file == file.path]
    if isinstance(document, ParameterDocument):
        own += _caused_in_template(files, file, document)
    return own


def shown(diagnostic: Diagnostic, file: OpenFile, span: Spanned | None = None) -> Json:
    link = explanation_uri(diagnostic.code)
    return {
        "range": file.positions.range(span or origin_of(diagnostic)[0]),
        "severity": _SEVERITIES[diagnostic.severity],
        "code": diagnostic.code,
        "source": "bicepvm",
        "message": diagnostic.message,
        **({"codeDescription": {"href": link}} if link else {}),
    }


def _caused_in_template(files: Files, file: OpenFile, document: ParameterDocument) -> list[Json]:
    """They stand at `using`: with another parameter file, the template may be right."""
    by_itself = document.template.diagnostics if document.template else []
    known = {(each.code, each.range) for each in by_itself}
    caused = [
        each
        for each in document.diagnostics
        if each.file != file.path and (each.code, each.range) not in known
    ]
    places = files.locations([(source, finding) for finding, source in map(origin_of, caused)])
    return [
        {
            **shown(each, file, document.using or Span(0, 0)),
            "relatedInformation": [{"location": place, "message": "Here in the template."}],
        }
        for each, place in zip(caused, places, strict=True)
    ]
