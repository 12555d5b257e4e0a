"""Finds resources in a tenant's listings, with the refusals that the tenant's own lookup makes."""

from collections.abc import Iterable
from typing import Any

from bicepvm.api.bodies import Received, ShapeError
from bicepvm.api.http import Http
from bicepvm.api.listings import Listings, clone_query
from bicepvm.api.replies import StatusError
from bicepvm.api.resource_masker import ResourceMasker
from bicepvm.catalog import resource_types as types
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.kinds.pipelines import names_clone, refuse_if_reserved
from bicepvm.deploy.tenant import Address, Identity, OperationError, Stored, name_shared
from bicepvm.diagnostics import content_codes
from bicepvm.evaluate.instances import Instance
from bicepvm.model.conformance import brief
from bicepvm.model.strings import well_formed
from bicepvm.model.values import Value, reveal_all

# What a lookup of each type reads as well.
_ALSO_READ = {
    types.PIPELINES: (types.STAGINGS,),
    types.QUICK_ROUTES: (types.DEVICES, types.TARGETS),
    types.DATASETS: (types.PROFILES,),
    types.PROFILES: (types.DATASETS,),
}
# These only foresee a refusal. A tenant that does not show them refuses the write itself.
_OPTIONAL_ROUTES = ("commits.list", "hub.list")
_PIPELINE_TYPES = (types.PIPELINES, types.CHILD_PIPELINES, types.STAGINGS)
_COMMIT_KEYS = ("id", "name", "parent", "stage", "author", "stale")


class RestReader:
    """The reading half of `RestTenant`. It answers from listings as old as the last `prefetch`."""

    def __init__(self, http: Http, catalog: Catalog) -> None:
        self._http = http
        self._catalog = catalog
        self._listings = Listings(http, catalog)
        self._masker = ResourceMasker()
        self._new_directors: set[str] = set()
        self._items_by_route: dict[str, list[dict[str, Any]]] = {}
        self._caller: str | None = None
        # Paths of names, from a pipeline's down, at which the listings no longer hold.
        self._outdated: set[tuple[str, ...]] = set()
        self._synced: set[str] = set()

    def identify(self) -> Identity:
        return self._http.identify()

    def hide(self, parameters: Iterable[Value], instances: Iterable[Instance]) -> None:
        self._masker = ResourceMasker(parameters, instances)
        self._http.masker.keep(*self._masker.texts)

    def prefetch(self, resource_types: Iterable[ResourceType]) -> None:
        needed = {t: None for each in resource_types for t in (each, *_ALSO_READ.get(each, ()))}
        self._items_by_route, self._outdated, self._synced = {}, set(), set()
        self._listings.start_over(each for each in needed if not each.is_action)

    def _outdate(self, address: Address) -> None:
        """Note a commit or a sync. The pipelines are listed again only if one needs its effect."""
        names = _names(address)
        if address.type is types.SYNCS:
            self._synced.add(names[0])
        else:
            self._outdated.add(names)

    def find(self, address: Address) -> Stored | None:
        names = _names(address)
        if address.type in _PIPELINE_TYPES and (
            names in self._outdated or names[0] in self._synced
        ):
            self._listings.forget(*_PIPELINE_TYPES)
            self._outdated, self._synced = set(), set()
        if address.type is types.PIPELINES and names_clone(address):
            found = self._clone(address)
        elif address.type is types.STAGINGS:
            assert address.parent is not None
            found = self._staging(address.parent.address)
        elif address.type is types.CHILD_PIPELINES:
            found = self._child(address)
        else:
            found = self._only(address)
        if found is None:
            self._require_free(address)
        return found and self._stored(address.type, found, address)

    def find_by_id(self, resource_type: ResourceType, resource_id: str) -> Stored | None:
        if resource_type is types.DIRECTORS and resource_id in self._new_directors:
            # Its address is among its facts, which the answer to its creation may lack.
            self._listings.put(resource_type, self._get(resource_type, resource_id))
            self._new_directors.remove(resource_id)
        found = self._listings.of(resource_type).by_id.get(resource_id)
        return found and self._stored(resource_type, found)

    def find_by_claim(self, resource_type: ResourceType, claim: str) -> list[Stored]:
        found = self._listings.of(resource_type).claiming(claim)
        return [self._stored(resource_type, each) for each in found]

    def find_all(self, resource_type: ResourceType) -> list[Stored]:
        if resource_type.is_action:
            return []
        found = self._listings.of(resource_type).by_id.values()
        everything = [self._stored(resource_type, each) for each in found]
        return [each for each in everything if each.address.parent or not resource_type.parent_name]

    def provider_type(self, provider_id: str) -> str | None:
        items = self._items("providers.list", "provider", ("id", "type"))
        return {str(each["id"]): str(each["type"]) for each in items}.get(provider_id)

    def how_to_add(self, address: Address) -> str:
        return f"Create it at {self._http.label} first, or declare it without 'existing'."

    def _get(self, resource_type: ResourceType, resource_id: str, **query: str) -> Received:
        route_name = f"{resource_type.short_name}.get"
        body = self._http.call(route_name, path={"id": resource_id}, query=query, is_read=True)
        return self._listings.read(resource_type, route_name, body)

    def _stored(
        self, resource_type: ResourceType, found: Received, address: Address | None = None
    ) -> Stored:
        properties = self._masker.properties(resource_type, found.name, found.properties)
        if address is None:
            parent = None
            if resource_type.parent_name and found.parent_id:
                parent_type = types.RESOURCE_TYPES[resource_type.parent_name]
                parent = self.find_by_id(parent_type, found.parent_id)
            address = Address(resource_type, self._masker.name(found.name), parent)
        return Stored(found.id, address, properties, found.facts)

    def _main_of(self, pipeline: Address) -> Received | None:
        return self._only(Address(types.PIPELINES, pipeline.name))

    def _staging(self, pipeline: Address) -> Received | None:
        main = self._main_of(pipeline)
        stagings = main and self._listings.of(types.STAGINGS).named("staging", main.id)
        return stagings[0] if stagings else None

    def _clone(self, pipeline: Address) -> Received | None:
        main = self._main_of(pipeline)
        if main is None or self._staging(pipeline) is None:
            return None
        return self._get(types.PIPELINES, main.id, **clone_query(self._http))

    def _child(self, address: Address) -> Received | None:
        assert address.parent is not None
        if not names_clone(address.parent.address):
            return self._only(address, address.parent.id)
        staged = self._listings.of(address.type, staged=True)
        if own := staged.named(_text(address), address.parent.id):
            return own[0]
        # A clone shares the children that were not written to it.
        main = self._main_of(address.parent.address)
        return main and self._only(address, main.id)

    def _only(self, address: Address, parent_id: str | None = None) -> Received | None:
        """Return the one resource at the address, and refuse a name that several share."""
        found = self._listings.of(address.type).named(_text(address), parent_id)
        # Two routes share a name when the names of their ends hold a '/'.
        if len(found) > 1 and address.type is not types.QUICK_ROUTES:
            raise name_shared(address, [each.id for each in found])
        return found[0] if found else None

    def _require_free(self, address: Address) -> None:
        """Refuse a name that no resource has, yet that the tenant would not let one take."""
        if address.type in (types.PIPELINES, types.CHILD_PIPELINES):
            self._require_no_pending_commit(address)
        elif address.type is types.PACKS:
            offered = [each["name"] for each in self._items("hub.list", "pack", ("name",))]
            if offered and reveal_all(address.name) not in offered:
                raise OperationError(
                    content_codes.PACK_NOT_AVAILABLE.id,
                    f"The Content Hub has no pack {brief(address.name)}. Check its key there.",
                )

    def _require_no_pending_commit(self, address: Address) -> None:
        pipeline = address.parent.address if address.parent else address
        place = (
            reveal_all(address.name),
            reveal_all(pipeline.name) if address.parent else None,
            "staging" if names_clone(pipeline) else "main",
        )
        for commit in self._items("commits.list", "commit", _COMMIT_KEYS):
            if (commit["name"], commit["parent"], commit["stage"]) != place:
                continue
            scrub = self._http.masker.scrub
            commit_id, author = scrub(str(commit["id"])), scrub(str(commit["author"]))
            self._caller = self._caller or self.identify().caller
            is_stale, is_own = bool(commit["stale"]), author == scrub(self._caller)
            refuse_if_reserved(address, commit_id, author, is_stale=is_stale, is_own=is_own)

    def _items(self, route: str, group: str, keys: Iterable[str]) -> list[dict[str, Any]]:
        """The items of a listing under our own keys, whatever the rows of `group` call them."""
        if route in self._items_by_route:
            return self._items_by_route[route]
        names = {key: self._http.profile.field(f"{group}.{key}") for key in keys}
        found = []
        try:
            for each in self._http.pages(route):
                with self._http.reading(route, each):
                    if not isinstance(each, dict) or not each.keys() >= set(names.values()):
                        raise ShapeError(f"an item lacks one of {', '.join(names.values())}")
                found.append({key: each[name] for key, name in names.items()})
        except StatusError as error:
            if route not in _OPTIONAL_ROUTES or error.status not in (403, 404):
                raise
        self._items_by_route[route] = found
        return found


def _names(address: Address) -> tuple[str, ...]:
    above = _names(address.parent.address) if address.parent else ()
    return *above, _text(address)


def _text(address: Address) -> str:
    return well_formed(str(reveal_all(address.name)))
