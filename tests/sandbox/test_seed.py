import shlex

import pytest

EVERYTHING = [
    "pipelines flow",
    "agents laptop",
    """providers corp --properties '{"type": "cyberark"}'""",
    "available-packs dns",
    "gitops-locks flow",
    """commits step --parent flow --properties '{"author": "another", "stale": true}'""",
]


def test_what_no_template_can_make_is_added_once_and_listed(cli):
    for arguments in EVERYTHING * 2:
        assert cli("sandbox", "add", *shlex.split(arguments)).code == 0
    listed = cli("sandbox", "list", "--format", "json").json
    assert [each.get("managedBy") for each in listed["resources"]] == [None, "agent"]
    assert [(each["type"], each["name"]) for each in listed["surroundings"]] == [
        ("providers", "corp"),
        ("available-packs", "dns"),
        ("gitops-locks", "flow"),
        ("commits", "step"),
    ]
    text = cli("sandbox", "list").out
    assert all(word in text for word in ("agents", "cyberark", "dns", "gitops-locks", "another"))


def test_a_provider_has_an_id_of_its_own(cli):
    assert "with id 1." in cli("sandbox", "add", "providers", "corp").out
    assert "with id 2." in cli("sandbox", "add", "directors", "hub").out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("agent laptop", "also takes agents"),
        ("providers ''", "empty"),
        ("providers corp --parent flow", "no parent"),
        ("gitops-locks flow", "no pipeline 'flow'"),
        ("commits Flow", "a-z"),
        ("""commits flow --properties '{"stale": 1}'""", "true or false"),
        ("""commits flow --properties '{"by": "x"}'""", "It has author, stale"),
        ("""available-packs dns --properties '{"optionalPipelines": [1]}'""", "list of strings"),
    ],
)
def test_what_is_refused_makes_no_file(cli, folder, arguments, said):
    ran = cli("sandbox", "add", *shlex.split(arguments))
    assert ran.code == 64 and said in ran.err
    assert list(folder.iterdir()) == []


def test_a_device_does_not_become_an_agent(cli):
    cli("sandbox", "add", "devices", "feed")
    assert "no agent" in cli("sandbox", "add", "agents", "feed").err
