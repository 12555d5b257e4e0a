"""Finds resources in a tenant's listings, with the refusals that the tenant's own lookup makes."""

from bicepvm.api.bodies import Received
from bicepvm.api.http import Http
from bicepvm.api.listings import Listings, clone_query
from bicepvm.api.reservations import Reservations
from bicepvm.api.resource_masker import ResourceMasker
from bicepvm.catalog.resource_types import (
    CHILD_PIPELINES,
    PIPELINES,
    QUICK_ROUTES,
    RESOURCE_TYPES,
    STAGINGS,
)
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.kinds.pipelines import names_clone
from bicepvm.deploy.name_refusals import name_shared
from bicepvm.deploy.tenant import Address, Stored
from bicepvm.model.strings import well_formed
from bicepvm.model.values import reveal_all


class Lookups:
    """Finds stored resources by address or id, with their secrets hidden."""

    def __init__(self, http: Http, catalog: Catalog) -> None:
        self.listings = Listings(http, catalog)
        self.masker = ResourceMasker()
        self.reservations = Reservations(http)
        self._http = http

    def find(self, address: Address) -> Stored | None:
        if address.type is PIPELINES and names_clone(address):
            found = self._clone(address)
        elif address.type is STAGINGS:
            assert address.parent is not None
            found = self._staging(address.parent.address)
        elif address.type is CHILD_PIPELINES:
            found = self._child(address)
        else:
            found = self._only(address)
        if found is None:
            self.reservations.require_free(address)
        return found and self.stored(address.type, found, address)

    def by_id(self, resource_type: ResourceType, resource_id: str) -> Stored | None:
        found = self.listings.of(resource_type).by_id.get(resource_id)
        return found and self.stored(resource_type, found)

    def get(self, resource_type: ResourceType, resource_id: str, **query: str) -> Received:
        route_name = f"{resource_type.short_name}.get"
        body = self._http.call(route_name, path={"id": resource_id}, query=query, is_read=True)
        return self.listings.read(resource_type, route_name, body)

    def stored(
        self, resource_type: ResourceType, found: Received, address: Address | None = None
    ) -> Stored:
        properties = self.masker.properties(resource_type, found.name, found.properties)
        if address is None:
            parent = None
            if resource_type.parent_name and found.parent_id:
                parent = self.by_id(RESOURCE_TYPES[resource_type.parent_name], found.parent_id)
            address = Address(resource_type, self.masker.name(found.name), parent)
        return Stored(found.id, address, properties, found.facts)

    def main_of(self, pipeline: Address) -> Received | None:
        return self._only(Address(PIPELINES, pipeline.name))

    def _staging(self, pipeline: Address) -> Received | None:
        main = self.main_of(pipeline)
        return main and next(iter(self.listings.of(STAGINGS).named("staging", main.id)), None)

    def _clone(self, pipeline: Address) -> Received | None:
        main = self.main_of(pipeline)
        if main is None or self._staging(pipeline) is None:
            return None
        return self.get(PIPELINES, main.id, **clone_query(self._http))

    def _child(self, address: Address) -> Received | None:
        assert address.parent is not None
        if not names_clone(address.parent.address):
            return self._only(address, address.parent.id)
        if own := self.listings.staged(address.type).named(_text(address), address.parent.id):
            return own[0]
        # A clone shares the children that were not written to it.
        main = self.main_of(address.parent.address)
        return main and self._only(address, main.id)

    def _only(self, address: Address, parent_id: str | None = None) -> Received | None:
        """Return the one resource at the address, and refuse a name that several share."""
        found = self.listings.of(address.type).named(_text(address), parent_id)
        # Two routes share a name when the names of their ends hold a '/'.
        if len(found) > 1 and address.type is not QUICK_ROUTES:
            raise name_shared(address, [each.id for each in found])
        return found[0] if found else None


def _text(address: Address) -> str:
    return well_formed(str(reveal_all(address.name)))
