"""The public functions that work on a tenant."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

from bicepvm.catalog.resource_types import require_type
from bicepvm.check.codes import config_finder
from bicepvm.deploy.prepared import prepare_file
from bicepvm.deploy.reports import Deployment, WhatIf
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.export.exporter import Export, export_all, export_one
from bicepvm.library.check import PathLike, sources_of
from bicepvm.library.rest_api import RestApi, deployments_of, tenant_of
from bicepvm.project.git import provenance_of
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.tenant import Sandbox


def _or_default(tenant: Sandbox | RestApi | None) -> AbstractContextManager[Sandbox | RestApi]:
    """The caller's tenant, which stays open, or else the default sandbox, which is closed."""
    return Sandbox() if tenant is None else nullcontext(tenant)


def whatif_file(
    path: PathLike,
    *,
    tenant: Sandbox | RestApi | None = None,
    parameters: Mapping[str, object] | None = None,
    parameter_files: Sequence[PathLike] = (),
    name: str | None = None,
) -> WhatIf:
    """What deploying a `.bicep` or `.bicepparam` file would do. Nothing is written.

    Raises `InputError` if a file cannot be opened, `TenantError` if the tenant cannot be read.
    """
    with _or_default(tenant) as chosen:
        sources = sources_of(parameters, parameter_files)
        files = TemplateFiles(os.fspath(path), config_finder())
        prepared = prepare_file(files, sources, chosen.identify(), name)
        return deployments_of(chosen, prepared.catalog).whatif(prepared)


def deploy_file(
    path: PathLike,
    *,
    tenant: Sandbox | RestApi | None = None,
    parameters: Mapping[str, object] | None = None,
    parameter_files: Sequence[PathLike] = (),
    name: str | None = None,
) -> Deployment:
    """Deploy without asking. A refusal or a failure is in the result; raises as `whatif_file`."""
    with _or_default(tenant) as chosen:
        sources = sources_of(parameters, parameter_files)
        files = TemplateFiles(os.fspath(path), config_finder())
        prepared = prepare_file(files, sources, chosen.identify(), name)
        prepared = prepared._replace(provenance=provenance_of(files.path))
        return deployments_of(chosen, prepared.catalog).deploy(prepared)


def export_template(
    type: str | None = None, name: str | None = None, *, tenant: Sandbox | RestApi | None = None
) -> Export:
    """One resource as a template or, without `type` and `name`, the whole tenant.

    Raises `InputError` for a type that cannot be exported, `TenantError` if the tenant cannot be
    read, and `BicepvmError` if the resource is missing, ambiguous or not yours to read.
    """
    if (type is None) != (name is None):
        raise InputError("Give both a type and a name, or neither for the whole tenant.")
    with _or_default(tenant) as chosen:
        catalog = chosen.project_catalog()
        if type is None or name is None:
            return export_all(tenant_of(chosen, catalog), catalog)
        if isinstance(chosen, RestApi):
            return chosen.export(catalog, require_type(type), name)
        return export_one(chosen, catalog, require_type(type), name)
