"""A tenant behind the REST API's resource routes, for our own engine to deploy to."""

import threading

from bicepvm.api.bodies import Received, ShapeError, directing_address, request_body
from bicepvm.api.http import Http
from bicepvm.api.replies import LostReplyError, RefusedError, UnexpectedReplyError
from bicepvm.api.rest_reader import RestReader
from bicepvm.catalog import resource_types as types
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import with_secrets_as
from bicepvm.deploy.diff import Comparison
from bicepvm.deploy.kinds.claims import claims_of, text_of
from bicepvm.deploy.kinds.fleet import without_devices
from bicepvm.deploy.kinds.pipelines import OWN_PENDING, names_clone
from bicepvm.deploy.tenant import OperationError, Outcome, Stored, TenantError, Withheld, Write
from bicepvm.model.masking import secret_texts
from bicepvm.model.values import Value, reveal_all

_MOST_SENDS = 3
_LOOKS = 3
# The refusals that are left out are about the caller or the server.
_ABOUT_THE_RESOURCE = set(range(400, 500)) - {401, 403, 405, 407, 408, 413, 429}
# A device that joins a group of one type leaves those of the other.
_RIVALS = {types.DATASETS: types.PROFILES, types.PROFILES: types.DATASETS}
_FOUND_WRITTEN = "The answer to this write was lost, and a lookup found it written."
_KEY_LOST = "Its API key was in that answer: make a new one in the console."
_LOOK_FIRST = (
    "It may have been carried out, so it was not sent again. A what-if shows what is left."
)


class _AnySecret(Withheld):
    """Stands for a stored secret in a comparison that leaves secrets aside."""

    __slots__ = ()

    def matches(self, value: Value) -> bool:
        return True


class RestTenant(RestReader):
    """A `Tenant` that sends one write at a time, and keeps its listings in step with them.

    A write whose answer was lost is looked up. Only an update is ever sent again.
    """

    def __init__(self, http: Http, catalog: Catalog) -> None:
        super().__init__(http, catalog)
        self._lock = threading.Lock()

    def write(self, write: Write) -> Outcome:
        self._http.masker.keep(*secret_texts(write.properties), *secret_texts(write.address.name))
        resource_type = write.address.type
        with self._lock:
            try:
                outcome = self._deliver(write)
            except TenantError as error:
                self._listings.forget(resource_type, _RIVALS.get(resource_type, resource_type))
                if isinstance(error, RefusedError) and error.status in _ABOUT_THE_RESOURCE:
                    raise OperationError(error.code, error.message) from None
                raise
            finally:
                if resource_type is types.SYNCS or _is_reviewed(write):
                    self._outdate(write.address)
            self._leave_rival_groups(write)
            return outcome

    def _leave_rival_groups(self, write: Write) -> None:
        """Do to the listing what the tenant has done. Listing it after each write is quadratic."""
        rival = _RIVALS.get(write.address.type)
        listing = self._listings.cached(rival) if rival else None
        if listing is None:
            return
        claims = claims_of(write.address.type, write.properties)
        groups = {each.id: each for c in claims for each in listing.claiming(text_of(c) or "")}
        devices = {device for (device,) in claims}
        for group in groups.values():
            listing.put(group._replace(properties=without_devices(group.properties, devices)))

    def _deliver(self, write: Write) -> Outcome:
        """Send a write until it is known to have arrived, or it is unsafe to send it again."""
        sends_left = _MOST_SENDS
        while True:
            try:
                return self._send(write)
            except (LostReplyError, UnexpectedReplyError) as error:
                lost = error
            except RefusedError as error:
                # What it conflicts with may be an earlier send, which arrived late.
                if sends_left == _MOST_SENDS or error.status != 409:
                    raise
                found, has_arrived = self._look_for(write)
                if found is None or not has_arrived:
                    raise
                return self._found_written(write, found)
            sends_left -= 1
            # Neither an action nor a pending commit leaves anything that a lookup would find.
            if write.address.type.is_action or _is_reviewed(write):
                raise LostReplyError(f"{lost} {_LOOK_FIRST}")
            try:
                found, has_arrived = self._look_for(write)
            except TenantError as error:
                raise LostReplyError(f"{lost} {_LOOK_FIRST} The lookup failed: {error}") from None
            if found is not None and has_arrived:
                return self._found_written(write, found)
            # Whatever came back, a gateway may yet deliver a create, which would be made twice.
            if found is None:
                raise LostReplyError(f"{lost} {_LOOK_FIRST}")
            if not sends_left:
                raise LostReplyError(
                    f"{lost} It was sent {_MOST_SENDS} times, and no lookup shows it."
                )

    def _found_written(self, write: Write, found: Stored) -> Outcome:
        """Return the outcome of a write whose answer was lost, but that a lookup shows."""
        outcome = Outcome(found)
        if write.current is None and self._would_change(write, found):
            # Someone else may have made it meanwhile.
            try:
                outcome = self._deliver(write._replace(current=found))
            except RefusedError as error:
                raise LostReplyError(f"{_FOUND_WRITTEN} Updating it failed: {error}") from None
        has_key = write.address.type is types.DIRECTORS and write.current is None
        warning = f"{_FOUND_WRITTEN} {_KEY_LOST}" if has_key else _FOUND_WRITTEN
        return outcome._replace(warnings=(warning, *outcome.warnings))

    def _look_for(self, write: Write) -> tuple[Stored | None, bool]:
        """The resource as it is now, and whether that shows the write."""
        for attempt in range(_LOOKS):
            self._http.back_off(attempt)
            self._listings.forget(write.address.type)
            found = self._target_of(write)
            if found is None:
                continue
            if write.current is None:
                return found, True
            # A change to secrets alone cannot be seen. Sending that again does no harm.
            if not self._would_change(write, write.current):
                break
            if not self._would_change(write, found):
                return found, True
        return found, False

    def _target_of(self, write: Write) -> Stored | None:
        resource_type = write.address.type
        # A quick route does not keep the name that it was sent with.
        edges = claims_of(resource_type, write.properties)
        if resource_type is types.QUICK_ROUTES and edges:
            return next(iter(self.find_by_claim(resource_type, text_of(edges[0]) or "")), None)
        return self.find(write.address)

    def _would_change(self, write: Write, stored: Stored) -> bool:
        """Whether a write differs from a resource in anything but its secrets."""
        catalog, resource_type = self._catalog, write.address.type
        before = with_secrets_as(catalog, resource_type, stored.properties, lambda _: _AnySecret())
        return bool(Comparison(catalog, resource_type, before, write.properties).differences)

    def _send(self, write: Write) -> Outcome:
        address, field = write.address, self._http.profile.field
        verb, path = "run" if address.type.is_action else "create", {}
        if write.current is not None:
            verb, path = "update", {"id": write.current.id}
        route_name = f"{address.type.short_name}.{verb}"
        if address.parent is not None:
            path["parentId"] = address.parent.id
        body = request_body(self._http.profile, write)
        query = {}
        if address.type is types.CHILD_PIPELINES:
            # A child's body has no place for its pipeline's directives.
            directives = directing_address(write).directives.entries.items()
            query = {
                field(f"query.{key}"): str(reveal_all(value)).lower() for key, value in directives
            }
        reply = self._http.call(route_name, path=path, query=query, body=body, is_read=False)
        with self._http.reading(route_name, reply):
            if not isinstance(reply, dict) or field("write.resource") not in reply:
                raise ShapeError(f"it has no '{field('write.resource')}'")
            written = self._listings.read(address.type, route_name, reply[field("write.resource")])
            warnings = reply.get(field("write.warnings")) or []
            outputs = reply.get(field("write.outputs")) or {}
            if not isinstance(warnings, list) or not isinstance(outputs, dict):
                raise ShapeError("its warnings or outputs are misshapen")
        self._remember(write, written)
        return Outcome(
            self._stored(address.type, written, address),
            tuple(self._http.masker.scrub(str(each)) for each in warnings),
            {name: str(value) for name, value in outputs.items()} or None,
        )

    def _remember(self, write: Write, written: Received) -> None:
        address = write.address
        if not _is_reviewed(write) and not address.type.is_action:
            # A merged write ends the caller's pending commits.
            facts = {key: fact for key, fact in written.facts.items() if key != OWN_PENDING}
            staged = names_clone(directing_address(write))
            self._listings.put(address.type, written._replace(facts=facts), staged=staged)
        if address.type is types.DIRECTORS and write.current is None:
            self._new_directors.add(written.id)


def _is_reviewed(write: Write) -> bool:
    return reveal_all(directing_address(write).directives.get("review")) is True
