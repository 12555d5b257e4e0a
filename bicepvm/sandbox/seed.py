"""Adds a resource to a sandbox without a template."""

import re
from collections.abc import Mapping

from bicepvm.catalog.resource_types import CLUSTERS, DEVICES, STAGINGS, VAULT_SECRETS, require_type
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import desired_state, requested_properties, with_secrets_as
from bicepvm.deploy.tenant import Address, Stored
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.budget import EvaluationError
from bicepvm.model.conformance import find_mismatch
from bicepvm.model.plain import from_plain
from bicepvm.model.values import EMPTY_OBJECT, Object, conceal
from bicepvm.sandbox import surroundings
from bicepvm.sandbox.store import Store

_AGENTS = "agents"
_OTHER_KINDS = (_AGENTS, *surroundings.SURROUNDINGS)
_AGENT_FACTS = {"managedBy": "agent"}

# What a resource made in the console would have, and templates tend to read.
_DEFAULTS: dict[str, dict[str, object]] = {
    "directors": {"mode": "managed", "status": "active"},
    "pipelines": {"content": "processors: []\n"},
    "pipelines/children": {"content": "processors: []\n"},
}


def describe(kind: str) -> tuple[str, str]:
    """The type and the noun of what `add` makes."""
    if kind in surroundings.SURROUNDINGS:
        return kind, surroundings.SURROUNDINGS[kind].noun
    resource_type = _resource_type(kind)
    return resource_type.name, "agent" if kind == _AGENTS else resource_type.noun


def _resource_type(kind: str) -> ResourceType:
    try:
        return DEVICES if kind == _AGENTS else require_type(kind)
    except InputError as error:
        raise InputError(f"{error} A sandbox also takes {', '.join(_OTHER_KINDS)}.") from None


def add(
    store: Store,
    catalog: Catalog,
    type_name: str,
    name: str,
    parent: str | None,
    given: Mapping[str, object] | None,
    *,
    duplicate: bool = False,
) -> str:
    """Add a resource and return its id. Adding what is there already changes nothing."""
    if duplicate and describe(type_name)[0] not in (CLUSTERS.name, VAULT_SECRETS.name):
        raise InputError("Only clusters and vault secrets can share a name. Leave out --duplicate.")
    if type_name in surroundings.SURROUNDINGS:
        return surroundings.add(store, type_name, name, parent, given or {})
    resource_type, is_agent = _resource_type(type_name), type_name == _AGENTS
    if resource_type.is_action:
        raise InputError(f"{resource_type.name} is an action, which leaves nothing to add.")
    rule = resource_type.name_rule
    if not name or (rule and not re.fullmatch(rule.pattern, name)):
        raise InputError(
            f"The name '{name}' is refused: {rule.wording if rule else 'it is empty'}."
        )
    defaults = {"type": "windows"} if is_agent else {}
    properties = _properties(catalog, resource_type, {**defaults, **(given or {})})
    address = Address(resource_type, name, _parent(store, resource_type, parent))
    with store.database.transaction():
        found = [] if duplicate else store.named(address)
        if found and given:
            raise InputError(
                f"The sandbox has the {resource_type.noun} '{name}' already. "
                "Change its properties by deploying a template."
            )
        if found and is_agent and found[0].facts != _AGENT_FACTS:
            raise InputError(f"The sandbox's device '{name}' is no agent. Choose another name.")
        if found:
            return found[0].id
        if resource_type is STAGINGS and address.parent is not None:
            properties = address.parent.properties
        added = store.insert(address, properties)
        return (store.set_facts(added, _AGENT_FACTS) if is_agent else added).id


def _parent(store: Store, resource_type: ResourceType, name: str | None) -> Stored | None:
    if resource_type.parent_name is None:
        if name is not None:
            raise InputError(f"{resource_type.a_noun} has no parent. Leave out --parent.")
        return None
    if name is None:
        raise InputError(f"{resource_type.a_noun} belongs to a pipeline. Name it with --parent.")
    return surroundings.find_pipeline(store, name)


def _properties(
    catalog: Catalog, resource_type: ResourceType, given: Mapping[str, object]
) -> Object:
    try:
        requested = requested_properties(resource_type, from_plain(given))
    except EvaluationError as error:
        raise InputError(f"The properties cannot be used. {error}") from None
    assert requested is not None
    for key, value in requested.entries.items():
        declared = resource_type.find(key)
        if declared is None and not resource_type.open_body:
            hint = did_you_mean(close_matches(key, resource_type.properties))
            raise InputError(f"{resource_type.a_noun} has no property '{key}'.{hint}")
        if declared and value is not None and (problem := find_mismatch(value, declared.type)):
            raise InputError(f"{resource_type.a_noun} refuses this: {problem.text((key,))}.")
    defaults = from_plain(_DEFAULTS.get(resource_type.short_name, {}))
    assert isinstance(defaults, Object)
    state = desired_state(
        catalog, resource_type, Object(defaults.entries | requested.entries), EMPTY_OBJECT
    )
    return with_secrets_as(catalog, resource_type, state, conceal)
