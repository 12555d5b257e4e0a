"""`check --format sarif` and `--format github`."""

import pytest

from tests.check.helpers import SECRET, target


def test_sarif_has_rules_places_and_fixes(cli, write, folder):
    path = write("param port int\noutput o int = prot + port\n", "a b/ü#.bicep")
    ran = cli("check", folder / path, "--format", "sarif")
    (run,) = ran.json["runs"]
    (result,) = run["results"]
    assert ran.code == 1 and run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "BCP057"
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%20b/%C3%BC%23.bicep"
    assert place["region"] == {"startLine": 2, "startColumn": 16, "endLine": 2, "endColumn": 20}
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": place["region"], "insertedContent": {"text": "port"}}
    ]


@pytest.mark.parametrize("form", ["sarif", "github"])
@pytest.mark.parametrize(
    "text",
    [
        f"@secure()\nparam pw string = '{SECRET}'",
        f"@secure()\nparam pw string = '{SECRET}' + 'x'",
        f'@secure()\nparam pw string = "{SECRET}"',
        target(f"{{ password: '{SECRET}' }}"),
        target(f"{{ password: 'x' + '{SECRET}' }}"),
    ],
)
def test_no_secret_shows(cli, write, text, form):
    out = cli("check", write(text), "--format", form).out
    assert "main.bicep" in out and SECRET not in out


def test_github_escapes_and_starts_from_the_checkout(cli, write, folder, monkeypatch):
    write("output o int = {}['5%']\n", "infra/a,b%.bicep")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder))
    monkeypatch.chdir("infra")
    annotation, summary = cli("check", "--format", "github").out.splitlines()
    assert " file=infra/a%2Cb%25.bicep,line=1,endLine=1,col=" in annotation
    assert "'5%25'" in annotation and summary.startswith("Checked 1 file")


def test_sarif_messages_have_no_placeholders_or_links(cli, write):
    write("output o string = format('{1}', 'a')\noutput p int = {}['[a](b)']\n")
    (run,) = cli("check", "--format", "sarif").json["runs"]
    placeholder, link = (each["message"]["text"] for each in run["results"])
    assert "{{1}}" in placeholder
    assert r"'\[a\](b)'" in link


def test_the_format_for_editors_leads_each_change_to_its_declaration(cli, folder):
    cli("new", "project", ".")
    found = cli("whatif", "main.bicep", "--env", "dev", "--format", "editor").json
    assert [each["text"] for each in found["lines"]] == cli(
        "whatif", "main.bicep", "--env", "dev"
    ).out.splitlines()
    (device,) = [each for each in found["lines"] if "+ device '" in each["text"]]
    assert (device["file"], device["line"]) == (str(folder / "modules" / "listener.bicep"), 7)
    assert (found["hasChanges"], found["summary"]) == (True, "What-if: 5 to create.")
