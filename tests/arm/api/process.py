"""A `bicepvm arm serve --port 0` process, and the deployments that a client sees on it."""

import subprocess
import sys

import httpx

from tests.systems import PIPES, logged_bicepvm
from tests.waiting import SECONDS_OF_PATIENCE, eventually

DEPLOYMENTS = "providers/Microsoft.Resources/deployments"
THINGS = "Test.Things/things"
ENDED = ("Succeeded", "Failed", "Canceled")
SERVE = ("arm", "serve", "--port", "0")


def command(*arguments):
    return [sys.executable, "-m", "bicepvm", *SERVE, *map(str, arguments)]


def thing(name, **properties):
    return {"type": THINGS, "apiVersion": "2024-01-01", "name": name, "properties": properties}


def template(*resources, **sections):
    return {"contentVersion": "1.0.0.0", "resources": list(resources), **sections}


def values(given):
    return {name: {"value": each} for name, each in (given or {}).items()}


def module(name, content=None, given=None, *, scope="inner", link=None, **target):
    properties = {"templateLink": link} if link else {"template": content}
    properties |= {"parameters": values(given), "expressionEvaluationOptions": {"scope": scope}}
    kind = {"type": "Microsoft.Resources/deployments", "apiVersion": "2025-04-01"}
    return {**kind, "name": name, "properties": {"mode": "Incremental", **properties}, **target}


def outputs(**expressions):
    return {name: {"type": "string", "value": each} for name, each in expressions.items()}


def request(content=None, given=None, **properties):
    inline = {} if content is None else {"template": content}
    properties = {"mode": "Incremental", "parameters": values(given), **inline, **properties}
    return {"location": "westeurope", "properties": properties}


def code(reply):
    return reply.status_code, reply.json()["error"]["code"]


def message(reply):
    return reply.json()["error"]["message"]


class Server:
    """`replies` is the text of all that it has answered, and `log` its standard error."""

    def __init__(self, folder, *arguments):
        self.log, self.replies = folder / "serve.log", []
        logged = [*logged_bicepvm(self.log), *SERVE, *map(str, arguments)]
        self.process = subprocess.Popen(logged, **PIPES, text=True)
        first_line = self.process.stdout.readline()
        assert first_line.startswith("listening on "), self.log.read_text()
        self.url = first_line.split()[-1]
        self.http = httpx.Client(
            base_url=self.url,
            timeout=SECONDS_OF_PATIENCE,
            trust_env=False,
            # Plain HTTP has no use for certificates, which are slow to load.
            verify=False,
            event_hooks={"response": [self._keep]},
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()

    def _keep(self, reply):
        self.replies.append(f"{reply.headers.raw}{reply.read().decode()}")

    def kill(self):
        self.http.close()
        # Leaving the block closes the pipes, and waits.
        with self.process:
            self.process.kill()

    def group(self, subscription="sub", name="rg"):
        place = Place(self, f"/subscriptions/{subscription}/resourceGroups/{name}")
        self.http.put(place.id, json={"location": "westeurope"}).raise_for_status()
        return place


class Place:
    """A resource group, a subscription or a tenant. `id` is its own."""

    def __init__(self, server, scope_id, headers=None):
        self.server, self.id, self.headers = server, scope_id, headers
        self.subscription = scope_id.split("/")[2] if scope_id else None
        self.deployments = f"{scope_id}/{DEPLOYMENTS}"
        self.things = f"{scope_id}/providers/{THINGS}"

    def send(self, method, path, body=None, **options):
        """A path that does not start with a slash follows `deployments/`."""
        url = path if path.startswith(("/", "http:")) else f"{self.deployments}/{path}"
        return self.server.http.request(method, url, json=body, headers=self.headers, **options)

    def get(self, path):
        return self.send("GET", path).raise_for_status().json()

    def items(self, path):
        return self.get(path)["value"]

    def names(self, path):
        return [each["name"] for each in self.items(path)]

    def start(self, body, name="main"):
        reply = self.send("PUT", name, body)
        assert reply.status_code in (200, 201), reply.text
        return reply

    def wait(self, name="main"):
        """Its properties once it has ended."""
        eventually(lambda: self.get(name)["properties"]["provisioningState"] in ENDED)
        return self.get(name)["properties"]

    def deploy(self, body, name="main"):
        self.start(body, name)
        return self.wait(name)

    def outputs(self, body, name="main"):
        ended = self.deploy(body, name)
        assert ended["provisioningState"] == "Succeeded", ended["error"]
        return {key: each.get("value") for key, each in ended["outputs"].items()}

    def operations(self, name="main"):
        return [each["properties"] for each in self.items(f"{name}/operations")]

    def changes(self, body):
        reply = self.send("POST", "main/whatIf", body)
        assert (reply.status_code, reply.json().get("status")) == (200, "Succeeded"), reply.text
        return reply.json()["properties"]["changes"]

    def refusal(self, body):
        """The same from a PUT, a validation and a what-if, none of which writes anything."""
        sent = (("PUT", "main"), ("POST", "main/validate"), ("POST", "main/whatIf"))
        things = self.items(self.things)
        replies = [self.send(method, path, body) for method, path in sent]
        assert len({(each.status_code, each.text) for each in replies}) == 1
        assert (self.items(self.deployments), self.items(self.things)) == ([], things)
        return replies[0]

    def wait_for_thing(self, name):
        eventually(lambda: self.send("HEAD", f"{self.things}/{name}").status_code == 204)
