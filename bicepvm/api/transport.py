"""A connection to a tenant, and its HTTP client: where its token may go, and whom it trusts."""

import ipaddress
import os
import re
import ssl
from dataclasses import dataclass, field

import httpx
import truststore

from bicepvm.api.profile import WireProfile
from bicepvm.deploy.tenant import TenantError

_URL_FORM = "Give it as https://HOST, or https://HOST:PORT."


@dataclass(frozen=True, kw_only=True)
class Connection:
    """A tenant's address and token. `token_source` names the token's origin for messages."""

    url: str
    token: str = field(repr=False)
    token_source: str = "BICEPVM_TOKEN"
    profile: WireProfile = field(default_factory=WireProfile)
    ca_bundle: str | None = None
    timeout: float = 30.0
    verbose: bool = False


def checked_url(connection: Connection) -> httpx.URL:
    """Return the tenant's URL without the profile's base.

    A URL that is refused is not quoted: it may hold a password.
    """
    try:
        url = httpx.URL(connection.url.strip())
        is_valid = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise TenantError(f"The tenant's URL is not a web address. {_URL_FORM}")
    if url.userinfo or url.query or url.fragment:
        raise TenantError(
            f"The tenant's URL may have no user name, password, query or fragment. {_URL_FORM} "
            f"The token goes in {connection.token_source}."
        )
    if url.scheme == "http" and not is_loopback(url.host):
        raise TenantError(
            f"The token would go to {url.host} unencrypted. Use https://; plain http:// is only "
            "for this machine."
        )
    base = connection.profile.field("base").rstrip("/")
    return url.copy_with(path=url.path.rstrip("/").removesuffix(base))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def new_client(connection: Connection, url: httpx.URL) -> httpx.Client:
    token = connection.token.strip()
    if not re.fullmatch(r"[!-~]+", token):
        problem = "holds a space or a character that no token has" if token else "is empty"
        raise TenantError(f"{connection.token_source} {problem}. Set it to an API token alone.")
    is_plain = url.scheme == "http"
    # Plain HTTP needs no certificates, and loading them is slow: this context trusts nobody.
    trust = (
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else trust_store(connection.ca_bundle)
    )
    try:
        return httpx.Client(
            headers={
                "Authorization": f"Bearer {token}",
                "Accept": "application/json",
                "User-Agent": "bicepvm",
            },
            verify=trust,
            # A proxy would read the token of a plain request.
            trust_env=not is_plain,
            timeout=connection.timeout,
            follow_redirects=False,
        )
    except (ImportError, ValueError, httpx.InvalidURL):
        raise TenantError(
            "The proxy settings cannot be used. Give HTTPS_PROXY or ALL_PROXY as "
            "http://HOST:PORT, and NO_PROXY as host names with commas between."
        ) from None


def trust_store(ca_bundle: str | None) -> ssl.SSLContext:
    """Return whom to trust: the bundle's authorities, or else the system's."""
    if ca_bundle is None:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if os.path.isdir(ca_bundle):
            return ssl.create_default_context(capath=ca_bundle)
        return ssl.create_default_context(cafile=ca_bundle)
    except OSError as error:
        reason = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise TenantError(
            f"The CA bundle {ca_bundle} cannot be read: {reason}. Give a PEM file."
        ) from None
