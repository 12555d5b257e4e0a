"""The sandbox as a `Tenant`."""

import copy
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.access.permissions import features_of, permissions_of
from bicepvm.deploy.desired import with_plain_secrets_hidden
from bicepvm.deploy.engine import Engine
from bicepvm.deploy.history.records import Clock, OneTimeOutputs
from bicepvm.deploy.tenant import SANDBOX_LABEL, Address, Identity, Outcome, Stored, Tenant, Write
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.model.plain import Plain, to_plain
from bicepvm.project.config import ConfigFinder
from bicepvm.sandbox import seed
from bicepvm.sandbox.behaviours import behaviour_of
from bicepvm.sandbox.database import SandboxDatabase
from bicepvm.sandbox.history import SqliteHistory
from bicepvm.sandbox.pull import Pulled, pull_tenant
from bicepvm.sandbox.store import Store
from bicepvm.shell import command_line
from bicepvm.storage.database import DamagedError

DEFAULT_PATH = Path(".bicepvm", "sandbox.db")


class Sandbox:
    """A tenant in a SQLite file, which is created on the first write.

    Public: `path`, `add`, `resources`, `reset`, `close`, and use in a `with` statement.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] = DEFAULT_PATH,
        *,
        role: str | Iterable[str] = "Owner",
        edition: str = "Enterprise",
        caller: str = "you",
    ) -> None:
        """`role` is a built-in role or permission keys. Raises `InputError` for an unknown one."""
        self.path = Path(path)
        self._permissions, self._features = permissions_of(role), features_of(edition)
        self.store = Store(SandboxDatabase(self.path), caller)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.database.close()
        # A new store, as the old one remembers the salt of a file that may be replaced.
        self.store = Store(self.store.database, self.store.caller)

    def another(self) -> Self:
        """The same sandbox and caller with a connection of its own, for another thread."""
        other = copy.copy(self)
        other.store = Store(SandboxDatabase(self.path), self.store.caller)
        return other

    def project_catalog(self) -> Catalog:
        """What is secret where no template says: the current folder's project, or else the file's.

        Raises `InputError` if that project's configuration is not valid.
        """
        finder = ConfigFinder()
        config = finder.for_folder(os.getcwd())
        return config.catalog if config.path else finder.for_file(str(self.path)).catalog

    def add(
        self,
        type: str,
        name: str,
        *,
        parent: str | None = None,
        properties: Mapping[str, object] | None = None,
        duplicate: bool = False,
    ) -> str:
        """Make a resource for templates to refer to as `existing`, and return its id.

        `type` is the full or short type name, or one of `agents`, `providers`, `available-packs`,
        `commits` and `gitops-locks`. `parent` is the name of a child's pipeline.
        `duplicate` makes a further cluster or vault secret of a name that is taken.
        """
        catalog = self.project_catalog()
        return seed.add(self.store, catalog, type, name, parent, properties, duplicate=duplicate)

    def resources(self) -> list[dict[str, Plain]]:
        """Each as `{id, type, name, parentId, properties}`, with `***` for every secret.

        An agent also has `managedBy`. A staging's properties are those of its clone.
        """
        catalog = self.project_catalog()
        return [
            {
                "id": each.id,
                "type": each.address.type.name,
                "name": to_plain(each.address.name),
                "parentId": each.address.parent.id if each.address.parent else None,
                "properties": without_yaml_secrets(
                    to_plain(with_plain_secrets_hidden(catalog, each).properties)
                ),
                **{key: value for key, value in each.facts.items() if key == "managedBy"},
            }
            for each in self.store.all()
        ]

    def surroundings(self) -> list[dict[str, Plain]]:
        """Providers, available packs, GitOps locks and commits."""
        return seed.list_surroundings(self.store)

    def reset(self) -> Path | None:
        """Empty the sandbox. A file that is not a whole sandbox is set aside: this says where."""
        aside = None
        try:
            self.store.all()
        except DamagedError:
            names = (f"{self.path.name}.damaged{n or ''}" for n in range(10_000))
            aside = next(p for p in map(self.path.with_name, names) if not p.exists())
        self.close()
        self.store.database.remove(aside)
        return aside

    def pull(self, source: Tenant, *, replace: bool = False) -> Pulled:
        """Copy another tenant into this sandbox, without its secrets."""
        return pull_tenant(self.store, source, self.project_catalog(), replace=replace)

    def identify(self) -> Identity:
        self.store.database.query("SELECT 1 FROM resources LIMIT 1")
        label = f"{SANDBOX_LABEL}{self.path}"
        return Identity(
            "sandbox", "sandbox", label, self.store.caller, self._permissions, self._features
        )

    def deployments(
        self, *, clock: Clock = time.time, one_time: OneTimeOutputs | None = None
    ) -> Engine:
        """Our engine over this sandbox, with its history in the same file."""
        database = self.store.database
        history = SqliteHistory(database)
        return Engine(
            self,
            history,
            transaction=database.transaction,
            snapshot=database.snapshot,
            clock=clock,
            one_time=one_time,
        )

    def find(self, address: Address) -> Stored | None:
        return behaviour_of(address.type).find(self.store, address)

    def find_by_id(self, resource_type: ResourceType, resource_id: str) -> Stored | None:
        return self.store.of_type(resource_type, resource_id)

    def find_by_claim(self, resource_type: ResourceType, claim: str) -> list[Stored]:
        return self.store.claiming(resource_type, claim)

    def provider_type(self, provider_id: str) -> str | None:
        return self.store.provider_type(provider_id)

    def find_all(self, resource_type: ResourceType) -> list[Stored]:
        return behaviour_of(resource_type).find_all(self.store, resource_type)

    def write(self, write: Write) -> Outcome:
        with self.store.database.transaction():
            return behaviour_of(write.address.type).write(self.store, write)

    def how_to_add(self, address: Address) -> str:
        words = ["bicepvm", "sandbox", "add", address.type.short_name, _word(address)]
        if address.type.parent_name is not None:
            words += ["--parent", _word(address.parent.address) if address.parent else "PIPELINE"]
        if self.path != DEFAULT_PATH:
            words += ["--sandbox", str(self.path)]
        return f"To add it to the sandbox, run: {command_line(*words)}"


def _word(address: Address) -> str:
    return address.name if isinstance(address.name, str) else "NAME"
