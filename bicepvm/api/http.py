"""Requests by the wire profile's routes, with retries where they are safe."""

import json
import random
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from email.utils import parsedate_to_datetime
from typing import Final

import httpx

from bicepvm.api import replies
from bicepvm.api.bodies import ShapeError
from bicepvm.api.replies import LostReplyError, StatusError, UnexpectedReplyError, UnreachableError
from bicepvm.api.reply_masker import ReplyMasker
from bicepvm.api.transport import Connection, checked_url, new_client
from bicepvm.deploy.tenant import Identity, TenantError

ATTEMPTS: Final = 5
LONGEST_WAIT: Final = 60.0
LARGEST_REPLY: Final = 64 * 2**20
PAGE_SIZE: Final = 1000
_FIRST_WAIT = 0.25
_MOST_EMPTY_PAGES = 20
_MOST_PAGES = 10_000
# With these, not a byte of the request has reached the server.
_UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


class Http:
    """An HTTP client for one tenant, which threads may share.

    It raises `TenantError`, mostly as one of `api.replies`. `masker` keeps the token, and each
    secret that it is told of, out of every message and log line.
    """

    def __init__(
        self, connection: Connection, *, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        url = checked_url(connection)
        self.profile = connection.profile
        self.label = str(url).rstrip("/")
        self._connection = connection
        self._sleep = sleep
        self.masker = ReplyMasker()
        self.masker.keep(connection.token)
        self._client = new_client(connection, url)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def reading(self, route_name: str, body: object) -> Iterator[None]:
        """Turn a `ShapeError` into the error that names the route and quotes its reply."""
        try:
            yield
        except ShapeError as error:
            method, path = self.profile.route(route_name)
            request = f"{method} {self.label}{path}"
            raise replies.unexpected(request, str(error), body, self.masker) from None

    def back_off(self, attempt: int) -> None:
        """Wait after the failure of an attempt, counted from 0."""
        self._sleep(_FIRST_WAIT * 2**attempt * random.uniform(1, 1.25))

    def call(
        self,
        route_name: str,
        *,
        path: Mapping[str, str] | None = None,
        query: Mapping[str, str | int] | None = None,
        body: object = None,
        is_read: bool | None = None,
    ) -> object:
        """Send a request and return the reply's JSON.

        A write is sent again only if it is certain not to have been taken.
        """
        route = self.profile.route(route_name)
        is_read = route.method == "GET" if is_read is None else is_read
        request = self._client.build_request(
            route.method,
            self.label + route.filled(**(path or {})),
            params=query or None,
            content=None if body is None else json.dumps(body).encode(),
            headers=None if body is None else {"Content-Type": "application/json"},
        )
        attempt = 0
        while True:
            asked_wait = None
            try:
                reply = self._exchange(request, is_read=is_read)
                asked_wait = _retry_after(reply)
                return replies.read(reply, self._connection, self.masker)
            except TenantError as error:
                status = error.status if isinstance(error, StatusError) else 0
                if not is_read and (status >= 500 or isinstance(error, UnexpectedReplyError)):
                    raise LostReplyError(str(error)) from None
                is_transient = status in (408, 429) or (status >= 500 and status != 501)
                attempt += 1
                if attempt == ATTEMPTS or not (is_transient or isinstance(error, UnreachableError)):
                    raise
            if asked_wait is None:
                self.back_off(attempt - 1)
            else:
                self._sleep(asked_wait)

    def pages(self, route_name: str, query: Mapping[str, str] | None = None) -> Iterator[object]:
        """The items of every page. A listing that never ends is an error, not a short one."""
        field = self.profile.field
        items_key, next_key = field("page.items"), field("page.next")
        asked: dict[str, str | int] = {field("page.size-parameter"): PAGE_SIZE, **(query or {})}
        cursors: set[object] = set()
        empty_pages = 0
        while True:
            page = self.call(route_name, query=asked, is_read=True)
            with self.reading(route_name, page):
                if not isinstance(page, dict) or not isinstance(page.get(items_key), list):
                    raise ShapeError(f"it has no list '{items_key}'")
                if next_key not in page:
                    # Read as the end, another way of paging would hide resources.
                    raise ShapeError(f"it has no '{next_key}'")
                items, cursor = page[items_key], page[next_key]
                empty_pages = 0 if items else empty_pages + 1
                if cursor is not None and type(cursor) not in (str, int):
                    raise ShapeError(f"its '{next_key}' is not text")
                if cursor in cursors:
                    raise ShapeError("it repeats an earlier page")
                if empty_pages > _MOST_EMPTY_PAGES or len(cursors) > _MOST_PAGES:
                    raise ShapeError("its pages never end")
            yield from items
            if cursor in (None, ""):
                return
            cursors.add(cursor)
            asked[field("page.cursor-parameter")] = cursor

    def identify(self) -> Identity:
        """Ask which tenant this is, and what the token's owner may do there."""
        body, field = self.call("tenant.get", is_read=True), self.profile.field
        with self.reading("tenant.get", body):
            if not isinstance(body, dict) or type(body.get(field("tenant.id"))) not in (str, int):
                raise ShapeError(f"it has no '{field('tenant.id')}'")
            permissions = _keys(body, field("tenant.permissions"))
            features = _keys(body, field("tenant.features"))
        tenant_id = str(body[field("tenant.id")])
        name = self.masker.scrub(str(body.get(field("tenant.name")) or tenant_id))
        caller = self.masker.scrub(str(body.get(field("tenant.caller")) or "you"))
        return Identity(tenant_id, name, self.label, caller, permissions, features)

    def _exchange(self, request: httpx.Request, *, is_read: bool) -> replies.Reply:
        """Send a request once, and read the whole reply."""
        asked = self.masker.scrub(f"{request.method} {request.url.copy_with(query=None)}")
        started, outcome = time.monotonic(), "no answer"
        try:
            with closing(self._client.send(request, stream=True)) as response:
                content = self._content(response, asked)
            outcome = f"{response.status_code}, {len(content)} bytes"
            return replies.Reply(asked, response.status_code, response.headers, content)
        except httpx.RequestError as error:
            raise self._no_answer(asked, error, is_read=is_read) from None
        finally:
            if self._connection.verbose:
                took = f"{(time.monotonic() - started) * 1000:.0f} ms"
                line = f"{request.method} {request.url}: {outcome}, {took}\n"
                sys.stderr.write(self.masker.scrub(line))

    def _content(self, response: httpx.Response, asked: str) -> bytes:
        # httpx times each read, which a reply that trickles in would never exceed.
        deadline = time.monotonic() + self._connection.timeout
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > LARGEST_REPLY:
                raise UnexpectedReplyError(
                    f"The reply to {asked} is over {LARGEST_REPLY // 2**20} MiB, and was not "
                    "read. Check that the URL is the API's."
                )
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("")
        return bytes(content)

    def _no_answer(self, asked: str, error: httpx.RequestError, *, is_read: bool) -> TenantError:
        """Return the error that names why no answer came, and whether a write may have arrived."""
        detail = self.masker.scrub(str(error)).rstrip(".") or type(error).__name__
        if isinstance(error, httpx.ProxyError):
            return TenantError(
                f"The proxy would not connect to {self.label}: {detail}. Check HTTPS_PROXY, or "
                "name the host in NO_PROXY."
            )
        if isinstance(error, httpx.ConnectError) and "certificate" in detail.lower():
            return TenantError(
                f"The certificate of {self.label} is not trusted: {detail}. If a private "
                "authority or a proxy signs it, give that authority's PEM file with --ca-bundle."
            )
        if isinstance(error, httpx.TimeoutException):
            text = f"{asked} timed out after {self._connection.timeout:g} s. Try again later."
        elif isinstance(error, _UNSENT):
            text = f"Cannot connect to {self.label}: {detail}. Check the URL and any proxy."
        else:
            # Not the detail, which may quote a part of the reply.
            text = f"The connection broke before the whole reply to {asked} came. Try again."
        if is_read or isinstance(error, _UNSENT):
            return UnreachableError(text)
        return LostReplyError(text)


def _keys(body: Mapping[str, object], name: str) -> frozenset[str] | None:
    found = body.get(name)
    if found is None:
        return None
    if not isinstance(found, list) or not all(isinstance(each, str) for each in found):
        raise ShapeError(f"its '{name}' is no list of keys")
    return frozenset(found)


def _retry_after(reply: replies.Reply) -> float | None:
    """Return the seconds to wait. The header gives them as a number, or as a date."""
    value = reply.headers.get("retry-after")
    if value is None:
        return None
    try:
        if value.strip().isdigit():
            wait = float(value)
        else:
            wait = parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return min(max(wait, 0.0), LONGEST_WAIT)
