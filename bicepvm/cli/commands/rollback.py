"""`bicepvm rollback`: restore what a deployment modified."""

from functools import partial

from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.repairs import Repair, Site, run_repair
from bicepvm.deploy.protocols import NoSuchDeploymentError
from bicepvm.deploy.repairs.rollback import Rollback
from bicepvm.deploy.tenant import SANDBOX_LABEL

_ONLY_LOCAL = (
    "Only a deployment that the client engine made from this folder can be rolled back, as a "
    "server keeps no values from before. For another, deploy the earlier template."
)


def run(options: Options, output: Output) -> int:
    return run_repair(partial(_plan, options.id), options, output)


def _plan(deployment_id: str, site: Site) -> Repair:
    try:
        record = site.engine.get(deployment_id)
    except NoSuchDeploymentError as error:
        if site.identity.label.startswith(SANDBOX_LABEL):
            raise
        raise NoSuchDeploymentError(f"{_ONLY_LOCAL} {error}") from None
    assert record.id is not None
    modifications = site.engine.modifications(record.id)
    rollback = Rollback(record, modifications, site.tenant, site.identity, site.catalog)
    question = f"Roll back the deployment '{record.name}' of {record.started_at}"
    return Repair(f"rollback-{record.id[:8]}", question, rollback.patches, rollback.report)
