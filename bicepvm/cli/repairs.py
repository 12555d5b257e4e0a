"""What `rollback` and `retire` share: plan a change, show its what-if, ask, and make it."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from bicepvm.catalog.settings import Catalog
from bicepvm.check.codes import config_finder
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_run import (
    must_ask,
    refusal,
    require_consent_or_terminal,
    run_and_report,
    show_and_ask,
)
from bicepvm.cli.output import Line, Output
from bicepvm.cli.render.reports import Where, whatif_lines
from bicepvm.cli.tenants import choose_tenant, open_tenant
from bicepvm.deploy.engine import Engine
from bicepvm.deploy.prepared import OneOff
from bicepvm.deploy.protocols import ForbiddenError
from bicepvm.deploy.repairs.patch import Patch, RefusedRepairError, prepare_patches, template_of
from bicepvm.deploy.reports import Deployment
from bicepvm.deploy.review.inventory import Place
from bicepvm.deploy.tenant import Identity, OperationError, Tenant, in_prose
from bicepvm.diagnostics import operation_codes
from bicepvm.library.rest_api import client_engine_of, tenant_of
from bicepvm.project.git import Provenance, provenance_of


class Site(NamedTuple):
    """The tenant as it is now."""

    engine: Engine
    tenant: Tenant
    identity: Identity
    catalog: Catalog


class Repair(NamedTuple):
    """A planned change. `to_delete` and `users` are a retirement's: see `Retirement`."""

    name: str
    question: str
    patches: list[Patch]
    report: OneOff
    to_delete: tuple[Place, ...] = ()
    users: tuple[Place, ...] = ()


def run_repair(plan: Callable[[Site], Repair], options: Options, output: Output) -> int:
    require_consent_or_terminal(options)
    choice = choose_tenant(options)
    config = choice.config if choice.config.path else config_finder().for_folder(os.getcwd())
    with open_tenant(choice, options) as opened:
        identity = opened.identify()
        engine = client_engine_of(opened, config.catalog)

        def plan_afresh() -> Repair:
            return plan(Site(engine, tenant_of(opened, config.catalog), identity, config.catalog))

        try:
            repair = plan_afresh()
            prepared = prepare_patches(repair.name, repair.patches, repair.report, config, identity)
            whatif = engine.whatif(prepared, to_deploy=True)
            where = Where(choice.environment.name, choice.arguments)
            question = ""
            if must_ask(whatif, options):
                question = f"{repair.question} in {where.environment or in_prose(whatif.tenant)}?"
            lines = list(whatif_lines(whatif, where, show_unchanged=False))
            if whatif.is_settled and not repair.patches:
                lines[-1] = ("No changes: there is nothing to undo.",)
            if not show_and_ask(lines, question, options, output):
                return exit_codes.FAILED
            if question and template_of(plan_afresh().patches) != template_of(repair.patches):
                raise RefusedRepairError(
                    operation_codes.CHANGED_SINCE.id,
                    "The tenant changed while the question was open. Run the command again.",
                )
        except (RefusedRepairError, OperationError, ForbiddenError) as error:
            code = operation_codes.VM403.id if isinstance(error, ForbiddenError) else error.code
            if options.format == "json":
                output.json(refusal(options.command, identity.label, code, str(error)).to_json())
            else:
                output.errors.error(str(error), code)
            return exit_codes.FAILED

        def as_json(deployment: Deployment) -> None:
            output.json(deployment.to_json() | _next_steps_json(repair))

        # The change comes from no file, so there is a user but no commit.
        user = provenance_of(repair.name).user
        deploy = partial(engine.deploy, prepared._replace(provenance=Provenance(user)))
        _, exit_code = run_and_report(deploy, repair.name, whatif, options, output, as_json)
    if options.format == "text" and exit_code == exit_codes.OK:
        output.lines(_next_step_lines(repair))
    return exit_code


def _next_steps_json(repair: Repair) -> dict[str, object]:
    if not repair.to_delete:
        return {}
    return {
        key: [{"type": each.type.name, "name": each.name} for each in places]
        for key, places in (("toDelete", repair.to_delete), ("usedBy", repair.users))
    }


def _next_step_lines(repair: Repair) -> Iterator[Line]:
    if repair.users:
        yield from ((), (("First move or delete what still uses it:", "bold"),))
        yield from ((f"  {each}",) for each in repair.users)
    if repair.to_delete:
        yield from ((), (("Delete these in the console, in this order:", "bold"),))
        yield from ((f"  {number}. {each}",) for number, each in enumerate(repair.to_delete, 1))
    if repair.patches:
        yield from ((), ("Change the template to match, or its next deployment may undo this.",))
