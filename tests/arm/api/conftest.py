"""Servers that the tests share. Each test has a subscription and a tenant of its own on them."""

from uuid import uuid4

import pytest

from tests.arm.api.process import Place, Server

LEVELS = ("group", "subscription", "tenant")


@pytest.fixture(scope="session")
def state_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("arm")


@pytest.fixture(scope="session")
def server(state_folder):
    with Server(state_folder, "--state", state_folder / "state.db") as server:
        yield server
    assert server.log.read_text() == ""


@pytest.fixture(scope="session")
def slow_server(tmp_path_factory):
    """In memory. A deployment here stays at its first resource until it is canceled."""
    with Server(tmp_path_factory.mktemp("arm"), "--delay", "600") as server:
        yield server
    assert server.log.read_text() == ""


def place_on(server, level):
    unique = str(uuid4())
    if level == "group":
        return server.group(unique)
    if level == "subscription":
        return Place(server, f"/subscriptions/{unique}")
    token = server.http.get("/identity/token", params={"tenant": unique}).json()["access_token"]
    return Place(server, "", {"Authorization": f"Bearer {token}"})


@pytest.fixture
def group(server):
    return place_on(server, "group")


@pytest.fixture
def subscription(server):
    return place_on(server, "subscription")


@pytest.fixture
def tenant(server):
    return place_on(server, "tenant")


@pytest.fixture(params=LEVELS)
def place(server, request):
    return place_on(server, request.param)


@pytest.fixture
def slow_group(slow_server):
    return place_on(slow_server, "group")


@pytest.fixture(params=LEVELS)
def slow_place(slow_server, request):
    return place_on(slow_server, request.param)
