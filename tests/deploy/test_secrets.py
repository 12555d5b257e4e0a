import base64

import pytest

from bicepvm.deploy.tenant import Withheld
from bicepvm.storage.digests import Digest
from tests.deploy.helpers import SECURE, deltas, errors, existing, resource, target

WORD = "quokka7lantern"
VAULT = SECURE + resource("key", "vault/secrets", "{ value: pw }")
AS_KEY = "json('{\"${pw}\": 1}')"


def script(content):
    return resource("note", "library/scripts", f"{{ content: {content} }}")


@pytest.mark.parametrize(
    ("text", "whatif_code", "deploy_code"),
    [
        (target("{ password: pw }"), 0, 0),
        (target("{ password: base64(pw), url: 'https://me:${toUpper(pw)}@example.com' }"), 0, 0),
        (target("{ '${pw}': 1 }"), 0, 0),
        (target("{ list: split('a,${pw}', ',') }"), 0, 0),
        (target(AS_KEY), 0, 0),
        (resource("hub", "directors", AS_KEY), 1, 1),
        (resource("hub", "directors", name="pw") + "output name string = hub.name", 0, 0),
        (resource("hub", "directors", name="pw", when="false"), 0, 0),
        (resource("flow", "pipelines", name="'${pw}!'"), 1, 1),
        (resource("sample", "library/samples", "{ useCases: [pw] }"), 0, 0),
        (existing("hub", "directors", "pw"), 1, 1),
        (script("'one\\n${pw}\\nthree'") + "output back string = note.properties.content", 0, 0),
        (script("string(int(pw))"), 1, 1),
        (script("'x'") + "output fails int = int('${pw}${note.id}')", 0, 1),
        ("output parts object = { plain: 1, hidden: [pw] }", 0, 0),
    ],
)
def test_a_secret_is_never_shown_or_stored(
    all_that_shows, write, monkeypatch, text, whatif_code, deploy_code
):
    monkeypatch.setenv("PW", WORD)
    arguments = (write(SECURE + text), "--param-env", "pw=PW")
    shown = all_that_shows(*arguments, whatif_code=whatif_code, deploy_code=deploy_code)
    assert WORD not in shown.lower()
    assert base64.b64encode(WORD.encode()).decode() not in shown
    assert "VM015" not in shown


def test_a_secure_object_is_never_shown_or_stored(all_that_shows, write):
    text = "@secure()\nparam settings object\n" + target("settings")
    values = write(f'{{"settings": {{"token": "{WORD}", "deep": [{{"n": 7310562}}]}}}}', "p.json")
    shown = all_that_shows(write(text + "output all object = sink.properties"), "--params", values)
    assert "succeeded" in shown and WORD not in shown and "7310562" not in shown


def test_only_the_secret_parts_of_an_output_are_hidden(deploy):
    text = "output a object = { n: 1, size: length(pw) }\n@secure()\noutput b string = 'plain'"
    assert deploy(SECURE + text, pw=WORD).outputs == {"a": {"n": 1, "size": "***"}, "b": "***"}


def test_the_sandbox_can_tell_whether_a_secret_changed(apply):
    assert apply(VAULT, pw="one") == [("properties.value", "add", None, "***")]
    assert apply(VAULT, pw="two") == [("properties.value", "change", "***", "***")]


def test_a_tenant_that_cannot_compare_says_so(apply, whatif, monkeypatch):
    apply(VAULT, pw="one")
    monkeypatch.setattr(Digest, "matches", Withheld.matches)
    (change,) = whatif(VAULT, pw="one").changes
    assert change.change == "modify" and "cannot compare" in change.reason
    assert deltas(whatif(VAULT)) == []


@pytest.mark.parametrize(
    "text",
    [
        resource("key", "vault/secrets", "{ value: pw, description: label }"),
        target("{ index: label, password: pw }"),
        target("{ index: label, endpoints: [{ endpoint: 'a', token: pw }] }"),
        target("{ index: label, keys: ['a', pw] }"),
        resource("sample", "library/samples", "{ vendor: label, useCases: ['a', pw] }"),
    ],
)
def test_an_empty_secret_keeps_what_is_stored(apply, text):
    text = f"{SECURE}param label string\n{text}"
    apply(text, pw=WORD, label="old")
    assert [each[2:] for each in apply(text, label="new")] == [("old", "new")]
    assert apply(text, pw=WORD, label="new") == []


def test_an_omitted_secret_survives_its_settings_being_replaced(apply):
    apply(SECURE + target("{ index: 'a', password: pw }"), pw=WORD)
    assert len(apply(target("{ index: 'b' }"))) == 1
    assert apply(SECURE + target("{ index: 'b', password: pw }"), pw=WORD) == []


def test_a_kept_token_follows_its_endpoint(apply):
    one, two = "{ endpoint: 'one', token: pw }", "{ endpoint: 'two', token: toUpper(pw) }"
    apply(SECURE + target(f"{{ endpoints: [{one}, {two}] }}"), pw=WORD)
    apply(target("{ endpoints: [{ endpoint: 'two' }, { endpoint: 'one' }] }"))
    assert apply(SECURE + target(f"{{ endpoints: [{two}, {one}] }}"), pw=WORD) == []


def test_both_sides_are_hidden_if_one_is(apply):
    hidden = [("properties.content", "change", "***", "***")]
    apply(script("'plain'"))
    assert apply(SECURE + script("pw"), pw=WORD) == hidden
    assert apply(script("'plain'")) == hidden


def test_a_secret_name_is_found_again(apply, sandbox):
    text = SECURE + resource("hub", "directors", name="pw")
    for name in ("one", "one", "two"):
        apply(text, pw=name)
    assert [each["name"] for each in sandbox.resources()] == ["***", "***"]


def test_a_whole_body_from_one_secret(apply, deploy):
    text = SECURE + resource("hub", "directors", "json(pw)")
    assert apply(text, pw='{"status": "active"}') == [("properties.status", "add", None, "***")]
    assert [each.code for each in errors(deploy(text, pw='{"stray": 1}'))] == ["VM040"]
