"""Turns a place in a template into a diagnostic in its file, with possible secrets masked.

Those are found in the text, as the template need not be one that can be evaluated.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from bicepvm.arm.errors import ArmError
from bicepvm.arm.local.codes import NOT_JSON
from bicepvm.arm.template.masked_template import SECURE_TYPES, VALUE_KEYS, has_literal
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.source_secrets import NO_SECRETS, SourceSecrets
from bicepvm.functions.json_text import TOKEN, JsonError, parse_json
from bicepvm.model.budget import Budget
from bicepvm.model.paths import Path
from bicepvm.text import Source, Span

_LINKS = {"templatelink", "parameterslink"}
_NAMING = r"(?i)(parameters|variables)\s*\(\s*'([^']*)'"


class SourceValue(NamedTuple):
    """A value in the file. The keys in `place` are in lower case.

    An array or an object has no `text`, and its `span` is that of its key or opening bracket.
    """

    place: Path
    span: Span
    text: str | None


def _may_have_secrets(text: str) -> bool:
    """Whether to mask at all. A file without resources may be one of parameters, by mistake."""
    hint = re.search(r"(?i)secure(?:string|object)|(?:template|parameters)Link", text)
    return bool(hint) or not re.search(r"(?i)\bresources\b", text)


def _secret_spans(values: list[SourceValue]) -> Iterator[Span]:
    """Where secure declarations, links and nested parameters are written, and all they read."""
    secure: set[Path] = set()
    # By name alone, whichever of the nested templates declares it.
    named: defaultdict[Path, list[SourceValue]] = defaultdict(list)
    loop_names = {v.place[:-1]: v.text for v in values if v.place[-1:] == ("name",) and v.text}
    for each in values:
        last, kind = each.place[-1:], (each.text or "").lower()
        if last == ("$ref",) or (last == ("type",) and kind in SECURE_TYPES):
            secure.update(each.place[:length] for length in range(2, len(each.place)))
        for name in _names_of(each.place, loop_names):
            named[name].append(each)
    pending = [each for each in values if _is_handed_a_secret(each.place, secure)]
    while pending:
        _, span, text = pending.pop()
        if has_literal(text):
            yield span
        for section, written in re.findall(_NAMING, text or ""):
            pending += named.pop((section.lower(), written.lower()), [])


def _is_handed_a_secret(place: Path, secure: set[Path]) -> bool:
    for index, step in enumerate(place):
        holder = place[:index]
        is_passed = step == "parameters" and holder[-1:] == ("properties",)
        is_secure = step in VALUE_KEYS and _declares(holder) and holder in secure
        if is_passed or is_secure or step in _LINKS:
            return True
    return False


def _declares(place: Path) -> bool:
    return place[-2:-1] in (("parameters",), ("outputs",), ("definitions",))


def _names_of(place: Path, loop_names: dict[Path, str]) -> Iterator[Path]:
    """The variables and parameters whose value this is a part of."""
    for index, step in enumerate(place[:-1]):
        if step == "variables" and place[index + 1] == "copy":
            yield step, loop_names.get(place[: index + 3], "").lower()
        elif step == "variables" or (step == "parameters" and "defaultvalue" in place[index:]):
            yield place[index : index + 2]


class Places:
    """Makes the diagnostics of a file, and masks what may be a secret in the lines they quote."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def diagnostic(
        self, code: str, message: str, place: Path, severity: Severity = Severity.ERROR
    ) -> Diagnostic:
        folded = tuple(each.lower() if isinstance(each, str) else each for each in place)
        nearest = (self._spans.get(folded[:length]) for length in range(len(place), 0, -1))
        span = next(filter(None, nearest), Span(0, 0))
        # Without a place no line is quoted, and the text need not be valid.
        secrets = self._secrets if place else NO_SECRETS
        return Diagnostic(Finding(code, severity, message, *span), self._source, secrets)

    def warning(self, code: str, message: str, place: Path) -> Diagnostic:
        return self.diagnostic(code, message, place, Severity.WARNING)

    def of_error(self, error: ArmError) -> Diagnostic:
        return self.diagnostic(error.code, error.problem, error.place)

    def not_json(self, error: JsonError) -> Diagnostic:
        source, start = self._source, min(error.offset, max(len(self._source.text) - 1, 0))
        secrets = NO_SECRETS
        if _may_have_secrets(source.text):
            line = source.line_span(source.line_of(start))
            key = re.compile(r'\s*(?:"[\w$]+"\s*:\s*)?').match(source.text, *line)
            secrets = SourceSecrets([Span(key.end() if key else line.start, line.end)])
        message = f"This is not valid JSON. {error.problem}"
        span = Span(start, min(start + 1, len(source.text)))
        return Diagnostic(Finding(NOT_JSON.id, Severity.ERROR, message, *span), source, secrets)

    @cached_property
    def _spans(self) -> dict[Path, Span]:
        return {each.place: each.span for each in _values(self._source.text)}

    @cached_property
    def _secrets(self) -> SourceSecrets:
        if not _may_have_secrets(self._source.text):
            return NO_SECRETS
        return SourceSecrets(_secret_spans(list(_values(self._source.text))))


def _values(text: str) -> Iterator[SourceValue]:
    """Each value in JSON text that is known to be valid."""
    steps: list[str | int] = []
    wants_key, key = False, Span(0, 0)
    for match in re.finditer(TOKEN, text):
        token, span = match[1], Span(*match.span(1))
        if token in ("]", "}"):
            steps.pop()
            wants_key = False
        elif token == ",":
            wants_key = isinstance(steps[-1], str)
            steps[-1] = "" if isinstance(steps[-1], str) else steps[-1] + 1
        elif wants_key:
            steps[-1] = _unquoted(token).lower()
            wants_key, key = False, span
        elif token in ("[", "{"):
            yield SourceValue(
                tuple(steps), key if steps and isinstance(steps[-1], str) else span, None
            )
            steps.append(0 if token == "[" else "")
            wants_key = token == "{"
        elif token not in (":", ""):
            yield SourceValue(tuple(steps), span, _unquoted(token))


def _unquoted(token: str) -> str:
    if "\\" in token:
        return str(parse_json(token, Budget()))
    return token[1:-1] if token[0] in "\"'" else token
