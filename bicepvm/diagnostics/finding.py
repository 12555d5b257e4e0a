"""Codes, their messages, and findings: a message at a place in the text."""

from enum import StrEnum
from typing import NamedTuple

from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.text import Source, Span, Spanned


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Edit(NamedTuple):
    """Replaces the characters from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


class Fix(NamedTuple):
    """Edits that repair a finding.

    The title never quotes a string from the template, which could be a secret.
    `safe`: it cannot change what the author meant, so it may be applied unasked.
    """

    title: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False


def replacement(span: Spanned, text: str, title: str = "", *, safe: bool = False) -> Fix:
    """The fix that writes `text` over the span."""
    return Fix(title or f"Change it to {text}", (Edit(span.start, span.end, text),), safe)


class Elsewhere(NamedTuple):
    """Another file than the one that is checked, with what a quotation of it must mask."""

    source: Source
    secrets: SourceSecrets


class Related(NamedTuple):
    """A second place that a finding is about."""

    source: Source
    span: Span
    message: str


class Finding(NamedTuple):
    """A message at a place in a file.

    `text` is a plain string only if it was worded elsewhere, as by a tenant.
    `elsewhere` is the file of `start` and `end`, if that is not the one that is checked.
    """

    code: str
    severity: Severity
    text: Phrase | str
    start: int
    end: int
    fix: Fix | None = None
    elsewhere: Elsewhere | None = None
    related: Related | None = None

    @property
    def message(self) -> str:
        return str(self.text)

    @property
    def phrase(self) -> Phrase:
        """The message as data. Of a plain string, all counts as the user's data."""
        return self.text if isinstance(self.text, Phrase) else Phrase("{text}", text=self.text)


class Code(NamedTuple):
    """A kind of finding, with what `bicepvm explain` says about it.

    `wrong` is a template that gets this code and `right` its correction. Tests run both.
    """

    id: str
    title: str
    explanation: str
    wrong: str = ""
    right: str = ""
    severity: Severity = Severity.ERROR

    def message(self, wording: str) -> "Message":
        return Message(self, wording)


class Message(NamedTuple):
    """One of the things that a code can say. `wording` is that of a `Phrase`, and is its id."""

    code: Code
    wording: str

    def at(self, span: Spanned, *, fix: Fix | None = None, **fields: object) -> Finding:
        """The finding that says this about the span."""
        text = Phrase(self.wording, **fields)
        return Finding(self.code.id, self.code.severity, text, span.start, span.end, fix)


def warning(name: str, title: str, explanation: str, wrong: str, right: str) -> Code:
    """Something the backend accepts but that is probably a mistake."""
    return Code(name, title, explanation, wrong, right, Severity.WARNING)
