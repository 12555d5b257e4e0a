"""Linked templates and parameters. Another host is only ever met through a mock transport."""

import asyncio
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from bicepvm import limits
from bicepvm.arm.deploy.links import Link, Links
from bicepvm.arm.errors import ArmError
from tests.arm.api.process import code, message, module, outputs, request, template, thing

ECHO = template(parameters={"p": {"type": "string"}}, outputs=outputs(p="[parameters('p')]"))


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Page)
        self.url, self.pages, self.asked = f"http://127.0.0.1:{self.server_port}", {}, []

    def add(self, path, content, status=200):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.pages[path] = status, data
        return self.url + path


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, data = self.server.pages.get(self.path.partition("?")[0], (404, b""))
        self.send_response(status)
        self.send_header("Location", "/redirected")
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.005,)).start()
        yield site
        site.shutdown()


def test_links_are_downloaded_once_and_echoed(place, site):
    content = ECHO | {"outputs": outputs(uri="[deployment().properties.templateLink.uri]")}
    links = {
        "templateLink": {"uri": site.add("/t.json", content), "contentVersion": "1.0.0.0"},
        "parametersLink": {"uri": site.add("/p.json", {"p": {"value": "x"}})},
    }
    assert place.outputs(request(**links)) == {"uri": f"{site.url}/t.json"}
    assert {key: place.wait()[key] for key in links} == links
    assert place.send("POST", "main/exportTemplate").json() == {"template": content}
    assert site.asked == ["/t.json", "/p.json"]


def test_a_parameters_link_may_be_a_whole_file(group, site):
    link = {"uri": site.add("/p.json", {"parameters": {"p": {"value": "x"}}})}
    both = group.refusal(request(ECHO, {"p": "y"}, parametersLink=link))
    assert code(both) == (400, "InvalidTemplate") and "not both" in message(both)
    assert group.outputs(request(ECHO, parametersLink=link)) == {"p": "x"}


def test_a_relative_path_keeps_the_query_which_is_never_shown(group, site):
    site.add("/leaf.json", template(thing("leaf")))
    site.add("/a/b/child.json", template(module("leaf", link={"relativePath": "../../leaf.json"})))
    main = site.add(
        "/a/main.json", template(module("child", link={"relativePath": "b/child.json"}))
    )
    group.outputs(request(templateLink={"uri": f"{main}#top", "queryString": "?sig=signed"}))
    paths = ("/a/main.json", "/a/b/child.json", "/leaf.json")
    assert site.asked == [f"{each}?sig=signed" for each in paths]
    assert group.wait("leaf")["templateLink"]["uri"] == f"{site.url}/leaf.json"
    assert "signed" not in str(group.items(group.deployments))


@pytest.mark.parametrize(
    ("content", "status", "version", "cause"),
    [
        (template(), 404, None, "answered 404"),
        (template(), 302, None, "answered 302"),
        (b"<html>", 200, None, "line 1, column 1"),
        ([], 200, None, "not a JSON object"),
        (template(), 200, "2.0.0.0", "contentVersion is '1.0.0.0'"),
        pytest.param(b"{}".ljust(limits.ARM_TEMPLATE_BYTES + 1), 200, None, "4 MB", id="large"),
    ],
)
def test_a_link_that_cannot_be_used(group, site, content, status, version, cause):
    link = {"uri": site.add("/bad", content, status) + "?sig=signed", "contentVersion": version}
    for body in (
        request(templateLink=link),
        request(template(thing("a")), parametersLink=link),
        request(template(thing("a"), module("inner", link=link))),
    ):
        reply = group.refusal(body)
        assert code(reply) == (400, "InvalidContentLink")
        assert cause in message(reply) and "signed" not in reply.text
    assert "/redirected" not in site.asked


def test_a_link_needs_a_uri_or_a_linked_parent(group):
    assert code(group.refusal(request(templateLink={}))) == (400, "InvalidContentLink")
    reply = group.refusal(request(template(module("inner", link={"relativePath": "a.json"}))))
    assert code(reply) == (400, "InvalidTemplate") and "inline" in message(reply)


def test_an_absolute_relative_path_is_refused(group, site):
    child = {"relativePath": site.add("/child.json", template())}
    link = {"uri": site.add("/main.json", template(module("inner", link=child)))}
    assert code(group.refusal(request(templateLink=link))) == (400, "InvalidTemplate")
    assert set(site.asked) == {"/main.json"}


@pytest.mark.parametrize("count", [1, 3])
def test_a_template_that_links_to_itself_is_refused(group, site, count):
    again = module("[concat('m', copyIndex())]", link={"relativePath": "self.json"})
    uri = site.add("/self.json", template(again | {"copy": {"name": "c", "count": count}}))
    reply = group.refusal(request(templateLink={"uri": uri}))
    assert code(reply) == (400, "InvalidTemplate") and "link to itself" in message(reply)


@pytest.mark.parametrize(
    "path",
    ["//b.invalid/c", " //b.invalid/c", "/\t/b.invalid/c", "\\\\b.invalid\\c", "https:c", "//["],
)
def test_a_relative_path_stays_at_its_origin(path):
    with pytest.raises(ArmError, match="must stay relative"):
        Link("http://a.invalid/main.json?sig=signed").sibling(path, ())


@pytest.fixture
def asked(monkeypatch):
    """The requests of `Links` in this process, which opens no connection."""
    asked = []

    async def answer(transport, request):
        asked.append(request.url.host)
        if request.url.path == "/slow":
            await asyncio.Event().wait()
        if request.url.path == "/down":
            raise httpx.ConnectError(str(request.url))
        return httpx.Response(200, stream=httpx.ByteStream(b"{}"))

    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", answer)
    return asked


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("http://b.invalid/t", "--allow-host b.invalid"),
        ("http://127.0.0.1@b.invalid/t", "--allow-host b.invalid"),
        ("http://localhost.invalid/t", "--allow-host localhost.invalid"),
        ("http://b.a.invalid/t", "--allow-host b.a.invalid"),
        ("ftp://a.invalid/t", "not an HTTP or HTTPS address"),
        ("t.json", "not an HTTP or HTTPS address"),
        ("http://a.invalid:-1/t", "not an HTTP or HTTPS address"),
        ("http://a.invalid:65536/t", "not an HTTP or HTTPS address"),
    ],
)
def test_only_loopback_and_allowed_hosts_are_asked(asked, uri, cause):
    links = Links(["A.invalid"])
    with pytest.raises(ArmError, match=cause):
        links.content(Link(uri), None, ())
    links.content(Link("http://a.INVALID/t"), None, ())
    assert asked == ["a.invalid"]


@pytest.mark.parametrize(
    ("path", "cause"), [("slow", "more than 0.01 seconds"), ("down", "failed")]
)
def test_a_download_that_does_not_end_well(asked, monkeypatch, path, cause):
    if path == "slow":
        monkeypatch.setattr(limits, "ARM_LINK_SECONDS", 0.01)
    with pytest.raises(ArmError, match=cause) as refused:
        Links(["a.invalid"]).content(Link(f"http://a.invalid/{path}?sig=signed"), None, ())
    assert refused.value.code == "InvalidContentLink" and "signed" not in refused.value.message


def test_an_outer_scope_template_sees_the_link_of_its_parent(group, site):
    inner = template(outputs=outputs(uri="[deployment().properties.templateLink.uri]"))
    outer = {"type": "Microsoft.Resources/deployments", "apiVersion": "2025-04-01", "name": "outer"}
    outer["properties"] = {"mode": "Incremental", "template": inner}
    main = site.add("/main.json", template(outer))
    group.outputs(request(templateLink={"uri": main}))
    assert group.wait("outer")["outputs"]["uri"]["value"] == main
