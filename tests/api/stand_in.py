"""A loopback server that misbehaves on cue, by itself or in front of a real emulator."""

import http.client
import json
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # A client that has given up hangs up.
        with suppress(OSError):
            super().handle()

    def handle_any(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.take(self)(self)

    do_GET = do_POST = do_PUT = do_CONNECT = handle_any  # noqa: N815

    def log_message(self, *arguments):
        pass

    def forward(self):
        with closing(http.client.HTTPConnection(self.server.upstream, timeout=60)) as upstream:
            upstream.request(self.command, self.path, self.body, dict(self.headers))
            response = upstream.getresponse()
            return response.status, response.read()

    def answer(self, status, content, headers=None, length=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(length or len(content)))
        self.end_headers()
        self.wfile.write(content)


class StandIn(ThreadingHTTPServer):
    """`requests` has "METHOD /path?query" for each, and `headers` the headers of the last."""

    request_queue_size = 128

    def __init__(self, upstream=None, *, delay=0, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.upstream = upstream and urlsplit(upstream).netloc
        self.requests, self.headers = [], None
        self.stopped = threading.Event()
        self._delay, self._cues, self.lock = delay, [], threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *exception):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def cue(self, start, *faults):
        """Each fault takes one request that starts so, such as "POST /devices"."""
        self._cues += [(start, each) for each in faults]

    def count(self, start):
        return sum(each.startswith(start) for each in self.requests)

    def take(self, request):
        line = f"{request.command} {request.path.replace('/api/v1', '', 1)}"
        self.stopped.wait(self._delay)
        with self.lock:
            self.requests.append(line)
            self.headers = request.headers
            found = next((at for at, cue in enumerate(self._cues) if line.startswith(cue[0])), None)
            return passed_on if found is None else self._cues.pop(found)[1]


def passed_on(request):
    request.answer(*request.forward())


def reply(status, body=b"", **headers):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda request: request.answer(status, content, named)


def refusal(status, message="No.", code="NOPE", **headers):
    return reply(status, {"error": {"code": code, "message": message}}, **headers)


def page(items, following=None):
    return reply(200, {"items": items, "nextCursor": following})


def dropped(request):
    request.close_connection = True


def cut_off(request):
    request.answer(200, b'{"items": [', length=500)
    dropped(request)


def silent(request):
    request.server.stopped.wait()
    dropped(request)


def trickling(request):
    request.answer(200, b" ", length=10**6)
    while not request.server.stopped.wait(0.01):
        request.wfile.write(b" ")
    dropped(request)


def once_written(fault):
    def act(request):
        # A client that tires of waiting must not look before the write has ended.
        with request.server.lock:
            request.forward()
        fault(request)

    return act
