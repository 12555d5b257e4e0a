"""Reading users' files, with an error that names the cause."""

import os
import re
import sys
from collections.abc import Callable
from itertools import islice

from bicepvm import limits
from bicepvm.diagnostics import syntax_codes
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError
from bicepvm.diagnostics.finding import Finding
from bicepvm.model.strings import well_formed
from bicepvm.text import NotTextError, Source, Span, decode

# Gives up to so many bytes of the file at a path, or raises `OSError`. It reads the disk, a commit,
# or an editor's unsaved text.
Reader = Callable[[str, int], bytes]

# UTF-16 takes up to twice the bytes of the UTF-8 that limits count.
_WIDEST_ENCODING = 2
# Near enough to the lexer's tokens to count them, at a fraction of its cost.
_ROUGH_TOKEN = r"(?s)'''.*?(?:'''|\Z)|//[^\n]*|'(?:[^'\\\n$]|\\.|\$(?!\{))*+'?|\w+|[^ \t\r]"


def is_parameter_file(path: str) -> bool:
    return path.lower().endswith(".bicepparam")


def is_pipeline_file(path: str) -> bool:
    return path.lower().endswith((".yml", ".yaml"))


def read_disk(path: str, size: int) -> bytes:
    with open(path, "rb") as file:
        return file.read(size)


def read_source(
    path: str | os.PathLike[str],
    limit: int = limits.TEMPLATE_BYTES,
    what: str = "template",
    read: Reader = read_disk,
) -> Source:
    """Read a file. Raises `InputError` if it cannot be opened, `TemplateError` if refused."""
    name = os.fspath(path)
    return source_of(read_bytes(name, most_bytes(limit), what, read), name, limit, what)


def read_bytes(name: str, size: int, what: str, read: Reader) -> bytes:
    """Read the start of a file. Raises `InputError` if it cannot be opened."""
    try:
        return read(name, size)
    except FileNotFoundError:
        raise InputError(f"There is no {what} at {name}. Check the path.") from None
    except (OSError, ValueError) as error:
        if os.path.isdir(name):
            raise InputError(f"{name} is a folder. Name the {what} in it.") from None
        raise InputError(
            f"The {what} {name} cannot be read: {why_unreadable(name, error)}."
        ) from None


def why_unreadable(path: str | os.PathLike[str], error: Exception) -> str:
    """The cause in words. For a folder, Windows would say "Permission denied"."""
    if os.path.isdir(path):
        return "it is a folder"
    return str(getattr(error, "strerror", None) or error)


def most_bytes(limit: int = limits.TEMPLATE_BYTES) -> int:
    """How many bytes to read: enough to tell that a file is past the limit."""
    return _WIDEST_ENCODING * limit + 4


def source_of(
    data: bytes, name: str, limit: int = limits.TEMPLATE_BYTES, what: str = "template"
) -> Source:
    """Decode a file's bytes. Raises `TemplateError` if they are too many, or are not text."""
    if len(data) >= most_bytes(limit):
        raise refusal(name, _too_large(limit, what))
    try:
        source = Source(decode(data), name)
    except NotTextError as error:
        raise refusal(name, syntax_codes.NOT_TEXT.at(Span(0, 0), reason=error)) from None
    check_length(source, limit, what)
    return source


def check_length(
    source: Source, limit: int = limits.TEMPLATE_BYTES, what: str = "template"
) -> None:
    """Raise `TemplateError` if the text is past the limit, in bytes of UTF-8 or in tokens."""
    text = source.text
    if len(text) > limit // 4 and len(text.encode("utf-8", "surrogatepass")) > limit:
        raise refusal(source.path, _too_large(limit, what))
    most = limits.PARAMETER_FILE_TOKENS
    may_have_more = len(text) > most and is_parameter_file(source.path)
    if may_have_more and any(islice(re.finditer(_ROUGH_TOKEN, text), most, None)):
        finding = syntax_codes.TOO_MANY_TOKENS.at(Span(0, 0), what=what, limit=f"{most:,}")
        raise refusal(source.path, finding)


def _too_large(limit: int, what: str) -> Finding:
    return syntax_codes.TOO_LARGE.at(Span(0, 0), what=what, limit=limit // limits.MIB)


def refusal(name: str, finding: Finding) -> TemplateError:
    """The error for a file that is refused whole, and of which nothing may be quoted."""
    return TemplateError([Diagnostic(finding, Source("", name))])


def file_identity(path: str | os.PathLike[str]) -> str:
    """Return a key that is the same for every spelling of one file's path, links included."""
    resolved = os.path.normcase(os.path.realpath(path))
    # macOS ignores case too, unless a disk was formatted otherwise, but `normcase` keeps it there.
    return resolved.lower() if sys.platform == "darwin" else resolved


def beside(anchor: str, relative: str) -> str:
    """Resolve a path that is written in the file `anchor`, and is relative to it."""
    # No file has these characters in its name, and asking the system for one would raise.
    relative = well_formed(relative).replace("\0", "\ufffd")
    return os.path.normpath(os.path.join(os.path.dirname(anchor), relative))


def shown_path(path: str) -> str:
    """A path as messages show it: relative if it is below the current folder."""
    return os.path.abspath(path).removeprefix(os.getcwd() + os.sep)
