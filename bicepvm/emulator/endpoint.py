"""A route, declared once for the router and the OpenAPI document, and how it is refused."""

import re
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from bicepvm.api.bodies import ShapeError
from bicepvm.api.profile import WireProfile
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.check.templates import describe_fault
from bicepvm.deploy.access.permissions import FEATURES, holds, in_edition, read_permission
from bicepvm.deploy.history.records import OneTimeOutputs
from bicepvm.deploy.protocols import ForbiddenError, NoSuchDeploymentError
from bicepvm.deploy.tenant import OperationError, TenantError
from bicepvm.diagnostics import operation_codes, refusal_codes
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.sandbox.tenant import Sandbox

Schema = Mapping[str, Any]
_Item = TypeVar("_Item")

# The emulator speaks the default wire profile.
PROFILE = WireProfile()
wire_name = PROFILE.field

PAGE_SIZE = 100
LARGEST_PAGE = 1000
CURSOR = r"[0-9]{1,9}"

BAD_REQUEST = "BAD_REQUEST"
FORBIDDEN = "FORBIDDEN"

# Any other refusal of an operation is a conflict with what the tenant holds.
_STATUSES = {
    operation_codes.NOT_FOUND.id: 404,
    operation_codes.TEMPLATE_INVALID.id: 400,
    refusal_codes.BROKEN_REFERENCE.id: 400,
    refusal_codes.WRONG_PROVIDER.id: 400,
}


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
    query parameter. `call.sandbox` is closed when the handler returns.
    """

    route_name: str
    handle: Callable[[Call], object]
    request_schema: Schema | None = None
    reply_schema: Schema = MappingProxyType({"type": "object"})
    status: int = 200
    query: Mapping[str, Schema] = MappingProxyType({})


def page(
    call: Call, items: Sequence[_Item], render: Callable[[_Item], object]
) -> dict[str, object]:
    """The page of `items` that the call asks for. Only those on it are rendered."""
    size_key, cursor_key = wire_name("page.size-parameter"), wire_name("page.cursor-parameter")
    size, cursor = call.query.get(size_key, str(PAGE_SIZE)), call.query.get(cursor_key, "0")
    if not re.fullmatch(r"[0-9]{1,4}", size) or not 1 <= int(size) <= LARGEST_PAGE:
        raise ApiError(400, BAD_REQUEST, f"'{size_key}' takes a number from 1 to {LARGEST_PAGE}.")
    if not re.fullmatch(CURSOR, cursor):
        raise ApiError(
            400, BAD_REQUEST, f"'{cursor_key}' takes a page's '{wire_name('page.next')}'."
        )
    start, end = int(cursor), int(cursor) + int(size)
    return {
        wire_name("page.items"): [render(each) for each in items[start:end]],
        wire_name("page.next"): str(end) if end < len(items) else None,
    }


def refusal_for(error: Exception) -> ApiError:
    """The status and the code under which a failure is answered."""
    match error:
        case ApiError():
            return error
        case OperationError():
            return ApiError(_STATUSES.get(error.code, 409), error.code, error.message)
        case ForbiddenError():
            return ApiError(403, FORBIDDEN, str(error))
        case NoSuchDeploymentError():
            return ApiError(404, operation_codes.NOT_FOUND.id, str(error))
        case ShapeError():
            return ApiError(400, BAD_REQUEST, f"The body is refused: {error}.")
        case InputError():
            return ApiError(400, BAD_REQUEST, str(error))
        case TenantError():
            return ApiError(503, operation_codes.OPERATION_FAILED.id, str(error))
    # Its text is left out: that may quote a request.
    message = f"bicepvm failed here ({describe_fault(error)}). Please report this."
    return ApiError(500, operation_codes.INTERNAL_ERROR.id, message)


def require_access(call: Call, resource_type: ResourceType, *permissions: str) -> None:
    """Refuse a caller who lacks these permissions, that to read the type, or its feature."""
    caller = call.sandbox.identify()
    needed = (read_permission(resource_type), *permissions)
    if lacking := [key for key in needed if not holds(caller, key)]:
        raise ApiError(403, FORBIDDEN, f"Your role lacks {', '.join(lacking)}.")
    if not in_edition(caller, resource_type):
        feature = FEATURES[resource_type.short_name]
        raise ApiError(403, FORBIDDEN, f"This tenant's edition lacks the feature {feature}.")
