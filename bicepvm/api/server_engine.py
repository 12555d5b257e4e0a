"""The tenant's own Deployments API as `Deployments`: the server evaluates the template."""

from __future__ import annotations

import builtins
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.api.bodies import ShapeError
from bicepvm.api.http import Http
from bicepvm.api.replies import LostReplyError, RefusedError, UnexpectedReplyError
from bicepvm.api.report_bodies import (
    Fields,
    read_change,
    read_deployment,
    read_findings,
    read_record,
)
from bicepvm.binding.symbols import Symbol
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.access.permissions import DEPLOYMENT_READ, authorized, holds
from bicepvm.deploy.delta_masks import DeltaMasker
from bicepvm.deploy.engine import refused
from bicepvm.deploy.follow import follow
from bicepvm.deploy.history.records import Owners, Record, owners_in
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.protocols import ForbiddenError, NoSuchDeploymentError, Observer
from bicepvm.deploy.reports import Caveat, CaveatKind, Deployment, OperationStatus, WhatIf
from bicepvm.deploy.review.review import reviewed_forecast, with_review_of
from bicepvm.deploy.tenant import Identity, OperationError, Tenant, TenantError
from bicepvm.deploy.whatif import with_findings
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.diagnostic import InputError, origin_of
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.export.exporter import Export
from bicepvm.model.masking import secret_texts
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import HIDDEN, UNKNOWN, marks_of, reveal_all
from bicepvm.text import Span

_START_ATTEMPTS = 3
_DEPLOYMENTS_FOR_OWNERS = 100
_WITHOUT_PLACE = (operation_codes.CANCELED.id, operation_codes.TIMED_OUT.id)


class ServedProperty(NamedTuple):
    """A property of a resource type, as the tenant describes it."""

    type: str
    required: bool


class ServerDeployments:
    """Previews, starts and follows deployments that the tenant's server runs.

    A server's what-if does not say what is left behind. That is read from the `resources`.
    """

    def __init__(
        self, http: Http, resources: Tenant | None = None, *, keep_secrets: bool = False
    ) -> None:
        self._http = http
        self._resources = resources
        self._keep_secrets = keep_secrets
        self._can_keep_secrets = False

    def identify(self) -> Identity:
        return self._http.identify()

    def whatif(self, prepared: Prepared, *, to_deploy: bool = False) -> WhatIf:
        prepared, label = _accepted(prepared, to_deploy=to_deploy), self._http.label
        rehearsal = prepared.rehearsal
        if rehearsal is None:
            return WhatIf(
                tenant=label, diagnostics=prepared.diagnostics, changes=[], blocks_start=True
            )
        if self._resources is None:
            return self._served_whatif(prepared, rehearsal)
        prepared = prepared._replace(keep_secrets=self._keeps_secrets(prepared))
        if any(marks_of(each) & UNKNOWN for each in rehearsal.parameters.values.values()):
            # A server cannot be asked about a secure parameter that has no value.
            return reviewed_forecast(prepared, self._resources, self.owners()).whatif
        served = self._served_whatif(prepared, rehearsal)
        try:
            reviewed = reviewed_forecast(prepared, self._resources, self.owners()).whatif
        except TenantError as error:
            message = f"Something may be left behind or unmanaged, as this failed: {error}"
            return replace(served, caveats=[Caveat(CaveatKind.NOT_CHECKED, message)])
        return with_review_of(served, reviewed)

    def owners(self) -> Owners:
        """As the server's latest deployments show them, if the caller may see those."""
        try:
            records = self.list(_DEPLOYMENTS_FOR_OWNERS)
        except ForbiddenError:
            return {}
        return {key: owner for each in records[::-1] for key, owner in owners_in(each).items()}

    def _served_whatif(self, prepared: Prepared, rehearsal: Rehearsal) -> WhatIf:
        label, request = self._http.label, self._request(prepared, rehearsal)
        body = self._http.call("deployments.whatif", body=request, is_read=True)
        if self._keeps_secrets(prepared):
            self._require_echo(body)
        names, masker = rehearsal.config.catalog.own_secret_names(), DeltaMasker(rehearsal)
        with self._reading("deployments.whatif", body) as reply:
            findings = read_findings(reply, rehearsal.template.source)
            return WhatIf(
                tenant=label,
                diagnostics=with_findings(
                    prepared.diagnostics, findings, rehearsal, prepared.secrets
                ),
                changes=[
                    masker.change(read_change(each, names)) for each in reply.parts("changes")
                ],
                blocks_start=bool(reply.optional("blocksStart", bool)),
            )

    def deploy(
        self,
        prepared: Prepared,
        *,
        observe: Observer | None = None,
        is_canceled: Callable[[], bool] | None = None,
        previewed: WhatIf | None = None,
    ) -> Deployment:
        prepared = _accepted(prepared, to_deploy=True)
        if prepared.rehearsal is not None and not holds(prepared.tenant, DEPLOYMENT_READ):
            raise InputError(
                f"Following a deployment on the server needs {DEPLOYMENT_READ}, which your role "
                "lacks. Nothing was written. Ask for it, or use the client engine."
            )
        if previewed is None and self._resources is not None:
            previewed = self.whatif(prepared, to_deploy=True)
        started = self.start(prepared)
        if started.id is None or prepared.rehearsal is None:
            return started
        ended = follow(self, started, observe=observe, is_canceled=is_canceled)
        findings = builtins.list(_failures(ended, prepared.rehearsal, previewed))
        return Deployment(
            id=ended.id,
            name=ended.name,
            tenant=ended.tenant,
            status=ended.status,
            error=ended.error,
            diagnostics=with_findings(
                started.diagnostics, findings, prepared.rehearsal, prepared.secrets
            ),
            outputs=ended.outputs,
            operations=ended.operations,
            left_behind=previewed.left_behind if previewed else [],
            caveats=previewed.caveats if previewed else [],
        )

    def start(self, prepared: Prepared) -> Deployment:
        prepared = _accepted(prepared, to_deploy=True)
        rehearsal = prepared.rehearsal
        if rehearsal is None:
            return refused(prepared)
        if self._keeps_secrets(prepared) and not self._can_keep_secrets:
            self._served_whatif(prepared, rehearsal)
        deployment, findings = self._start_once(self._request(prepared, rehearsal), rehearsal)
        deployment.diagnostics = with_findings(
            prepared.diagnostics, findings, rehearsal, prepared.secrets
        )
        return deployment

    def get(self, deployment_id: str) -> Record:
        return self._record("deployments.get", deployment_id)

    def list(self, limit: int | None = None) -> builtins.list[Record]:
        with _refusals():
            items = builtins.list(islice(self._http.pages("deployments.list"), limit))
        return [self._read_record("deployments.list", each) for each in items]

    def cancel(self, deployment_id: str) -> Record:
        return self._record("deployments.cancel", deployment_id)

    def export(self, resource_type: ResourceType, name: str) -> Export:
        """Raises `OperationError` if it may not be read, is missing, or shares its name."""
        field = self._http.profile.field
        request = {field("export.type"): resource_type.name, field("export.name"): name}
        try:
            body = self._http.call("deployments.export", body=request, is_read=True)
        except RefusedError as error:
            if error.status in (400, 403, 404, 409, 422):
                raise OperationError(error.code, error.message) from None
            raise
        with self._reading("deployments.export", body, "export") as reply:
            is_within = reply.optional("within-limits", bool) is not False
            template, warnings = reply.required("template", str), reply.texts("warnings")
        return Export(self._http.label, template, warnings, is_within)

    def resource_types(self) -> dict[str, dict[str, ServedProperty]]:
        """The properties of each type that the tenant serves, by its full name."""
        body = self._http.call("deployments.types")
        with self._reading("deployments.types", body, "types") as reply:
            return {
                served.text("type"): {
                    each.text("name"): ServedProperty(
                        each.text("type"), each.required("required", bool)
                    )
                    for each in served.parts("properties")
                }
                for served in reply.parts("items")
            }

    def _keeps_secrets(self, prepared: Prepared) -> bool:
        return self._keep_secrets or prepared.keep_secrets

    def _require_echo(self, whatif: object) -> None:
        """Refuse a server that passes over the request to keep secrets: it would overwrite them."""
        with self._reading("deployments.whatif", whatif, "deployment") as reply:
            self._can_keep_secrets = reply.optional("keep-secrets", bool) is True
        if not self._can_keep_secrets:
            raise TenantError(
                f"The Deployments API of {self._http.label} does not confirm that it keeps stored "
                "secrets. Nothing was written. Use the client engine, or give each secret that is "
                "to stay an empty value."
            )

    def _request(self, prepared: Prepared, rehearsal: Rehearsal) -> dict[str, Plain]:
        """Return a deployment's request. It holds secrets in the clear: never log it."""
        field, source = self._http.profile.field, rehearsal.template.source
        self._http.masker.keep(*prepared.secrets.texts(source))
        for value in rehearsal.parameters.values.values():
            self._http.masker.keep(*secret_texts(value))
        request: dict[str, Plain] = {
            field("deployment.name"): prepared.name,
            field("deployment.template"): source.text,
            field("deployment.parameters"): _parameters(rehearsal),
        }
        if self._keeps_secrets(prepared):
            request[field("deployment.keep-secrets")] = True
        return request

    def _start_once(
        self, request: dict[str, Plain], rehearsal: Rehearsal
    ) -> tuple[Deployment, builtins.list[Finding]]:
        """Start a deployment. If the answer is lost, look it up before asking again."""
        request_id = str(uuid.uuid4())
        request[self._http.profile.field("deployment.request-id")] = request_id
        for attempt in range(_START_ATTEMPTS):
            try:
                body = self._http.call("deployments.create", body=request, is_read=False)
                with self._reading("deployments.create", body) as reply:
                    findings = read_findings(reply, rehearsal.template.source)
                    return read_deployment(reply, self._http.label), findings
            except (LostReplyError, UnexpectedReplyError) as lost:
                self._http.back_off(attempt)
                try:
                    found = self._started_by(request_id)
                except TenantError as error:
                    raise _uncertain(f"{lost} Looking it up failed too. {error}") from None
                if found is not None:
                    return found, []
                cause = str(lost)
        raise _uncertain(cause)

    def _started_by(self, request_id: str) -> Record | None:
        """Find the deployment that a request started.

        None comes only from a server that echoes the id, and so will take it at most once.
        """
        key = self._http.profile.field("deployment.request-id")
        body = self._http.call("deployments.list", query={key: request_id})
        with self._reading("deployments.list", body, "deployment") as reply:
            if reply.optional("request-id", str) != request_id:
                raise ShapeError(f"it does not echo the '{key}' that was asked for")
        with self._reading("deployments.list", body, "page") as reply:
            items = reply.required("items", builtins.list)
        return self._read_record("deployments.list", items[0]) if items else None

    def _record(self, route_name: str, deployment_id: str) -> Record:
        if not deployment_id.strip("."):
            # As a path, it would name another route.
            raise NoSuchDeploymentError("Give a deployment's id: see bicepvm deployments list")
        with _refusals(about_one=True):
            # To cancel twice is to cancel once, so that may be retried too.
            body = self._http.call(route_name, path={"id": deployment_id}, is_read=True)
        return self._read_record(route_name, body)

    def _read_record(self, route_name: str, body: object) -> Record:
        with self._reading(route_name, body) as reply:
            return read_record(reply, self._http.label)

    @contextmanager
    def _reading(self, route_name: str, body: object, group: str = "report") -> Iterator[Fields]:
        with self._http.reading(route_name, body):
            yield Fields(body, self._http, group)


def _parameters(rehearsal: Rehearsal) -> dict[str, Plain]:
    """Return the values as bound here, so that `newGuid()` and `utcNow()` are drawn once.

    A default made from a secret is left to the server, which would store it as a plain value if
    it were sent. So is a default made from such a one, or the two could disagree.
    """
    values, defaulted = rehearsal.parameters.values, rehearsal.parameters.defaulted
    left_out: set[Symbol] = set()
    for symbol, value in values.items():
        reads_secret = any(marks_of(values.get(each)) & HIDDEN for each in symbol.uses)
        is_from_secret = reads_secret and marks_of(value) & HIDDEN
        if symbol in defaulted and (is_from_secret or not left_out.isdisjoint(symbol.uses)):
            left_out.add(symbol)
    return {
        symbol.name: to_plain(reveal_all(value))
        for symbol, value in values.items()
        if symbol not in left_out
    }


def _accepted(prepared: Prepared, *, to_deploy: bool) -> Prepared:
    if prepared.left_out:
        raise InputError(
            "The server engine deploys whole templates. Leave out --only and --exclude, or use "
            "the client engine."
        )
    return authorized(prepared, to_deploy=to_deploy)


@contextmanager
def _refusals(*, about_one: bool = False) -> Iterator[None]:
    """Turn the API's refusals into the errors that `Deployments` promises."""
    try:
        yield
    except RefusedError as error:
        if error.status == 403:
            raise ForbiddenError(error.message) from None
        if error.status == 404 and about_one:
            raise NoSuchDeploymentError(error.message) from None
        raise


def _uncertain(cause: str) -> LostReplyError:
    return LostReplyError(
        f"The deployment may or may not have started. {cause} Before you deploy again, look for "
        "it with: bicepvm deployments list"
    )


def _failures(
    deployment: Deployment, rehearsal: Rehearsal, previewed: WhatIf | None
) -> Iterator[Finding]:
    """Yield a deployment's errors as findings.

    A history keeps no places, so each is the preview's, or else that of the resource.
    """
    foreseen = [origin_of(each)[0] for each in previewed.diagnostics] if previewed else []
    places = {each.label: each.symbol.node for each in rehearsal.instances}
    failed = [each for each in deployment.operations if each.status is OperationStatus.FAILED]
    errors = [(each.error, places.get(each.symbol, Span(0, 0))) for each in failed]
    for error, place in errors or [(deployment.error, Span(0, 0))]:
        if error is None or error.code in _WITHOUT_PLACE:
            continue
        same = [f for f in foreseen if f.severity is Severity.ERROR and f.message == error.message]
        if same:
            yield from same
        else:
            yield Finding(error.code, Severity.ERROR, error.message, place.start, place.end)
