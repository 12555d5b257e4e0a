"""Turns a place in a template into a diagnostic in its file."""

import re
from collections.abc import Iterator
from functools import cached_property

from bicepvm.arm.errors import ArmError, InvalidTemplateError
from bicepvm.arm.template.keeping import has_literal
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.functions.json_text import TOKEN, JsonError
from bicepvm.model.paths import Path
from bicepvm.text import Source, Span

_NEVER_SECURE = ("string", "int", "bool")


class Places:
    """The line of a diagnostic gets quoted, so what may be a secret in the file is masked."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._may_have_secrets = re.search("(?i)secure(?:string|object)|templateLink", source.text)

    def diagnostic(
        self, code: str, message: str, place: Path, severity: Severity = Severity.ERROR
    ) -> Diagnostic:
        folded = tuple(each.lower() if isinstance(each, str) else each for each in place)
        nearest = (self._spans.get(folded[:length]) for length in range(len(place), 0, -1))
        span = next(filter(None, nearest), Span(0, 0))
        return Diagnostic(Finding(code, severity, message, *span), self._source)

    def of_error(self, error: ArmError) -> Diagnostic:
        """Its message need not repeat the place."""
        message = error.problem if isinstance(error, InvalidTemplateError) else error.message
        return self.diagnostic(error.code, message, error.place)

    def not_json(self, code: str, error: JsonError) -> Diagnostic:
        source, start = self._source, min(error.offset, max(len(self._source.text) - 1, 0))
        if self._may_have_secrets:
            line = source.line_span(source.line_of(start))
            key = re.compile(r'\s*(?:"[\w$]+"\s*:\s*)?').match(source.text, *line)
            source.secret_spans.append(Span(key.end() if key else line.start, line.end))
        message = f"This is not valid JSON. {error.problem}"
        span = Span(start, min(start + 1, len(source.text)))
        return Diagnostic(Finding(code, Severity.ERROR, message, *span), source)

    @cached_property
    def _spans(self) -> dict[Path, Span]:
        """Of each scalar, and of the bracket that opens each array and object."""
        spans = dict(_values(self._source.text))

        def content(place: Path) -> str:
            return self._source.text[slice(*spans.get(place, (0, 0)))].strip('"')

        for place, span in spans.items() if self._may_have_secrets else ():
            for index, step in enumerate(place):
                is_passed = step == "value" and place[max(index - 2, 0)] == "parameters"
                is_plain = (
                    step == "defaultvalue" and content((*place[:index], "type")) in _NEVER_SECURE
                )
                is_given = is_passed or step in ("defaultvalue", "templatelink", "parameterslink")
                written = content(place)
                if is_given and not is_plain and written not in "[{" and has_literal(written):
                    self._source.secret_spans.append(span)
        return spans


def _values(text: str) -> Iterator[tuple[Path, Span]]:
    """Of text that is known to be valid. Keys are in lower case."""
    steps: list[str | int] = []
    wants_key = False
    for match in re.finditer(TOKEN, text):
        token = match[1]
        if token in ("]", "}"):
            steps.pop()
            wants_key = False
        elif token == ",":
            wants_key = isinstance(steps[-1], str)
            steps[-1] = "" if isinstance(steps[-1], str) else steps[-1] + 1
        elif wants_key:
            steps[-1], wants_key = token.strip("\"'").lower(), False
        elif token not in (":", ""):
            yield tuple(steps), Span(*match.span(1))
            if token in ("[", "{"):
                steps.append(0 if token == "[" else "")
                wants_key = token == "{"
