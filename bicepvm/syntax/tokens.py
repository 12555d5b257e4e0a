"""Token kinds. A punctuation token's kind is its own text.

They are plain strings because the parser compares them more than it does anything else, and
reading an enum member costs several times as much.
"""

from typing import Any, Final, NamedTuple

from bicepvm.diagnostics.finding import Finding
from bicepvm.text import Span

NAME: Final = "name"
INTEGER: Final = "integer"
DECIMAL: Final = "decimal"
STRING: Final = "string"
MULTILINE: Final = "multiline"
# The pieces of 'head${…}middle${…}tail'.
HEAD: Final = "head"
MIDDLE: Final = "middle"
TAIL: Final = "tail"
NEWLINE: Final = "newline"
# These two carry the finding that the parser reports if it meets them.
BAD: Final = "bad"
UNCLOSED: Final = "unclosed"
END: Final = "end"

CLOSER_OF: Final = {"(": ")", "[": "]", "{": "}"}
CLOSERS: Final = frozenset(CLOSER_OF.values())
# How a token changes the number of interpolated strings that are open.
STRING_NESTING: Final = {HEAD: 1, TAIL: -1}
LITERAL_WORDS: Final = {"true": True, "false": False, "null": None}


class Tokens(NamedTuple):
    """A file's tokens, in parallel lists: an object for each takes thrice the time and memory.

    A value is a name's or number's text, a string's content, or a bad token's finding.
    """

    kinds: list[str]
    starts: list[int]
    ends: list[int]
    values: list[Any]
    comments: list[Span]
    findings: list[Finding]


def brackets_match(kinds: list[str]) -> bool:
    awaited = []
    for kind in kinds:
        if kind in CLOSER_OF:
            awaited.append(CLOSER_OF[kind])
        elif kind in CLOSERS and (not awaited or awaited.pop() != kind):
            return False
    return not awaited
