"""The text of a message, kept as its wording and its fields so that nobody has to parse it."""

from collections.abc import Callable, Iterator
from functools import cached_property


class Phrase:
    """A format string with the values of its fields. `str()` gives the text.

    The wording is also the phrase's id: compare it with the constant that it came from.

    A field counts as the user's data, and is masked if it holds a secret, unless the wording
    marks it as in `{noun:public}`. That is for our own words, the catalogue's names and the names
    that a file declares: the reader knows them, so a mask there would tell what the secret is.

    A field may be another phrase, such as a finding's cause, which brings its own marks.
    """

    def __init__(self, wording: str, /, **fields: object) -> None:
        self.wording = wording
        self.fields = fields

    @cached_property
    def _text(self) -> str:
        return self.wording.replace(":public}", "}").format(**self.fields)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Phrase {self._text!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def walk(self) -> Iterator["Phrase"]:
        """This phrase and every phrase inside it."""
        yield self
        for value in self.fields.values():
            if isinstance(value, Phrase):
                yield from value.walk()

    def find(self, wording: str) -> "Phrase | None":
        """This phrase, or the one inside it, that has this wording."""
        return next((each for each in self.walk() if each.wording == wording), None)

    def masked(self, mask: Callable[[str], str]) -> "Phrase":
        """A copy in which `mask` has rewritten each field that holds the user's text."""
        fields = dict(self.fields)
        for name, value in self.fields.items():
            if isinstance(value, Phrase):
                fields[name] = value.masked(mask)
            elif not isinstance(value, int) and f"{{{name}:public}}" not in self.wording:
                fields[name] = mask(value if isinstance(value, str) else str(value))
        return Phrase(self.wording, **fields)


def own_words(text: str) -> Phrase:
    """A phrase that quotes none of the user's data, and so is never masked."""
    return Phrase("{text:public}", text=text)
