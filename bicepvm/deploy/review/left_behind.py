"""Finds what stays live though a template no longer deploys it. The backend deletes nothing.

The evidence that a resource was the template's is a false condition, the history, an earlier
commit, or that it is a route from or to a resource that the template writes.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bicepvm.catalog.resource_types import QUICK_ROUTES, RESOURCE_TYPES, VAULT_SECRETS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.history.records import Owners
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.reports import Caveat, CaveatKind, ChangeKind, LeftBehind
from bicepvm.deploy.review.inventory import Inventory, end_ids, place_of, route_types_of
from bicepvm.deploy.review.successors import Successors, state_of
from bicepvm.deploy.tenant import Stored
from bicepvm.model.values import HIDDEN_TEXT, UNKNOWN, marks_of, reveal_all
from bicepvm.text import listing

Key = tuple[ResourceType, str]


class _Candidate(NamedTuple):
    """A resource that may be left behind, with the evidence, and its symbol if that is known."""

    resource: Stored
    evidence: str
    symbol: str | None = None
    is_ignored: bool = False
    was_ours: bool = True


def key_of(resource: Stored) -> Key:
    return resource.address.type, resource.id


def can_be_passive(resource_type: ResourceType) -> bool:
    return "status" in resource_type.properties and resource_type is not VAULT_SECRETS


def left_behind(inventory: Inventory, resource: Stored, reason: str) -> LeftBehind:
    """The report of a resource, with what to do about one of its type."""
    place = inventory.place(resource)
    advice = "Delete it in the console."
    command: tuple[str, ...] = ()
    if place.type is QUICK_ROUTES:
        advice = "Delete it in the console, or retire one of its ends."
    elif can_be_passive(place.type):
        advice = "Retire it, and then delete it in the console."
        command = ("retire", place.type.short_name, place.name)
    return LeftBehind(
        type=place.type.name,
        name=place.name,
        id=resource.id,
        reason=reason,
        advice=advice,
        command=() if place.name == HIDDEN_TEXT else command,
    )


def types_to_read(prepared: Prepared, owners: Owners) -> set[ResourceType]:
    """The types among which the search will look."""
    written = {each.type for each in prepared.selected if not each.symbol.existing}
    owned = {name for (name, _), owner in owners.items() if owner.deployment == prepared.name}
    earlier = prepared.earlier.instances if prepared.earlier else []
    return {
        *route_types_of(written),
        *(RESOURCE_TYPES[name] for name in owned if name in RESOURCE_TYPES),
        *(each.type for each in earlier),
    }


class Search:
    """One search. `found` is what is left behind, and `caveats` say where it could not look."""

    def __init__(
        self,
        prepared: Prepared,
        assessments: list[Assessment],
        inventory: Inventory,
        owners: Owners,
    ) -> None:
        self._prepared, self._inventory, self._owners = prepared, inventory, owners
        self._assessments = assessments
        self._labels = prepared.rehearsal.written_labels if prepared.rehearsal else {}
        written = [each for each in assessments if not each.instance.symbol.existing]
        self._successors = Successors(written, inventory)
        self._planned = {
            key_of(each.current): state
            for each in written
            if each.current is not None and (state := state_of(each)) is not None
        }
        self._declared_ids = {key_of(each.current) for each in assessments if each.current}
        # Also by name: a staged pipeline is found as its clone, and one left out is not looked up.
        self._declared = {
            place_of(each.instance)
            for each in assessments
            if each.instance.deploys is not False or each.instance.is_left_out
        }
        self._unnamed = {each.instance.type for each in assessments if _has_no_name(each)}
        self._doubts: set[ResourceType] = set()
        candidates = self._candidates()
        self._routes: defaultdict[Key, list[Stored]] = defaultdict(list)
        for each in candidates.values():
            for end in inventory.ends(each.resource):
                self._routes[key_of(end)].append(each.resource)
        self.found = [self._report(each, candidates) for each in candidates.values()]
        self.caveats = [Caveat(CaveatKind.NOT_CHECKED, each) for each in self._gaps()]

    def _candidates(self) -> dict[Key, _Candidate]:
        """Each resource once, with its best evidence. Routes come last."""
        candidates: dict[Key, _Candidate] = {}
        for each in (*self._ignored(), *self._from_history(), *self._from_git(), *self._routed()):
            resource = each.resource
            if not self._is_declared(resource) and self._inventory.is_live(resource, self._planned):
                candidates.setdefault(key_of(resource), each)
        return dict(sorted(candidates.items(), key=lambda pair: pair[0][0] is QUICK_ROUTES))

    def _is_declared(self, resource: Stored) -> bool:
        if key_of(resource) in self._declared_ids:
            return True
        place = self._inventory.place(resource)
        if place in self._declared:
            return True
        if place.type in self._unnamed:
            self._doubts.add(place.type)
        return place.type in self._unnamed

    def _ignored(self) -> Iterator[_Candidate]:
        for each in self._assessments:
            if each.leftover is not None:
                label, why = each.instance.label, each.instance.ignored_because
                written = self._labels.get(label, label)
                evidence = f"'{written}' is not deployed, as {why}."
                yield _Candidate(each.leftover, evidence, label, is_ignored=True)

    def _from_history(self) -> Iterator[_Candidate]:
        name = self._prepared.name
        for (type_name, resource_id), owner in self._owners.items():
            resource_type = RESOURCE_TYPES.get(type_name)
            if owner.deployment != name or resource_type is None:
                continue
            if (resource_type, resource_id) in self._declared_ids:
                continue
            if found := self._inventory.by_id(resource_type, resource_id):
                evidence = f"An earlier deployment of '{name}' had it, and this one does not."
                yield _Candidate(found, evidence, owner.symbol)

    def _from_git(self) -> Iterator[_Candidate]:
        earlier = self._prepared.earlier
        if earlier is None:
            return
        gone = {place_of(each): each.label for each in earlier.instances}
        for resource_type in dict.fromkeys(p.type for p in gone if p not in self._declared):
            for each in self._inventory.all(resource_type).values():
                if symbol := gone.get(self._inventory.place(each)):
                    evidence = f"The template had it at {earlier.ref}, and does not now."
                    yield _Candidate(each, evidence, symbol)

    def _routed(self) -> Iterator[_Candidate]:
        for route_type in route_types_of(end for end, _ in self._planned):
            for route in self._inventory.all(route_type).values():
                ends = end_ids(route_type, route.properties).items()
                ours = [self._inventory.by_id(*end) for end in ends if end in self._planned]
                if names := [str(place_of(each)) for each in ours if each]:
                    evidence = f"The template declares its {listing(names)}, but not this route."
                    yield _Candidate(route, evidence, was_ours=False)

    def _report(self, candidate: _Candidate, candidates: dict[Key, _Candidate]) -> LeftBehind:
        resource = candidate.resource
        sentences = [candidate.evidence, *self._consequences(resource, candidate.symbol)]
        for end in self._inventory.ends(resource):
            # Without a history, the route is all that shows its other end to have been ours.
            if key_of(end) not in candidates and not self._is_declared(end):
                sentences.append(f"Its {place_of(end)} is not in the template either.")
                sentences += self._consequences(end, None)
        report = left_behind(self._inventory, resource, " ".join(sentences))
        if not candidate.was_ours:
            advice = f"{report.advice} If it is meant to stay, declare it, as existing if need be."
            return replace(report, advice=advice)
        return replace(report, symbol=candidate.symbol) if candidate.is_ignored else report

    def _consequences(self, resource: Stored, symbol: str | None) -> Iterator[str]:
        return self._successors.consequences(resource, symbol, self._routes[key_of(resource)])

    def _gaps(self) -> Iterator[str]:
        for resource_type, why in self._inventory.unread.items():
            yield f"{resource_type.a_noun} may be left behind: they cannot be listed. {why}"
        for each in sorted(self._doubts, key=lambda each: each.name):
            yield f"{each.a_noun} may be left behind: the template has one of unknown name."
        earlier = self._prepared.earlier
        if earlier is not None and earlier.problem:
            yield f"What the template had at {earlier.ref} may be left behind: {earlier.problem}"


def _has_no_name(assessment: Assessment) -> bool:
    """Whether it may be any resource of its type."""
    instance = assessment.instance
    if assessment.change is not ChangeKind.UNKNOWN and not instance.is_left_out:
        return False
    name = instance.name
    return bool(marks_of(name) & UNKNOWN) or not isinstance(reveal_all(name), str)
