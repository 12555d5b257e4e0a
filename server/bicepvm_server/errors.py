"""How the server reports that it has no answer."""

import sys

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from bicepvm.check.templates import describe_fault


def outdated() -> JsonRpcException:
    """The error for a request that an edit has overtaken."""
    return JsonRpcException("The file has changed since.", types.LSPErrorCodes.ContentModified)


def log_fault(activity: str, fault: Exception) -> str:
    """Write a fault of ours to the editor's log, without any source text. Returns the line."""
    message = f"bicepvm failed at {activity}: {describe_fault(fault)}."
    print(message, file=sys.stderr, flush=True)
    return message
