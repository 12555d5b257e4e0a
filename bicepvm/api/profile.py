"""The wire profile: every route and body field of the DataStream API, in one table.

Few of them are public. Each row says whether it is `documented` or `assumed`, and the
configuration file can override any row, so a wrong guess costs a line of TOML.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple
from urllib.parse import quote

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.schema import ResourceType
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean

DOCUMENTED: Final = "documented"
ASSUMED: Final = "assumed"
CONFIGURED: Final = "configured"


class Row(NamedTuple):
    """One assumption. `value` is a field's name, or a route as `METHOD /path` below `base`."""

    value: str
    about: str
    basis: str = ASSUMED


class Route(NamedTuple):
    """An HTTP method, and a path with `{name}` for each parameter."""

    method: str
    path: str

    def filled(self, **parameters: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda m: quote(parameters[m[1]], safe=""), self.path)


def _resource_rows(resource_type: ResourceType) -> Iterator[tuple[str, Row]]:
    """Yield a type's routes. A child is listed across all parents, and created under its own."""
    short_name, noun = resource_type.short_name, resource_type.noun
    path = "/" + re.sub(r"[A-Z]", lambda m: f"-{m[0].lower()}", short_name)
    under_parent = path
    if resource_type.parent_name is not None:
        above, _, own = path.rpartition("/")
        path = "/" + path[1:].replace("pipelines/", "pipeline/").replace("/", "-")
        parents = above.replace("pipelines/", "pipeline-")
        under_parent = f"{parents}/{{parentId}}/{own}"
    if resource_type.is_action:
        yield f"{short_name}.run", Row(f"POST {under_parent}", f"Run a {noun}.")
        return
    yield f"{short_name}.list", Row(f"GET {path}", f"A page of every {noun}.")
    yield f"{short_name}.get", Row(f"GET {path}/{{id}}", f"One {noun}.")
    yield f"{short_name}.create", Row(f"POST {under_parent}", f"Create a {noun}.")
    yield f"{short_name}.update", Row(f"PUT {path}/{{id}}", f"Replace a {noun}.")


# The fields of a what-if and of a deployment, at any depth.
_REPORT_FIELDS: Final = {
    "changes": "A what-if's resources.",
    "blocksStart": "Whether a deployment would fail before its first write.",
    "symbol": "A resource's symbolic name.",
    "type": "A resource's type.",
    "name": "A resource's or a deployment's name.",
    "change": "What happens to a resource.",
    "reason": "Why a change is what it is.",
    "warnings": "A resource's warnings, as sentences.",
    "delta": "The properties that change.",
    "path": "A changed property.",
    "kind": "Whether a property is added, removed or changed.",
    "before": "A property's old value.",
    "after": "A property's new value.",
    "diagnostics": "What is wrong with the template.",
    "severity": "A diagnostic's severity.",
    "code": "A diagnostic's or an error's code.",
    "message": "A diagnostic's or an error's message.",
    "help": "A diagnostic's fix, in words.",
    "range": "Where a diagnostic lies.",
    "start": "Where a range starts.",
    "end": "Where a range ends.",
    "line": "A position's line, from 0.",
    "character": "A position's UTF-16 column, from 0.",
    "id": "A deployment's or a resource's id.",
    "status": "A deployment's or an operation's status.",
    "error": "Why a deployment or an operation failed.",
    "operations": "A deployment's resources.",
    "outputs": "A deployment's outputs, or an operation's one-time outputs.",
    "restricted": "Whether details are hidden from this reader.",
    "missingPermissions": "What the reader lacks to see all of a deployment.",
    "startedBy": "Who started a deployment.",
    "startedAt": "When a deployment started.",
    "finishedAt": "When a deployment ended.",
    "template": "A deployment's template.",
    "parameters": "A deployment's parameters.",
    "metadata": "A deployment's metadata.",
}

DEFAULT_ROWS: Final[dict[str, Row]] = {
    "base": Row("/api/v1", "What every path begins with.", DOCUMENTED),
    "tenant.get": Row("GET /tenant", "The tenant, and the caller's permissions."),
    "providers.list": Row("GET /vault/providers", "A page of vault providers."),
    "commits.list": Row("GET /pipeline-commits", "A page of pending commits."),
    "hub.list": Row("GET /content-hub/available", "A page of the packs on offer."),
    "openapi.get": Row("GET /openapi.json", "The OpenAPI document."),
    "deployments.types": Row("GET /deployments/resource-types", "The resource types.", DOCUMENTED),
    "deployments.export": Row("POST /deployments/export", "Export a template.", DOCUMENTED),
    "deployments.validate": Row("POST /deployments/validate", "Check a template."),
    "deployments.whatif": Row("POST /deployments/what-if", "Preview a deployment."),
    "deployments.create": Row("POST /deployments", "Start a deployment."),
    "deployments.list": Row("GET /deployments", "A page of deployments, newest first."),
    "deployments.get": Row("GET /deployments/{id}", "One deployment, as far as it has got."),
    "deployments.cancel": Row("POST /deployments/{id}/cancel", "Ask a deployment to stop."),
    **{name: row for each in RESOURCE_TYPES.values() for name, row in _resource_rows(each)},
    "page.size-parameter": Row("limit", "The query parameter for a page's size."),
    "page.cursor-parameter": Row("cursor", "The query parameter for where a page begins."),
    "page.items": Row("items", "A page's resources."),
    "page.next": Row("nextCursor", "Where the next page begins; null on the last."),
    "query.stage": Row("stage", "The query parameter for a pipeline's main or clone."),
    "query.review": Row("review", "The query parameter that leaves a commit pending."),
    "provider.id": Row("id", "A vault provider's id."),
    "provider.name": Row("name", "A vault provider's name."),
    "provider.type": Row("type", "A vault provider's type."),
    "commit.id": Row("id", "A pending commit's id."),
    "commit.name": Row("name", "The name of the pipeline or child that it changes."),
    "commit.parent": Row("parent", "The name of that child's pipeline, or null."),
    "commit.stage": Row("stage", "Whether it is on main or on staging."),
    "commit.author": Row("author", "The caller who made it."),
    "commit.stale": Row("stale", "Whether another change was merged since."),
    "pack.name": Row("name", "The key of a pack on offer."),
    "error.envelope": Row("error", "The object that holds a refusal."),
    "error.code": Row("code", "A refusal's code."),
    "error.message": Row("message", "A refusal's message."),
    "resource.id": Row("id", "A resource's id, as a string."),
    "resource.name": Row("name", "A resource's name, beside its properties."),
    "resource.parent": Row("parentResourceId", "The id of a child's parent."),
    "resource.facts": Row("meta", "What the tenant knows beyond the properties."),
    "resource.settings": Row("properties", "The inner properties, as a JSON string.", DOCUMENTED),
    "write.resource": Row("resource", "In a write's reply, the resource as written."),
    "write.warnings": Row("warnings", "In a write's reply, a list of sentences."),
    "write.outputs": Row("outputs", "In a write's reply, what is shown only once."),
    "tenant.id": Row("id", "The tenant's id."),
    "tenant.name": Row("name", "The tenant's name."),
    "tenant.caller": Row("caller", "Whose token this is."),
    "tenant.permissions": Row("permissions", "The caller's permission keys, if known."),
    "tenant.features": Row("features", "The edition's feature keys, if known."),
    "deployment.template": Row("template", "In a request, the template's text."),
    "deployment.parameters": Row("parameters", "In a request, names and their values."),
    "deployment.name": Row("name", "In a request, the deployment's name."),
    "deployment.keep-secrets": Row(
        "keepSecrets", "In a request, true to leave stored secrets alone; a what-if echoes it."
    ),
    "deployment.request-id": Row(
        "requestId", "In a request, the client's id for a start; as a query, it finds that start."
    ),
    **{f"report.{key}": Row(key, about) for key, about in _REPORT_FIELDS.items()},
    "types.items": Row("resourceTypes", "In the reply, the resource types."),
    "types.type": Row("type", "A resource type's full name, or a property's type."),
    "types.properties": Row("properties", "A resource type's properties."),
    "types.name": Row("name", "A property's name."),
    "types.required": Row("required", "Whether a property is required."),
    "export.type": Row("type", "In a request, the resource's type."),
    "export.name": Row("name", "In a request, the resource's name."),
    "export.template": Row("template", "In the reply, the template's text."),
    "export.within-limits": Row("withinLimits", "In the reply, false if it must be split."),
    "export.warnings": Row("warnings", "In the reply, a list of sentences."),
}

_ROUTE = r"(GET|POST|PUT|PATCH) (/[\w\-./{}]*)"


def is_route(row: Row) -> bool:
    return re.fullmatch(_ROUTE, row.value) is not None


class WireProfile:
    """The default rows, with the configuration's overrides. Raises `InputError` for a bad one."""

    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        self.rows = dict(DEFAULT_ROWS)
        for name, value in (overrides or {}).items():
            self.rows[name] = _overridden(name, value)

    def field(self, name: str) -> str:
        return self.rows[name].value

    def route(self, name: str) -> Route:
        method, path = self.rows[name].value.split(" ")
        return Route(method, self.field("base").rstrip("/") + path)

    @property
    def route_names(self) -> list[str]:
        return [name for name, row in DEFAULT_ROWS.items() if is_route(row)]


def _overridden(name: str, value: str) -> Row:
    default = DEFAULT_ROWS.get(name)
    if default is None:
        hint = did_you_mean(close_matches(name, DEFAULT_ROWS))
        raise InputError(f"The wire profile has no row '{name}'.{hint}")
    row = default._replace(value=value, basis=CONFIGURED)
    if is_route(default):
        given, wanted = (re.findall(r"\{\w*\}?", each) for each in (value, default.value))
        is_valid = is_route(row) and sorted(given) == sorted(wanted)
    else:
        is_valid = re.fullmatch(r"(/[\w\-.]+)*/?" if name == "base" else r"\S+", value) is not None
    if not is_valid:
        raise InputError(f"The wire profile's row '{name}' must be of the form '{default.value}'.")
    return row
