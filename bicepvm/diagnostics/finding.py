"""Codes, their messages, and findings: a message at a place in the text."""

from enum import StrEnum
from typing import NamedTuple

from bicepvm.diagnostics.phrase import Phrase
from bicepvm.text import Spanned


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Fix(NamedTuple):
    """A title never quotes a string from the template, which could be a secret.

    `safe`: it cannot change what the author meant, so it may be applied unasked.
    """

    title: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False


def replacement(span: Spanned, text: str, title: str = "", *, safe: bool = False) -> Fix:
    return Fix(title or f"Change it to {text}", (Edit(span.start, span.end, text),), safe)


class Finding(NamedTuple):
    code: str
    severity: Severity
    message: str
    start: int
    end: int
    fix: Fix | None = None


class Code(NamedTuple):
    """`wrong` is a template that gets this code and `right` its correction. Tests run both."""

    id: str
    title: str
    explanation: str
    wrong: str = ""
    right: str = ""
    severity: Severity = Severity.ERROR

    def message(self, wording: str) -> "Message":
        return Message(self, wording)


class Message(NamedTuple):
    """`wording` is a format string."""

    code: Code
    wording: str

    def at(self, span: Spanned, *, fix: Fix | None = None, **fields: object) -> Finding:
        text = str(Phrase(self.wording, **fields))
        return Finding(self.code.id, self.code.severity, text, span.start, span.end, fix)


def warning(name: str, title: str, explanation: str, wrong: str, right: str) -> Code:
    """Something the backend accepts but that is probably a mistake."""
    return Code(name, title, explanation, wrong, right, Severity.WARNING)
