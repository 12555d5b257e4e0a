"""Completes a what-if with all that its writes do not say."""

from collections.abc import Iterator
from dataclasses import replace

from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.diff import ROOT, Difference
from bicepvm.deploy.history.records import Owners
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.reports import Caveat, CaveatKind, Change, WhatIf
from bicepvm.deploy.review.inventory import Inventory, place_of
from bicepvm.deploy.review.left_behind import Search, types_to_read
from bicepvm.deploy.review.unmanaged import find_unmanaged
from bicepvm.deploy.review.wording import Words
from bicepvm.deploy.tenant import Tenant
from bicepvm.deploy.whatif import Forecast, forecast
from bicepvm.model.paths import path_text


def reviewed_forecast(prepared: Prepared, tenant: Tenant, owners: Owners) -> Forecast:
    """The forecast, with names for its ids, its unmanaged properties and what is left behind."""
    inventory, one_off = Inventory(tenant, prepared.tenant), prepared.one_off
    also_read = () if one_off else inventory.readable(types_to_read(prepared, owners))
    lookups = forecast(prepared, tenant, also_read)
    if prepared.rehearsal is None:
        return lookups
    if one_off is None:
        search = Search(prepared, lookups.assessments, inventory, owners)
        left, caveats = search.found, [*search.caveats, *_uncompared(lookups.assessments)]
    else:
        left, caveats = one_off
    words = Words(lookups.assessments, inventory)
    changes = []
    for change, assessment in zip(lookups.whatif.changes, lookups.assessments, strict=True):
        unmanaged = [] if one_off else list(find_unmanaged(assessment, words))
        changes.append(replace(_worded(change, assessment, words), unmanaged=unmanaged))
    whatif = replace(lookups.whatif, changes=changes, left_behind=left, caveats=caveats)
    return lookups._replace(whatif=whatif)


def with_review_of(served: WhatIf, reviewed: WhatIf) -> WhatIf:
    """A server's what-if, with what our own review of the same template has found."""
    own = {each.symbol: each for each in reviewed.changes}
    changes = []
    for change in served.changes:
        if change.symbol in own:
            same = {(each.path, each.kind): each for each in own[change.symbol].delta}
            deltas = [same.get((each.path, each.kind), each) for each in change.delta]
            # Ours has the wording, and counts only where it says the same.
            deltas = [a if a == b else b for a, b in zip(deltas, change.delta, strict=True)]
            ours = own[change.symbol]
            change = replace(change, path=ours.path, delta=deltas, unmanaged=ours.unmanaged)
        changes.append(change)
    return replace(
        served, changes=changes, left_behind=reviewed.left_behind, caveats=reviewed.caveats
    )


def _worded(change: Change, assessment: Assessment, words: Words) -> Change:
    resource_type = assessment.instance.type
    # The items of a set whose ids are unknown share a path, and keep their order.
    by_path: dict[str, list[Difference]] = {}
    for each in reversed(assessment.differences):
        by_path.setdefault(each.path, []).append(each)
    deltas = [
        replace(each, wording=words.of(resource_type, by_path[each.path].pop()))
        if by_path.get(each.path)
        else each
        for each in change.delta
    ]
    return replace(change, delta=deltas)


def _uncompared(assessments: list[Assessment]) -> Iterator[Caveat]:
    for each in assessments:
        for path in each.uncompared:
            yield Caveat(
                CaveatKind.NOT_CHECKED,
                f"{path_text((ROOT, *path))} of {place_of(each.instance)} is made with a secure "
                "value that is not set, so it is not compared.",
            )
