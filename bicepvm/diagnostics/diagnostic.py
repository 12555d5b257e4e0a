"""A finding as users get it: with its file, line and column."""

from collections.abc import Iterable

from bicepvm.diagnostics.finding import Finding, Related, Severity
from bicepvm.diagnostics.source_map import BuiltSource
from bicepvm.diagnostics.source_secrets import NO_SECRETS, SourceSecrets, all_secret
from bicepvm.text import Range, Source, Span


class Diagnostic:
    """A finding with its file and position.

    Public: `file`, `code`, `severity`, `message`, `range`, `help` and `to_json()`.
    """

    def __init__(
        self, finding: Finding, source: Source, secrets: SourceSecrets | None = None
    ) -> None:
        """A finding in a built text becomes one in the file that the user wrote."""
        if finding.elsewhere is not None:
            source, secrets = finding.elsewhere
        elif isinstance(source, BuiltSource):
            built = source
            finding, source = built.traced(finding)
            secrets = secrets and built.secrets_in(source, secrets)
        self.file = source.path
        self.code = finding.code
        self.severity = finding.severity
        self.message = finding.message
        self.range: Range = source.range(finding)
        self.help = finding.fix.title if finding.fix else None
        self._finding = finding
        self._source = source
        self._secrets = secrets or all_secret(source)

    def __str__(self) -> str:
        line, character = self.range.start
        return (
            f"{self.file}:{line + 1}:{character + 1}: {self.severity} {self.code}: {self.message}"
        )

    def __repr__(self) -> str:
        return f"<Diagnostic {self}>"

    def to_json(self) -> dict[str, object]:
        related = self._finding.related
        return {
            "file": self.file,
            "code": self.code,
            "severity": self.severity.value,
            "message": self.message,
            "range": _range_json(self.range),
            "help": self.help,
            **({"related": [_related_json(related)]} if related else {}),
        }


def _range_json(place: Range) -> dict[str, object]:
    return {"start": place.start._asdict(), "end": place.end._asdict()}


def _related_json(related: Related) -> dict[str, object]:
    place = _range_json(related.source.range(related.span))
    return {"file": related.source.path, "range": place, "message": related.message}


def origin_of(diagnostic: Diagnostic) -> tuple[Finding, Source]:
    """The finding and its source, for our own renderers. Not public: the source is unmasked."""
    return diagnostic._finding, diagnostic._source


def secrets_of(diagnostic: Diagnostic) -> SourceSecrets:
    """Return what a quotation of the diagnostic's source must mask."""
    return diagnostic._secrets


def secrets_by_source(diagnostics: Iterable[Diagnostic]) -> dict[Source, SourceSecrets]:
    """Return all that the diagnostics know of the secrets in each of their files."""
    found: dict[Source, SourceSecrets] = {}
    for source, secrets in {(each._source, each._secrets) for each in diagnostics}:
        found[source] = secrets | found.get(source, NO_SECRETS)
    return found


def locate(findings: Iterable[Finding], source: Source, secrets: SourceSecrets) -> list[Diagnostic]:
    """The findings as diagnostics, in the order of the text and each once."""
    ordered = sorted(dict.fromkeys(findings), key=lambda each: Span(each.start, each.end))
    return [Diagnostic(each, source, secrets) for each in ordered]


def has_errors(found: Iterable[Diagnostic | Finding]) -> bool:
    return any(each.severity is Severity.ERROR for each in found)


class BicepvmError(Exception):
    """The base of every error that bicepvm raises on purpose."""


class InputError(BicepvmError):
    """A path or an argument cannot be used. The message names the cause and the fix."""


class TemplateError(BicepvmError):
    """A template or an expression is refused. `diagnostics` says why."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__("\n".join(str(d) for d in diagnostics if d.severity is Severity.ERROR))
        self.diagnostics = diagnostics
