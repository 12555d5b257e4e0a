"""Masks the secrets in deltas that no value is marked for: keys, and text inside a pipeline."""

from collections.abc import Iterator
from dataclasses import replace

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.deploy.desired import requested_properties
from bicepvm.deploy.diff import ROOT
from bicepvm.deploy.reports import Change, Delta, DeltaKind
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import step_text
from bicepvm.model.plain import Plain
from bicepvm.model.values import (
    HIDDEN,
    HIDDEN_TEXT,
    Array,
    Object,
    Value,
    marks_of,
    reveal_all,
)


class DeltaMasker:
    """A key of a secure object is plain only if the template or the catalogue names it."""

    def __init__(self, rehearsal: Rehearsal) -> None:
        self._secure_keys = rehearsal.secure_keys
        self._instances = {each.label: each for each in rehearsal.instances}

    def change(self, change: Change) -> Change:
        return replace(change, delta=self.deltas(change.symbol, change.delta))

    def deltas(self, symbol: str, deltas: list[Delta]) -> list[Delta]:
        """The deltas, with one for all that changes under an object's secret keys."""
        instance = self._instances.get(symbol)
        holders = dict(self._holders(instance)) if instance and deltas else {}
        masked: list[Delta] = []
        merged: set[str] = set()
        for delta in deltas:
            path = next((p for p, plain in holders.items() if _is_under(delta, p, plain)), None)
            if path is None:
                before, after = self._shown(delta.before), self._shown(delta.after)
                masked.append(replace(delta, before=before, after=after))
            elif path not in merged:
                merged.add(path)
                under = [each for each in deltas if _is_under(each, path, holders[path])]
                masked.append(_merged(f"{path}.{HIDDEN_TEXT}", under))
        return masked

    def _holders(self, instance: Instance) -> Iterator[tuple[str, list[str]]]:
        """The path of each object that has a secret key, with its plain keys."""
        if not marks_of(instance.properties) & HIDDEN or not self._secure_keys:
            return
        requested = requested_properties(instance.type, instance.properties)
        yield from self._holders_in(reveal_all(requested), ROOT)

    def _holders_in(self, value: Value, path: str) -> Iterator[tuple[str, list[str]]]:
        if isinstance(value, Array):
            for index, item in enumerate(value.items):
                yield from self._holders_in(item, path + step_text(index))
        elif isinstance(value, Object):
            plain = [key for key in value.entries if key not in self._secure_keys]
            if len(plain) < len(value.entries):
                yield path, plain
            for key in plain:
                yield from self._holders_in(value.entries[key], path + step_text(key))

    def _shown(self, data: Plain) -> Plain:
        if isinstance(data, list):
            return [self._shown(each) for each in data]
        if not isinstance(data, dict):
            return without_yaml_secrets(data)
        return {
            HIDDEN_TEXT if key in self._secure_keys else key: self._shown(each)
            for key, each in data.items()
        }


def _is_under(delta: Delta, path: str, plain_keys: list[str]) -> bool:
    """Whether the delta is at or below a key of the object at `path` that is not plain."""
    if not delta.path.startswith((f"{path}.", f"{path}[")):
        return False
    starts = (path + step_text(key) for key in plain_keys)
    return not any(f"{delta.path}.".startswith((f"{each}.", f"{each}[")) for each in starts)


def _merged(path: str, deltas: list[Delta]) -> Delta:
    if all(each.kind is DeltaKind.ADD for each in deltas):
        return Delta(path, DeltaKind.ADD, None, HIDDEN_TEXT)
    return Delta(path, DeltaKind.CHANGE, HIDDEN_TEXT, HIDDEN_TEXT)
