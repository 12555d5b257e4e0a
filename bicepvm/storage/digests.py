"""How properties are stored: as JSON, with only a salted digest of each secret."""

import hmac
import json
from typing import Any

from bicepvm.deploy.tenant import Withheld
from bicepvm.model.paths import Path
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import Array, Object, Secret, Value, reveal_all


def digest_of(value: Value, salt: str) -> str:
    text = json.dumps(to_plain(reveal_all(value)), sort_keys=True)
    return hmac.digest(salt.encode(), text.encode(), "sha256").hex()


class Digest(Withheld):
    """A stored secret, which can be compared and not read."""

    __slots__ = ("digest", "salt")

    def __init__(self, digest: str, salt: str) -> None:
        super().__init__()
        self.digest = digest
        self.salt = salt

    def matches(self, value: Value) -> bool:
        return self.digest == stored_digest(value, self.salt)


def stored_digest(value: Value, salt: str) -> str:
    """The digest of a value that may have been read from a file, and so be one already."""
    return value.digest if isinstance(value, Digest) else digest_of(value, salt)


def encode(properties: Object, salt: str) -> tuple[str, str]:
    """The `properties` and `secrets` columns."""
    secrets: list[tuple[Path, str]] = []

    def without_secrets(value: Value, path: Path) -> Plain:
        if isinstance(value, Secret):
            secrets.append((path, stored_digest(value, salt)))
            return None
        if isinstance(value, Object) and value.marks:
            return {k: without_secrets(v, (*path, k)) for k, v in value.entries.items()}
        if isinstance(value, Array) and value.marks:
            return [without_secrets(v, (*path, i)) for i, v in enumerate(value.items)]
        return to_plain(value)

    return json.dumps(without_secrets(properties, ())), json.dumps(secrets)


def decode(properties: str, secrets: str, salt: str) -> Object:
    """Raises `ValueError` if the columns are not as `encode` wrote them."""
    try:
        data = json.loads(properties)
        for (*steps, last), digest in json.loads(secrets):
            holder = data
            for step in steps:
                holder = holder[step]
            holder[last] = Digest(digest, salt)
    except (LookupError, TypeError) as error:
        raise ValueError("a secret has no place") from error
    value = _value(data)
    if not isinstance(value, Object):
        raise ValueError("the properties are not an object")
    return value


def _value(data: Any) -> Value:
    if isinstance(data, dict):
        return Object({key: _value(item) for key, item in data.items()})
    if isinstance(data, list):
        return Array([_value(item) for item in data])
    scalar: Value = data
    return scalar
