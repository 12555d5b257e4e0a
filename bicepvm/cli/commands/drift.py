"""`bicepvm drift`: compare environments with a template."""

from collections.abc import Iterator

from bicepvm.catalog.schema import PROVIDER
from bicepvm.check.codes import config_finder
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_request import Request, prepare_request
from bicepvm.cli.output import Line, Output, table_lines
from bicepvm.cli.render.deltas import value_text
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of
from bicepvm.cli.tenants import TenantChoice, choose_tenant, open_tenant, refuse_shared_token
from bicepvm.deploy.drift import DRIFTED, Drift, find_drift
from bicepvm.deploy.reports import JSON_VERSION, Change, ChangeKind, Delta, DeltaKind
from bicepvm.deploy.tenant import TenantError
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.rest_api import tenant_of
from bicepvm.project.template_files import TemplateFiles

_STATES = {
    ChangeKind.CREATE: "missing",
    ChangeKind.MODIFY: "differs",
    ChangeKind.UNKNOWN: "unknown",
    ChangeKind.IGNORED: "ignored",
}
_WIDEST_VALUE = 24


def run(options: Options, output: Output) -> int:
    files = TemplateFiles(options.file, config_finder())
    drifts = [_drift(files, each, options) for each in _choose_tenants(files, options)]
    if options.format == "json":
        output.json({"version": JSON_VERSION, "environments": [e.to_json() for e in drifts]})
    else:
        output.lines(_drift_lines(drifts))
    if any(each.error for each in drifts):
        return exit_codes.UNREACHABLE
    diagnostics = [d for each in drifts if each.whatif for d in each.whatif.diagnostics]
    is_pending = options.detailed_exitcode and any(each.has_drifted for each in drifts)
    return exit_code_of(diagnostics) or (exit_codes.CHANGES_PENDING if is_pending else 0)


def _choose_tenants(files: TemplateFiles, options: Options) -> list[TenantChoice]:
    """The environments that are named, or all of them; or else one URL or sandbox."""
    config = files.tenant_config()
    if options.url is not None or options.sandbox or not (options.envs or config.environments):
        return [choose_tenant(options, files)]
    named = [config.environment(name) for name in dict.fromkeys(options.envs)]
    environments = tuple(named or config.environments)
    for index, each in enumerate(environments):
        refuse_shared_token(each, environments[:index])
    return [TenantChoice(each, config) for each in environments]


def _drift(files: TemplateFiles, choice: TenantChoice, options: Options) -> Drift:
    """Compare one tenant. An environment that cannot be read does not hide the others."""
    environment = choice.environment
    name = environment.name or "tenant"
    try:
        tenant = open_tenant(choice, options)
    except (InputError, TenantError) as error:
        if not environment.name:
            raise
        return Drift(name, error=str(error))
    with tenant:
        try:
            prepared = prepare_request(Request(files, choice, None), options, tenant.identify())
            # Over a URL a secret cannot be compared, and would always count as drift.
            prepared = prepared._replace(keep_secrets=environment.url is not None)
            return find_drift(name, prepared, tenant_of(tenant, choice.config.catalog))
        except TenantError as error:
            return Drift(name, error=str(error))


def _drift_lines(drifts: list[Drift]) -> Iterator[Line]:
    """Drift as two tables, with a column for each environment."""
    for each in drifts:
        title = (f"{each.environment}: ", "bold")
        yield title, each.whatif.tenant if each.whatif else (f"error: {each.error}", "red")
        yield from diagnostic_lines(each.whatif.diagnostics if each.whatif else [])
        yield from ((("warning: ", "bold yellow"), warning) for warning in each.warnings)
    read = [e for e in drifts if e.whatif and (e.whatif.changes or not e.whatif.would_fail)]
    names = [each.environment for each in read]
    for heading, rows in (
        ("RESOURCE (tenant -> template)", list(_difference_rows(read))),
        ("NOT IN THE TEMPLATE", list(_unmentioned_rows(read))),
    ):
        if rows:
            yield ()
            yield from table_lines([heading, *names], rows)
    yield ()
    drifted = [each.environment for each in read if each.has_drifted]
    if drifted:
        yield (f"Drift in {', '.join(drifted)}.",)
    elif read:
        yield (f"No drift in {', '.join(names)}.",)
    if unread := [each.environment for each in drifts if each.environment not in names]:
        yield ((f"Not compared: {', '.join(unread)}.", "bold red"),)


def _difference_rows(drifts: list[Drift]) -> Iterator[list[str]]:
    columns = [{c.symbol: c for c in each.whatif.changes} for each in drifts if each.whatif]
    for symbol in dict.fromkeys(symbol for column in columns for symbol in column):
        changes = [column.get(symbol) for column in columns]
        if not any(each and each.change in DRIFTED for each in changes):
            continue
        yield [symbol, *(_STATES.get(each.change, "same") if each else "-" for each in changes)]
        deltas = [_deltas(each) for each in changes]
        for path in dict.fromkeys(path for each in deltas for path in each):
            yield [f"  {path}", *(_cell(each[path]) if path in each else "" for each in deltas)]


def _deltas(change: Change | None) -> dict[str, Delta]:
    if change is None or change.change is not ChangeKind.MODIFY:
        return {}
    return {each.path: each for each in change.delta}


def _cell(delta: Delta) -> str:
    before = "(none)" if delta.kind is DeltaKind.ADD else value_text(delta.before)
    after = "(none)" if delta.kind is DeltaKind.REMOVE else value_text(delta.after)
    return " -> ".join(
        each if len(each) <= _WIDEST_VALUE else f"{each[: _WIDEST_VALUE - 3]}..."
        for each in (before, after)
    )


def _unmentioned_rows(drifts: list[Drift]) -> Iterator[list[str]]:
    columns = [{(u.type, u.parent or "", u.name) for u in each.unmentioned} for each in drifts]
    for place in sorted(set().union(*columns)):
        type_name, parent, name = place
        under = f" of {value_text(parent)}" if parent else ""
        title = f"{type_name.removeprefix(PROVIDER)} {value_text(name)}{under}"
        yield [title, *("present" if place in column else "-" for column in columns)]
