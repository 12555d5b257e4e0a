"""Diagnostics as workflow commands, which GitHub Actions shows beside the lines."""

import os
from collections.abc import Iterable, Iterator

from bicepvm.cli.output import Line
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Severity

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_IN_MESSAGE = {ord(each): f"%{ord(each):02X}" for each in "%\r\n"}
_IN_PROPERTY = {ord(each): f"%{ord(each):02X}" for each in "%\r\n:,"}


def workspace_path(path: str) -> str:
    """A path with /, relative to GitHub's checkout if it is in it, or else to this folder."""
    root, whole = os.environ.get("GITHUB_WORKSPACE"), os.path.abspath(path)
    is_inside = root and whole.startswith(os.path.join(os.path.abspath(root), ""))
    try:
        path = os.path.relpath(whole, root if is_inside else None)
    except ValueError:
        # On another drive, it has no relative path.
        path = whole
    return path.replace(os.sep, "/")


def annotation_lines(diagnostics: Iterable[Diagnostic]) -> Iterator[Line]:
    for each in diagnostics:
        start, end = each.range
        properties: dict[str, object] = {"file": workspace_path(each.file)}
        if origin_of(each)[0].end > 0:
            properties |= {"line": start.line + 1, "endLine": end.line + 1}
            # GitHub takes columns only within one line.
            if start.line == end.line:
                properties |= {"col": start.character + 1, "endColumn": end.character + 1}
        properties["title"] = each.code
        written = ",".join(f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
        message = f"{each.message}\nFix: {each.help}" if each.help else each.message
        yield (f"::{_COMMANDS[each.severity]} {written}::{message.translate(_IN_MESSAGE)}",)
