import json

import pytest

from bicepvm import check_file, check_source
from bicepvm.check.codes import config_finder
from bicepvm.cli.main import main
from bicepvm.diagnostics.diagnostic import InputError, origin_of
from bicepvm.ide.completion import complete
from bicepvm.ide.workspace import Workspace
from tests.check.helpers import SECRET, SECURE, all_that_is_shown, existing, resource

CATALOG = """
[catalog.devices.syslog]
ports = "array"
framing = { values = ["octets"] }
"tls.pin" = { type = "string", secret = true }

[catalog.targets.acme]
shards = "number"
"""


def device(settings, kind="syslog", more=""):
    relations = "relations: [{ id: d.id, type: 'director' }]"
    body = f"{{ type: '{kind}', {relations}, {more}properties: {settings} }}"
    director = existing("directors", "{ name: 'd' }", "d")
    return director + resource("devices", f"{{ name: 'r', properties: {body} }}")


def target(settings, kind):
    body = f"{{ type: '{kind}', properties: {settings} }}"
    return resource("targets", f"{{ name: 't', properties: {body} }}")


def warnings(found):
    return [each for each in found if each.severity != "info"]


@pytest.mark.parametrize(
    ("template", "code", "place", "fix"),
    [
        (device("{ prot: 514 }"), "unknown-setting", "prot", "port"),
        (device("{ Port: 514 }"), "unknown-setting", "Port", "port"),
        (device("{ batchSize: 5 }"), "unknown-setting", "batchSize", "batch_size"),
        (device("{ tls: { enabled: true } }"), "unknown-setting", "enabled", "status"),
        (device("{ forwarding: [{ adress: 'a' }] }"), "unknown-setting", "adress", "address"),
        (device("union({ port: 1 }, { prot: 2 })"), "unknown-setting", "prot", None),
        (target("{ protocol: 'tcp' }", "syslog"), "unknown-setting", "protocol", "type"),
        (device("{ cert_name: 'a' }"), "misplaced-setting", "cert_name", None),
        (device("{ 'tls.status': true }"), "misplaced-setting", "'tls.status'", None),
        (device("{ tls: { port: 1 } }"), "misplaced-setting", "port", None),
        (device("{ description: 'a' }"), "misplaced-setting", "description", None),
        (device("{ properties: { port: 1 } }"), "misplaced-setting", "properties", None),
        (target("{ endpoints: [{}], token: '' }", "splunk"), "misplaced-setting", "token", None),
        (target("{}", "aws-s3"), "misspelt-type", "'aws-s3'", "'awss3'"),
        (target("{}", "s3"), "misspelt-type", "'s3'", "'awss3'"),
        (target("{}", "azureBlob"), "misspelt-type", "'azureBlob'", "'azblob'"),
        (device("{}", "sylog"), "misspelt-type", "'sylog'", "'syslog'"),
        (device("{ port: '514' }"), "setting-kind", "'514'", "514"),
        (device("{ reuse: 'True' }"), "setting-kind", "'True'", "true"),
        (device("{ tls: true }"), "setting-kind", "true", None),
        (device("{ forwarding: ['a'] }"), "setting-kind", "'a'", None),
        ("param p string\n" + device("{ port: p }"), "setting-kind", "p", None),
        ("var s = { port: '1' }\n" + device("s"), "setting-kind", "'1'", "1"),
        (device("{ framing: 'octets' }"), "setting-value", "'octets'", "'octet'"),
        (device("{ protocol: 'quic' }"), "setting-value", "'quic'", None),
        (device("{}", more="status: 'inactive', "), "setting-value", "'inactive'", "'passive'"),
        (device("{ port: 0 }"), "setting-range", "0", None),
        (device("{ port: 65535 + 1 }"), "setting-range", "65535 + 1", None),
        ("param b bool\n" + device("b ? { port: 0 } : {}"), "setting-range", "0", None),
        (target("{ qos: 3 }", "mqtt"), "setting-range", "3", None),
    ],
)
def test_mistake(template, code, place, fix):
    (found,) = warnings(check_source(template))
    finding, _ = origin_of(found)
    assert (found.code, template[finding.start : finding.end]) == (code, place)
    assert (finding.fix and finding.fix.edits[0].text) == fix


@pytest.mark.parametrize(
    "template",
    [
        device("{ port: '$env{PORT}', reuse: '\\${REUSE}', protocol: '{{ p }}', tls: null }"),
        "param n string\n" + device("{ port: '$env{${n}}' }"),
        device("{ port: 65535, protocol: 'TCP', brand_new: 1 }"),
        target("{ anything: 1 }", "brandnew"),
        target("{ headers: { url: 'a', Metod: 'b' } }", "http"),
    ],
)
def test_no_warning(template):
    assert warnings(check_source(template)) == []


def test_a_misspelt_relation_type():
    template = "param id string\n" + device("{}").replace("d.id, type: 'di", "id, type: 'de")
    (found,) = [each for each in check_source(template) if each.code == "setting-value"]
    assert found.message.endswith("Did you mean 'director'?")


def test_a_loop_reports_the_item_that_is_wrong():
    body = "{ name: 't${i}', properties: { type: 'syslog', properties: { port: 65534 + i } } }"
    found = warnings(check_source(resource("targets", f"[for i in range(0, 9): {body}]")))
    assert [each.code for each in found] == ["setting-range"]


@pytest.mark.parametrize(
    "template",
    [
        target(f"{{ pasword: '{SECRET}' }}", "kafka"),
        device(f"{{ queue: {{ community: '{SECRET}' }} }}", "snmptrap"),
        device("{ protocol: pw, port: pw }"),
    ],
)
def test_no_secret_is_shown(template):
    found = check_source(SECURE + template, parameters={"pw": SECRET})
    assert found
    assert SECRET not in all_that_is_shown(found)


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "bicepvm.toml").write_text(CATALOG)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "main.bicep"


@pytest.mark.parametrize(
    ("template", "with_catalog", "without"),
    [
        (device("{ ports: [], framing: 'octets' }"), [], ["unknown-setting", "setting-value"]),
        (device("{ framing: 'octet' }"), [], []),
        (device(f"{{ tls: {{ pin: '{SECRET}' }} }}"), ["VM042"], []),
        (target("{ shards: 'a' }", "acme"), ["setting-kind"], []),
        (target("{}", "acne"), ["misspelt-type"], []),
    ],
)
def test_own_catalog(project, template, with_catalog, without):
    project.write_text(template)
    found = warnings(check_file(project))
    assert [each.code for each in found] == with_catalog
    assert SECRET not in all_that_is_shown(found)
    assert [each.code for each in warnings(check_source(template))] == without


def test_an_own_secret_is_neither_stored_nor_exported(project, capsys):
    text = SECURE + device("{ port: 514, tls: { pin: pw } }").replace(" existing", "")
    project.write_text(text)
    assert main(["deploy", "main.bicep", "--yes", "-p", f"pw={SECRET}"]) == 0
    assert main(["export", "--all"]) == 0
    assert SECRET not in "".join(capsys.readouterr())
    for file in (project.parent / ".bicepvm").iterdir():
        assert SECRET.encode() not in file.read_bytes()


def test_the_editor_completes_own_settings(project):
    text, workspace = device("{  }"), Workspace()
    workspace.set_text(str(project), text)
    assert "'ports'" in repr(complete(workspace, str(project), text.index("{  }") + 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[catalog.device.a]", "Did you mean 'devices'"),
        ("[catalog.devices]\na = 1", r"each headed \[catalog.devices.TYPE\]"),
        ("[catalog.devices.a]\nb = 'int'", "'type' must be string, number"),
        ("[catalog.devices.a]\nb = 1", "must be a kind"),
        ("[catalog.devices.a]\ntls.pin = 'string'", "Quote a nested path"),
        ("[catalog.directors]\nb = { values = [[]] }", "'values' must be"),
        ("[catalog.directors]\n'a..b' = 'any'", "not the path of a setting"),
    ],
)
def test_invalid_catalog(tmp_path, text, message):
    (tmp_path / "bicepvm.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        config_finder().for_folder(str(tmp_path))


def test_types_command(project, capsys):
    def described(*arguments):
        assert main(["types", *arguments, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)["types"]

    assert len(described()) == 21
    assert "acme" in described("targets")[0]["settingsTypes"]
    listener, _ = described("syslog")
    assert [each["name"] for each in listener["settings"] if each["secret"]] == ["tls.pin"]
    assert main(["types", "devices/syslog"]) == 0
    assert "forwarding[].port" in capsys.readouterr().out
    assert main(["types", "aws-s3"]) == 64
    assert "'targets/awss3'" in capsys.readouterr().err
