"""A resource before and after a deployment modified it, for a rollback. It has no secret."""

from collections.abc import Callable
from typing import NamedTuple

from bicepvm.deploy.desired import counterparts
from bicepvm.model.paths import Path, replaced
from bicepvm.model.plain import Plain, from_plain, to_plain
from bicepvm.model.values import HIDDEN, HIDDEN_TEXT, Array, Object, Secret, Value, marks_of

# In a template, an empty secure value means "keep what is stored".
KEEP = Secret("")


class SavedState(NamedTuple):
    """A resource's properties, with `***` at each of the `hidden` paths."""

    properties: dict[str, Plain]
    hidden: list[Path]

    def value(self) -> Object:
        """The properties, with `KEEP` for what is hidden."""
        state = from_plain(self.properties)
        for path in self.hidden:
            state = replaced(state, tuple(path), KEEP)
        assert isinstance(state, Object)
        return state


class Modification(NamedTuple):
    """One write to a resource that existed.

    `parent` is the name of a child's pipeline, and `directives` steered the write.
    `secrets` are the paths, as a what-if shows them, at which a hidden value was changed.
    """

    before: SavedState
    after: SavedState
    secrets: list[str]
    parent: str | None
    directives: dict[str, Plain]


def saved_state(state: Object, other: Object, is_plain: Callable[[str], bool]) -> SavedState:
    """Leave out all that is secret in this state or in the `other`, as a delta does.

    `is_plain` is asked of each text and each key.
    """
    hidden: list[Path] = []

    def shows_secret(value: Value) -> bool:
        if isinstance(value, Object):
            return not all(map(is_plain, value.entries))
        return not is_plain(value) if isinstance(value, str) else isinstance(value, Secret)

    def saved(value: Value, twin: Value, path: Path) -> Plain:
        is_twin_secret = marks_of(twin) & HIDDEN and (
            shows_secret(twin) or type(twin) is not type(value)
        )
        if shows_secret(value) or is_twin_secret:
            hidden.append(path)
            return HIDDEN_TEXT
        if isinstance(value, Object):
            get = twin.get if isinstance(twin, Object) else lambda _: None
            return {key: saved(each, get(key), (*path, key)) for key, each in value.entries.items()}
        if isinstance(value, Array):
            twins = counterparts(value, twin.items if isinstance(twin, Array) else ())
            return [saved(each, twins[at], (*path, at)) for at, each in enumerate(value.items)]
        return to_plain(value)

    properties = {
        key: saved(value, other.get(key), (key,))
        for key, value in state.entries.items()
        if is_plain(key)
    }
    return SavedState(properties, hidden)
