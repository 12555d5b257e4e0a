"""Downloads linked templates and parameters: from loopback, and from hosts that the user allows.

No message quotes a link's query, which may be a SAS token.
"""

import asyncio
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from bicepvm import limits
from bicepvm.arm.errors import ArmError, InvalidTemplateError
from bicepvm.arm.shapes import read_object
from bicepvm.model.budget import EvaluationError
from bicepvm.model.conformance import brief
from bicepvm.model.paths import Path
from bicepvm.model.values import HIDDEN_TEXT, Object, Value, reveal_all

_PORTS = range(2**16)


class Link(NamedTuple):
    """The address of a linked template or parameter file."""

    uri: str
    is_secret: bool = False

    @property
    def shown(self) -> str:
        """The address for a message: without its query or its login."""
        if self.is_secret:
            return HIDDEN_TEXT
        scheme, separator, rest = self.uri.partition("?")[0].partition("://")
        host, slash, path = rest.partition("/")
        return f"{scheme}{separator}{host.rpartition('@')[2]}{slash}{path}"[:300]

    def with_query(self, query: str) -> "Link":
        uri = self.uri.partition("#")[0]
        return self._replace(uri=f"{uri}{'&' if '?' in uri else '?'}{query}")

    def sibling(self, relative_path: str, place: Path) -> "Link":
        """The link to a relative path. It keeps this link's query, so never leaves its origin."""
        try:
            base, written = urlsplit(self.uri), urlsplit(relative_path.strip())
            joined = urlsplit(urljoin(self.uri, relative_path))
            is_relative = not (written.scheme or written.netloc or "\\" in relative_path)
        except ValueError:
            is_relative = False
        if not is_relative or joined[:2] != base[:2]:
            raise InvalidTemplateError(
                "A relativePath must stay relative: it can have no scheme, host or port. "
                "For a template elsewhere, use 'uri'.",
                place,
            )
        query = "&".join(each for each in (written.query, base.query) if each)
        return self._replace(uri=joined._replace(query=query, fragment="").geturl())


class Links:
    """Downloads each link once for a request, so that what runs is what was checked."""

    def __init__(self, allowed_hosts: Collection[str]) -> None:
        self._allowed = {each.lower() for each in allowed_hosts}
        self._downloaded: dict[str, Object] = {}

    def content(self, link: Link, content_version: Value, place: Path) -> Object:
        try:
            if link.uri not in self._downloaded:
                self._downloaded[link.uri] = read_object(asyncio.run(self._download(link)))
            content = self._downloaded[link.uri]
            found = content.get("contentVersion")
            if content_version is not None and reveal_all(content_version) != found:
                raise EvaluationError(
                    f"Its contentVersion is {brief(found)}, but the link names "
                    f"{brief(content_version)}."
                )
        except EvaluationError as error:
            raise content_link_error(
                f"The link '{link.shown}' cannot be used. {error}", place
            ) from None
        return content

    async def _download(self, link: Link) -> bytes:
        # Most templates link to nothing, and need not wait for httpx to load.
        import httpx

        from bicepvm.api.transport import is_loopback, trust_store

        try:
            url = httpx.URL(link.uri)
            if url.scheme not in ("http", "https") or not url.host or (url.port or 0) not in _PORTS:
                raise EvaluationError("It is not an HTTP or HTTPS address.")
            is_local = is_loopback(url.host)
            if not is_local and url.host.lower() not in self._allowed:
                host = "HOST" if link.is_secret else url.host
                raise EvaluationError(
                    f"Links are followed only to loopback. To allow it, add --allow-host {host}."
                )
            # A redirect is not followed, as it could lead anywhere.
            trust = trust_store(None) if url.scheme == "https" else False
            client = httpx.AsyncClient(verify=trust, trust_env=not is_local, timeout=None)
            async with asyncio.timeout(limits.ARM_LINK_SECONDS), client:
                request = client.stream("GET", url, headers={"Accept-Encoding": "identity"})
                async with request as response:
                    if (status := response.status_code) != 200:
                        raise EvaluationError(f"The server answered {status}, not 200.")
                    body = bytearray()
                    async for chunk in response.aiter_raw():
                        body += chunk
                        if len(body) > limits.ARM_TEMPLATE_BYTES:
                            raise EvaluationError("Its content is larger than 4 MB.")
                    return bytes(body)
        except TimeoutError:
            raise EvaluationError(f"It took more than {limits.ARM_LINK_SECONDS} seconds.") from None
        except (httpx.InvalidURL, ValueError):
            raise EvaluationError("It is not an HTTP or HTTPS address.") from None
        except (httpx.HTTPError, OSError, ImportError) as error:
            raise EvaluationError(f"The download failed ({type(error).__name__}).") from None


def content_link_error(message: str, place: Path) -> ArmError:
    return ArmError(400, "InvalidContentLink", message, place=place)
