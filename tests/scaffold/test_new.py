import pytest

from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import RESOURCE_TYPES

RESOURCES = [(each.short_name,) for each in RESOURCE_TYPES.values()] + [
    (section, "--type", kind, "edge")
    for section in ("devices", "targets")
    for kind in settings.BUILT_IN.type_names(section)
]


def test_a_project_checks_clean_and_deploys(cli, monkeypatch):
    assert cli("new", "project", "a/b").code == 0
    monkeypatch.chdir("a/b")
    assert cli("check", "--format", "json").json["diagnostics"] == []
    assert cli("fmt", "--check").code == 0
    assert cli("deploy", "main.bicep", "--env", "dev", "--yes").code == 0


def test_a_project_overwrites_nothing(cli, write, folder):
    write("mine", ".gitignore")
    ran = cli("new", "project", ".")
    assert ran.code == 64 and ".gitignore" in ran.err
    assert [each.read_text() for each in folder.iterdir()] == ["mine"]


@pytest.mark.parametrize("arguments", RESOURCES, ids=" ".join)
def test_a_resource_checks_clean(cli, write, arguments):
    ran = cli("new", *arguments)
    assert f"VirtualMetric/{arguments[0]}@" in ran.out
    assert cli("check", write(ran.out), "--format", "json").json["diagnostics"] == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["device"], "devices"),
        (["devices", "--type", "syslg"], "syslog"),
        (["pipelines", "A-b"], "a-z"),
        (["pipelines", "--type", "x"], "only for devices"),
        (["quickRoutes", "label"], "<device name>"),
        (["project"], "DIR"),
    ],
)
def test_bad_arguments(cli, arguments, said):
    ran = cli("new", *arguments)
    assert (ran.code, ran.out) == (64, "") and said in ran.err
