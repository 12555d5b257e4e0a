"""A Markdown page for each code, in the user's cache, so that its link works offline."""

import os
import sys
from functools import cache
from pathlib import Path

from bicepvm import __version__
from bicepvm.check.codes import CODES
from bicepvm.diagnostics.finding import Code


@cache
def explanation_uri(code_id: str) -> str | None:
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
