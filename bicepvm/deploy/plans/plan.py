"""A saved plan: the fingerprint of a what-if, which a later one must match."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from bicepvm import limits
from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template
from bicepvm.binding import symbols
from bicepvm.check.templates import check_with_values
from bicepvm.deploy.delta_masks import DeltaMasker
from bicepvm.deploy.history.redaction import Redaction
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.reports import Change, Delta, DeltaKind, WhatIf
from bicepvm.deploy.tenant import SANDBOX_LABEL, Identity
from bicepvm.diagnostics.diagnostic import InputError, secrets_by_source
from bicepvm.diagnostics.source_secrets import NO_SECRETS
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import Supplied
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.masking import SecretMasker
from bicepvm.model.plain import Plain, from_plain, to_plain
from bicepvm.model.values import HIDDEN, HIDDEN_TEXT, Array, Object, Value, marks_of
from bicepvm.project.config import Config
from bicepvm.project.files import file_identity
from bicepvm.text import Source, Span, listing, shorten

_NAMED_PATHS = 5


class PlannedChange(NamedTuple):
    """One resource's change. `delta` maps each path onto its value before and after."""

    type: str
    name: str | None
    change: str
    delta: dict[str, Plain]


class Plan(NamedTuple):
    """What a what-if showed, and for which inputs. `parameters` are as they may be shown.

    Those in `withheld` hold a secret, or come from one, and are never restored. Those in `typed`
    were given on the command line or at a prompt, and so win over a parameter file again.
    """

    file: str
    name: str
    template: str
    tenant_id: str
    tenant: str
    only: list[str]
    exclude: list[str]
    parameters: dict[str, Plain]
    withheld: list[str]
    typed: list[str]
    changes: dict[str, PlannedChange]


def plan_of(
    prepared: Prepared, whatif: WhatIf, *, file: str, only: list[str], exclude: list[str]
) -> Plan:
    rehearsal = prepared.rehearsal
    assert rehearsal is not None
    source = rehearsal.template.source
    secrets = prepared.secrets | secrets_by_source(whatif.diagnostics).get(source, NO_SECRETS)
    redaction, values = Redaction(rehearsal, secrets), rehearsal.parameters.values
    shown = {each.name: redaction.shown(value) for each, value in values.items()}
    return Plan(
        file=file,
        name=prepared.name,
        template=_digest_of(source, secrets.spans),
        tenant_id=prepared.tenant.id,
        tenant=prepared.tenant.label,
        only=only,
        exclude=exclude,
        parameters=shown,
        withheld=[
            each.name
            for each, value in values.items()
            if marks_of(value) & HIDDEN
            or types.is_secure(each.type)
            or shown[each.name] != to_plain(value)
        ],
        typed=[name for name, each in rehearsal.parameters.supplied.items() if each.is_text],
        changes={each.symbol: _planned(each, redaction.masker) for each in whatif.changes},
    )


def _planned(change: Change, masker: SecretMasker) -> PlannedChange:
    delta: dict[str, Plain] = {}
    for each in change.delta:
        path = masker.mask(each.path)
        # Items of a set whose ids are unknown or secret share a path.
        key = f"{path} ({len(delta) + 1})" if path in delta else path
        delta[key] = [masker.mask_data(each.before), masker.mask_data(each.after)]
    name = change.name and masker.mask(change.name)
    return PlannedChange(change.type, name, change.change.value, delta)


def _digest_of(source: Source, secrets: Iterable[Span]) -> str:
    """A template's digest, without its literal secrets so that guesses cannot be tested."""
    pieces, position = [], 0
    for start, end in sorted(secrets):
        pieces += [source.text[position:start], HIDDEN_TEXT]
        position = max(position, end)
    text = "".join([*pieces, source.text[position:]]).replace("\r\n", "\n")
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def restored(plan: Plan, template: Template, given: Mapping[str, Supplied]) -> dict[str, Supplied]:
    """The plan's parameter values, but for those given again, so that a change is noticed."""
    declared = {each.name for each in template.bindings.of_kind(symbols.PARAMETER)}
    return {
        name: Supplied(_value_of(name, value), "the plan")
        for name, value in plan.parameters.items()
        if name in declared and name not in plan.withheld
        if name not in given or (name in plan.typed and not given[name].is_text)
    }


def _value_of(name: str, saved: Plain) -> Value:
    with suppress(EvaluationError):
        value = from_plain(saved)
        if not isinstance(value, Array | Object) or value.size <= limits.VALUE_ITEMS:
            return value
    raise InputError(
        f"The plan is damaged, or was edited: no template can hold its value of '{name}'. "
        "Plan again with whatif --out."
    )


def _is_planned(
    plan: Plan, template: Template, given: Mapping[str, Supplied], config: Config
) -> bool:
    """Whether the plan was made from this text, whatever its literal secrets were."""
    if plan.template == _digest_of(template.source, template.secrets.spans):
        return True
    # The digest also leaves out the secrets that only a check with the plan's values finds.
    values = {**given, **restored(plan, template, given)}
    missing = Missing.ERROR_UNLESS_SECURE
    checked = check_with_values(template, config, values, [], offline_context(), missing)
    # Plans of version 1 may have been saved before credentials in pipelines were left out.
    spans = (checked.secrets.spans, checked.secrets.outside_documents)
    return plan.template in (_digest_of(template.source, each) for each in spans)


def early_differences(
    plan: Plan, tenant: Identity, template: Template, given: Mapping[str, Supplied], config: Config
) -> Iterator[str]:
    """The differences that are known before any secret is asked for."""
    if not _is_planned(plan, template, given, config):
        yield f"The template {template.source.path} has changed."
    if (plan.tenant_id, _place(plan.tenant)) != (tenant.id, _place(tenant.label)):
        yield (
            f"The plan is for the tenant {plan.tenant} (id {plan.tenant_id}), "
            f"and this is {tenant.label} (id {tenant.id})."
        )


def _place(label: str) -> str:
    """A tenant's label, made the same for every spelling of a sandbox's path."""
    path = label.removeprefix(SANDBOX_LABEL)
    return label if path == label or "\0" in path else file_identity(path)


def masked_as_now(saved: Plan, rehearsal: Rehearsal) -> Plan:
    """The plan with the masks of a new one. An earlier bicepvm saved more in the clear."""
    masker, changes = DeltaMasker(rehearsal), {}
    for symbol, change in saved.changes.items():
        deltas = [_delta_of(path, sides) for path, sides in change.delta.items()]
        masked: dict[str, Plain] = {
            each.path: [each.before, each.after] for each in masker.deltas(symbol, deltas)
        }
        changes[symbol] = change._replace(delta=masked)
    parameters = {name: without_yaml_secrets(each) for name, each in saved.parameters.items()}
    return saved._replace(parameters=parameters, changes=changes)


def _delta_of(path: str, sides: Plain) -> Delta:
    before, after = sides if isinstance(sides, list) and len(sides) == 2 else (None, sides)
    return Delta(path, DeltaKind.ADD if before is None else DeltaKind.CHANGE, before, after)


def differences(saved: Plan, now: Plan) -> Iterator[str]:
    if saved.name != now.name:
        yield f"The deployment's name was '{saved.name}', and is now '{now.name}'."
    for name, value in now.parameters.items():
        before = saved.parameters.get(name)
        if not _is_same(before, value):
            is_secret = name in saved.withheld or name in now.withheld
            how = "" if is_secret else f": it was {_brief(before)}, and is now {_brief(value)}"
            yield f"The parameter '{name}' differs{how}."
    for symbol in saved.changes | now.changes:
        if difference := _difference(saved.changes.get(symbol), now.changes.get(symbol)):
            yield f"'{symbol}' {difference}."


def _difference(old: PlannedChange | None, new: PlannedChange | None) -> str | None:
    if old is None or new is None:
        return "is not in the plan" if old is None else "is in the plan, but no longer here"
    if (old.type, old.name) != (new.type, new.name):
        return f"was named {_brief(old.name)}, and is now named {_brief(new.name)}"
    if old.change != new.change:
        return f"was planned as {old.change}, and is now {new.change}"
    paths = [p for p in old.delta | new.delta if not _is_same(old.delta.get(p), new.delta.get(p))]
    if len(paths) > _NAMED_PATHS:
        paths[_NAMED_PATHS:] = [f"{len(paths) - _NAMED_PATHS} more"]
    return f"would change differently, at {listing(paths)}" if paths else None


def _is_same(old: Plain, new: Plain) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_is_same(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_is_same, old, new))
    if isinstance(old, str) and isinstance(new, str) and old.strip("\r\n"):
        # Text that is only a line break is a delimiter, where the kind of break is the point.
        return old.replace("\r\n", "\n") == new.replace("\r\n", "\n")
    return type(old) is type(new) and old == new


def _brief(value: Plain) -> str:
    return shorten(json.dumps(value, ensure_ascii=False))
