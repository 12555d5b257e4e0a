"""`bicepvm retire`: set a resource and its routes passive, and list what to delete."""

from functools import partial

from bicepvm.catalog.resource_types import require_type
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.repairs import Repair, Site, run_repair
from bicepvm.deploy.repairs.retirement import plan_retirement
from bicepvm.deploy.review.inventory import Inventory, Place


def run(options: Options, output: Output) -> int:
    place = Place(require_type(options.type), options.name)
    return run_repair(partial(_plan, place), options, output)


def _plan(place: Place, site: Site) -> Repair:
    inventory = Inventory(site.tenant, site.identity)
    patches, report, to_delete, users = plan_retirement(place, inventory, site.catalog)
    return Repair(
        "retirement", f"Retire the {place}", patches, report, tuple(to_delete), tuple(users)
    )
