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
from bicepvm.ide.causes import cause_in
from bicepvm.ide.document import Document, ParameterDocument
from bicepvm.text import LoadedSource, Source, Spanned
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
    own = [to_lsp(files, each, file) for each in document.diagnostics if each.file == file.path]
    return own + _of_other_files(files, file, document)


def in_loaded_files(files: Files, file: OpenFile) -> dict[str, list[types.Diagnostic]]:
    """The diagnostics in the files that this one loads, by URI. No editor sends us those."""
    if files.workspace.is_excluded(file.path):
        return {}
    loaded = [each for each in files.workspace.document(file.path).diagnostics if _is_loaded(each)]
    places = files.locations([(source, finding) for finding, source in map(origin_of, loaded)])
    found: dict[str, list[types.Diagnostic]] = {}
    for each, place in zip(loaded, places, strict=True):
        found.setdefault(place.uri, []).append(_at(files, each, place.range))
    return found


def _is_loaded(diagnostic: Diagnostic) -> bool:
    return isinstance(origin_of(diagnostic)[1], LoadedSource)


def to_lsp(files: Files, diagnostic: Diagnostic, file: OpenFile) -> types.Diagnostic:
    finding = origin_of(diagnostic)[0]
    found = _at(files, diagnostic, file.positions.range(finding))
    if finding.related is not None:
        _relate(files, found, *finding.related)
    return found


def _at(files: Files, diagnostic: Diagnostic, place: types.Range) -> types.Diagnostic:
    link = _explanation_uri(diagnostic.code) if files.client.capability(_HAS_LINKS) else None
    return types.Diagnostic(
        range=place,
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.code,
        code_description=types.CodeDescription(link) if link else None,
        source="bicepvm",
        message=diagnostic.message,
    )


def _of_other_files(files: Files, file: OpenFile, document: Document) -> list[types.Diagnostic]:
    """What lies in another file and matters to this one, at the path that leads there.

    That is each error and, for a parameter file, all that its values cause, as others may be fine.
    """
    is_parameters = isinstance(document, ParameterDocument)
    template = document.template if isinstance(document, ParameterDocument) else None
    by_itself = {(e.file, e.code, e.range) for e in template.diagnostics} if template else set()
    diagnostics = []
    for each in document.diagnostics:
        if each.file == file.path or (each.file, each.code, each.range) in by_itself:
            continue
        if each.severity is Severity.ERROR or (is_parameters and not _is_loaded(each)):
            finding, source = origin_of(each)
            found = _at(files, each, file.positions.range(cause_in(document, each.file)))
            is_template = template is not None and each.file == template.path
            name = "the template" if is_template else os.path.basename(each.file)
            _relate(files, found, source, finding, f"Here in {name}.", name)
            diagnostics.append(found)
    return diagnostics


def _relate(
    files: Files, found: types.Diagnostic, source: Source, span: Spanned, why: str, name: str = ""
) -> None:
    """Add a second place to a diagnostic, in words for an editor that cannot show one."""
    (place,) = files.locations([(source, span)])
    if files.client.capability(_HAS_RELATED):
        found.related_information = [types.DiagnosticRelatedInformation(place, why)]
    else:
        name = name or os.path.basename(source.path)
        found.message += f" See line {place.range.start.line + 1} of {name}."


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
