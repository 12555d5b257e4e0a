"""Listening on a port, and serving until the process is told to stop."""

import errno
import socket
import ssl
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from bicepvm.diagnostics.diagnostic import InputError

_SECONDS_TO_FINISH = 5
# Longer than clients keep an idle connection, so that none is closed under a request.
_SECONDS_TO_KEEP_ALIVE = 75


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family, backlog=1024)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"The host '{host}' is not known. Try --host 127.0.0.1.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} on {host} is in use. Name another with --port; 0 takes a free one."
            ) from None
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Name another --host or --port."
        ) from None
    # Connections inherit it. Without it each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_certificate(path: str) -> None:
    try:
        # With a password, so that an encrypted key is refused and not asked about.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
    except OSError as error:
        reason = "" if isinstance(error, ssl.SSLError) else f": {error.strerror}"
        raise InputError(
            f"The certificate {path} cannot be used{reason}. Give a PEM file that holds a "
            "certificate and its unencrypted private key."
        ) from None


class Server:
    """An HTTP server. Once it is made a client can connect, and is answered when it runs."""

    def __init__(self, app: ASGIApp, host: str, port: int, certificate: str | None = None) -> None:
        if certificate is not None:
            _check_certificate(certificate)
        self._config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_level="error",
            # A URL may hold whatever a client puts in it.
            access_log=False,
            server_header=False,
            timeout_keep_alive=_SECONDS_TO_KEEP_ALIVE,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            ssl_certfile=certificate,
        )
        self._listener = _listen(host, port)
        host, port = self._listener.getsockname()[:2]
        self.is_loopback = ip_address(host).is_loopback
        scheme = "http" if certificate is None else "https"
        self.url = f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"

    def run(self) -> None:
        uvicorn.Server(self._config).run([self._listener])

    def close(self) -> None:
        self._listener.close()
