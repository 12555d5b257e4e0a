"""The built-in roles and editions, as the permissions and features that they give."""

from collections.abc import Iterable
from difflib import get_close_matches

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.deploy.access.permissions import COMMIT_MERGE, DEPLOYMENT_READ, FEATURES, component_of
from bicepvm.diagnostics.diagnostic import InputError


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
