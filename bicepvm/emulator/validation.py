"""The checks that a deployment makes of a resource, made of a request's body."""

import re

from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import desired_state, requested_properties, with_secrets_as
from bicepvm.deploy.diff import Sameness
from bicepvm.deploy.tenant import OperationError, Stored, Withheld
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.conformance import brief, find_mismatch
from bicepvm.model.values import EMPTY_OBJECT, Array, Object, Value, conceal


def invalid(message: str) -> OperationError:
    return OperationError(operation_codes.TEMPLATE_INVALID.id, message)


def require_valid_name(resource_type: ResourceType, name: str) -> None:
    rule = resource_type.name_rule
    if rule and not re.fullmatch(rule.pattern, name):
        raise invalid(f"The name is refused: {rule.wording}.")


def new_state(
    catalog: Catalog, resource_type: ResourceType, given: Object, current: Stored | None
) -> Object:
    """The whole state to store, with its secrets concealed. Raises `OperationError`."""
    stored = current.properties if current else EMPTY_OBJECT
    requested = requested_properties(resource_type, _with_blanks_withheld(given, stored))
    assert requested is not None
    if requested.get("type") is None and stored.get("type") is not None:
        # Which settings are secret depends on it.
        requested = Object(requested.entries | {"type": stored.get("type")})
    # Concealed first, so that no message below can quote one.
    requested = with_secrets_as(catalog, resource_type, requested, _concealed)
    _require_fit(resource_type, requested)
    if current is None and (missing := resource_type.missing_to_create(requested)):
        raise invalid(f"{resource_type.a_noun} cannot be created without '{missing[0]}'.")
    dropped: dict[str, Value] = {
        key: None
        for key, value in stored.entries.items()
        if requested.spelling(key) is None and not isinstance(value, Withheld)
    }
    state = desired_state(catalog, resource_type, Object(requested.entries | dropped), stored)
    _require_fixed_kept(resource_type, stored, state)
    return state


def _concealed(value: Value) -> Value:
    return value if isinstance(value, Withheld) else conceal(value)


def _with_blanks_withheld(new: Value, old: Value) -> Value:
    """A secure value in an ordinary property is read as empty too, and may be sent back so."""
    if new == "" and isinstance(old, Withheld):
        return Withheld()
    if isinstance(new, Object) and isinstance(old, Object) and old.marks:
        return Object({k: _with_blanks_withheld(v, old.get(k)) for k, v in new.entries.items()})
    if isinstance(new, Array) and isinstance(old, Array) and old.marks:
        pairs = map(_with_blanks_withheld, new.items, old.items)
        return Array([*pairs, *new.items[len(old.items) :]])
    return new


def _require_fit(resource_type: ResourceType, requested: Object) -> None:
    noun = resource_type.a_noun
    for key, value in requested.entries.items():
        declared = resource_type.find(key)
        if declared is None and not resource_type.open_body:
            hint = did_you_mean(close_matches(key, resource_type.properties))
            raise invalid(f"{noun} has no property {brief(key)}.{hint}")
        if declared is None or isinstance(value, Withheld):
            continue
        if problem := find_mismatch(value, declared.type):
            raise invalid(f"{noun} refuses this: {problem.text((key,))}.")
    for key, declared in resource_type.properties.items():
        if declared.required and requested.get(key) is None:
            raise invalid(f"{noun} needs '{key}'.")


def _require_fixed_kept(resource_type: ResourceType, stored: Object, state: Object) -> None:
    for key, declared in resource_type.properties.items():
        old, new = stored.get(key), state.get(key)
        if declared.create_only and old is not None and not Sameness().is_same(old, new):
            raise invalid(
                f"'{key}' is fixed once the {resource_type.noun} is created. Leave it as it is."
            )
