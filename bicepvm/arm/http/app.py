"""The ASGI application."""

import json
import logging
from contextlib import suppress
from uuid import uuid4

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from bicepvm import limits
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import ArmError, own_fault
from bicepvm.arm.http import identity, routes
from bicepvm.arm.http.calls import ApiCall, MethodNotAllowedError, Reply

# A client that is still sending does not read the refusal, so this much is read and dropped.
_MOST_BYTES_DROPPED = 256 * limits.MIB
_log = logging.getLogger(__name__)


class Application:
    def __init__(self, service: Service) -> None:
        self._service = service
        with service.state.transaction():
            self._salt = service.state.salt

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        with suppress(ClientDisconnect):
            content = await _content(request)
            response = await run_in_threadpool(self._respond, request, content)
            await response(scope, receive, send)

    def _respond(self, request: Request, content: bytes) -> Response:
        try:
            reply = routes.answer(self._service, self._call(request, content), self._salt)
        except Exception as fault:
            error = fault if isinstance(fault, ArmError) else own_fault(fault)
            if error.status >= 500:
                _log.error("error: %s", error.message)
            allow = {"Allow": error.allowed} if isinstance(error, MethodNotAllowedError) else {}
            reply = Reply(error.status, {"error": error.to_json()}, allow)
        headers = {**reply.headers, "Cache-Control": "no-cache", "x-ms-request-id": str(uuid4())}
        if reply.body is None:
            return Response(None, reply.status, headers)
        # Escaped to ASCII, as a lone surrogate has no UTF-8.
        text = json.dumps(reply.body, separators=(",", ":"))
        return Response(text, reply.status, headers, media_type="application/json; charset=utf-8")

    def _call(self, request: Request, content: bytes) -> ApiCall:
        if "origin" in request.headers:
            # Or any web page could write here, and have links followed on this machine.
            raise ArmError(403, "Forbidden", "Requests from a web page are refused.")
        if len(content) > limits.ARM_TEMPLATE_BYTES:
            raise ArmError(
                400,
                "RequestContentTooLarge",
                "The request's content is larger than the limit of 4 MB. Split the template, or "
                "link to its parts.",
            )
        host = request.headers.get("host") or "{}:{}".format(*request.scope["server"])
        return ApiCall(
            request.method,
            f"{request.scope['scheme']}://{host}",
            request.scope["path"],
            {key.lower(): each for key, each in request.query_params.items()},
            content,
            identity.tenant_of(request.headers.get("authorization", ""), self._salt),
        )


async def _content(request: Request) -> bytes:
    """The body of a request, cut off soon after the limit."""
    content, size = bytearray(), 0
    async for chunk in request.stream():
        if size <= limits.ARM_TEMPLATE_BYTES:
            content += chunk
        size += len(chunk)
        if size > _MOST_BYTES_DROPPED:
            break
    return bytes(content)
