"""Why a name that no resource has cannot be taken: a pending commit, or a pack not on offer."""

from typing import Any

from bicepvm.api.errors import StatusError
from bicepvm.api.http import Http
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PACKS, PIPELINES
from bicepvm.deploy.kinds.pipelines import names_clone
from bicepvm.deploy.name_refusals import refuse_if_reserved
from bicepvm.deploy.tenant import Address, OperationError
from bicepvm.diagnostics import content_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import reveal_all

_COMMIT_KEYS = ("id", "name", "parent", "stage", "author", "stale")


class Reservations:
    """Foresees which names a tenant will refuse. Where it cannot tell, the write is refused."""

    def __init__(self, http: Http) -> None:
        self._http = http
        self._listed: dict[str, list[dict[str, Any]]] = {}
        self._caller: str | None = None

    def forget(self) -> None:
        self._listed = {}

    def require_free(self, address: Address) -> None:
        if address.type in (PIPELINES, CHILD_PIPELINES):
            self._require_unreserved(address)
        elif address.type is PACKS:
            offered = [each["name"] for each in self._list("hub.list", "pack", ("name",))]
            if offered and reveal_all(address.name) not in offered:
                raise OperationError(
                    content_codes.PACK_NOT_AVAILABLE.id,
                    f"The Content Hub has no pack {brief(address.name)}. Check its key there.",
                )

    def _require_unreserved(self, address: Address) -> None:
        pipeline = address.parent.address if address.parent else address
        place = (
            reveal_all(address.name),
            reveal_all(pipeline.name) if address.parent else None,
            "staging" if names_clone(pipeline) else "main",
        )
        for commit in self._list("commits.list", "commit", _COMMIT_KEYS):
            if (commit["name"], commit["parent"], commit["stage"]) != place:
                continue
            commit_id, author = (
                self._http.masker.scrub(str(commit[key])) for key in ("id", "author")
            )
            is_own = self._is_caller(commit["author"])
            refuse_if_reserved(
                address, commit_id, author, is_stale=bool(commit["stale"]), is_own=is_own
            )

    def _is_caller(self, author: object) -> bool:
        self._caller = self._caller or self._http.identify().caller
        return self._http.masker.scrub(str(author)) == self._http.masker.scrub(self._caller)

    def _list(self, route_name: str, group: str, keys: tuple[str, ...]) -> list[dict[str, Any]]:
        """Each item under our own keys, whatever the rows of `group` call them."""
        if route_name not in self._listed:
            found = []
            names = {key: self._http.profile.field(f"{group}.{key}") for key in keys}
            try:
                for each in self._http.pages(route_name):
                    if not isinstance(each, dict) or not each.keys() >= set(names.values()):
                        why = f"an item lacks one of {', '.join(names.values())}"
                        raise self._http.unexpected(route_name, why, each)
                    found.append({key: each[name] for key, name in names.items()})
            except StatusError as error:
                if error.status not in (403, 404):
                    raise
            self._listed[route_name] = found
        return self._listed[route_name]
