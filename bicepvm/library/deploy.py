"""The public functions that work on a tenant."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

from bicepvm.check.codes import config_finder
from bicepvm.deploy.prepared import prepare_file
from bicepvm.deploy.reports import Deployment, WhatIf
from bicepvm.library.check import PathLike, sources_of
from bicepvm.library.rest_api import RestApi, deployments_of
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.tenant import Sandbox


def or_default(tenant: Sandbox | RestApi | None) -> AbstractContextManager[Sandbox | RestApi]:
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
    with or_default(tenant) as chosen:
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
    with or_default(tenant) as chosen:
        sources = sources_of(parameters, parameter_files)
        files = TemplateFiles(os.fspath(path), config_finder())
        prepared = prepare_file(files, sources, chosen.identify(), name)
        return deployments_of(chosen, prepared.catalog).deploy(prepared)
