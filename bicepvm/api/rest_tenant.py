"""A tenant behind the REST API's resource routes, for our own engine to deploy to."""

from collections.abc import Iterable

from bicepvm.api.http import Http
from bicepvm.api.resource_masker import ResourceMasker
from bicepvm.api.rest_lookups import Lookups
from bicepvm.api.rest_writes import Writer
from bicepvm.catalog import resource_types as types
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.tenant import Address, Identity, Outcome, Stored, Write
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Value

# What a lookup of each type reads as well.
_ALSO_READ = {
    types.PIPELINES: (types.STAGINGS,),
    types.QUICK_ROUTES: (types.DEVICES, types.TARGETS),
    types.DATASETS: (types.PROFILES,),
    types.PROFILES: (types.DATASETS,),
}


class RestTenant:
    """A `Tenant` that answers from listings as old as the last `prefetch`. One thread uses it."""

    def __init__(self, http: Http, catalog: Catalog) -> None:
        self._http = http
        self._lookups = Lookups(http, catalog)
        self._writer = Writer(http, catalog, self._lookups)
        self._providers: dict[str, str] | None = None

    def identify(self) -> Identity:
        return self._http.identify()

    def hide(self, parameters: Iterable[Value], instances: Iterable[Instance]) -> None:
        self._lookups.masker = masker = ResourceMasker(parameters, instances)
        for text in masker.texts:
            self._http.masker.keep(text)

    def prefetch(self, resource_types: Iterable[ResourceType]) -> None:
        needed = {t: None for each in resource_types for t in (each, *_ALSO_READ.get(each, ()))}
        self._providers = None
        self._lookups.reservations.forget()
        self._lookups.listings.start_over(each for each in needed if not each.is_action)

    def find(self, address: Address) -> Stored | None:
        return self._lookups.find(address)

    def find_by_id(self, resource_type: ResourceType, resource_id: str) -> Stored | None:
        if resource_type is types.DIRECTORS and resource_id in self._writer.new_directors:
            # Its address is among its facts, which the answer to its creation may lack.
            found = self._lookups.get(resource_type, resource_id)
            self._lookups.listings.put(resource_type, found)
            self._writer.new_directors.remove(resource_id)
        return self._lookups.by_id(resource_type, resource_id)

    def find_by_claim(self, resource_type: ResourceType, claim: str) -> list[Stored]:
        found = self._lookups.listings.of(resource_type).claiming(claim)
        return [self._lookups.stored(resource_type, each) for each in found]

    def find_all(self, resource_type: ResourceType) -> list[Stored]:
        if resource_type.is_action:
            return []
        found = self._lookups.listings.of(resource_type).by_id.values()
        everything = [self._lookups.stored(resource_type, each) for each in found]
        return [each for each in everything if each.address.parent or not resource_type.parent_name]

    def provider_type(self, provider_id: str) -> str | None:
        if self._providers is None:
            providers = {}
            id_key, type_key = map(self._http.profile.field, ("provider.id", "provider.type"))
            for each in self._http.pages("providers.list"):
                if not isinstance(each, dict) or not {id_key, type_key} <= each.keys():
                    why = f"it has no '{id_key}' or no '{type_key}'"
                    raise self._http.unexpected("providers.list", why, each)
                providers[str(each[id_key])] = str(each[type_key])
            self._providers = providers
        return self._providers.get(provider_id)

    def write(self, write: Write) -> Outcome:
        return self._writer.write(write)

    def how_to_add(self, address: Address) -> str:
        return f"Create it at {self._http.label} first, or declare it without 'existing'."
