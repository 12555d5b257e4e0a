"""How a tenant differs from its templates, in both directions. It writes nothing."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from bicepvm.deploy.access.permissions import authorized, take_inventory
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.diff import Difference
from bicepvm.deploy.history.records import Owners
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.reports import Change, ChangeKind, WhatIf
from bicepvm.deploy.review.edit_places import EditPlace, place_to_edit
from bicepvm.deploy.review.inventory import place_of
from bicepvm.deploy.review.review import reviewed_forecast
from bicepvm.deploy.tenant import Tenant
from bicepvm.deploy.whatif import Forecast

# An action runs on every deployment, so it says nothing of the tenant's state.
DRIFTED = (ChangeKind.CREATE, ChangeKind.MODIFY, ChangeKind.UNKNOWN)


@dataclass(frozen=True)
class Unmentioned:
    """A resource that no template mentions. `parent` is the name of its pipeline."""

    type: str
    name: str
    parent: str | None
    id: str


class Drifted(NamedTuple):
    """A declared resource that differs. Editing the `places` would accept the tenant's values."""

    change: Change
    places: list[EditPlace]


@dataclass(frozen=True)
class Drift:
    """One environment's drift: a `whatif`, or the `error` that kept it from being read."""

    environment: str
    whatif: WhatIf | None = None
    drifted: list[Drifted] = field(default_factory=list)
    unmentioned: list[Unmentioned] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None

    @property
    def has_drifted(self) -> bool:
        return bool(self.drifted or self.unmentioned or (self.whatif and self.whatif.left_behind))

    def to_json(self) -> dict[str, object]:
        whatif = self.whatif.to_json() if self.whatif else {}
        return {
            "name": self.environment,
            "tenant": whatif.get("tenant"),
            "error": self.error,
            **{
                key: whatif.get(key, [])
                for key in ("diagnostics", "changes", "leftBehind", "caveats")
            },
            "unmentioned": [asdict(each) for each in self.unmentioned],
            "warnings": self.warnings,
            "edits": [
                {"symbol": each.change.symbol, **place._asdict()}
                for each in self.drifted
                for place in each.places
            ],
        }


def find_drift(
    environment: str, templates: list[Prepared], tenant: Tenant, owners: Owners
) -> Drift:
    """Compare a tenant with templates that together describe it."""
    templates = [authorized(each, to_deploy=False) for each in templates]
    if any(each.rehearsal is None for each in templates):
        diagnostics = [found for each in templates for found in each.diagnostics]
        label = templates[0].tenant.label
        return Drift(environment, WhatIf(tenant=label, diagnostics=diagnostics, changes=[]))
    forecasts = [reviewed_forecast(each, tenant, owners) for each in templates]
    assessments = [each for lookups in forecasts for each in lookups.assessments]
    ids = {(each.instance.type.name, each.current.id) for each in assessments if each.current}
    # Also by name: a staged pipeline is found as its clone, and an ignored one is not looked up.
    places = {place_of(each.instance) for each in assessments}
    resources, warnings = take_inventory(tenant, templates[0].tenant)
    others = []
    for resource in resources:
        place = place_of(resource)
        if (place.type.name, resource.id) not in ids and place not in places:
            others.append(Unmentioned(place.type.name, place.name, place.parent, resource.id))
    drifted = [each for pair in zip(templates, forecasts, strict=True) for each in _drifted(*pair)]
    return Drift(
        environment, _joined([each.whatif for each in forecasts], ids), drifted, others, warnings
    )


def _joined(whatifs: list[WhatIf], declared: set[tuple[str, str]]) -> WhatIf:
    """As one. What one template leaves behind, another may declare."""
    left = {(each.type, each.id): each for whatif in whatifs for each in whatif.left_behind}
    return WhatIf(
        tenant=whatifs[0].tenant,
        diagnostics=list({str(d): d for each in whatifs for d in each.diagnostics}.values()),
        changes=[change for each in whatifs for change in each.changes],
        left_behind=[each for key, each in left.items() if key not in declared],
        caveats=list(dict.fromkeys(caveat for each in whatifs for caveat in each.caveats)),
    )


def _drifted(prepared: Prepared, lookups: Forecast) -> Iterator[Drifted]:
    for change, assessment in zip(lookups.whatif.changes, lookups.assessments, strict=True):
        if change.change in DRIFTED or change.unmanaged:
            yield Drifted(change, _places(prepared, change, assessment))


def _places(prepared: Prepared, change: Change, assessment: Assessment) -> list[EditPlace]:
    assert prepared.rehearsal is not None
    differences = list(assessment.differences) if change.change is ChangeKind.MODIFY else []
    if change.unmanaged or change.change is ChangeKind.CREATE:
        differences.append(Difference("", None, None))
    symbol = assessment.instance.symbol
    return sorted({place_to_edit(prepared.rehearsal, symbol, each) for each in differences})
