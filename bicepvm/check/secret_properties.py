"""Which parts of a resource's properties are secrets, and whether each came the right way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.catalog import settings
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Setting
from bicepvm.model import kinds
from bicepvm.model.paths import Path
from bicepvm.model.values import (
    BROKEN,
    RUNTIME,
    SECURE,
    Array,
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


def settings_for(resource_type: ResourceType, properties: Object) -> Setting:
    return settings.settings_of(resource_type.settings, reveal_all(properties.get("type")))


def leaves(resource_type: ResourceType, properties: Object) -> list[Leaf]:
    """Paths start inside `properties`."""
    found: list[Leaf] = []
    for key, value in properties.entries.items():
        declared = resource_type.find(key)
        if declared is not None and declared.secret:
            _collect(found, value, (key,), None, is_secret=True, is_certain=True)
        else:
            is_inner = declared is not None and declared.name == "properties"
            holder = settings_for(resource_type, properties) if is_inner else None
            _collect(found, value, (key,), holder, is_secret=False, is_certain=True)
    return found


def may_have_secrets(resource_type: ResourceType, properties: Object) -> bool:
    """Whether one of these properties is a secret, holds some, or decides which they are."""
    declared = filter(None, map(resource_type.find, properties.entries))
    return any(each.secret or each.name in ("properties", "type") for each in declared)


def is_secret_setting(holder: Setting, key: str, value: Value) -> bool:
    if settings.member(holder, key).secret:
        return True
    return settings.is_always_secret(key) and bool(kind_of(value) & (kinds.STRING | kinds.INT))


def _collect(
    found: list[Leaf],
    value: Value,
    path: Path,
    holder: Setting | None,
    *,
    is_secret: bool,
    is_certain: bool,
) -> None:
    """`holder` describes the value if it is within the inner `properties`."""
    if not is_secret:
        value = unfold(value)
        parts = list(_parts(value)) if isinstance(value, Array | Object | Unknown) else None
        for step, part, is_sure in parts or ():
            member, secret = holder, False
            if holder is not None and isinstance(step, str):
                member, secret = (
                    settings.member(holder, step),
                    is_secret_setting(holder, step, part),
                )
            deeper = path if step is None else (*path, step)
            _collect(
                found, part, deeper, member, is_secret=secret, is_certain=is_certain and is_sure
            )
        if parts or isinstance(value, Array | Object):
            return
    found.append(Leaf(path, value, is_secret, is_certain))


def _parts(value: Array | Object | Unknown) -> Iterator[tuple[str | int | None, Value, bool]]:
    if isinstance(value, Array):
        yield from ((index, item, True) for index, item in enumerate(value.items))
    elif isinstance(value, Object):
        yield from ((key, item, True) for key, item in value.entries.items())
    elif value.certain is not None:
        yield None, value.certain, True
    elif value.sample is not None:
        yield 0, value.sample, True
    else:
        yield from ((None, option, False) for option in value.options)


def is_empty(value: Value) -> bool:
    """An empty secret keeps the stored one."""
    known = reveal_all(value)
    return known is None or known == "" or (isinstance(known, Array | Object) and not known.size)


def _holds_nothing(value: Value) -> bool:
    known = reveal_all(value)
    if isinstance(known, Array | Object):
        return all(_holds_nothing(part) for _, part, _ in _parts(known))
    return is_empty(known)


def is_reference(value: Value) -> bool:
    """`$secret{…}`, `$env{…}` or `${NAME}`, which a director resolves."""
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
