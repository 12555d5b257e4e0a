"""The web application: who is calling, what they sent, and how a refusal is answered."""

import json
import logging
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from bicepvm import limits
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.history.records import OneTimeOutputs
from bicepvm.emulator import deployments, openapi, resources, tenant
from bicepvm.emulator.endpoint import (
    BAD_REQUEST,
    PROFILE,
    ApiError,
    Call,
    Endpoint,
    Reply,
    refusal_for,
    wire_name,
)
from bicepvm.sandbox import tokens
from bicepvm.sandbox.tenant import Sandbox

_log = logging.getLogger(__name__)

ENDPOINTS: list[Endpoint] = [
    Endpoint("openapi.get", lambda call: openapi.document(ENDPOINTS)),
    *tenant.ENDPOINTS,
    *deployments.ENDPOINTS,
    *resources.ENDPOINTS,
]


def create_app(sandbox: Path, edition: str, catalog: Catalog) -> Starlette:
    emulator = _Emulator(sandbox, edition, catalog)
    by_path: dict[str, dict[str, Endpoint]] = {}
    # A fixed segment goes before a parameter in the same place.
    for endpoint in sorted(ENDPOINTS, key=lambda e: "{" in PROFILE.route(e.route_name).path):
        method, path = PROFILE.route(endpoint.route_name)
        by_path.setdefault(path, {})[method] = endpoint
    app = Starlette(
        routes=[Route(at, emulator.view(each), methods=list(each)) for at, each in by_path.items()],
        middleware=[Middleware(emulator.guarded)],
        exception_handlers={HTTPException: _no_such_route},
    )
    app.router.redirect_slashes = False
    return app


class _Emulator:
    """Answers each request from the sandbox, as the holder of the request's token."""

    def __init__(self, path: Path, edition: str, catalog: Catalog) -> None:
        self._path = path
        self._edition = edition
        self._catalog = catalog
        self._one_time = OneTimeOutputs()

    def guarded(self, app: ASGIApp, /) -> ASGIApp:
        """Check the token before the router, so that no route can be found out without one."""

        async def guard(scope: Scope, receive: Receive, send: Send) -> None:
            request = Request(scope, receive)
            try:
                header = request.headers.get("authorization", "")
                request.state.holder = await run_in_threadpool(self._authenticate, header)
                await app(scope, receive, send)
            except ClientDisconnect:
                pass
            except Exception as error:
                await self._refuse(error)(scope, receive, send)

        return guard

    def view(self, by_method: Mapping[str, Endpoint]) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            endpoint = by_method["GET" if request.method == "HEAD" else request.method]
            content = await _content(request)
            return await run_in_threadpool(self._answer, endpoint, request, content)

        return respond

    def _authenticate(self, header: str) -> tokens.Holder:
        scheme, _, token = header.partition(" ")
        with Sandbox(self._path) as sandbox:
            is_bearer = scheme.lower() == "bearer"
            holder = tokens.holder_of(sandbox.store, token.strip()) if is_bearer else None
        if holder is None:
            raise ApiError(
                401,
                "UNAUTHORIZED",
                "The bearer token is missing or unknown. To make one, run: bicepvm sandbox token",
            )
        return holder

    def _answer(self, endpoint: Endpoint, request: Request, content: bytes) -> Response:
        body = _parsed(content) if endpoint.request_schema is not None else None
        role, caller = request.state.holder
        sandbox = Sandbox(self._path, role=role, edition=self._edition, caller=caller)
        path, query = request.path_params, request.query_params
        try:
            answer = endpoint.handle(
                Call(sandbox, self._catalog, self._one_time, path, query, body)
            )
        finally:
            # Windows cannot reset a sandbox that is open.
            sandbox.close()
        return _json(answer if isinstance(answer, Reply) else Reply(endpoint.status, answer))

    def _refuse(self, error: Exception) -> Response:
        refusal = refusal_for(error)
        if refusal.status >= 500:
            _log.error("error: %s", refusal.message)
        detail = {
            wire_name("error.code"): refusal.code,
            wire_name("error.message"): refusal.message,
        }
        response = _json(Reply(refusal.status, {wire_name("error.envelope"): detail}))
        if refusal.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        if isinstance(error.__cause__, HTTPException):
            response.headers.update(error.__cause__.headers or {})
        return response


async def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == 405:
        raise ApiError(405, "METHOD_NOT_ALLOWED", "This route takes another method.") from error
    listed = PROFILE.route("openapi.get").path
    raise ApiError(404, "NO_SUCH_ROUTE", f"There is no such route. {listed} lists them.")


async def _content(request: Request) -> bytes:
    """The request's body. Nothing past the limit is waited for or kept."""
    too_large = ApiError(
        413, "BODY_TOO_LARGE", f"A body may have up to {limits.REQUEST_BYTES // limits.MIB} MiB."
    )
    if int(request.headers.get("content-length", 0)) > limits.REQUEST_BYTES:
        raise too_large
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > limits.REQUEST_BYTES:
            raise too_large
    return bytes(content)


def _parsed(content: bytes) -> object:
    try:
        return json.loads(content) if content else None
    except (ValueError, RecursionError):
        raise ApiError(400, BAD_REQUEST, "The body is not JSON, or nests too deeply.") from None


def _json(reply: Reply) -> Response:
    # Escaped to ASCII, as a lone surrogate has no UTF-8.
    text = json.dumps(reply.body, separators=(",", ":"))
    headers = {"Cache-Control": "no-store"}
    return Response(text, reply.status, headers, media_type="application/json")
