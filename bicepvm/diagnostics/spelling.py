"""Close matches, for "Did you mean"."""

from collections.abc import Iterable
from itertools import islice

from bicepvm import limits
from bicepvm.diagnostics.finding import Fix, replacement
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.text import Spanned, listing

_LONGEST_WORD = 80
_MOST_CANDIDATES = 3_000
_MOST_MATCHES = 3


def close_matches(word: str, candidates: Iterable[str]) -> list[str]:
    """The nearest candidates: within one edit of a short word or two of a long one.

    Case, `_` and `-` do not count.
    """
    if len(word) > _LONGEST_WORD:
        return []
    wanted = _normal(word)
    similar = (each for each in candidates if abs(len(each) - len(word)) <= 4 and each != word)
    pool = [(each, _normal(each)) for each in islice(similar, _MOST_CANDIDATES)]
    most_edits = min(len(wanted) // 3, 2)
    for edits in range(most_edits + 1):
        found = [each for each, normal in pool if _within(wanted, normal, edits)]
        if found:
            return list(dict.fromkeys(found))[:_MOST_MATCHES]
    return []


def _normal(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "")


def _within(a: str, b: str, edits: int) -> bool:
    """Whether so many edits turn a into b. One adds, drops or changes a letter, or swaps two."""
    if edits == 0 or a == b:
        return a == b
    if abs(len(a) - len(b)) > edits:
        return False
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), None)
    if same is None:
        return True
    a, b, edits = a[same:], b[same:], edits - 1
    return (
        _within(a[1:], b[1:], edits)
        or _within(a[1:], b, edits)
        or _within(a, b[1:], edits)
        or (a[:2] == b[1::-1] and _within(a[2:], b[2:], edits))
    )


class Suggestion(str):
    """A "Did you mean" sentence that keeps its matches, for fixes and for masking."""

    matches: list[str]


def did_you_mean(matches: list[str]) -> str:
    """A sentence to append to a message, or nothing."""
    if not matches:
        return ""
    quoted = [f"'{each}'" for each in matches]
    sentence = Suggestion(f" Did you mean {listing(quoted, 'or')}?")
    sentence.matches = matches
    return sentence


def suggested_matches(phrase: Phrase) -> list[str]:
    """The close matches that a message suggests."""
    for each in phrase.walk():
        for value in each.fields.values():
            if isinstance(value, Suggestion):
                return value.matches
    return []


class Speller:
    """Suggests for the first few unknown names of a template only, as each search is costly."""

    def __init__(self) -> None:
        self._searches_left = limits.SUGGESTED_NAMES

    def suggest(
        self, word: str, span: Spanned, candidates: Iterable[str], form: str = "{}"
    ) -> tuple[str, Fix | None]:
        """The hint for the message, and the fix that writes the best match in `form`."""
        if not self._searches_left:
            return "", None
        self._searches_left -= 1
        matches = close_matches(word, candidates)
        fix = replacement(span, form.format(matches[0])) if matches else None
        return did_you_mean(matches), fix
