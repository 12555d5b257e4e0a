"""The rules about several resources, unused names and needless text."""

import pytest

import bicepvm
from bicepvm.diagnostics.diagnostic import origin_of
from tests.check.helpers import existing, resource
from tests.syntax.helpers import apply_fix

HUB = existing("directors", "{ name: 'hub' }", "hub")
ENDS = existing("devices", "{ name: 'fw' }", "fw") + existing("targets", "{ name: 'lake' }", "lake")
ON_HUB = "[{ id: hub.id, type: 'director' }]"


def found(code, text):
    return [origin_of(each)[0] for each in bicepvm.check_source(text) if each.code == code]


def spots(code, text):
    return [text[each.start : each.end] for each in found(code, text)]


def mended(code, text):
    text = apply_fix(text, found(code, text)[0].fix)
    assert [e for e in bicepvm.check_source(text) if e.severity == "error" or e.code == code] == []
    return text


def device(name, settings="{ port: 514 }", kind="syslog", on=ON_HUB, head=""):
    properties = f"{{ type: '{kind}', relations: {on}, properties: {settings} }}"
    return resource("devices", f"{head}{{ name: '{name}', properties: {properties} }}", name)


def route(name="'fw/lake'", source="fw.id", sink="lake.id"):
    properties = f"{{ deviceId: {source}, targetId: {sink} }}"
    return ENDS + resource("quickRoutes", f"{{ name: {name}, properties: {properties} }}")


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (device("b"), ["514"]),
        (device("b", "union({ port: 1 }, { port: 514 })", "udp"), ["514"]),
        (device("b", "{ port: 514, protocol: 'tcp' }"), []),
        (device("b", kind="kafka"), []),
        (
            existing("directors", "{ name: 'hub' }", "same")
            + device("b", on=ON_HUB.replace("hub", "same")),
            ["514"],
        ),
        (
            existing("directors", "{ name: 'far' }", "far")
            + device("b", on=ON_HUB.replace("hub", "far")),
            [],
        ),
        ("param on bool\n" + device("b", head="if (on) "), ["514"]),
    ],
)
def test_port_clash(second, expected):
    assert spots("port-clash", HUB + device("a") + second) == expected


def test_a_default_port_clashes():
    text = HUB + device("a", "{}", "netflow") + device("b", "{ port: 2055 }")
    assert spots("port-clash", text) == ["2055"]


@pytest.mark.parametrize("default", ["", " = true"])
def test_alternatives_may_share_a_port(default):
    both = device("a", head="if (on) ") + device("b", head="if (!on) ")
    assert spots("port-clash", f"param on bool{default}\n{HUB}{both}") == []


def test_a_clash_in_a_loop_is_shown_at_the_item():
    body = f"{{ type: 'udp', relations: {ON_HUB}, properties: {{ port: s.p }} }}"
    loop = resource("devices", f"[for s in all: {{ name: s.n, properties: {body} }}]")
    text = "var all = [{ n: 'a', p: 514 }, { n: 'b', p: 500 + 14 }]\n" + HUB + loop
    assert spots("port-clash", text) == ["500 + 14"]


@pytest.mark.parametrize("name", ["'old/lake'", "'fw/old'", "'lake/fw'", "'label'", "'fw/x/lake'"])
def test_a_route_is_named_after_its_ends(name):
    assert mended("route-name", route(name)) == route("'${fw.name}/${lake.name}'")


def test_a_route_to_an_end_of_unknown_name_is_left_alone():
    text = "param n string\n" + route("'any/lake'").replace("name: 'fw'", "name: n")
    assert spots("route-name", text) == []


def test_an_id_is_known_through_variables_and_conditions():
    maybe = resource("targets", "if (on) { name: 'm', properties: { type: 'discard' } }", "maybe")
    text = "param on bool\nvar ids = union({ a: maybe.id }, {})\n" + maybe + route(source="ids.a")
    assert spots("wrong-id", text) == ["ids.a"]


def test_a_relation_says_what_its_id_is_of():
    text = HUB + device("a", on=ON_HUB.replace("director", "cluster"))
    assert mended("wrong-id", text) == HUB + device("a")


@pytest.mark.parametrize("source", ["fw.name", "'fw'"])
def test_a_name_is_no_id(source):
    assert mended("not-an-id", route(source=source)) == route()


def test_a_whole_resource_is_no_id():
    text = ENDS + resource("profiles", "{ name: 'p', properties: { deviceIds: [fw] } }")
    assert "[fw.id]" in mended("not-an-id", text)


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ("var given = '1234'", ["given"]),
        ("@metadata({ picker: 'device' })\nparam given string", ["given"]),
        ("param given string = '1234'", []),
    ],
)
def test_an_id_may_come_from_a_parameter(declaration, expected):
    assert spots("not-an-id", f"{declaration}\n{route(source='given')}") == expected


def test_a_device_may_be_in_two_datasets_but_not_a_profile_too():
    body = "{{ name: '{}', properties: {{ deviceIds: [fw.id] }} }}"
    text = ENDS + "".join(resource("datasets", body.format(n), n) for n in "ab")
    assert spots("dataset-and-profile", text) == []
    assert spots("dataset-and-profile", text + resource("profiles", body.format("c"))) == ["fw.id"]


def test_each_staging_step_waits_for_the_one_before():
    text = (
        existing("pipelines", "{ name: 'web' }", "web")
        + resource("pipelines/stagings", "{ parent: web, name: 'staging' }", "clone")
        + resource("pipelines", "{ name: 'web', properties: { stage: 'staging' } }", "trial")
    )
    text = mended("staging-order", text)
    assert "dependsOn: [clone]" in text
    text += resource("pipelines/stagings/syncs", "{\n  parent: clone\n  name: 'sync'\n}")
    assert mended("staging-order", text).endswith("'sync'\n  dependsOn: [trial]\n}\n")


@pytest.mark.parametrize(
    ("condition", "reading", "warns"),
    [
        ("a", "output o string = t.id", True),
        ("a", "output o string = b ? t.id : ''", True),
        ("a", "output o string = a ? '' : t.name", True),
        ("a && b", "output o string = a ? t.id : ''", True),
        ("a", "var v = t.id\noutput o string = v", True),
        ("a", "var v = t.id\noutput o string = a ? v : ''", False),
        ("a", "output o string? = t.?id", False),
        ("a || b", "output o string = a ? t.id : ''", False),
        ("a", "output o bool = b && a && t.id != ''", False),
        ("n == 1", "var off = n != 1\noutput o string = off ? '' : t.id", False),
        ("n > 1", "output o string = n > 2 ? t.id : ''", False),
        ("n > 0", "output o array = [for i in range(0, n): t.id]", False),
        ("a", "output o string = t != null ? t.id : ''", False),
        ("a", resource("library/lookups", "if (a && b) { name: t.id }"), False),
        ("a", resource("library/lookups", "{ name: 'x', dependsOn: [t] }"), False),
    ],
)
def test_conditional_read(condition, reading, warns):
    maybe = resource("library/lookups", f"if ({condition}) {{ name: 't' }}", "t")
    text = f"param a bool\nparam b bool\nparam n int\n{maybe}{reading}"
    assert len(found("conditional-read", text)) == warns


def test_a_filtered_loop_is_read_without_its_filter():
    loop = resource("library/lookups", "[for x in xs: if (x.on) { name: x.n }]")
    text = f"param xs array\n{loop}output o array = [for (x, i) in xs: r[i].id]"
    assert "r[i].?id" in mended("conditional-read", text)


def test_unused_names_are_not_guessed_at_in_a_broken_file():
    text = "@minLength(1)\nparam p string\nvar v = 1\n"
    assert mended("unused-parameter", text) == "var v = 1\n"
    assert spots("unused-variable", text) == ["v"]
    assert spots("unused-variable", text + "output o int = (") == []


@pytest.mark.parametrize(
    ("waits", "left"),
    [
        ("  dependsOn: [lake]\n", ""),
        ("  dependsOn: [fw, lake]\n", "  dependsOn: [fw]\n"),
        ("  dependsOn: [\n    lake\n    fw\n  ]\n", "  dependsOn: [\n    fw\n  ]\n"),
    ],
)
def test_needless_depends_on(waits, left):
    text = "var n = lake.name\n" + ENDS + resource("library/lookups", "{\nWAITS  name: n\n}")
    assert mended("needless-depends-on", text.replace("WAITS", waits)) == text.replace(
        "WAITS", left
    )


def test_only_a_string_is_interpolated_needlessly():
    text = "param s string\nparam n int\nparam m string?\nvar v = { '${s}': '${n}', b: '${m}' }\n"
    assert spots("needless-interpolation", text) == []
    choice = text + "var w = '${n > 0 ? s : 'x'}' == s"
    assert mended("needless-interpolation", choice).endswith("(n > 0 ? s : 'x') == s")


@pytest.mark.parametrize(
    ("value", "warns"),
    [
        ("readEnvironmentVariable('SIEM_PASSWORD')", True),
        ("'user:${pw}'", True),
        ("both.secret", True),
        ("both.host", False),
        ("readEnvironmentVariable('SIEM_HOST')", False),
        ("empty(pw) ? 'none' : 'basic'", False),
    ],
)
def test_a_secret_for_a_plain_parameter(tmp_path, value, warns):
    (tmp_path / "main.bicep").write_text("@secure()\nparam pw string\nparam plain string\n")
    file = tmp_path / "dev.bicepparam"
    file.write_text(
        "using 'main.bicep'\nparam pw = readEnvironmentVariable('PW')\n"
        f"var both = {{ secret: pw, host: 'h' }}\nparam plain = {value}\n"
    )
    assert ("secret-to-plain" in [each.code for each in bicepvm.check_file(file)]) == warns
