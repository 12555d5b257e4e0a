"""The one reply to a request: its answer, or why there is none."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from bicepvm.check.templates import describe_fault


class Reply:
    """The future is never marked as running, so the editor can cancel it until it is answered."""

    def __init__(self, method: str) -> None:
        self._method = method
        self.future: Future[Any] = Future()

    def give(self, answer: Callable[[], Any]) -> None:
        if self.future.done():
            return
        try:
            result = answer()
        except JsonRpcException as error:
            self._refuse(error)
        except Exception as fault:
            self._refuse(failure(self._method, fault))
        else:
            with suppress(InvalidStateError):
                self.future.set_result(result)

    def _refuse(self, error: JsonRpcException) -> None:
        with suppress(InvalidStateError):
            self.future.set_exception(error)


def refusal(code: int, message: str) -> JsonRpcException:
    return JsonRpcException(message=message, code=code)


def outdated() -> JsonRpcException:
    return refusal(types.LSPErrorCodes.ContentModified, "The file has changed since.")


def failure(method: str, fault: Exception) -> JsonRpcException:
    return refusal(types.ErrorCodes.InternalError, log(method, fault))


def log(activity: str, fault: Exception) -> str:
    message = f"bicepvm failed at {activity}: {describe_fault(fault)}."
    print(message, file=sys.stderr, flush=True)
    return message
