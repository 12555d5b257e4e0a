"""What comes of a request: its reply's JSON, or an error of its own for each way to fail.

Every message is scrubbed already, and names the cause and the fix.
"""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.api.reply_masker import ReplyMasker
from bicepvm.api.transport import Connection
from bicepvm.deploy.tenant import TenantError

_LONGEST_MESSAGE = 4000


class UnreachableError(TenantError):
    """No whole answer came, and nothing was changed."""


class LostReplyError(TenantError):
    """A write may have arrived, or may be on its way yet. Look before sending it again."""


class ReplyError(TenantError):
    """An answer that cannot be used. `problem` is the message without the advice to run doctor."""

    def __init__(self, problem: str, *, suggest_doctor: bool = False) -> None:
        advice = " To compare the wire profile with this tenant, run: bicepvm doctor"
        super().__init__(problem + advice if suggest_doctor else problem)
        self.problem = problem


class UnexpectedReplyError(ReplyError):
    """An answer that the wire profile does not expect. It never means "not found"."""


class StatusError(ReplyError):
    """A status that is no success, such as a gateway's 404 or a redirect."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text, suggest_doctor=status in (404, 405))
        self.status = status


class RefusedError(StatusError):
    """The API's own error envelope. `message` is the tenant's; `str()` adds the cause and fix."""

    def __init__(self, status: int, code: str, message: str, text: str) -> None:
        super().__init__(status, text)
        self.code = code
        self.message = message


class Reply(NamedTuple):
    """An HTTP answer. `request` is for messages: "GET https://host/api/v1/devices"."""

    request: str
    status: int
    headers: Mapping[str, str]
    content: bytes


def read(reply: Reply, connection: Connection, masker: ReplyMasker) -> object:
    """Return the JSON of a successful reply, or raise the error that the reply stands for."""
    status = reply.status
    if 300 <= status < 400:
        # Its query may hold a session's key.
        place = re.sub(r"(?s)[?#;].*|(?<=//)[^/]*@", "", reply.headers.get("location", ""))
        place = masker.scrub(place)[:200] or "nowhere"
        raise StatusError(
            status,
            f"{reply.request} was redirected ({status}) to {place}. "
            "The token goes only to the configured URL, so a redirect is not followed. Give the "
            "API's own URL; if this is a sign-in page, have API tokens let past it.",
        )
    body: object = reply.content
    try:
        body = json.loads(reply.content)
    except (ValueError, RecursionError):
        if status == 204:
            return None
    if not 200 <= status < 300:
        raise _failure(reply, body, connection, masker)
    if _is_web_page(reply):
        raise StatusError(
            status,
            f"{reply.request} answered with a web page, not JSON: most likely the login page of "
            "the console or of a proxy. Check that the URL is the API's, and that a token alone "
            "may reach it.",
        )
    if isinstance(body, bytes):
        raise unexpected(reply.request, "it is not JSON", body, masker)
    return body


def unexpected(request: str, why: str, body: object, masker: ReplyMasker) -> UnexpectedReplyError:
    return UnexpectedReplyError(
        f"The reply to {request} is not as expected: {masker.scrub(why)}. "
        f"It was: {masker.excerpt(body)}.",
        suggest_doctor=True,
    )


def _is_web_page(reply: Reply) -> bool:
    start = reply.content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    is_html = "html" in reply.headers.get("content-type", "") and start[:1] not in b"{["
    return is_html or start.startswith((b"<!doctype html", b"<html"))


def _failure(
    reply: Reply, body: object, connection: Connection, masker: ReplyMasker
) -> StatusError:
    field = connection.profile.field
    envelope = body.get(field("error.envelope")) if isinstance(body, dict) else None
    envelope = envelope if isinstance(envelope, dict) else {}
    code, message = envelope.get(field("error.code")), envelope.get(field("error.message"))
    cause, fix = _cause_and_fix(reply.status, connection.token_source)
    opening = f"{cause} ({reply.status} from {reply.request})."
    if not isinstance(code, str) or not isinstance(message, str):
        shown = "a web page" if _is_web_page(reply) else masker.excerpt(body)
        return StatusError(reply.status, f"{opening} The reply was: {shown}. {fix}".rstrip())
    code, message = (masker.scrub(each)[:_LONGEST_MESSAGE] for each in (code, message))
    text = f"{opening} It says: {message.rstrip('.')} ({code}). {fix}".rstrip()
    return RefusedError(reply.status, code, message, text)


def _cause_and_fix(status: int, token_source: str) -> tuple[str, str]:
    if status >= 500:
        return "The server failed", "Try again later."
    return {
        401: (
            "The token was not accepted",
            f"It may have expired, or be another tenant's: put a valid one in {token_source}.",
        ),
        403: (
            "The token's role or the tenant's edition does not allow this",
            "Use a token with the permission, or an edition with the feature.",
        ),
        404: ("The server has no such route or resource", "Check the URL."),
        405: ("The server does not take this method here", ""),
        407: ("The proxy wants a login", "Put its user name and password in HTTPS_PROXY."),
        409: (
            "The request conflicts with what the tenant has now",
            "Run a what-if to see what has changed, then try again.",
        ),
        413: ("The request is too large for the server", "Split the template or the resource."),
        429: ("The server is limiting requests", "Try again later, or run fewer jobs at once."),
    }.get(status, ("The server refused the request", ""))
