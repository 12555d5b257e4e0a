"""Compares the wire profile with an OpenAPI or Swagger document, and proposes overrides."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import httpx
import yaml

from bicepvm.api.http import LARGEST_REPLY
from bicepvm.api.profile import WireProfile
from bicepvm.api.transport import Connection, checked_url, new_client
from bicepvm.deploy.tenant import TenantError
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.files import why_unreadable

_HOLE = r"\{[^}]*\}"
# What the paging rows are commonly called.
_PAGING = {
    "page.size-parameter": "limit|size|per.?page|top|max",
    "page.cursor-parameter": "cursor|token|after|continuation",
    "page.items": "items|data|results|value|records",
    "page.next": "next|cursor|continuation",
}

# By method, and whole path with `{}` for each parameter.
_Operations = dict[tuple[str, str], Any]


def load_document(place: str, connection: Connection) -> object:
    """Read an OpenAPI document, as JSON or YAML, from a URL or a file."""
    is_url = re.match(r"(?i)https?://", place)
    content = _fetch(place, connection) if is_url else _read(place)
    if len(content) > LARGEST_REPLY:
        raise InputError(f"The OpenAPI document is over {LARGEST_REPLY // 2**20} MiB.")
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        try:
            return yaml.safe_load(content)
        except (yaml.YAMLError, ValueError, RecursionError):
            raise InputError("The OpenAPI document is neither JSON nor YAML.") from None


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(LARGEST_REPLY + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {why_unreadable(path, error)}.") from None


def _fetch(place: str, connection: Connection) -> bytes:
    try:
        url, own = httpx.URL(place), checked_url(connection)
        with new_client(connection, url) as client:
            if (url.scheme, url.host, url.port) != (own.scheme, own.host, own.port):
                del client.headers["Authorization"]
            content = bytearray()
            with client.stream("GET", url) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        break
            if response.is_success:
                return bytes(content)
            problem = f"status {response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OverflowError) as error:
        problem = type(error).__name__
    raise TenantError(f"The OpenAPI document was not fetched ({problem}). Give it as a file.")


def compare(profile: WireProfile, document: object) -> dict[str, str | None]:
    """Return the rows that a document lacks, each with its likely value if there is one."""
    operations = _operations(document)
    if not operations:
        raise InputError("The OpenAPI document has no 'paths'. Check that it is the right one.")
    # A document need not describe the route that serves it.
    names = [name for name in profile.route_names if name != "openapi.get"]
    routes = {name: profile.field(name).partition(" ")[::2] for name in names}
    found: dict[str, str | None] = {}
    base = _likeliest_base(profile, routes, operations)
    if base != profile.field("base").rstrip("/"):
        found["base"] = base or "/"
    keys = {name: (method, base + _shape(path)) for name, (method, path) in routes.items()}
    free = {(m, p.removeprefix(base)) for m, p in operations.keys() - keys.values()}
    for name in names:
        if keys[name] not in operations:
            found[name] = _closest(*routes[name], free)
    listings = (operations.get(key) for name, key in keys.items() if name.endswith(".list"))
    found.update(_compare_paging(profile, document, next(filter(None, listings), None)))
    return {row: value and _if_valid(row, value) for row, value in found.items()}


def _entries(data: object) -> dict[object, Any]:
    return data if isinstance(data, dict) else {}


def _at(data: Any, *steps: object) -> Any:
    """Return what the keys lead to, or None."""
    for step in steps:
        data = _entries(data).get(step)
    return data


def _shape(path: str) -> str:
    """Return a path without the names of its parameters."""
    return re.sub(_HOLE, "{}", path).rstrip("/")


def _operations(document: object) -> _Operations:
    servers, paths = _at(document, "servers"), _at(document, "paths")
    server = _at(servers[0], "url") if isinstance(servers, list) and servers else None
    prefix = re.sub(r"^[^/]*//[^/]*", "", str(server or _at(document, "basePath") or ""))
    operations = {}
    for path, item in _entries(paths).items():
        for method, operation in _entries(item).items():
            operations[str(method).upper(), _shape(prefix.rstrip("/") + str(path))] = operation
    return operations


def _likeliest_base(
    profile: WireProfile, routes: dict[str, tuple[str, str]], operations: _Operations
) -> str:
    """Return the prefix under which the document has most of our routes."""
    own, shapes = profile.field("base").rstrip("/"), {(m, _shape(p)) for m, p in routes.values()}
    votes = Counter(
        whole.removesuffix(path)
        for known, whole in operations
        for method, path in shapes
        if known == method and whole.endswith(path)
    )
    return max([own, *votes], key=votes.__getitem__)


def _closest(method: str, path: str, free: set[tuple[str, str]]) -> str | None:
    """Return the unmatched route that is most like ours, and take it out of `free`."""
    holes = re.findall(_HOLE, path)
    methods = ("PUT", "PATCH") if method in ("PUT", "PATCH") else (method,)
    options = {p: m for m, p in sorted(free) if m in methods and p.count("{}") == len(holes)}
    matches = difflib.get_close_matches(_shape(path), options, n=1, cutoff=0.8)
    if not matches:
        return None
    match = matches[0]
    free.remove((options[match], match))
    return f"{options[match]} {re.sub(_HOLE, lambda _: holes.pop(0), match)}"


def _compare_paging(
    profile: WireProfile, document: object, listing: object
) -> Iterator[tuple[str, str | None]]:
    def resolved(node: object) -> object:
        link = _at(node, "$ref")
        return _at(document, *link.split("/")[1:]) if isinstance(link, str) else node

    parameters = _at(listing, "parameters")
    reply = resolved(_at(listing, "responses", "200") or _at(listing, "responses", 200))
    schema = _at(reply, "content", "application/json", "schema") or _at(reply, "schema")
    fields = _at(resolved(schema), "properties")
    for row, pattern in _PAGING.items():
        if row.endswith("-parameter"):
            listed = parameters if isinstance(parameters, list) else []
            names = [str(_at(resolved(each), "name")) for each in listed]
        else:
            names = [str(each) for each in _entries(fields)]
        if names and profile.field(row) not in names:
            likely = (name for name in names if re.search(pattern, name, re.IGNORECASE))
            yield row, next(likely, None)


def _if_valid(row: str, value: str) -> str | None:
    try:
        return WireProfile({row: value}).field(row)
    except InputError:
        return None
