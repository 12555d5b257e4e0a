"""Which parts of a resource's properties are secrets, and whether each came the right way."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bicepvm.catalog import settings
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog, Setting
from bicepvm.model import kinds
from bicepvm.model.paths import Path
from bicepvm.model.values import (
    BROKEN,
    RUNTIME,
    SECURE,
    Array,
    Compound,
    Object,
    Unknown,
    Value,
    kind_of,
    marks_of,
    reveal_all,
    unfold,
)

_REFERENCE = r"\$(?:secret|env)\{[^{}]+\}|\$\{\w+\}"


class Leaf(NamedTuple):
    """A scalar, or a whole secret. `is_certain`: no unknown condition could replace it."""

    path: Path
    value: Value
    is_secret: bool
    is_certain: bool


def settings_for(catalog: Catalog, resource_type: ResourceType, properties: Object) -> Setting:
    return catalog.settings_of(resource_type.settings, reveal_all(properties.get("type")))


def leaves(catalog: Catalog, resource_type: ResourceType, properties: Object) -> list[Leaf]:
    """The scalars and whole secrets in a resource's properties, by their paths inside those."""
    found: list[Leaf] = []
    for key, value in properties.entries.items():
        declared = resource_type.find(key)
        is_secret = declared is not None and declared.secret
        if is_secret or not isinstance(value, Compound):
            found.append(Leaf((key,), value, is_secret, True))
        else:
            is_inner = declared is not None and declared.name == "properties"
            holder = settings_for(catalog, resource_type, properties) if is_inner else None
            _collect(found, value, (key,), holder, is_certain=True)
    return found


def is_secret_setting(holder: Setting, key: str, value: Value) -> bool:
    return settings.member(holder, key).secret or _is_secret_anywhere(key, value)


def _is_secret_anywhere(key: str, value: Value) -> bool:
    return settings.is_always_secret(key) and bool(kind_of(value) & (kinds.STRING | kinds.INT))


def _collect(
    found: list[Leaf], value: Value, path: Path, holder: Setting | None, *, is_certain: bool
) -> None:
    """Add the leaves of a value that is no secret. `holder` is its setting, if it is one."""
    value = unfold(value)
    parts: Iterable[tuple[str | int | None, Value]]
    if isinstance(value, Object):
        parts = value.entries.items()
    elif isinstance(value, Array):
        parts = enumerate(value.items)
    elif isinstance(value, Unknown) and value.certain is not None:
        parts = [(None, value.certain)]
    elif isinstance(value, Unknown) and value.sample is not None:
        parts = [(0, value.sample)]
    elif isinstance(value, Unknown) and value.options:
        parts, is_certain = [(None, option) for option in value.options], False
    else:
        found.append(Leaf(path, value, False, is_certain))
        return
    for step, part in parts:
        member, is_secret = holder, False
        if holder is not None and isinstance(step, str):
            member = settings.member(holder, step)
            is_secret = member.secret or _is_secret_anywhere(step, part)
        deeper = path if step is None else (*path, step)
        if is_secret or not isinstance(part, Compound):
            found.append(Leaf(deeper, part, is_secret, is_certain))
        else:
            _collect(found, part, deeper, member, is_certain=is_certain)


def is_empty(value: Value) -> bool:
    """Whether a secret is empty, which means that the stored one is kept."""
    known = reveal_all(value)
    return known is None or known == "" or (isinstance(known, Array | Object) and not known.size)


def _holds_nothing(value: Value) -> bool:
    known = reveal_all(value)
    if isinstance(known, Array | Object):
        parts = known.items if isinstance(known, Array) else known.entries.values()
        return all(map(_holds_nothing, parts))
    return is_empty(known)


def is_reference(value: Value) -> bool:
    """Whether it is `$secret{…}`, `$env{…}` or `${NAME}`, which a director resolves."""
    return isinstance(value, str) and re.fullmatch(_REFERENCE, value) is not None


def plain_secret_risk(value: Value, *, allow_references: bool) -> bool | None:
    """True if the value did not come through a secure parameter, None if that depends."""
    if isinstance(value, Unknown) and value.options:
        risks = {
            plain_secret_risk(each, allow_references=allow_references) for each in value.options
        }
        return risks.pop() if len(risks) == 1 else None
    if marks_of(value) & (SECURE | RUNTIME | BROKEN) or _holds_nothing(value):
        return False
    return not (allow_references and is_reference(value))
