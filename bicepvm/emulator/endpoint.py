"""A route, declared once for both the router and the OpenAPI document."""

import re
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from bicepvm.api.profile import WireProfile
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.history.one_time import OneTimeOutputs
from bicepvm.sandbox.tenant import Sandbox

Schema = Mapping[str, Any]
_Item = TypeVar("_Item")

PAGE_SIZE = 100
LARGEST_PAGE = 1000
_CURSOR = r"[0-9]{1,9}"

BAD_REQUEST = "BAD_REQUEST"
FORBIDDEN = "FORBIDDEN"


class ApiError(Exception):
    """A refusal. Its message is sent to the caller, so it must quote no secret."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message


class Call(NamedTuple):
    """A request. `sandbox` has the token's role and caller; `body` is any JSON, or None."""

    sandbox: Sandbox
    catalog: Catalog
    one_time: OneTimeOutputs
    profile: WireProfile
    path: Mapping[str, str]
    query: Mapping[str, str]
    body: object


class Reply(NamedTuple):
    """The answer of a handler whose status is not its endpoint's usual one."""

    status: int
    body: object


class Endpoint(NamedTuple):
    """A route. `handle` runs in a worker thread and returns JSON data, or a `Reply`.

    The schemas only document: a handler checks its own body. `query` has the schema of each
    query parameter. `outlives_request`: the handler may leave a thread working on
    `call.sandbox`, which is then left open for it.
    """

    route_name: str
    handle: Callable[[Call], object]
    request_schema: Schema | None = None
    reply_schema: Schema = MappingProxyType({"type": "object"})
    status: int = 200
    query: Mapping[str, Schema] = MappingProxyType({})
    outlives_request: bool = False


def page(
    call: Call, items: Sequence[_Item], render: Callable[[_Item], object]
) -> dict[str, object]:
    """The page of `items` that the call asks for. Only those on it are rendered."""
    field = call.profile.field
    size_key, cursor_key = field("page.size-parameter"), field("page.cursor-parameter")
    size, cursor = call.query.get(size_key, str(PAGE_SIZE)), call.query.get(cursor_key, "0")
    if not re.fullmatch(r"[0-9]{1,4}", size) or not 1 <= int(size) <= LARGEST_PAGE:
        raise ApiError(400, BAD_REQUEST, f"'{size_key}' takes a number from 1 to {LARGEST_PAGE}.")
    if not re.fullmatch(_CURSOR, cursor):
        raise ApiError(400, BAD_REQUEST, f"'{cursor_key}' takes a page's '{field('page.next')}'.")
    start, end = int(cursor), int(cursor) + int(size)
    return {
        field("page.items"): [render(each) for each in items[start:end]],
        field("page.next"): str(end) if end < len(items) else None,
    }


# The schemas describe the default wire profile.
wire_name = WireProfile().field
TEXT: Schema = {"type": "string"}

PAGE_QUERY: Mapping[str, Schema] = {
    wire_name("page.size-parameter"): {"type": "integer", "minimum": 1, "maximum": LARGEST_PAGE},
    wire_name("page.cursor-parameter"): {"type": "string", "pattern": f"^{_CURSOR}$"},
}


def page_schema(item: Schema) -> Schema:
    return object_schema(
        {
            wire_name("page.items"): {"type": "array", "items": item},
            wire_name("page.next"): {"type": ["string", "null"]},
        }
    )


def object_schema(required: Mapping[str, Schema], **optional: Schema) -> Schema:
    return {"type": "object", "required": list(required), "properties": {**required, **optional}}
