"""A what-if has no changes only where nothing stays live behind the template's back."""

import pytest

from tests.deploy.helpers import existing, resource
from tests.systems import needs_git

ELSEWHERE = ("--name", "fresh-checkout")


def test_a_tenant_that_matches_has_no_changes(estate):
    ran = estate.whatif("--detailed-exitcode")
    assert ran.code == 0
    assert "No changes" in ran.out


def test_a_removed_listener_stays_open(estate):
    estate.remove_listener()
    left = estate.left_behind()
    assert list(left) == ["switches", "switches/sentinel"]
    assert "udp/514 stays open" in left["switches"]["reason"]
    ran = estate.whatif("--detailed-exitcode")
    assert ran.code == 2
    assert "No changes" not in ran.out
    assert "2 left behind" in ran.out.splitlines()[-1]
    assert "bicepvm retire devices switches --env acme" in ran.out


def test_deploy_markdown_and_drift_say_so_too(estate):
    estate.remove_listener()
    assert "device `switches` **is left behind**" in estate.whatif("--format=markdown").out
    assert len(estate.deploy()["leftBehind"]) == 2
    assert estate.acme("deploy", "main.bicep", "-y").out.endswith("2 left behind.\n")
    [drift] = estate.acme("drift", "main.bicep", "--format=json").json["environments"]
    assert [each["name"] for each in drift["leftBehind"]] == ["switches", "switches/sentinel"]


def test_a_rename_doubles_delivery_before_and_after_it_is_deployed(estate):
    estate.rename_target()
    for _ in range(2):
        reason = estate.left_behind()["sentinel"]["reason"]
        assert "renamed to target 'siem'" in reason
        assert "from device 'fw' and device 'switches' is delivered twice" in reason
        estate.deploy()


def test_without_a_history_the_routes_show_it(estate):
    estate.rename_target()
    left = estate.left_behind(*ELSEWHERE)
    assert list(left) == ["fw/sentinel", "switches/sentinel"]
    assert "delivered twice" in left["fw/sentinel"]["reason"]


def test_a_renamed_listener_clashes(estate):
    estate.edit("name: 'switches'", "name: 'network'", "tenants/acme.bicepparam")
    assert (
        "udp/514 clashes with that of device 'network'"
        in estate.left_behind()["switches"]["reason"]
    )


def test_a_false_condition_leaves_its_resources_live(estate):
    assert estate.acme("deploy", "main.bicep", "-y", "-p", "archive=true").code == 0
    left = estate.left_behind(*ELSEWHERE)
    assert set(left) == {"archive", "fw/archive", "switches/archive"}
    assert "its condition is false" in left["archive"]["reason"]
    assert estate.acme("drift", "main.bicep", "--detailed-exitcode").code == 2


def test_what_was_never_ours_or_is_passive_is_not_reported(estate):
    assert estate.acme("deploy", "dune-extra.bicep", "-y").code == 1
    estate.edit("dune-dir", "acme-dir", "dune-extra.bicep")
    assert estate.acme("deploy", "dune-extra.bicep", "-y").code == 0
    estate.remove_listener()
    assert estate.acme("retire", "devices", "switches", "-y").code == 0
    assert estate.left_behind() == {}


def test_a_selection_leaves_nothing_behind(five):
    assert five.left_behind("--only", "sentinel") == {}


def test_a_route_of_the_console_can_be_declared_as_existing(five, write):
    route = resource("extra", "advancedRoutes", "{ defaultTargetId: sentinel.id }")
    five.acme("deploy", write(existing("sentinel", "targets") + route, "console.bicep"), "-y")
    assert list(five.left_behind()) == ["extra"]
    five.edit("resource fwParse", existing("extra", "advancedRoutes") + "resource fwParse")
    assert five.left_behind() == {}


def test_routes_that_may_not_be_read_are_a_caveat(cli, write):
    write(resource("sink", "targets", "{ type: 'console' }"))
    cli("deploy", "main.bicep", "-y")
    ran = cli("whatif", "main.bicep", "--role", "TARGET_READ", "--detailed-exitcode")
    assert ran.code == 2
    assert "lacks QUICK_ROUTE_READ" in ran.out
    assert "No changes" not in ran.out


@needs_git
def test_since_reads_the_parameter_files_of_that_commit(estate):
    estate.commit()
    estate.remove_listener()
    left = estate.left_behind("--since", "HEAD", *ELSEWHERE)
    assert "had it at HEAD" in left["switches"]["reason"]


@needs_git
def test_since_a_commit_whose_template_is_broken(five):
    five.edit("param customer string", "param customer strong")
    five.commit()
    five.edit("strong", "string")
    assert "1 not checked" in five.whatif("--since", "HEAD").out


@needs_git
@pytest.mark.parametrize("ref", ["nowhere", "--output=x", ""])
def test_an_unknown_ref_is_named(five, ref):
    five.commit()
    ran = five.whatif(f"--since={ref}")
    assert ran.code == 64
    assert f"no commit '{ref}'" in ran.err


def test_since_without_git(five, monkeypatch):
    monkeypatch.setenv("PATH", "")
    ran = five.whatif("--since", "HEAD")
    assert ran.code == 64
    assert "needs a git repository" in ran.err or "git is not installed" in ran.err


def test_a_reverted_filter_is_unmanaged_until_it_is_cleared(estate):
    estate.add_filter()
    estate.deploy()
    estate.remove_filter()
    [found] = [u for c in estate.whatif("--format=json").json["changes"] for u in c["unmanaged"]]
    assert (found["path"], found["value"]) == ("properties.filter", "false")
    assert "`filter: null`" in estate.whatif().out
    assert estate.acme("drift", "main.bicep", "--detailed-exitcode").code == 2
    estate.edit("type: 'sentinel'\n", "type: 'sentinel'\n    filter: null\n")
    estate.deploy()
    assert "filter" not in estate.held()["sentinel"]
    assert estate.whatif("--detailed-exitcode").code == 0


def test_ids_are_shown_by_name_and_json_keeps_them(estate):
    estate.edit("pipelineId: maskPii.id", "pipelineId: fwParse.id")
    assert "~ pipeline: mask_pii -> fw_parse\n" in estate.whatif().out
    [delta, _] = [d for c in estate.whatif("--format=json").json["changes"] for d in c["delta"]]
    assert delta["path"] == "properties.pipelineId"
    assert delta["before"].isdecimal()


def test_an_unknown_value_names_its_source(cli, write):
    text = resource("hub", "directors") + resource("p", "pipelines", "{ title: 'on ${hub.id}' }")
    assert "(known after deploy) from director 'hub'" in cli("whatif", write(text)).out


def test_read_only_jobs_need_no_secrets(estate, monkeypatch):
    monkeypatch.delenv("ACME_SENTINEL_SECRET")
    assert estate.whatif("--detailed-exitcode").code == 0
    assert estate.acme("drift", "main.bicep", "--detailed-exitcode").code == 0
    assert "+ client_secret: ***" in estate.whatif("-p", "archive=true").out
    assert estate.acme("deploy", "main.bicep", "-y", "--keep-secrets").code == 1


def test_text_that_needs_an_unset_secret_is_not_vouched_for(five, monkeypatch):
    five.edit("content: maskPiiYaml", "content: '${maskPiiYaml}# ${sentinelSecret}'")
    five.deploy()
    monkeypatch.delenv("ACME_SENTINEL_SECRET")
    ran = five.whatif("--detailed-exitcode")
    assert ran.code == 2
    assert "properties.content of pipeline 'mask_pii' is made with a secure value" in ran.out
