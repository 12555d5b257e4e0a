"""Strings as ARM sees them: UTF-16 units, with case mapped one character to one."""

from collections.abc import Callable


class _SimpleCaseMap(dict[int, str]):
    """A `str.translate` table that fills itself and never changes a string's length."""

    def __init__(self, convert: Callable[[str], str], exceptions: dict[str, str]) -> None:
        super().__init__({ord(old): new for old, new in exceptions.items()})
        self._convert = convert

    def __missing__(self, code_point: int) -> str:
        character = chr(code_point)
        converted = self._convert(character)
        self[code_point] = result = converted if len(converted) == 1 else character
        return result


def _simple_upper(character: str) -> str:
    # Greek letters with iota subscript have a one-character mapping only as title case.
    converted = character.upper()
    return converted if len(converted) == 1 else character.title()


_UPPER = _SimpleCaseMap(_simple_upper, {"ı": "ı"})
_LOWER = _SimpleCaseMap(str.lower, {})


def upper(text: str) -> str:
    """The text in upper case, which is also the form for comparing it ignoring case."""
    return text.upper() if text.isascii() else text.translate(_UPPER)


def lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_LOWER)


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def utf16_slice(text: str, start: int, end: int | None = None) -> str:
    """A slice by UTF-16 units, which may leave half a surrogate pair at either end."""
    if text.isascii():
        return text[start:end]
    units = text.encode("utf-16-le", "surrogatepass")
    return units[2 * start : None if end is None else 2 * end].decode("utf-16-le", "surrogatepass")


def ordinal_key(text: str) -> bytes:
    """A key that sorts as .NET's ordinal comparison does."""
    return text.encode("utf-16-be", "surrogatepass")


def rejoin_surrogates(text: str) -> str:
    """Make one character of two halves that joining strings has put side by side."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def well_formed(text: str) -> str:
    """The text with U+FFFD for half a surrogate pair, so it can be encoded and printed."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def quote(text: str) -> str:
    """The text as a single-line Bicep string."""
    if text.isprintable() and not ("'" in text or "\\" in text or "${" in text):
        return f"'{text}'"
    escaped = text.translate(_ESCAPES).replace("${", "\\${")
    if not escaped.isprintable():
        escaped = "".join(c if c.isprintable() else f"\\u{{{ord(c):X}}}" for c in escaped)
    return f"'{escaped}'"


def is_identifier(text: str) -> bool:
    """Whether the text can be written without quotes as a key or after a dot."""
    return text.isascii() and text.isidentifier() and text not in ("true", "false", "null")


def key_text(key: str) -> str:
    """An object's key as it is written: in quotes only if it needs them."""
    return key if is_identifier(key) else quote(key)


def literal_text(value: str | int | bool) -> str:
    return quote(value) if isinstance(value, str) else str(value).lower()
