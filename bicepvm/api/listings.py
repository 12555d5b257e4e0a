"""A tenant's resources as they were listed: each type once, and several types at a time."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable

from bicepvm.api.bodies import Received, read_reply
from bicepvm.api.http import Http
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.kinds.claims import claims_of, text_of


def clone_query(http: Http) -> dict[str, str]:
    """Return the query that asks for a pipeline's staging clone."""
    return {http.profile.field("query.stage"): "staging"}


class Listing:
    """The resources of one type, by id, by name and by claim."""

    def __init__(self, resource_type: ResourceType) -> None:
        self._type = resource_type
        self.by_id: dict[str, Received] = {}
        # By claim, and by the pair of parent's id and name.
        self._index: defaultdict[Hashable, dict[str, Received]] = defaultdict(dict)

    def put(self, resource: Received) -> None:
        if before := self.by_id.get(resource.id):
            for key in self._keys(before):
                self._index[key].pop(before.id, None)
        self.by_id[resource.id] = resource
        for key in self._keys(resource):
            self._index[key][resource.id] = resource

    def named(self, name: str, parent_id: str | None = None) -> list[Received]:
        return list(self._index[parent_id, name].values())

    def claiming(self, claim: str) -> list[Received]:
        return list(self._index[claim].values())

    def _keys(self, resource: Received) -> list[Hashable]:
        claims = claims_of(self._type, resource.properties)
        return [(resource.parent_id, resource.name), *map(text_of, claims)]


class Listings:
    """Lists each type when it is first needed, and keeps the listing up to date with our writes."""

    def __init__(self, http: Http, catalog: Catalog) -> None:
        self._catalog = catalog
        self._http = http
        # By type, and whether it lists what was written to the staging clones of pipelines.
        self._listings: dict[tuple[ResourceType, bool], Listing | Exception] = {}

    def of(self, resource_type: ResourceType, *, staged: bool = False) -> Listing:
        key = resource_type, staged
        if key not in self._listings:
            self._listings[key] = self._list(resource_type, staged=staged)
        listing = self._listings[key]
        if isinstance(listing, Exception):
            del self._listings[key]
            raise listing
        return listing

    def cached(self, resource_type: ResourceType) -> Listing | None:
        listing = self._listings.get((resource_type, False))
        return listing if isinstance(listing, Listing) else None

    def put(self, resource_type: ResourceType, resource: Received, *, staged: bool = False) -> None:
        listing = self._listings.get((resource_type, staged))
        if isinstance(listing, Listing):
            listing.put(resource)

    def forget(self, *resource_types: ResourceType) -> None:
        for each in resource_types:
            self._listings.pop((each, False), None)
            self._listings.pop((each, True), None)

    def start_over(self, resource_types: Iterable[ResourceType]) -> None:
        """Forget all, and list these types at once. A failure waits until its type is needed."""
        listings = self._listings = {}

        def fetch(resource_type: ResourceType) -> None:
            try:
                listings[resource_type, False] = self._list(resource_type, staged=False)
            except Exception as error:
                # Even a fault of ours: `of` raises it, on the thread that can report it.
                listings[resource_type, False] = error

        # Daemons, where an executor's threads would hold up Ctrl-C until their requests end.
        threads = [
            threading.Thread(target=fetch, args=[each], daemon=True) for each in resource_types
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def read(self, resource_type: ResourceType, route_name: str, body: object) -> Received:
        with self._http.reading(route_name, body):
            return read_reply(self._catalog, self._http.profile, resource_type, body)

    def _list(self, resource_type: ResourceType, *, staged: bool) -> Listing:
        listing, route_name = Listing(resource_type), f"{resource_type.short_name}.list"
        # One that moves to the next page while we read comes twice, and is kept once.
        for item in self._http.pages(route_name, clone_query(self._http) if staged else None):
            listing.put(self.read(resource_type, route_name, item))
        return listing
