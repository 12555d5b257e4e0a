"""The Azure SDK for Python, as a user would point it at the server."""

import pytest
from azure.core.credentials import AccessToken
from azure.core.exceptions import HttpResponseError, ResourceExistsError, ResourceNotFoundError
from azure.core.pipeline.policies import SansIOHTTPPolicy
from azure.core.pipeline.transport import RequestsTransport
from azure.mgmt.resource.deployments import DeploymentsMgmtClient

from tests.arm.api.process import outputs, request, template, thing

CONTENT = template(
    thing("sdk", sizes=[1, "[parameters('size')]"]),
    parameters={"size": {"type": "int"}, "key": {"type": "securestring", "defaultValue": ""}},
    outputs=outputs(size="[string(reference('sdk').sizes[1])]"),
)


class Dummy:
    def get_token(self, *scopes, **options):
        return AccessToken("dummy", 2**40)


class Authorizing(SansIOHTTPPolicy):
    """The SDK's own policy refuses plain HTTP."""

    def __init__(self, headers):
        self._headers = headers

    def on_request(self, request):
        request.http_request.headers.update(self._headers or {})


class Operations:
    """Calls the variant of each method that is for the place's scope."""

    def __init__(self, operations, place):
        self._operations, self._place = operations, place

    def __getattr__(self, name):
        if "/resourceGroups/" in self._place.id:
            is_own = hasattr(self._operations, name)
            method = getattr(self._operations, name if is_own else f"{name}_by_resource_group")
            return lambda *arguments, **options: method("rg", *arguments, **options)
        level = "subscription" if self._place.id else "tenant"
        return getattr(self._operations, f"{name}_at_{level}_scope")


@pytest.fixture
def connect(monkeypatch):
    monkeypatch.setenv("AZURE_TELEMETRY_DISABLED", "1")
    # The SDK would wait for the second of Retry-After between two polls.
    monkeypatch.setattr(RequestsTransport, "sleep", lambda self, seconds: None)
    with RequestsTransport(use_env_settings=False) as transport:

        def connect(place):
            client = DeploymentsMgmtClient(
                Dummy(),
                place.subscription or "unused",
                base_url=place.server.url,
                authentication_policy=Authorizing(place.headers),
                transport=transport,
            )
            return client, Operations(client.deployments, place)

        yield connect


def test_the_life_of_a_deployment(connect, place):
    client, deployments = connect(place)
    body = request(CONTENT, {"size": 2, "key": "hunter2"})
    validated = deployments.begin_validate("main", body).result()
    assert [each.id for each in validated.properties.validated_resources] == [f"{place.things}/sdk"]
    assert not deployments.check_existence("main")

    ended = deployments.begin_create_or_update("main", body).result().properties
    assert (ended.provisioning_state, ended.outputs["size"]["value"]) == ("Succeeded", "2")
    assert ended.timestamp.tzinfo and ended.parameters["key"] == {"type": "SecureString"}
    assert deployments.check_existence("main")
    assert deployments.export_template("main").template == CONTENT
    assert client.deployments.calculate_template_hash(CONTENT).template_hash == ended.template_hash

    (change,) = deployments.begin_what_if("main", request(CONTENT, {"size": 3})).result().changes
    (child,) = change.delta[0].children
    assert (change.change_type, child.path, child.before, child.after) == ("Modify", "1", 2, 3)

    operations = Operations(client.deployment_operations, place)
    created, evaluated = operations.list("main", top=1)
    assert created.properties.target_resource.resource_name == "sdk"
    assert evaluated.properties.provisioning_operation == "EvaluateDeploymentOutput"
    assert operations.get("main", created.operation_id) == created

    deployments.begin_delete("main").result()
    with pytest.raises(ResourceNotFoundError, match="DeploymentNotFound"):
        deployments.get("main")


def test_a_filtered_list_is_paged(connect, place):
    _, deployments = connect(place)
    for name in "abcd":
        place.deploy(
            request(template(thing("x", provisioningState="Failed" * (name == "b")))), name
        )
    pages = deployments.list(filter="provisioningState eq 'Succeeded'", top=2).by_page()
    assert [[each.name for each in page] for page in pages] == [["d", "c"], ["a"]]


def test_refusals_and_failures_are_raised_with_their_cause(connect, place):
    _, deployments = connect(place)
    for action in ("create_or_update", "validate", "what_if"):
        with pytest.raises(HttpResponseError, match=r"InvalidTemplate.*'size'"):
            getattr(deployments, f"begin_{action}")("main", request(CONTENT))
    failing = request(template(thing("x", provisioningState="Failed")))
    with pytest.raises(HttpResponseError) as raised:
        deployments.begin_create_or_update("main", failing).result()
    assert raised.value.error.details[0].code == "ResourceDeploymentFailure"


def test_a_cancel_ends_the_poller(connect, slow_place):
    _, deployments = connect(slow_place)
    body = request(template(thing("first")))
    poller = deployments.begin_create_or_update("main", body)
    with pytest.raises(ResourceExistsError, match="DeploymentActive"):
        deployments.begin_delete("main")
    deployments.cancel("main")
    with pytest.raises(HttpResponseError):
        poller.result()
    assert poller.status() == deployments.get("main").properties.provisioning_state == "Canceled"
