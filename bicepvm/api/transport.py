"""A connection to a tenant, and its HTTP client: where its token may go, and whom it trusts."""

import ipaddress
import os
import re
import ssl
import urllib.request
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
            proxy=None if is_plain else _proxy_for(url),
            # httpx refuses a NO_PROXY with IPv6 networks or brackets, which curl takes.
            trust_env=False,
            timeout=connection.timeout,
            follow_redirects=False,
        )
    except (ImportError, ValueError, httpx.InvalidURL):
        raise TenantError(
            "The proxy settings cannot be used. Give HTTPS_PROXY or ALL_PROXY as http://HOST:PORT."
        ) from None


def _proxy_for(url: httpx.URL) -> str | None:
    """The proxy that the environment or the system names for an HTTPS URL."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    exemptions = re.split(r"[\s,]+", proxies.get("no", ""))
    if not proxy or any(_is_exempt(url, each) for each in exemptions if each):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_exempt(url: httpx.URL, entry: str) -> bool:
    """Whether an entry of NO_PROXY covers the URL: a domain, an address or a network."""
    entry = entry.lower().removeprefix("https://")
    host, _, port = entry.rpartition(":")
    if port == str(url.port or 443) and (":" not in host or host.endswith("]")):
        entry = host
    try:
        network = ipaddress.ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
        return ipaddress.ip_address(url.host) in network
    except ValueError:
        domain = entry.lstrip("*").strip(".")
        return entry == "*" or f".{url.host}".endswith(f".{domain}")


def trust_store(ca_bundle: str | None) -> ssl.SSLContext:
    """Return whom to trust: the bundle's authorities, or else the system's."""
    if ca_bundle is None:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if os.path.isdir(ca_bundle):
            context = ssl.create_default_context(capath=ca_bundle)
        else:
            context = ssl.create_default_context(cafile=ca_bundle)
    except OSError as error:
        reason = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise TenantError(
            f"The CA bundle {ca_bundle} cannot be read: {reason}. Give a PEM file."
        ) from None
    # Python 3.13 is strict about extensions that most private authorities lack, as curl is not.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
