"""What must hold for any template, over every resource type."""

import io
import json
import re
import tempfile
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from hypothesis import HealthCheck, Phase, assume, given, settings

import bicepvm
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.cli.main import main
from bicepvm.model.bicep_text import bicep_text
from bicepvm.syntax.formatter import format_text
from bicepvm.text import Source
from tests.deploy import strategies
from tests.deploy.helpers import deltas, errors, kinds
from tests.deploy.strategies import deployments, labels

SECRET = "tangerine-4417-walrus"
quick = settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


class Rehearsal:
    def __init__(self, sandbox, label):
        self.sandbox, self.label = sandbox, label
        self.file = sandbox.path.with_name("main.bicep")

    def _run(self, function, text, values):
        self.file.write_bytes(text.encode())
        if text.startswith(strategies.HEADER):
            values = {"label": self.label, "pw": SECRET, **values}
        report = function(self.file, tenant=self.sandbox, parameters=values)
        assert errors(report) == []
        return report

    def whatif(self, text, values):
        return self._run(bicepvm.whatif_file, text, values)

    def deploy(self, text, values):
        deployment = self._run(bicepvm.deploy_file, text, values)
        assert deployment.error is None
        return deployment

    def exports(self):
        """Of the whole tenant, and of each resource that has no parent."""
        tops = [each for each in self.sandbox.resources() if each["parentId"] is None]
        found = [bicepvm.export_template(r["type"], r["name"], tenant=self.sandbox) for r in tops]
        return [bicepvm.export_template(tenant=self.sandbox), *found]


@contextmanager
def rehearsal(label):
    with tempfile.TemporaryDirectory() as folder, bicepvm.Sandbox(Path(folder, "t.db")) as sandbox:
        yield Rehearsal(sandbox, label)


def changes(deployment):
    return {each.symbol: each.change for each in deployment.operations}


def without_ids(sandbox):
    """The resources by type and name, with a type and name in place of each id."""
    resources = sandbox.resources()
    names = {each["id"]: f"{each['type']} {each['name']}" for each in resources}

    def named(value, key=""):
        if isinstance(value, dict) and key not in ("note", "unlisted"):
            return {k: named(item, k) for k, item in value.items()}
        if isinstance(value, list):
            return [named(item, key) for item in value]
        if key == "topic":
            return names[re.fullmatch(r"\$secret\{id=(\d+)\}", value)[1]]
        return names.get(value, value) if re.search("^id$|Ids?$", key) else value

    return {
        (names[each["id"]], names.get(each["parentId"])): json.dumps(named(each), sort_keys=True)
        for each in resources
    }


def test_the_templates_have_every_type():
    tails = {"directors", *(tail for tail, _, _ in strategies.RESOURCES.values())}
    assert tails == {each.short_name for each in RESOURCE_TYPES.values()}


@settings(quick, max_examples=300)
@given(strategies.data)
def test_any_value_is_written_exactly(value):
    text = format_text(Source(f"var a = {bicep_text(value)}\n"), is_parameter_file=False)
    found = bicepvm.evaluate_expression(text.removeprefix("var a = ").removesuffix("\n"))
    assert json.dumps(found) == json.dumps(value)


@quick
@given(labels, deployments(), deployments())
def test_the_whatif_predicts_the_deployment(label, first, second):
    with rehearsal(label) as tenant:
        for step in (first, second):
            before = {each["id"]: each for each in tenant.sandbox.resources()}
            whatif = tenant.whatif(*step)
            assert tenant.sandbox.resources() == list(before.values())
            deployment = tenant.deploy(*step)
            assert kinds(whatif) == changes(deployment)
            after = {each["id"]: each for each in tenant.sandbox.resources()}
            for change, operation in zip(whatif.changes, deployment.operations, strict=True):
                if change.change == "modify":
                    old, new = (each[operation.id]["properties"] for each in (before, after))
                    differing = {key for key in {*old, *new} if old.get(key) != new.get(key)}
                    foreseen = {re.match(r"properties\.(\w+)", d.path)[1] for d in change.delta}
                    assert foreseen <= differing
                    # An empty list and none are one thing, as are CRLF and LF in a document.
                    for key in differing - foreseen:
                        assert not (old.get(key) or new.get(key)) or "\\r\\n" in repr((old, new))
                elif change.change == "noChange":
                    assert before[operation.id] == after[operation.id]


@quick
@given(labels, deployments(), deployments())
def test_a_second_deployment_changes_nothing(label, first, second):
    with rehearsal(label) as tenant:
        for step in (first, second):
            tenant.deploy(*step)
            before = tenant.sandbox.resources()
            assert set(changes(tenant.deploy(*step)).values()) == {"noChange", "run"}
            assert tenant.sandbox.resources() == before


@settings(quick, max_examples=8)
@given(labels, deployments())
def test_an_export_deployed_back_changes_nothing(label, step):
    with rehearsal(label) as tenant:
        tenant.deploy(*step)
        before = tenant.sandbox.resources()
        for export in tenant.exports():
            text = export.template
            assert format_text(Source(text), is_parameter_file=False) == text
            assert [each for each in bicepvm.check_source(text) if each.severity == "error"] == []
            assert set(changes(tenant.deploy(text, {})).values()) <= {"noChange", "read"}
        assert tenant.sandbox.resources() == before


@quick
@given(labels, deployments())
def test_the_whole_export_makes_an_equal_tenant(label, step):
    with rehearsal(label) as original, rehearsal(label) as copy:
        original.deploy(*step)
        text = bicepvm.export_template(tenant=original.sandbox).template
        secrets = {
            name: f"by {SECRET}" if name.endswith("Description") else SECRET
            for name in re.findall(r"^@secure\(\)\nparam (\w+)", text, re.MULTILINE)
        }
        copy.deploy(text, secrets)
        assert without_ids(copy.sandbox) == without_ids(original.sandbox)
        # This compares the secrets too, which a listing hides.
        assert deltas(copy.whatif(*step)) == []


@quick
@given(labels, deployments(), deployments())
def test_nothing_is_ever_deleted(label, first, second):
    with rehearsal(label) as tenant:
        tenant.deploy(*first)
        before = {(each["id"], each["type"], each["name"]) for each in tenant.sandbox.resources()}
        text, values = second
        ignoring = re.sub(r"(library/\w+@[\d-]+' = )", r"\1if (false) ", text)
        tenant.deploy(ignoring, values)
        tenant.deploy(strategies.HEADER, values)
        assert before <= {(r["id"], r["type"], r["name"]) for r in tenant.sandbox.resources()}


@settings(quick, max_examples=8)
@given(labels, deployments(), deployments())
def test_no_secret_is_shown_or_stored(label, first, second):
    with rehearsal(label) as tenant:
        reports = []
        for (text, values), secret in ((first, SECRET), (second, f"new-{SECRET}")):
            values = {**values, "pw": secret}
            reports += [tenant.whatif(text, values), tenant.deploy(text, values)]
        reports += tenant.exports()
        shown = json.dumps([tenant.sandbox.resources(), *(each.to_json() for each in reports)])
        assert "***" in shown and SECRET not in shown + repr(reports)
        stored = b"".join(each.read_bytes() for each in tenant.file.parent.glob("t.db*"))
        assert b"splunk" in stored and SECRET.encode() not in stored


def settings_in(tenant):
    """Each resource's properties by its id. A null is left out, as it means "not set"."""
    text = json.dumps({each["id"]: each["properties"] for each in tenant.sandbox.resources()})
    return json.loads(text, object_hook=lambda o: {k: v for k, v in o.items() if v is not None})


@settings(quick, max_examples=25)
@given(labels, deployments(), deployments())
def test_a_rollback_restores_every_modified_resource(label, first, second):
    # That is how a tenant shows a secret, so it cannot be told from one.
    assume("***" not in repr((first, second)))
    with rehearsal(label) as tenant:
        tenant.deploy(*first)
        before = settings_in(tenant)
        deployment = tenant.deploy(*second)
        printed = io.StringIO()
        with redirect_stdout(printed):
            sandbox = str(tenant.sandbox.path)
            code = main(["rollback", deployment.id, "-y", "--sandbox", sandbox, "--format=json"])
        assert code == 0, printed.getvalue()
        after = settings_in(tenant)
        caveats = " ".join(each["message"] for each in json.loads(printed.getvalue())["caveats"])
        for each in deployment.operations:
            if each.change == "modify" and "***" not in json.dumps(
                [before[each.id], after[each.id]]
            ):
                assert after[each.id] == before[each.id]
            elif each.change == "modify" and after[each.id] != before[each.id]:
                assert RESOURCE_TYPES[each.type].noun in caveats
