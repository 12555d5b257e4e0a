"""The kinds of value, as bits, so that "string or array" is one number and one test."""

from typing import Final

NULL: Final = 1
BOOL: Final = 2
INT: Final = 4
DECIMAL: Final = 8
STRING: Final = 16
ARRAY: Final = 32
OBJECT: Final = 64
LAMBDA: Final = 128

CONTAINER: Final = ARRAY | OBJECT
ANY: Final = NULL | BOOL | INT | DECIMAL | STRING | ARRAY | OBJECT

_PHRASES: Final = {
    STRING: "a string",
    INT: "an int",
    DECIMAL: "a decimal",
    BOOL: "a bool",
    ARRAY: "an array",
    OBJECT: "an object",
    LAMBDA: "a lambda",
    NULL: "null",
}


def describe(kinds: int) -> str:
    """For a message: "a string, an int or null"."""
    if kinds == ANY:
        return "any value"
    *others, last = [phrase for kind, phrase in _PHRASES.items() if kinds & kind]
    return f"{', '.join(others)} or {last}" if others else last
