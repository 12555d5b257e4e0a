from tests.deploy.helpers import errors, existing, kinds, resource, statuses


def pack(optional="[]"):
    return resource("dns", "contentHub/packs", f"{{ optionalPipelines: {optional} }}")


def route(key="dns.name"):
    return resource("way", "contentHub/routes", f"{{ pack: {key} }}")


def test_a_sandbox_that_knows_no_packs_accepts_any_with_a_warning(deploy):
    result = deploy(pack() + route("'other'"))
    assert result.error is None
    assert "available-packs" in result.operations[0].warnings[0]
    assert "not installed" in result.operations[1].warnings[0]


def test_a_pack_must_be_available(whatif, deploy, sandbox):
    sandbox.add("available-packs", "web")
    text = resource("first", "library/scripts") + pack()
    assert [each.code for each in errors(whatif(text))] == ["CONTENT_PACK_NOT_AVAILABLE"]
    assert statuses(deploy(text)) == {"first": "skipped", "dns": "failed"}
    assert deploy(existing("dns", "contentHub/packs")).error.code == "RESOURCE_NOT_FOUND"
    sandbox.add("available-packs", "dns")
    result = deploy(text)
    assert result.error is None and result.operations[1].warnings == []


def test_optional_packs_are_only_ever_added(apply, whatif, sandbox):
    apply(pack("['a']"))
    assert [each[1] for each in apply(pack("['b']"))] == ["add"]
    for fewer in ("[]", "null", "['b']"):
        assert kinds(whatif(pack(fewer))) == {"dns": "noChange"}
    assert sandbox.resources()[0]["properties"] == {"optionalPipelines": ["a", "b"]}


def test_an_optional_pack_must_be_one_of_the_packs(deploy, sandbox):
    sandbox.add("available-packs", "dns", properties={"optionalPipelines": ["a"]})
    assert deploy(pack("['b']")).error.code == "CONTENT_PACK_NOT_AVAILABLE"
    assert deploy(pack("['a']")).error is None


def test_a_route_needs_its_pack(whatif, deploy, sandbox):
    sandbox.add("available-packs", "dns")
    assert "not installed" in whatif(route("'dns'")).changes[0].warnings[0]
    assert deploy(route("'dns'")).error.code == "CONTENT_PACK_NOT_INSTALLED"
    assert whatif(pack() + route()).changes[1].warnings == []
    assert deploy(pack() + route()).error is None


def test_a_routes_pack_is_fixed(apply, whatif):
    apply(pack() + route())
    assert [each.code for each in errors(whatif(route("'web'")))] == ["VM043"]
