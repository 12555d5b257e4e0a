"""A tenant behind a URL, for the public functions and the command line.

The modules that load httpx are imported where they are used, so that a sandbox does not wait.
"""

import hashlib
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import urlsplit

from bicepvm.api.profile import WireProfile
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.engine import Engine
from bicepvm.deploy.protocols import Deployments
from bicepvm.deploy.tenant import Identity, Tenant, TenantError
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.export.exporter import Export, export_one
from bicepvm.project.config import ConfigFinder
from bicepvm.project.config_keys import ENGINES
from bicepvm.sandbox.database import HistoryDatabase
from bicepvm.sandbox.history import SqliteHistory
from bicepvm.sandbox.tenant import Sandbox

TOKEN_VARIABLE = "BICEPVM_TOKEN"


class WrongTenantError(TenantError):
    """Another tenant answered than the one whose id is configured."""


class RestApi(AbstractContextManager["RestApi"]):
    """A tenant over the DataStream REST API. Nothing is sent until it is used.

    Public: the constructor, `url`, `close`, and use in a `with` statement.
    """

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        token_variable: str = TOKEN_VARIABLE,
        engine: str = "client",
        tenant_id: str | None = None,
        ca_bundle: str | os.PathLike[str] | None = None,
        timeout: float = 30.0,
        keep_secrets: bool = False,
        wire: Mapping[str, str] | None = None,
        history_folder: str | os.PathLike[str] = ".bicepvm",
        verbose: bool = False,
    ) -> None:
        """Without `token`, it is read from `token_variable`. Raises `InputError`.

        With `tenant_id`, any use raises `TenantError` if another tenant answers.
        """
        from bicepvm.api.http import Http
        from bicepvm.api.transport import Connection

        if engine not in ENGINES:
            raise InputError(f"There is no engine '{engine}'. Choose client or server.")
        source = token_variable if token is None else "the argument 'token'"
        token = (os.environ.get(token_variable, "") if token is None else token).strip()
        if not token:
            raise InputError(f"There is no API token in {source}. Set it to the tenant's token.")
        self.url, self.engine, self.tenant_id = url, engine, tenant_id
        self._keep_secrets, self._history_folder = keep_secrets, Path(history_folder)
        self._histories: dict[str, HistoryDatabase] = {}
        self._identity: Identity | None = None
        self.connection = Connection(
            url=url,
            token=token,
            token_source=source,
            profile=WireProfile(wire),
            ca_bundle=None if ca_bundle is None else os.fspath(ca_bundle),
            timeout=timeout,
            verbose=verbose,
        )
        self.http = Http(self.connection)

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.http.close()
        for database in self._histories.values():
            database.close()

    def identify(self) -> Identity:
        identity = self.http.identify()
        if self.tenant_id is not None and identity.id != self.tenant_id:
            raise WrongTenantError(
                f"The tenant with id '{self.tenant_id}' was expected, but '{identity.name}', with "
                f"id '{identity.id}', answered at {self.url}. Nothing was written. Check the "
                f"token in {self.connection.token_source}, the URL and the configured id."
            )
        self._identity = identity
        return identity

    def project_catalog(self) -> Catalog:
        """What is secret where no template says: the current folder's project."""
        return ConfigFinder().for_folder(os.getcwd()).catalog

    def tenant(self, catalog: Catalog) -> Tenant:
        """The tenant's resources. It is a new object each time, as it remembers what it lists."""
        from bicepvm.api.rest_tenant import RestTenant

        self._checked_identity()
        return RestTenant(self.http, catalog)

    def deployments(self, catalog: Catalog) -> Deployments:
        if self.engine == "client":
            return self.client_engine(catalog)
        from bicepvm.api.server_engine import ServerDeployments

        return ServerDeployments(self.http, self.tenant(catalog), keep_secrets=self._keep_secrets)

    def client_engine(self, catalog: Catalog) -> Engine:
        history = SqliteHistory(self._history_of(self._checked_identity()))
        return Engine(self.tenant(catalog), history, keep_secrets=self._keep_secrets)

    def export(self, catalog: Catalog, resource_type: ResourceType, name: str) -> Export:
        # A server does not know a project's own secrets, and would write them out.
        if self.engine == "client" or catalog.own_secret_names():
            return export_one(self.tenant(catalog), catalog, resource_type, name)
        from bicepvm.api.server_engine import ServerDeployments

        self._checked_identity()
        return ServerDeployments(self.http).export(resource_type, name)

    def _checked_identity(self) -> Identity:
        return self._identity or self.identify()

    def _history_of(self, identity: Identity) -> HistoryDatabase:
        """The local database of the deployments that the client engine made to this tenant."""
        key = f"{origin_of(self.url)} {identity.id}".encode(errors="replace")
        name = f"history-{hashlib.sha256(key).hexdigest()[:12]}.db"
        database = HistoryDatabase(self._history_folder / name)
        return self._histories.setdefault(name, database)


def tenant_of(chosen: Sandbox | RestApi, catalog: Catalog) -> Tenant:
    return chosen if isinstance(chosen, Sandbox) else chosen.tenant(catalog)


def deployments_of(chosen: Sandbox | RestApi, catalog: Catalog) -> Deployments:
    return chosen.deployments() if isinstance(chosen, Sandbox) else chosen.deployments(catalog)


def client_engine_of(chosen: Sandbox | RestApi, catalog: Catalog) -> Engine:
    """Our own engine, whichever is configured."""
    return chosen.deployments() if isinstance(chosen, Sandbox) else chosen.client_engine(catalog)


def origin_of(url: str) -> str:
    """A URL's scheme, host and port. A token may be shared only within one origin."""
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        return url
    return f"{parts.scheme}://{parts.hostname}:{port}"
