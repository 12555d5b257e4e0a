"""Tries a tenant's API against the wire profile and the catalogue. It only reads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bicepvm.api import openapi
from bicepvm.api.bodies import ShapeError, read_reply
from bicepvm.api.http import Http
from bicepvm.api.replies import RefusedError, ReplyError, StatusError, UnexpectedReplyError
from bicepvm.api.server_engine import ServerDeployments
from bicepvm.api.transport import Connection
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.schema import PROVIDER, ResourceType
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.deploy.reports import JSON_VERSION
from bicepvm.deploy.tenant import TenantError

_READS_AT_ONCE = 8


class Check(NamedTuple):
    """One line of the report."""

    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    message: str


@dataclass
class Report:
    """All the checks, with `overrides` of the wire profile that would likely mend it."""

    tenant: str
    checks: list[Check] = field(default_factory=list)
    overrides: dict[str, str] = field(default_factory=dict)
    is_reachable: bool = True

    @property
    def has_failed(self) -> bool:
        return any(each.status == "failed" for each in self.checks)

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "tenant": self.tenant,
            "checks": [each._asdict() for each in self.checks],
            "wire": self.overrides,
        }


def examine(
    http: Http, connection: Connection, tenant_id: str | None, document: str | None
) -> Report:
    """Run every check. `document` is the OpenAPI document's URL or path."""
    report = Report(http.label)
    _identify(report, http, connection, tenant_id)
    if report.is_reachable:
        names = [name for name in http.profile.route_names if name.endswith(".list")]
        with ThreadPoolExecutor(_READS_AT_ONCE) as pool:
            for checks in pool.map(lambda name: list(_read_routes(http, name)), names):
                report.checks += checks
        report.checks += _catalogue(http)
    if report.is_reachable or document is not None:
        report.checks += _document(report, http, connection, document)
    report.checks = [
        each._replace(message=http.masker.scrub(each.message)) for each in report.checks
    ]
    return report


def _identify(report: Report, http: Http, connection: Connection, tenant_id: str | None) -> None:
    answers = Check("connection", "ok", "The server answers.")
    try:
        identity = http.identify()
    except (StatusError, UnexpectedReplyError) as error:
        is_token = isinstance(error, StatusError) and error.status == 401
        report.checks += [answers, _failed("token" if is_token else "tenant.get", error)]
        report.is_reachable = not is_token
        return
    except TenantError as error:
        report.checks.append(_failed("connection", error))
        report.is_reachable = False
        return
    found = f"'{identity.name}' has the id '{identity.id}'"
    if tenant_id is None:
        tenant = Check("tenant", "ok", f"{found}. An environment's tenant-id pins it.")
    elif tenant_id == identity.id:
        tenant = Check("tenant", "ok", f"{found}, as configured.")
    else:
        tenant = Check("tenant", "failed", f"{found}, but tenant-id is '{tenant_id}'.")
    token = Check("token", "ok", f"{connection.token_source} is accepted, as {identity.caller}.")
    report.checks += [answers, token, tenant]


def _failed(name: str, error: TenantError) -> Check:
    """Return a failed check, or a warning if only the token's role is at fault."""
    is_forbidden = isinstance(error, RefusedError) and error.status == 403
    message = error.problem if isinstance(error, ReplyError) else str(error)
    return Check(name, "warning" if is_forbidden else "failed", message)


def _read_routes(http: Http, listing: str) -> Iterator[Check]:
    """Try a listing, and then its first item by itself."""
    group = listing.removesuffix(".list")
    resource_type, route = RESOURCE_TYPES.get(PROVIDER + group), listing
    try:
        first = next(http.pages(route), None)
        first_id = None if first is None else _id_of(http, resource_type, route, first)
        yield Check(route, "ok", http.profile.field(route))
        route = f"{group}.get"
        if route not in http.profile.rows:
            return
        if first_id is None:
            yield Check(route, "skipped", "There is none to read.")
            return
        _id_of(http, resource_type, route, http.call(route, path={"id": first_id}, is_read=True))
        yield Check(route, "ok", http.profile.field(route))
    except TenantError as error:
        yield _failed(route, error)


def _id_of(http: Http, resource_type: ResourceType | None, route: str, body: object) -> str:
    with http.reading(route, body):
        if resource_type is not None:
            # Only the id is kept, so a project's own secrets make no difference.
            return read_reply(BUILT_IN, http.profile, resource_type, body).id
        key = http.profile.field("report.id") if route.startswith("deployments.") else "id"
        if not isinstance(body, dict) or key not in body:
            raise ShapeError(f"it has no '{key}'")
        return str(body[key])


def _catalogue(http: Http) -> list[Check]:
    """Compare the resource types that the tenant serves with ours."""
    try:
        served = ServerDeployments(http).resource_types()
    except TenantError as error:
        return [_failed("deployments.types", error)]
    found = [f"bicepvm does not know {name}." for name in served if name not in RESOURCE_TYPES]
    for name, known in RESOURCE_TYPES.items():
        if name not in served:
            found.append(f"The tenant does not serve {name}.")
            continue
        theirs, ours, plural = served[name], known.properties, known.short_name
        for key in dict.fromkeys([*ours, *theirs]):
            if key not in theirs:
                found.append(f"The tenant's {plural} have no '{key}'.")
            elif key not in ours:
                if not known.open_body:
                    found.append(f"bicepvm does not know '{key}' of {plural}.")
            elif theirs[key].required and not (ours[key].required or ours[key].needed_to_create):
                found.append(f"The tenant requires '{key}' of {plural}, and bicepvm does not.")
    agrees = Check("catalogue", "ok", f"It agrees with the tenant's {len(served)} resource types.")
    return [Check("catalogue", "warning", each) for each in found] or [agrees]


def _document(report: Report, http: Http, connection: Connection, place: str | None) -> list[Check]:
    try:
        document = openapi.load_document(place, connection) if place else http.call("openapi.get")
    except TenantError as error:
        if place:
            return [_failed("openapi", error)]
        document = None
    if not place and not (isinstance(document, dict) and document.get("paths")):
        return [Check("openapi", "skipped", "The tenant gave no document. Name one: --openapi.")]
    mismatches = openapi.compare(http.profile, document)
    report.overrides = {row: http.masker.scrub(value) for row, value in mismatches.items() if value}
    if not mismatches:
        return [Check("openapi", "ok", "It has every route of the wire profile.")]
    return [
        Check("openapi", "failed", f"The document has no '{http.profile.field(row)}' ({row}).")
        for row in mismatches
    ]
