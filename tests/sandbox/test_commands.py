import os
import shlex

import pytest

from tests.deploy.helpers import existing


def test_add_list_and_reset(cli):
    assert (
        cli("sandbox", "list").out == f"Tenant: sandbox .bicepvm{os.sep}sandbox.db\nIt is empty.\n"
    )
    for _ in range(2):
        added = cli("sandbox", "add", "VirtualMetric/pipelines", "flow", "--format", "json")
        assert added.json["id"] == "1"
    cli("sandbox", "add", "pipelines/children", "step", "--parent", "flow")
    assert cli("sandbox", "list").out.splitlines()[1:] == [
        "ID  TYPE                NAME  PARENT",
        "1   pipelines           flow",
        "2   pipelines/children  step  flow",
    ]
    assert cli("sandbox", "reset", "--format", "json").json["setAside"] is None
    assert cli("sandbox", "list", "--format", "json").json["resources"] == []


def test_a_seeded_secret_is_hidden(cli):
    properties = '{"type": "splunk", "properties": {"index": "web", "password": "quokka7"}}'
    cli("sandbox", "add", "targets", "sink", "--properties", properties)
    (listed,) = cli("sandbox", "list", "--format", "json").json["resources"]
    assert listed["properties"]["properties"] == {"index": "web", "password": "***"}


def test_the_advice_for_a_missing_resource_works(cli, write):
    command = ("whatif", write(existing("hub", "directors", "'Jo\\'s hub'")), "--sandbox", "a b.db")
    reason = cli(*command, "--format", "json").json["changes"][0]["reason"]
    assert cli(*shlex.split(reason.partition("run: bicepvm")[2])).code == 0
    assert cli(*command).code == 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("director hub", "Did you mean 'directors'?"),
        ("directors ''", "empty"),
        ("pipelines Flow", "a-z"),
        ("pipelines/children step", "--parent"),
        ("pipelines/children step --parent flow", "no pipeline 'flow'"),
        ("directors hub --parent flow", "no parent"),
        ("pipelines/stagings/syncs sync", "action"),
        ("directors hub --properties {", "JSON object"),
        ("directors hub --properties []", "JSON object"),
        ("""directors hub --properties '{"mod": "x"}'""", "Did you mean 'mode'?"),
        ("""directors hub --properties '{"mode": 1}'""", "mode"),
    ],
)
def test_what_add_refuses(cli, folder, arguments, said):
    ran = cli("sandbox", "add", *shlex.split(arguments))
    assert ran.code == 64 and said in ran.err
    assert list(folder.iterdir()) == []


def test_add_does_not_overwrite(cli):
    cli("sandbox", "add", "directors", "hub")
    ran = cli("sandbox", "add", "directors", "hub", "--properties", '{"mode": "serverless"}')
    assert ran.code == 64 and "already" in ran.err
