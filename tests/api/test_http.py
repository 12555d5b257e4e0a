import json
import socket
import ssl
import subprocess
from contextlib import ExitStack, closing

import pytest

from bicepvm.api import http as http_module
from bicepvm.api.http import ATTEMPTS, LONGEST_WAIT, Http
from bicepvm.api.replies import (
    LostReplyError,
    RefusedError,
    StatusError,
    UnexpectedReplyError,
    UnreachableError,
)
from bicepvm.api.transport import Connection, checked_url
from bicepvm.deploy.tenant import TenantError
from tests.api.stand_in import StandIn, cut_off, dropped, page, refusal, reply, silent, trickling
from tests.systems import IS_WINDOWS
from tests.waiting import eventually

TOKEN = "tok-5d41402abc"
OK = reply(200, {"id": "t1"})


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def server():
    with StandIn() as running:
        yield running


@pytest.fixture
def waits():
    return []


@pytest.fixture
def connect(server, waits):
    with ExitStack() as stack:

        def connect(**options):
            connection = Connection(**{"url": server.url, "token": TOKEN} | options)
            return stack.enter_context(closing(Http(connection, sleep=waits.append)))

        yield connect


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "both.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:TRUE"
    files = ["-keyout", path, "-out", path]
    # Not every build of OpenSSL finds a configuration of its own.
    configuration = path.with_name("openssl.cnf")
    configuration.write_text("[req]\ndistinguished_name = name\n[name]\n")
    files += ["-config", configuration]
    subprocess.run([*command.split(), *names.split(), *files], check=True, capture_output=True)
    return path


@pytest.fixture
def secure_server(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with StandIn(tls=context) as running:
        yield running


def failure(http, route="tenant.get", kind=TenantError):
    with pytest.raises(kind) as caught:
        http.call(route)
    return str(caught.value)


def test_the_token_is_a_bearer_and_the_base_is_not_doubled(server, connect):
    server.cue("GET /tenant", reply(200, {"id": 7, "permissions": ["A"]}))
    identity = connect(url=f"{server.url}/api/v1/", token=f"{TOKEN}\n").identify()
    assert (identity.id, identity.label, identity.permissions) == ("7", server.url, {"A"})
    assert identity.features is None and server.headers["Authorization"] == f"Bearer {TOKEN}"


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("http://tenant.invalid", "unencrypted"),
        ("http://localhost.invalid", "unencrypted"),
        ("tenant.invalid", "not a web address"),
        ("https://tenant.invalid:port", "not a web address"),
        ("https://me:hunter2@tenant.invalid", "no user name"),
        ("https://tenant.invalid/?key=hunter2", "no user name"),
    ],
)
def test_a_url_that_is_unfit_for_a_token_is_refused(url, words):
    with pytest.raises(TenantError, match=words) as caught:
        checked_url(Connection(url=url, token=TOKEN))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("token", ["", "hunter2 x", "hunter2\nX: y", "hunter2é"])
def test_a_malformed_token_is_refused_unquoted(connect, token):
    with pytest.raises(TenantError, match="BICEPVM_TOKEN") as caught:
        connect(token=token)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (401, "put a valid one in BICEPVM_TOKEN"),
        (403, "role or the tenant's edition does not allow"),
        (404, "no such route"),
        (409, "conflicts"),
        (429, "limiting requests"),
        (502, "server failed"),
    ],
)
def test_each_status_has_its_own_message(server, connect, status, words):
    server.cue("GET", *[refusal(status, "Because.")] * ATTEMPTS)
    with pytest.raises(RefusedError, match=words) as caught:
        connect().call("tenant.get")
    error = caught.value
    assert (error.status, error.code, error.message) == (status, "NOPE", "Because.")
    assert len(server.requests) == (ATTEMPTS if status >= 429 else 1)


def test_a_gateways_404_is_not_the_apis_refusal(server, connect):
    server.cue("GET", reply(404, b"no upstream"))
    with pytest.raises(StatusError, match="no upstream") as caught:
        connect().call("tenant.get")
    assert not isinstance(caught.value, RefusedError)


def test_a_login_page_is_named(server, connect):
    server.cue("GET", reply(200, b"\n<!DOCTYPE html><title>Sign in</title>"))
    assert "login page" in failure(connect())


def test_a_redirect_is_not_followed(server, connect):
    with StandIn() as other:
        server.cue("GET", reply(307, Location=f"{other.url}/login?key=hunter2"))
        message = failure(connect())
        assert f"redirected (307) to {other.url}/login." in message and other.requests == []


def test_a_read_is_retried_with_growing_waits(server, connect, waits):
    server.cue("GET", dropped, cut_off, reply(503), reply(500), OK)
    assert connect().call("tenant.get") == {"id": "t1"}
    assert len(waits) == 4 and waits == sorted(set(waits))


@pytest.mark.parametrize(
    ("asked", "wait"),
    [("7", 7), ("9" * 400, LONGEST_WAIT), ("Wed, 21 Oct 2015 07:28:00 GMT", 0)],
    ids=["seconds", "capped", "date"],
)
def test_retry_after_is_heeded_even_for_a_write(server, connect, waits, asked, wait):
    server.cue("POST", reply(429, Retry_After=asked), OK)
    connect().call("devices.create", body={})
    assert waits == [wait]


@pytest.mark.parametrize("fault", [dropped, cut_off, silent, reply(502), reply(200, b"{")])
def test_a_write_that_may_have_arrived_is_sent_once(server, connect, fault):
    server.cue("POST", fault)
    failure(connect(timeout=0.3 if fault is silent else 60), "devices.create", LostReplyError)
    assert len(eventually(lambda: server.requests)) == 1


@pytest.mark.parametrize("fault", [silent, trickling])
def test_a_slow_reply_times_out(server, connect, fault):
    server.cue("GET", *[fault] * ATTEMPTS)
    assert "timed out after 0.05 s" in failure(connect(timeout=0.05), kind=UnreachableError)


def test_a_write_that_could_not_connect_is_not_lost(connect):
    # Bound but not listening, so that no other test's server takes the port.
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        http = connect(url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Cannot connect" in failure(http, "devices.create", UnreachableError)


def test_a_huge_reply_is_not_read(server, connect, monkeypatch):
    monkeypatch.setattr(http_module, "LARGEST_REPLY", 2**20)
    server.cue("GET", reply(200, b" " * 2**21))
    assert "over 1 MiB" in failure(connect(), kind=UnexpectedReplyError)


def test_paging_goes_past_an_empty_page(server, connect):
    server.cue("GET", page([1], "a"), page([], "b"), page([2]))
    assert list(connect().pages("devices.list")) == [1, 2]
    assert server.requests[-1].endswith("cursor=b")


@pytest.mark.parametrize(
    ("pages", "words"),
    [
        ([page([1], "a")] * 2, "repeats an earlier page"),
        ([page([], f"c{n}") for n in range(30)], "never end"),
        ([page([], {})], "is not text"),
        ([reply(200, {"data": []})], "no list 'items'. It was: {\"data\": \\[\\]}"),
        ([reply(200, {"items": [], "more": True})], "no 'nextCursor'"),
        ([reply(200, [])], "no list"),
    ],
)
def test_a_listing_of_another_shape_is_never_an_empty_one(server, connect, pages, words):
    server.cue("GET", *pages)
    with pytest.raises(UnexpectedReplyError, match=words):
        list(connect().pages("devices.list"))


def test_no_message_or_log_line_has_a_secret(server, connect, capsys):
    secret, http = 'hunter2"é\\&', connect(verbose=True)
    http.masker.keep(secret)
    echo = f"{secret} {json.dumps(secret)} {json.dumps(json.dumps(secret))} {TOKEN} \x1b[2J"
    stored = {"password": "hunter2-of-another"}
    answers = [refusal(400, echo), reply(400, echo.encode()), reply(400, stored)]
    answers += [reply(200, json.dumps(stored).encode()[:-3]), reply(400, {"detail": echo})]
    server.cue("GET", *answers, OK)
    shown = "".join(failure(http) for _ in answers)
    http.call("devices.get", path={"id": secret})
    log = capsys.readouterr().err
    assert f"GET {server.url}/api/v1/tenant: 400" in log and "***" in shown
    assert not any(each in shown + log for each in ("hunter2", TOKEN, "\x1b"))


def test_a_private_certificate_needs_its_bundle(secure_server, certificate, connect):
    secure_server.cue("GET", OK)
    assert "--ca-bundle" in failure(connect(url=secure_server.url))
    assert secure_server.requests == []
    assert connect(url=secure_server.url, ca_bundle=str(certificate)).identify().id == "t1"


def test_the_command_line_takes_a_bundle(cli, write, secure_server, certificate, monkeypatch):
    monkeypatch.setenv("BICEPVM_TOKEN", TOKEN)
    secure_server.cue("GET", *[OK] * 3)
    whatif = ("whatif", write("output o int = 1"), "--url", secure_server.url)
    refused = cli(*whatif)
    assert refused.code == 69 and "--ca-bundle" in refused.err and secure_server.requests == []
    assert cli(*whatif, "--ca-bundle", str(certificate)).code == 0


@pytest.mark.skipif(IS_WINDOWS, reason="Windows has its own store, and ignores SSL_CERT_FILE.")
def test_the_systems_store_is_trusted(secure_server, certificate, connect, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    secure_server.cue("GET", OK)
    assert connect(url=secure_server.url).identify().id == "t1"


def test_a_bundle_that_cannot_be_read_is_named(server, connect):
    for path, words in ((__file__, "no certificate"), ("missing.pem", "No such file")):
        with pytest.raises(TenantError, match=words):
            connect(url=server.url.replace("http", "https"), ca_bundle=path)


def test_a_proxy_tunnels_https_and_never_sees_the_token(server, connect, monkeypatch):
    with StandIn() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        proxy.cue("CONNECT", reply(407))
        server.cue("GET", OK)
        assert "proxy would not" in failure(connect(url=server.url.replace("http", "https")))
        assert connect().identify().id == "t1"
        assert proxy.requests == [f"CONNECT 127.0.0.1:{server.server_port}"]
        assert "Authorization" not in proxy.headers
