"""The status and the code under which each kind of failure is answered."""

from bicepvm.api.bodies import ShapeError
from bicepvm.catalog.schema import ResourceType
from bicepvm.check.templates import describe_fault
from bicepvm.deploy.access.permissions import FEATURES, holds, read_permission
from bicepvm.deploy.protocols import ForbiddenError, NoSuchDeploymentError
from bicepvm.deploy.tenant import OperationError, TenantError
from bicepvm.diagnostics import operation_codes, refusal_codes
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.emulator.endpoint import BAD_REQUEST, FORBIDDEN, ApiError, Call

# Any other refusal of an operation is a conflict with what the tenant holds.
_STATUSES = {
    operation_codes.NOT_FOUND.id: 404,
    operation_codes.TEMPLATE_INVALID.id: 400,
    refusal_codes.BROKEN_REFERENCE.id: 400,
    refusal_codes.WRONG_PROVIDER.id: 400,
}


def refusal_for(error: Exception) -> ApiError:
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
    feature = FEATURES.get(resource_type.short_name)
    if feature and caller.features is not None and feature not in caller.features:
        raise ApiError(403, FORBIDDEN, f"This tenant's edition lacks the feature {feature}.")
