"""Listening on a port, and serving until the process is told to stop."""

import errno
import os
import socket
from pathlib import Path

import uvicorn

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.emulator.app import create_app

_SECONDS_TO_FINISH = 5
# Longer than clients keep an idle connection, so that none is closed under a request.
_SECONDS_TO_KEEP_ALIVE = 75


def listen(host: str, port: int) -> socket.socket:
    """From here on a client can connect, and is answered once `serve` runs."""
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
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "Name another --host or --port."
        ) from None
    # Connections inherit it. Without it each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(listener: socket.socket, sandbox: Path, edition: str) -> None:
    config = uvicorn.Config(
        create_app(sandbox, edition),
        lifespan="off",
        ws="none",
        log_level="error",
        # A URL may hold whatever a client puts in it.
        access_log=False,
        server_header=False,
        timeout_keep_alive=_SECONDS_TO_KEEP_ALIVE,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    uvicorn.Server(config).run([listener])
