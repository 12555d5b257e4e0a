import http.client
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import httpx
import pytest

from bicepvm import limits
from bicepvm.api.profile import WireProfile
from bicepvm.diagnostics.operation_codes import INTERRUPTED
from tests.systems import needs_signals


def bicepvm(*arguments):
    command = [sys.executable, "-m", "bicepvm", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def connection(emulator):
    return http.client.HTTPConnection(emulator.url.removeprefix("http://"), timeout=30)


def test_first_line_names_the_address(emulator):
    assert re.fullmatch(r"listening on http://127\.0\.0\.1:\d+\n", emulator.first_line)


@pytest.mark.parametrize("path", ["/api/v1/tenant", "/api/v1/openapi.json", "/nowhere"])
def test_without_a_valid_token_every_path_is_401(emulator, path):
    token = emulator.token()
    for header in (None, "Bearer", f"Bearer {token}x", f"Basic {token}", "Bearer \xe9"):
        asking = connection(emulator)
        asking.request("GET", path, headers={"Authorization": header} if header else {})
        reply = asking.getresponse()
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert token.encode() not in reply.read()
        asking.close()


def test_token_command_prints_only_a_token_and_stores_its_hash(emulator):
    made = bicepvm("sandbox", "token", "--role", "User", "--sandbox", emulator.sandbox)
    (token,) = made.stdout.splitlines()
    headers = {"Authorization": f"Bearer {token}"}
    tenant = httpx.get(f"{emulator.url}/api/v1/tenant", headers=headers, trust_env=False).json()
    assert all(each.endswith("_READ") for each in tenant["permissions"])
    assert token.encode() not in emulator.sandbox.read_bytes()


def test_unknown_role_makes_no_token(tmp_path):
    made = bicepvm("sandbox", "token", "--role", "Boss", "--sandbox", tmp_path / "s.db")
    assert (made.stdout, list(tmp_path.iterdir())) == ("", [])
    assert "neither a role nor a permission" in made.stderr


def test_port_in_use_is_one_clear_error(emulator):
    port = emulator.url.rpartition(":")[2]
    second = bicepvm("serve", "--port", port, "--sandbox", emulator.sandbox)
    assert second.returncode == 64
    assert re.fullmatch(rf"error: Port {port} on 127.0.0.1 is in use\..*\n", second.stderr)


@needs_signals
def test_ctrl_c_ends_it_quietly(start_emulator):
    running = start_emulator()
    running.client().get("/tenant").raise_for_status()
    running.process.send_signal(signal.SIGINT)
    assert running.process.wait(30) == 0
    assert "Traceback" not in running.log.read_text()


def test_tenant_id_is_the_sandboxes_own_and_survives_a_restart(emulator, start_emulator):
    first = start_emulator()
    own = first.client().get("/tenant").json()["id"]
    first.stop()
    again = start_emulator("--edition", "Basic", sandbox=first.sandbox).client()
    assert again.get("/tenant").json()["id"] == own != emulator.client().get("/tenant").json()["id"]
    assert again.get("/clusters").status_code == 403


@pytest.mark.parametrize("is_chunked", [False, True])
def test_large_body_is_refused_before_it_ends(emulator, is_chunked):
    size, sending = limits.REQUEST_BYTES + 1, connection(emulator)
    sending.putrequest("POST", "/api/v1/targets")
    sending.putheader("Authorization", f"Bearer {emulator.token()}")
    sending.putheader(
        *(("Transfer-Encoding", "chunked") if is_chunked else ("Content-Length", size))
    )
    sending.endheaders(b"%x\r\n%b\r\n" % (size, b" " * size) if is_chunked else None)
    reply = sending.getresponse()
    assert reply.status == 413 and b"16 MiB" in reply.read()
    sending.close()


@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"\xff", b"[]", b"[" * 200_000, b'{"name": "a", "type": NaN}', b"1" * 5000],
    ids=lambda content: repr(content[:12]),
)
def test_malformed_body_is_400(emulator, content):
    reply = emulator.client().post("/targets", content=content)
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "BAD_REQUEST")


def test_twenty_clients_at_once(emulator):
    clients = [emulator.client() for _ in range(20)]

    def work(number):
        client = clients[number]
        shared = client.post("/directors", json={"name": "shared"}).status_code
        for turn in range(5):
            client.post("/directors", json={"name": f"d{number}-{turn}"}).raise_for_status()
            client.get("/directors").raise_for_status()
        return shared

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(work, range(20))) == [201] + [409] * 19
    assert len(clients[0].get("/directors?limit=1000").json()["items"]) == 101


def test_openapi_has_every_route_of_the_profile(emulator):
    paths, profile = emulator.client().get("/openapi.json").json()["paths"], WireProfile()
    served = {(method.upper(), path) for path, item in paths.items() for method in item}
    assert served == set(map(profile.route, profile.route_names))


def test_schemathesis_finds_no_server_error(emulator, tmp_path):
    if not find_spec("schemathesis"):
        pytest.skip("Schemathesis is not installed.")
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as s; s()", "run"]
    command += [f"{emulator.url}/api/v1/openapi.json", "--seed=1", "--max-examples=3"]
    command += ["--header", f"Authorization: Bearer {emulator.token()}", "--phases=fuzzing"]
    command += ["--checks=not_a_server_error,response_schema_conformance"]
    command += ["--include-path-regex=/(targets|pipelines|vault|deployments)"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr


def test_restart_shows_a_running_deployment_as_interrupted(start_emulator):
    template = """resource each 'VirtualMetric/directors@2026-09-27' = [for n in range(0, 2): {
      name: 'director${n}'
      properties: {}
    }]"""
    first = start_emulator(stalls=True)
    started = first.client().post("/deployments", json={"template": template})
    first.stop()
    assert started.status_code == 202
    again = start_emulator(sandbox=first.sandbox).client()
    record = again.get(f"/deployments/{started.json()['id']}").json()
    assert record["error"]["code"] == INTERRUPTED.id
