"""The public function that exports a template."""

from bicepvm.catalog.resource_types import require_type
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.export.exporter import Export, export_all, export_one
from bicepvm.library.deploy import or_default
from bicepvm.library.rest_api import RestApi, tenant_of
from bicepvm.sandbox.tenant import Sandbox


def export_template(
    type: str | None = None, name: str | None = None, *, tenant: Sandbox | RestApi | None = None
) -> Export:
    """One resource as a template or, without `type` and `name`, the whole tenant.

    Raises `InputError` for a type that cannot be exported, `TenantError` if the tenant cannot be
    read, and `BicepvmError` if the resource is missing, ambiguous or not yours to read.
    """
    if (type is None) != (name is None):
        raise InputError("Give both a type and a name, or neither for the whole tenant.")
    with or_default(tenant) as chosen:
        catalog = chosen.project_catalog()
        if type is None or name is None:
            return export_all(tenant_of(chosen, catalog), catalog)
        if isinstance(chosen, RestApi):
            return chosen.export(catalog, require_type(type), name)
        return export_one(chosen, catalog, require_type(type), name)
