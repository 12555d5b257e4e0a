import threading

import pytest

import bicepvm
from tests.api.remote import remote_of
from tests.api.stand_in import passed_on
from tests.deploy.helpers import after, deltas, errors, existing, resource

PW = "@secure()\nparam pw string\n"


@pytest.fixture
def remote(emulator, folder, write):
    with remote_of(emulator, folder, write) as connected:
        yield connected


def device(symbol, port):
    inner = f"properties: {{ protocol: 'udp', port: {port} }}"
    body = f"{{ type: 'syslog', relations: [{{ id: d.id, type: 'director' }}], {inner} }}"
    return resource(symbol, "devices", body)


def target(body="", name="'t'"):
    return resource(
        "t", "targets", f"{{ type: 'azblob', {body} }}".replace(",  }", " }"), name=name
    )


def child(content, parent="flow"):
    return resource("kid", "pipelines/children", f"{{ content: '{content}' }}", parent=parent)


D = resource("d", "directors")
FLOW = resource("flow", "pipelines", "{ content: 'old' }")
REVIEWED = resource("flow", "pipelines", "{ content: 'new', review: true }")
CLONE = resource("clone", "pipelines/stagings", name="'staging'", parent="flow")
EDIT = resource("edit", "pipelines", "{ stage: 'staging', content: 'new' }", name="'flow'")
STAGED = existing("flow", "pipelines") + CLONE + after("clone", EDIT) + child("b", "edit")
SYNC = resource(
    "push", "pipelines/stagings/syncs", "{ endStaging: true }", name="'sync'", parent="clone"
)
ROUTE = resource("q", "quickRoutes", "{ deviceId: a.id, targetId: t.id }", name="'a/t'")
MEMBERS = "".join(resource(f"d{n}", "directors") for n in range(3))
CLUSTER = resource("c", "clusters", "{ directors: [{ id: d0.id }, { id: d1.id }, { id: d2.id }] }")
GROUPS = [
    D + device("a", 514) + resource("g", tail, "{ deviceIds: [a.id] }")
    for tail in ("datasets", "profiles")
]
STORIES = {
    "route": [D + device("a", 514) + target() + ROUTE] * 2,
    "port": [D + device("a", 514) + device("b", 514), D + device("a", 515) + device("b", 514)],
    "cluster": [MEMBERS + CLUSTER] * 2,
    "groups": [*GROUPS, GROUPS[1] + after("g", resource("h", "datasets", "{ deviceIds: [a.id] }"))],
    "staging": [FLOW + child("a"), STAGED, STAGED, STAGED + after("kid", SYNC), FLOW + child("a")],
    "review": [REVIEWED + child("a"), FLOW + child("a"), REVIEWED + child("b"), REVIEWED],
    "provider": [resource("s", "vault/secrets", "{ providerId: '77' }")],
}


@pytest.mark.parametrize("story", STORIES)
def test_it_agrees_with_the_sandbox(remote, write, story):
    def outcome(deployment):
        return [(o.change, o.status, o.error, o.warnings) for o in deployment.operations]

    with bicepvm.Sandbox("local.db") as local:
        for text in STORIES[story]:
            expected = bicepvm.whatif_file(write(text), tenant=local)
            assert expected.changes and remote.whatif(text).changes == expected.changes
            deployed = bicepvm.deploy_file(write(text), tenant=local)
            assert outcome(remote.deploy(text)) == outcome(deployed)
            assert remote.sandbox.resources() == local.resources()


def test_a_shared_name_is_refused_as_the_sandbox_refuses_it(remote, write):
    for duplicate in (False, True):
        remote.sandbox.add("vault/secrets", "s", duplicate=duplicate)
    text = existing("s", "vault/secrets")
    expected = errors(bicepvm.whatif_file(write(text), tenant=remote.sandbox))
    assert expected and list(map(str, errors(remote.whatif(text)))) == list(map(str, expected))


@pytest.mark.parametrize("text", [FLOW, REVIEWED])
@pytest.mark.parametrize("commit", [{"author": "other"}, {"author": "you"}, {"stale": True}])
def test_a_reserved_name_is_refused_as_the_sandbox_refuses_it(remote, write, text, commit):
    remote.sandbox.add("commits", "flow", properties=commit)
    expected = bicepvm.whatif_file(write(text), tenant=remote.sandbox)
    assert remote.whatif(text).changes == expected.changes
    is_reserved = commit == {"author": "other"} or ("stale" in commit and text is REVIEWED)
    assert bool(errors(expected)) == is_reserved


def test_a_pack_that_is_not_on_offer_is_refused(remote, write):
    remote.sandbox.add("available-packs", "other")
    text = resource("p", "contentHub/packs")
    [expected] = errors(bicepvm.whatif_file(write(text), tenant=remote.sandbox))
    assert [each.code for each in errors(remote.whatif(text))] == [expected.code]


def test_a_type_is_listed_once_and_types_together(remote):
    together = threading.Barrier(2, timeout=20)

    def when_both_are_asked(request):
        together.wait()
        passed_on(request)

    remote.wire.cue("GET", when_both_are_asked, when_both_are_asked)
    assert remote.deploy(D + "".join(device(f"a{n}", 600 + n) for n in range(5))).error is None
    assert not together.broken
    assert remote.wire.count("GET /devices") == remote.wire.count("GET /directors?") == 1


def test_a_deployment_does_not_act_on_the_listing_of_its_preview(remote):
    prepared = remote.prepare(FLOW)
    preview = remote.engine.whatif(prepared, to_deploy=True)
    remote.sandbox.add("pipelines", "flow", properties={"content": "theirs"})
    [operation] = remote.engine.deploy(prepared, previewed=preview).operations
    assert (preview.changes[0].change, operation.change) == ("create", "modify")
    assert remote.stored() == [("flow", {"content": "old"})]


def with_secret(account):
    return PW + target(f"properties: {{ account: '{account}', client_secret: pw }}")


def test_a_supplied_secret_counts_as_changed(remote):
    remote.deploy(with_secret("a"), pw="hunter2")
    whatif = remote.whatif(with_secret("a"), pw="hunter2")
    assert deltas(whatif) == [("properties.properties.client_secret", "change", "***", "***")]
    assert "cannot compare secrets" in whatif.changes[0].reason
    assert deltas(remote.whatif(with_secret("a"), pw="")) == []


def test_a_kept_secret_follows_its_item_and_a_new_item_gets_its_own(emulator, folder, write):
    def endpoints(*pairs):
        items = ", ".join(f"{{ endpoint: '{host}', token: {token} }}" for host, token in pairs)
        return (
            f"{PW}resource t 'VirtualMetric/targets@2026-09-27' = {{ name: 't', properties: "
            f"{{ type: 'splunk', properties: {{ endpoints: [{items}] }} }} }}"
        )

    with remote_of(emulator, folder, write, keep_secrets=True) as remote:
        remote.deploy(endpoints(("a", "pw")), pw="hunter2")
        assert remote.deploy(endpoints(("b", "pw"), ("a", "pw")), pw="hunter3").error is None
        path = write(endpoints(("b", "'${pw}3'"), ("a", "'${pw}2'")))
        whatif = bicepvm.whatif_file(path, tenant=remote.sandbox, parameters={"pw": "hunter"})
        assert not whatif.would_fail and not whatif.has_changes


def test_keep_secrets_leaves_a_stored_secret_alone(emulator, folder, write):
    with remote_of(emulator, folder, write, keep_secrets=True) as remote:
        remote.deploy(with_secret("a"), pw="hunter2")
        assert deltas(remote.whatif(with_secret("a"), pw="hunter3")) == []
        assert remote.deploy(with_secret("b"), pw="hunter3").error is None
        path, values = write(with_secret("b")), {"pw": "hunter2"}
        assert deltas(bicepvm.whatif_file(path, tenant=remote.sandbox, parameters=values)) == []


@pytest.mark.parametrize(
    "body",
    ["description: pw", "properties: { names: ['x', pw] }", "properties: { account: 'a${pw}' }"],
)
def test_a_secure_value_in_an_ordinary_property_is_hidden_on_both_sides(remote, body):
    text = PW + target(body)
    assert remote.deploy(text, pw="hunter2").error is None
    assert deltas(remote.whatif(text, pw="hunter2")) == []
    changed = remote.whatif(text, pw="hunter3")
    assert deltas(changed) and "hunter" not in repr(changed)


def test_a_secure_value_that_is_read_back_is_hidden(remote):
    remote.deploy(PW + target("description: pw", name="pw"), pw="hunter2")
    text = PW + "resource t 'VirtualMetric/targets@2026-09-27' existing = { name: pw }\n"
    result = remote.deploy(text + "output o string = t.properties.description", pw="hunter2")
    assert result.outputs == {"o": "***"} and "hunter2" not in repr(result)
