"""pygls's JSON-RPC, carrying plain JSON.

Building lsprotocol's converter, and its hooks for `initialize`, would about double the start-up.
"""

from concurrent.futures import Future
from functools import partial
from types import SimpleNamespace
from typing import Any

import attrs
import cattrs
from lsprotocol import types
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCProtocol,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
)

from bicepvm_server.positions import Json


def plain_converter() -> cattrs.Converter:
    """Only pygls's envelopes need converting."""
    converter = cattrs.Converter()
    converter.register_unstructure_hook_func(attrs.has, partial(attrs.asdict, recurse=False))
    return converter


class PlainProtocol(JsonRPCProtocol):
    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        """A handler may return a future, which then stands for the request until it is done."""
        later = None if future.cancelled() or future.exception() else future.result()
        if isinstance(later, Future):
            self._request_futures[msg_id] = later
            later.add_done_callback(partial(super()._send_handler_result, msg_id=msg_id))
        else:
            super()._send_handler_result(future, msg_id=msg_id)

    def structure_message(self, data: Json) -> Any:
        """pygls calls this for every object in a message, innermost first."""
        if "jsonrpc" not in data:
            return data
        version, method, params = data["jsonrpc"], data.get("method"), data.get("params")
        if method is None:
            return JsonRPCResponseMessage(data.get("id", ""), version, data.get("result"))
        if "id" in data:
            return JsonRPCRequestMessage(data["id"], method, version, params)
        if method == types.CANCEL_REQUEST:
            params = SimpleNamespace(id=data["params"]["id"])
        return JsonRPCNotification(method, version, params)
