"""The diagnostics of `bicepvm check`, as an editor shows them in one file.

Each links to a Markdown page on its code, kept in the user's cache so that it works offline.
"""

import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lsprotocol import types

from bicepvm import __version__
from bicepvm.check.codes import CODES
from bicepvm.check.templates import guarded
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Code, Severity
from bicepvm.ide.causes import cause_in
from bicepvm.ide.config_file import check_config_file, is_config_file
from bicepvm.ide.document import Document, ParameterDocument
from bicepvm.text import LoadedSource, Source, Spanned
from bicepvm_server.files import Files

_HAS_LINKS = "text_document.publish_diagnostics.code_description_support"
_HAS_RELATED = "text_document.publish_diagnostics.related_information"
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Hint,
}


def diagnostics_of(files: Files, path: str) -> dict[str, list[types.Diagnostic]]:
    """What the check of a file finds, by URI: in it, in what it loads, and in its configuration."""
    workspace = files.workspace
    if not workspace.serves(path):
        return _by_uri(files, _in_config_file(files, path) if path in files.by_path else [])
    document = workspace.document(path)
    shown = document.shown_diagnostics
    found = _by_uri(files, [each for each in shown if each.file == path or _is_loaded(each)])
    for uri, each in _of_other_files(files, document):
        found.setdefault(uri, []).append(each)
    config, problem = workspace.config(path)
    if problem is not None and config.path and config.path not in files.by_path:
        found |= _by_uri(files, _in_config_file(files, config.path))
    return found


def _in_config_file(files: Files, path: str) -> list[Diagnostic]:
    def run() -> list[Diagnostic]:
        source = files.workspace.source(path)
        return check_config_file(source) if is_config_file(source) else []

    return guarded(path, run)


def _is_loaded(diagnostic: Diagnostic) -> bool:
    return isinstance(origin_of(diagnostic)[1], LoadedSource)


def _by_uri(files: Files, diagnostics: list[Diagnostic]) -> dict[str, list[types.Diagnostic]]:
    places = files.locations([(source, finding) for finding, source in map(origin_of, diagnostics)])
    found: dict[str, list[types.Diagnostic]] = {}
    for each, place in zip(diagnostics, places, strict=True):
        found.setdefault(place.uri, []).append(to_lsp(files, each, place.range))
    return found


def to_lsp(files: Files, diagnostic: Diagnostic, place: types.Range) -> types.Diagnostic:
    found, related = _at(files, diagnostic, place), origin_of(diagnostic)[0].related
    if related is not None:
        _relate(files, found, *related)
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


def _of_other_files(files: Files, document: Document) -> Iterator[tuple[str, types.Diagnostic]]:
    """What lies in another file and matters to this one, at the path that leads there.

    That is each error and, for a parameter file, all that its values cause, as others may be fine.
    """
    is_parameters = isinstance(document, ParameterDocument)
    template = document.template if isinstance(document, ParameterDocument) else None
    by_itself = {(e.file, e.code, e.range) for e in template.diagnostics} if template else set()
    for each in document.shown_diagnostics:
        if each.file == document.path or (each.file, each.code, each.range) in by_itself:
            continue
        if each.severity is Severity.ERROR or (is_parameters and not _is_loaded(each)):
            finding, source = origin_of(each)
            (place,) = files.locations([(document.source, cause_in(document, each.file))])
            found = _at(files, each, place.range)
            is_template = template is not None and each.file == template.path
            name = "the template" if is_template else os.path.basename(each.file)
            _relate(files, found, source, finding, f"Here in {name}.", name)
            yield place.uri, found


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
