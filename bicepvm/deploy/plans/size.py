"""How large JSON text would be as a saved plan, found without parsing it.

Parsing takes many times the memory of text that is dense with brackets. A plan is written with each
item on an indented line, so text that would be past the limit in that form never was a plan. Text
that a tool has only laid out anew measures the same as before.
"""

from array import array
from itertools import accumulate

from bicepvm import limits

INDENT = 2

# A value stands in the plan, its changes, a change, its delta, and a pair of before and after.
_MOST_LEVELS = limits.INTERMEDIATE_VALUE_DEPTH + 5
_CHUNK_BYTES = limits.MIB
# Each of these signs comes with a new line, and moves the indentation by 1, 0 or -1.
_STEPS = bytes.maketrans(b"[{,]}", b"\x01\x01\x00\xff\xff")
_OTHER_THAN_SIGNS = bytes(range(256)).translate(None, b"[{,]}")
# The first bytes of the characters that are written as \u escapes.
_ESCAPED = b"\x7f" + bytes(range(0xC0, 0x100))
_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"0" * 9)
_LONGER_THAN_ANY_NUMBER = b"0" * 32


def could_be_written(utf8: bytes, most_bytes: int) -> bool:
    """Never false of a plan that was written within `most_bytes`."""
    dense = utf8.translate(None, b" \t\r\n")
    size = len(dense) + 2 * (len(dense) - len(dense.translate(None, _ESCAPED)))
    dense = dense.replace(b"\\\\", b"0").replace(b'\\"', b"0")
    dense = dense.replace(b"[]", b"0").replace(b"{}", b"0")
    depth = in_string = 0
    for start in range(0, len(dense), _CHUNK_BYTES):
        pieces = dense[start : start + _CHUNK_BYTES].split(b'"')
        outside = b"".join(pieces[in_string::2])
        in_string = (in_string + len(pieces) - 1) % 2
        steps = array("b", outside.translate(_STEPS, _OTHER_THAN_SIGNS))
        depths = list(accumulate(steps, initial=depth))
        size += len(steps) + INDENT * (sum(depths) - depth)
        depth = depths[-1]
        if size > most_bytes or max(depths) > _MOST_LEVELS or min(depths) < 0:
            return False
        if _LONGER_THAN_ANY_NUMBER in outside.translate(_DIGITS_ALIKE):
            return False
    return True
