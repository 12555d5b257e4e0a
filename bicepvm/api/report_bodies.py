"""What-ifs and deployments as JSON on the wire. Reading is strict: nothing is guessed."""

from __future__ import annotations

from enum import StrEnum
from typing import TypeVar

from bicepvm import limits
from bicepvm.api.bodies import ShapeError
from bicepvm.api.http import Http
from bicepvm.api.profile import WireProfile
from bicepvm.deploy.history.records import Inputs, Record
from bicepvm.deploy.reports import (
    Change,
    ChangeKind,
    Delta,
    DeltaKind,
    Deployment,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    OperationStatus,
)
from bicepvm.diagnostics.finding import Finding, Fix, Severity
from bicepvm.model.plain import Plain
from bicepvm.model.strings import utf16_slice
from bicepvm.model.values import HIDDEN_TEXT
from bicepvm.text import Source

_T = TypeVar("_T")
_Word = TypeVar("_Word", bound=StrEnum)
# Their keys are a user's, not the profile's.
_DATA = ("before", "after", "outputs", "parameters", "metadata")
_KINDS = {str: "text", int: "a number", bool: "true or false", list: "a list", dict: "an object"}


def report_body(profile: WireProfile, report: object) -> object:
    """A report's `to_json()` under the profile's names. What has no row is left out."""
    if isinstance(report, list):
        return [report_body(profile, each) for each in report]
    if not isinstance(report, dict):
        return report
    return {
        profile.field(f"report.{key}"): item if key in _DATA else report_body(profile, item)
        for key, item in report.items()
        if f"report.{key}" in profile.rows
    }


class Fields:
    """An object in a reply, read by the profile's rows under `group`. Raises `ShapeError`.

    Sentences and values lose any secret that the server has echoed in them.
    """

    def __init__(self, body: object, http: Http, group: str = "report") -> None:
        if not isinstance(body, dict):
            raise ShapeError("something that must be a JSON object is not")
        self._body, self._http, self._group = body, http, group

    def _name(self, key: str) -> str:
        return self._http.profile.field(f"{self._group}.{key}")

    def optional(self, key: str, kind: type[_T]) -> _T | None:
        return None if self._body.get(self._name(key)) is None else self.required(key, kind)

    def required(self, key: str, kind: type[_T]) -> _T:
        value = self._body.get(self._name(key))
        if not isinstance(value, kind) or type(value) is not kind:
            raise ShapeError(f"it has no '{self._name(key)}' that is {_KINDS[kind]}")
        return value

    def word(self, key: str, words: type[_Word]) -> _Word:
        try:
            return words(self.required(key, str))
        except ValueError:
            raise ShapeError(f"it has no '{self._name(key)}' among {', '.join(words)}") from None

    def text(self, key: str) -> str:
        return self._http.masker.scrub(self.required(key, str))

    def optional_text(self, key: str) -> str | None:
        text = self.optional(key, str)
        return text and self._http.masker.scrub(text)

    def exact_text(self, key: str) -> str | None:
        text = self.optional(key, str)
        return text and self._http.masker.mask(text)

    def texts(self, key: str) -> list[str]:
        items = self.optional(key, list) or []
        if not all(isinstance(each, str) for each in items):
            raise ShapeError(f"its '{self._name(key)}' is not a list of texts")
        return [self._http.masker.scrub(each) for each in items]

    def data(self, key: str) -> Plain:
        return self._scrubbed(self._body.get(self._name(key)), 0)

    def named_data(self, key: str) -> dict[str, Plain]:
        entries = self.optional(key, dict) or {}
        return {name: self._scrubbed(item, 0) for name, item in entries.items()}

    def _scrubbed(self, data: Plain, depth: int) -> Plain:
        if depth > limits.VALUE_DEPTH:
            raise ShapeError("a value in it is nested too deeply")
        if isinstance(data, dict):
            return {key: self._scrubbed(item, depth + 1) for key, item in data.items()}
        if isinstance(data, list):
            return [self._scrubbed(item, depth + 1) for item in data]
        return self._http.masker.mask(data) if isinstance(data, str) else data

    def part(self, key: str) -> Fields:
        return Fields(self.required(key, dict), self._http, self._group)

    def parts(self, key: str, *, needed: bool = True) -> list[Fields]:
        items = self.required(key, list) if needed else self.optional(key, list) or []
        return [Fields(each, self._http, self._group) for each in items]


def read_change(body: Fields, secret_names: set[str]) -> Change:
    """Read a what-if's resource. `secret_names` are those that only the project knows of."""
    return Change(
        symbol=body.required("symbol", str),
        type=body.required("type", str),
        name=body.exact_text("name"),
        change=body.word("change", ChangeKind),
        reason=body.optional_text("reason"),
        delta=[_delta(each, secret_names) for each in body.parts("delta", needed=False)],
        warnings=body.texts("warnings"),
    )


def _delta(body: Fields, secret_names: set[str]) -> Delta:
    """Read a delta, without its values if it may hold a secret of one of these names."""
    path, kind = body.required("path", str), body.word("kind", DeltaKind)
    before, after = body.data("before"), body.data("after")
    text = f"{path} {before} {after}".lower()
    if any(name in text for name in secret_names):
        before, after = (None if each is None else HIDDEN_TEXT for each in (before, after))
    return Delta(path, kind, before, after)


def read_findings(report: Fields, source: Source) -> list[Finding]:
    """Read a report's diagnostics, at their places in our own copy of the template."""
    findings = []
    for each in report.parts("diagnostics", needed=False):
        start = end = 0
        if each.optional("range", dict) is not None:
            start, end = (_offset(each.part("range").part(at), source) for at in ("start", "end"))
        title = each.optional_text("help")
        code, severity = each.required("code", str), each.word("severity", Severity)
        fix = Fix(title) if title else None
        findings.append(Finding(code, severity, each.text("message"), start, max(start, end), fix))
    return findings


def _offset(position: Fields, source: Source) -> int:
    start, end = source.line_span(max(position.required("line", int), 0))
    units = max(position.required("character", int), 0)
    return start + len(utf16_slice(source.text[start:end], 0, units))


def read_deployment(body: Fields, tenant: str) -> Deployment:
    """Read a deployment, without its diagnostics, which need the template."""
    status = body.word("status", DeploymentStatus)
    is_refused = status is DeploymentStatus.REFUSED
    deployment = Deployment(
        id=None if is_refused else body.required("id", str),
        name=body.required("name", str),
        tenant=tenant,
        status=status,
        error=_error(body),
        outputs=body.named_data("outputs"),
        operations=[_operation(each) for each in body.parts("operations")],
    )
    must_say_why = status not in (DeploymentStatus.RUNNING, DeploymentStatus.SUCCEEDED)
    if must_say_why and deployment.error is None:
        raise ShapeError(f"a deployment has the status '{status}' and no error")
    return deployment


def read_record(body: Fields, tenant: str) -> Record:
    deployment, template = read_deployment(body, tenant), body.exact_text("template")
    inputs = Inputs(template or "", body.named_data("parameters"), body.named_data("metadata"))
    return Record(
        id=body.required("id", str),
        name=deployment.name,
        tenant=tenant,
        status=deployment.status,
        error=deployment.error,
        outputs=deployment.outputs,
        operations=deployment.operations,
        started_by=body.required("startedBy", str),
        started_at=body.required("startedAt", str),
        finished_at=body.optional("finishedAt", str),
        inputs=None if template is None else inputs,
        missing_permissions=body.texts("missingPermissions"),
    )


def _operation(body: Fields) -> Operation:
    outputs = body.optional("outputs", dict) or {}
    if not all(isinstance(each, str) for each in outputs.values()):
        raise ShapeError("an operation's one-time output is not text")
    return Operation(
        symbol=body.required("symbol", str),
        type=body.required("type", str),
        name=body.exact_text("name"),
        change=body.word("change", ChangeKind),
        id=body.optional("id", str),
        status=body.word("status", OperationStatus),
        error=_error(body),
        warnings=body.texts("warnings"),
        outputs=outputs,
        restricted=bool(body.optional("restricted", bool)),
    )


def _error(body: Fields) -> ErrorDetail | None:
    if body.optional("error", dict) is None:
        return None
    error = body.part("error")
    return ErrorDetail(error.required("code", str), error.text("message"))
