"""Permissions and features: those that roles and editions give, and those that a template needs.

The specification names only a few keys. The others follow their pattern, COMPONENT_ACTION.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.desired import given
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.tenant import Identity, Remote, Stored, Tenant
from bicepvm.diagnostics import operation_codes as codes
from bicepvm.diagnostics.diagnostic import InputError, locate
from bicepvm.diagnostics.finding import Finding
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Unknown
from bicepvm.text import Span

DEPLOYMENT_READ = "DEPLOYMENT_READ"
COMMIT_MERGE = "PIPELINE_COMMIT_MERGE"

# What an edition must have, by the type's short name.
FEATURES = {
    "clusters": "cluster",
    "quickRoutes": "routes.quick",
    "advancedRoutes": "routes.advanced",
    "contentHub/packs": "content_hub.access",
}


class Needs(NamedTuple):
    """The permissions and features that a template needs, each with its first resource."""

    permissions: dict[str, Instance]
    features: dict[str, Instance]


def read_permission(resource_type: ResourceType) -> str:
    return f"{component_of(resource_type)}_READ"


def may_read(identity: Identity, resource_type: ResourceType) -> bool:
    return holds(identity, read_permission(resource_type))


def in_edition(identity: Identity, resource_type: ResourceType) -> bool:
    feature = FEATURES.get(resource_type.short_name)
    return feature is None or identity.features is None or feature in identity.features


def holds(identity: Identity, permission: str) -> bool:
    """Whether the caller has it. A tenant that cannot tell is left to refuse the request."""
    return identity.permissions is None or permission in identity.permissions


def needs_of(instances: list[Instance], *, to_deploy: bool) -> Needs:
    needs = Needs({}, {})
    for instance in (each for each in instances if each.deploys is not False):
        needs.permissions.setdefault(read_permission(instance.type), instance)
        if to_deploy and not instance.symbol.existing:
            for key in _to_write(instance):
                needs.permissions.setdefault(key, instance)
        if feature := FEATURES.get(instance.type.short_name):
            needs.features.setdefault(feature, instance)
    return needs


def authorized(prepared: Prepared, *, to_deploy: bool) -> Prepared:
    """The same, or refused with everything that its caller lacks."""
    rehearsal = prepared.rehearsal
    if rehearsal is None:
        return prepared
    findings = list(_lacking(prepared.tenant, needs_of(prepared.selected, to_deploy=to_deploy)))
    if not findings:
        return prepared
    found = locate(findings, rehearsal.template.source, prepared.secrets)
    return prepared._replace(diagnostics=[*prepared.diagnostics, *found], rehearsal=None)


def _lacking(identity: Identity, needs: Needs) -> Iterator[Finding]:
    if identity.access_fault:
        yield codes.ACCESS_UNCHECKED.at(Span(0, 0), reason=identity.access_fault)
        return
    for key, instance in needs.permissions.items():
        if not holds(identity, key):
            yield codes.LACKS_PERMISSION.at(instance.symbol.node, key=key, symbol=instance.label)
    for key, instance in needs.features.items():
        if identity.features is not None and key not in identity.features:
            yield codes.LACKS_FEATURE.at(instance.symbol.node, key=key, symbol=instance.label)


@cache
def component_of(resource_type: ResourceType) -> str:
    """The start of a type's permission keys: `QUICK_ROUTE` for `quickRoutes`."""
    singular = resource_type.short_name.partition("/")[0].removesuffix("s")
    return re.sub(r"(?=[A-Z])", "_", singular).upper()


def _to_write(instance: Instance) -> Iterator[str]:
    component, type_name = component_of(instance.type), instance.type.short_name
    yield from (f"{component}_CREATE", f"{component}_EDIT")
    if type_name in ("pipelines", "pipelines/children"):
        # A child's commit is left pending with its pipeline's.
        pipeline = instance if type_name == "pipelines" else instance.parent
        if not isinstance(pipeline, Instance) or given(pipeline, "review") is not True:
            yield COMMIT_MERGE
    elif type_name == "pipelines/stagings/syncs":
        ends = given(instance, "endStaging")
        if ends is True or isinstance(ends, Unknown):
            yield "PIPELINE_DELETE"
    elif type_name == "contentHub/packs":
        yield "PIPELINE_CREATE"


def _keys(*actions: str) -> frozenset[str]:
    components = map(component_of, RESOURCE_TYPES.values())
    return frozenset(f"{each}_{action}" for each in components for action in actions)


_READER = _keys("READ") | {DEPLOYMENT_READ}
_WRITER = _READER | _keys("CREATE", "EDIT") | {COMMIT_MERGE}
_EVERYTHING = _WRITER | _keys("DELETE")
_ROLES = {"user": _READER, "contributor": _WRITER, "admin": _EVERYTHING, "owner": _EVERYTHING}

_ENTERPRISE = frozenset(FEATURES.values())
_UNCLUSTERED = _ENTERPRISE - {FEATURES["clusters"]}
_EDITIONS = {"basic": _UNCLUSTERED, "standard": _UNCLUSTERED, "enterprise": _ENTERPRISE}


def permissions_of(role: str | Iterable[str]) -> frozenset[str]:
    """What these roles and keys grant. In a string, commas part them. Raises `InputError`."""
    granted: set[str] = set()
    for word in map(str.strip, role.split(",") if isinstance(role, str) else role):
        if word.lower() in _ROLES:
            granted |= _ROLES[word.lower()]
        elif word.upper() in _EVERYTHING:
            granted.add(word.upper())
        else:
            close = get_close_matches(word.upper(), sorted(_EVERYTHING), n=1)
            raise InputError(
                f"'{word}' is neither a role nor a permission. Use User, Contributor, Admin, "
                f"Owner, or keys such as {close[0] if close else 'DEVICE_READ'}, with commas."
            )
    return frozenset(granted)


def features_of(edition: str) -> frozenset[str]:
    if edition.lower() not in _EDITIONS:
        raise InputError(f"'{edition}' is not an edition. Use Basic, Standard or Enterprise.")
    return _EDITIONS[edition.lower()]


def take_inventory(tenant: Tenant, identity: Identity) -> tuple[list[Stored], list[str]]:
    """Every resource that the caller may read, and warnings that say what is left out."""
    types = [t for t in RESOURCE_TYPES.values() if not t.is_action and in_edition(identity, t)]
    readable = [each for each in types if may_read(identity, each)]
    if isinstance(tenant, Remote):
        tenant.prefetch(readable)
    resources = [resource for each in readable for resource in tenant.find_all(each)]
    hidden = [each.short_name for each in types if each not in readable]
    return resources, [f"You may not read {n}, so they are left out." for n in hidden]
