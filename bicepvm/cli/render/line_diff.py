"""A diff of two lists of lines, in time that is nearly linear in their length.

difflib alone is quadratic. So long texts are first cut at the lines that each has exactly once, as
in a patience diff, and difflib only sees the short stretches between those.
"""

from bisect import bisect_left
from collections import Counter
from difflib import Match, SequenceMatcher

# How many pairs of lines difflib may compare: in whole texts, and in one stretch of longer ones.
_MOST_PAIRS = 250_000
_MOST_PAIRS_IN_A_STRETCH = 2_500


class LineMatcher(SequenceMatcher[str]):
    """A `SequenceMatcher` for long texts. Its diff is always right, but may not be the shortest."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        old, new = self._old, self._new
        if len(old) * len(new) <= _MOST_PAIRS:
            return super().get_matching_blocks()
        blocks: list[Match] = []
        old_start = new_start = 0
        for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
            for found in _stretch_matches(old[old_start:old_end], new[new_start:new_end]):
                _append(blocks, Match(old_start + found.a, new_start + found.b, found.size))
            if old_end < len(old):
                _append(blocks, Match(old_end, new_end, 1))
            old_start, new_start = old_end + 1, new_end + 1
        return [*blocks, Match(len(old), len(new), 0)]


def _append(blocks: list[Match], block: Match) -> None:
    """Add a block, joined to the last one if it continues that."""
    last = blocks[-1] if blocks else None
    if last and (last.a + last.size, last.b + last.size) == (block.a, block.b):
        blocks[-1] = Match(last.a, last.b, last.size + block.size)
    elif block.size:
        blocks.append(block)


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of the most lines that stand once in each text, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    new_place = {line: index for index, line in enumerate(new)}
    # The longest increasing subsequence. `ends[n]` is the lowest end of one with n + 1 lines.
    ends: list[int] = []
    old_place: dict[int, int] = {}
    previous: dict[int, int | None] = {}
    for index, line in enumerate(old):
        if in_old[line] == in_new[line] == 1:
            place = new_place[line]
            length = bisect_left(ends, place)
            old_place[place] = index
            previous[place] = ends[length - 1] if length else None
            ends[length : length + 1] = [place]
    anchors = []
    current = ends[-1] if ends else None
    while current is not None:
        anchors.append((old_place[current], current))
        current = previous[current]
    return anchors[::-1]


def _stretch_matches(old: list[str], new: list[str]) -> list[Match]:
    """What two stretches share. Of long ones, only their equal start and their equal end."""
    if not old or not new:
        return []
    if len(old) * len(new) <= _MOST_PAIRS_IN_A_STRETCH:
        return SequenceMatcher(None, old, new).get_matching_blocks()
    head = _equal_start(old, new)
    end = _equal_start(old[head:][::-1], new[head:][::-1])
    return [Match(0, 0, head), Match(len(old) - end, len(new) - end, end)]


def _equal_start(old: list[str], new: list[str]) -> int:
    count = 0
    for one, other in zip(old, new, strict=False):
        if one != other:
            break
        count += 1
    return count
