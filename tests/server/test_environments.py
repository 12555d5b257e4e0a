"""A new project, as an editor sees it: environments, closed files and the server's own requests."""

import asyncio

import pytest
from lsprotocol import types

from bicepvm.scaffold.project import write_project
from tests.server.editor import PATIENCE, uri_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

PROD = "using 'main.bicep'\nparam prefix = 'prod'\nparam port = 1514\n"
SECRET = "made-up-4711"


@pytest.fixture
def project(tmp_path, editor):
    write_project(tmp_path)
    (tmp_path / "prod.bicepparam").write_text(PROD)
    with (tmp_path / "bicepvm.toml").open("a") as config:
        config.write('[env.prod]\nsandbox = "prod.db"\nparams = ["prod.bicepparam"]\n')
    yield tmp_path
    choose(editor, "")


def choose(editor, name):
    settings = {"bicepvm": {"environment": name}}
    editor.tell(types.WORKSPACE_DID_CHANGE_CONFIGURATION, settings=settings)


def show(editor, path):
    return editor.open(uri_of(path), path.read_text())


async def ask(editor, name, **params):
    answer = editor.protocol.send_request_async(f"bicepvm/{name}", params)
    return await asyncio.wait_for(answer, PATIENCE)


async def hovered(editor, uri, word):
    return (await editor.ask("hover", uri, word)).contents.value


async def until(editor, uri, codes):
    """Wait for these codes, and return their diagnostics."""
    while True:
        found = (await editor.next_published(uri)).diagnostics
        if [each.code for each in found] == codes:
            return found


async def test_hover_and_hints_follow_the_environment(editor, project):
    uri = show(editor, project / "main.bicep")
    choose(editor, "prod")
    about_port = await hovered(editor, uri, "port int")
    assert "Default: `5140`\n\nIn `dev`: the default.\n\nIn `prod` (chosen): `1514`" in about_port
    assert "Name, in `prod`: `'prod-console'`" in await hovered(editor, uri, "target.id")
    hints = await editor.ask("inlayHint", uri, range=editor.range(uri))
    assert hints[0].label == "= 'prod-director' (in prod)"
    editor.open(project / "prod.bicepparam", PROD.replace("1514", "2514"))
    assert "(chosen): `2514`" in await hovered(editor, uri, "port int")


async def test_diagnostics_follow_the_environment(editor, project):
    uri = show(editor, project / "main.bicep")
    editor.replace(uri, "'tag_events'", "prefix == 'prod' ? 'Tag' : 'tag'")
    assert await editor.codes(uri) == []
    choose(editor, "prod")
    (found,) = await until(editor, uri, ["VM040"])
    assert found.message.startswith("With the values in the environment 'prod'")
    choose(editor, "dev")
    await until(editor, uri, [])


async def test_a_module_and_an_unrelated_template_get_no_false_error(editor, project):
    choose(editor, "prod")
    module = show(editor, project / "modules/listener.bicep")
    other = editor.open(project / "other.bicep", "param zone int\noutput o int = zone\n")
    assert await editor.codes(module) == []
    assert await editor.codes(other) == []
    assert "prod" not in await hovered(editor, module, "port int")


@pytest.mark.parametrize(
    ("declared", "value"),
    [
        ("@secure()\nparam given string", f"'{SECRET}'"),
        ("param given object", f"{{ user: 'a', password: '{SECRET}' }}"),
        ("type t = {\n  @secure()\n  k: string\n}\nparam given t", f"{{ k: '{SECRET}' }}"),
        (
            "param given string\nresource v 'VirtualMetric/vault/secrets@2026-09-27' = {\n"
            "  name: 'v'\n  properties: { value: given }\n}",
            f"'{SECRET}'",
        ),
    ],
)
async def test_an_environment_s_secret_is_never_shown(editor, project, declared, value):
    (project / "prod.bicepparam").write_text(f"using 'main.bicep'\nparam given = {value}\n")
    choose(editor, "prod")
    uri = editor.open(project / "main.bicep", f"{declared}\nvar copy = [given]\n")
    shown = [await hovered(editor, uri, word) for word in ("given]", "copy")]
    assert SECRET not in str([shown, await editor.problems(uri)])


async def test_a_value_for_another_template_is_neither_shown_nor_judged(editor, project):
    (project / "main.bicep").write_text("@secure()\nparam given string\nparam port int\n")
    values = f"using 'main.bicep'\nparam given = '{SECRET}'\nparam port = 1\n"
    (project / "prod.bicepparam").write_text(values)
    choose(editor, "prod")
    text = "param given string\nparam port bool\noutput o array = [given, port]\n"
    uri = editor.open(project / "other.bicep", text)
    assert await editor.codes(uri) == []
    shown = await hovered(editor, uri, "given,")
    assert "(chosen): not known here" in shown
    assert SECRET not in shown


async def test_a_parameter_file_goes_with_the_environment_that_lists_it(editor, project):
    choose(editor, "dev")
    uri = show(editor, project / "prod.bicepparam")
    assert (await ask(editor, "project", uri=uri)).environment == "prod"
    graph = await ask(editor, "graph", uri=uri)
    assert ["prod-syslog"] in [each.names for each in graph.boxes]


@pytest.mark.parametrize("name", ["modules/listener.bicep", "pipelines/tag_events.yml"])
async def test_a_part_s_graph_is_that_of_its_template(editor, project, name):
    whole = await ask(editor, "graph", uri=uri_of(project / "main.bicep"))
    assert await ask(editor, "graph", uri=show(editor, project / name)) == whole


async def test_a_broken_configuration_brings_no_false_error(editor, project):
    (project / "bicepvm.toml").write_text("[build]\nenabld = true\n")
    assert await editor.codes(show(editor, project / "main.bicep")) == []


async def test_closing_a_file_does_not_hide_its_mistake(editor, project):
    (project / "prod.bicepparam").write_text(PROD.replace("1514", "true"))
    uri = show(editor, project / "prod.bicepparam")
    codes = await editor.codes(uri)
    editor.close(uri)
    await until(editor, uri, [])
    assert await until(editor, uri, codes)


async def test_closed_users_are_checked_after_an_edit(editor, project):
    module, main = show(editor, project / "modules/listener.bicep"), uri_of(project / "main.bicep")
    editor.replace(module, "param port int", "param port int\nparam more int")
    found = (await editor.next_published(main)).diagnostics
    assert "more" in found[0].message
    editor.replace(module, "\nparam more int", "")
    await until(editor, main, [])


async def test_a_closed_parameter_file_is_checked_after_a_change_on_disk(editor, project):
    text = (project / "main.bicep").read_text()
    editor.touch(
        project / "main.bicep",
        text.replace("@maxValue(65535)", "@maxValue(1000)").replace("5140", "514"),
    )
    await until(editor, uri_of(project / "prod.bicepparam"), ["VM031"])
    editor.touch(project / "main.bicep", text)
    await until(editor, uri_of(project / "prod.bicepparam"), [])


async def test_a_configuration_s_mistake_shows_in_it(editor, project):
    config = show(editor, project / "bicepvm.toml")
    assert await editor.codes(config) == []
    editor.replace(config, "enabled", "enabld")
    (found,) = await editor.problems(config)
    assert editor.text_at(config, found.range) == "enabld"


async def test_a_pipeline_s_file_is_checked_as_it_is_typed_and_once(editor, project):
    show(editor, project / "main.bicep")
    uri = show(editor, project / "pipelines/tag_events.yml")
    editor.replace(uri, "set", "sett")
    assert await editor.codes(uri) == ["unknown-processor"]
    editor.replace(uri, "sett", "brand_new")
    while [e.severity for e in (await editor.next_published(uri)).diagnostics] != [4]:
        pass
    assert await editor.ask("formatting", uri, options={"tabSize": 2, "insertSpaces": True}) is None


async def test_a_lens_leads_to_the_pipeline_s_template(editor, project):
    for name in ("pipelines/tag_events.yml", "main.bicep"):
        uri = show(editor, project / name)
        (lens,) = await editor.ask("codeLens", uri)
        (found,) = await ask(editor, "deployables", uri=uri, position=lens.command.arguments[1])
        assert (project / "main.bicep").samefile(found["file"])
        assert found["pipelines"] == ["tag_events"]


async def test_enter_is_answered_with_the_indentation(editor, project):
    uri = editor.open(project / "pipelines/tag_events.yml", "processors:\n  - grok:\n  ")
    asked = {"ch": "\n", "options": {"tabSize": 2, "insertSpaces": True}}
    edits = await editor.ask("onTypeFormatting", uri, "", **asked)
    assert editor.applied(uri, edits) == "processors:\n  - grok:\n      "


async def test_a_command_is_told_the_project_and_what_is_missing(editor, project):
    uri = uri_of(project / "modules/listener.bicep")
    (root,) = await ask(editor, "deployables", uri=uri)
    assert [each["name"] for each in root["missing"]] == ["prefix"]
    choose(editor, "dev")
    assert (await ask(editor, "deployables", uri=uri))[0]["missing"] == []
    found = await ask(editor, "project", uri=uri)
    assert project.samefile(found.folder)
    assert (found.environment, [e.name for e in found.environments]) == ("dev", ["dev", "prod"])


async def test_the_graph_follows_events_through_modules(editor, project):
    choose(editor, "dev")
    uri = show(editor, project / "main.bicep")
    graph = await ask(editor, "graph", uri=uri)
    (device,) = [each for each in graph.boxes if each.noun == "device"]
    assert (device.names, device.kinds, device.modules) == (
        ["dev-syslog"],
        ["syslog"],
        ["listener"],
    )
    assert device.location.uri == uri_of(project / "modules/listener.bicep")
    assert [(each.to, each.isFlow) for each in graph.arrows] == [
        ("pipeline", True),
        ("target", True),
        ("director", False),
    ]
    editor.replace(uri, "target.id", "targt.id")
    assert await ask(editor, "graph", uri=uri) is None


async def test_the_tests_are_listed_with_their_lines(editor, project):
    show(editor, project / "main.test.bicep")
    (file,) = await ask(editor, "tests")
    found = [(each["name"], each["range"]["start"]["line"]) for each in file["tests"]]
    assert found == [("dev", 0), ("deliveredOnce", 6), ("tagged", 7)]
