"""The kinds of value, as bits, so that "string or array" is one number and one test."""

from typing import Final

from bicepvm.text import listing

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
    """The kinds in words, such as "a string, an int or null"."""
    if kinds == ANY:
        return "any value"
    return listing([phrase for kind, phrase in _PHRASES.items() if kinds & kind], "or")
