"""A tenant's resources as they were listed: each type once, and several types at a time."""

import threading
from collections.abc import Iterable
from contextlib import suppress

from bicepvm.api.bodies import Received, ShapeError, read_reply
from bicepvm.api.http import Http
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.kinds.claims import claims_of, text_of
from bicepvm.deploy.tenant import TenantError


def clone_query(http: Http) -> dict[str, str]:
    """Return the query that asks for a pipeline's staging clone."""
    return {http.profile.field("query.stage"): "staging"}


class Listing:
    """The resources of one type, by id, by name and by claim."""

    def __init__(self, resource_type: ResourceType) -> None:
        self._type = resource_type
        self.by_id: dict[str, Received] = {}
        self._by_name: dict[tuple[str | None, str], dict[str, Received]] = {}
        self._by_claim: dict[str | None, dict[str, Received]] = {}

    def put(self, resource: Received) -> None:
        if before := self.by_id.get(resource.id):
            for index in self._indexes(before):
                index.pop(before.id, None)
        self.by_id[resource.id] = resource
        for index in self._indexes(resource):
            index[resource.id] = resource

    def named(self, name: str, parent_id: str | None = None) -> list[Received]:
        return list(self._by_name.get((parent_id, name), {}).values())

    def claiming(self, claim: str) -> list[Received]:
        return list(self._by_claim.get(claim, {}).values())

    def _indexes(self, resource: Received) -> list[dict[str, Received]]:
        indexes = [self._by_name.setdefault((resource.parent_id, resource.name), {})]
        claims = claims_of(self._type, resource.properties)
        indexes += [self._by_claim.setdefault(text_of(each), {}) for each in claims]
        return indexes


class Listings:
    """Lists each type when it is first needed, and keeps the listing up to date with our writes."""

    def __init__(self, http: Http, catalog: Catalog) -> None:
        self._catalog = catalog
        self._http = http
        self._listings: dict[ResourceType, Listing] = {}
        self._failures: dict[ResourceType, TenantError] = {}
        self._staged: dict[ResourceType, Listing] = {}

    def of(self, resource_type: ResourceType) -> Listing:
        if resource_type not in self._listings:
            if failure := self._failures.pop(resource_type, None):
                raise failure
            self._listings[resource_type] = self._list(resource_type)
        return self._listings[resource_type]

    def staged(self, resource_type: ResourceType) -> Listing:
        """What was written to the staging clones of pipelines."""
        if resource_type not in self._staged:
            self._staged[resource_type] = self._list(resource_type, **clone_query(self._http))
        return self._staged[resource_type]

    def put(self, resource_type: ResourceType, resource: Received, *, staged: bool = False) -> None:
        if listing := (self._staged if staged else self._listings).get(resource_type):
            listing.put(resource)

    def forget(self, *resource_types: ResourceType) -> None:
        for each in resource_types:
            self._listings.pop(each, None)
            self._failures.pop(each, None)
            self._staged.pop(each, None)

    def start_over(self, resource_types: Iterable[ResourceType]) -> None:
        """Forget all, and list these types at once. A failure waits until its type is needed."""
        listings: dict[ResourceType, Listing] = {}
        failures: dict[ResourceType, TenantError] = {}
        self._listings, self._failures, self._staged = listings, failures, {}

        def fetch(resource_type: ResourceType) -> None:
            # A fault of ours comes again in `of`, on the thread that can report it.
            with suppress(Exception):
                try:
                    listings[resource_type] = self._list(resource_type)
                except TenantError as error:
                    failures[resource_type] = error

        # Daemons, where an executor's threads would hold up Ctrl-C until their requests end.
        threads = [
            threading.Thread(target=fetch, args=[each], daemon=True) for each in resource_types
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def read(self, resource_type: ResourceType, route_name: str, body: object) -> Received:
        try:
            return read_reply(self._catalog, self._http.profile, resource_type, body)
        except ShapeError as error:
            raise self._http.unexpected(route_name, str(error), body) from None

    def _list(self, resource_type: ResourceType, **query: str) -> Listing:
        listing, route_name = Listing(resource_type), f"{resource_type.short_name}.list"
        # One that moves to the next page while we read comes twice, and is kept once.
        for item in self._http.pages(route_name, query=query):
            listing.put(self.read(resource_type, route_name, item))
        return listing
