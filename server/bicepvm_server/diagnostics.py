"""The diagnostics of `bicepvm check`, as an editor shows them in one file.

Each links to a Markdown page on its code, kept in the user's cache so that it works offline.
"""

import os
import sys
from functools import cache
from pathlib import Path

from lsprotocol import types

from bicepvm import __version__
from bicepvm.check.codes import CODES
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Code, Severity
from bicepvm.ide.document import ParameterDocument
from bicepvm.text import Span, Spanned
from bicepvm_server.client import Client
from bicepvm_server.files import Files, OpenFile

_HAS_LINKS = "text_document.publish_diagnostics.code_description_support"
_HAS_RELATED = "text_document.publish_diagnostics.related_information"
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
}


def diagnostics_of(files: Files, file: OpenFile) -> list[types.Diagnostic]:
    if files.workspace.is_excluded(file.path):
        return []
    document = files.workspace.document(file.path)
    own = [
        to_lsp(files.client, each, file) for each in document.diagnostics if each.file == file.path
    ]
    if isinstance(document, ParameterDocument):
        own += _caused_in_template(files, file, document)
    return own


def to_lsp(
    client: Client, diagnostic: Diagnostic, file: OpenFile, span: Spanned | None = None
) -> types.Diagnostic:
    """The diagnostic as LSP has it, at `span` if it is not to stand at its own place."""
    link = _explanation_uri(diagnostic.code) if client.capability(_HAS_LINKS) else None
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
        diagnostic = to_lsp(files.client, each, file, document.using or Span(0, 0))
        if files.client.capability(_HAS_RELATED):
            related = types.DiagnosticRelatedInformation(place, "Here in the template.")
            diagnostic.related_information = [related]
        else:
            diagnostic.message += f" See line {place.range.start.line + 1} of the template."
        diagnostics.append(diagnostic)
    return diagnostics


@cache
def _explanation_uri(code_id: str) -> str | None:
    """Write the code's page and return its URI, or None if it cannot be written."""
    if code_id not in CODES:
        return None
    page = _page(CODES[code_id]).encode()
    try:
        path = _cache_folder() / "bicepvm" / __version__ / "codes" / f"{code_id}.md"
        if not path.is_file() or path.read_bytes() != page:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(page)
    except (OSError, RuntimeError):
        return None
    return path.as_uri()


def _cache_folder() -> Path:
    for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        if os.path.isabs(folder := os.environ.get(variable, "")):
            return Path(folder)
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")


def _page(code: Code) -> str:
    parts = [f"# {code.id}: {code.title}", f"Severity: {code.severity}", code.explanation]
    for title, example in (("Wrong", code.wrong), ("Right", code.right)):
        if example:
            parts += [f"## {title}", f"```bicep\n{example.rstrip()}\n```"]
    return "\n\n".join(parts) + "\n"
