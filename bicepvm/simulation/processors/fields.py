"""The processors that set, move and remove fields."""

import ipaddress
import re
from collections.abc import Callable, Iterable
from typing import Any

from bicepvm.simulation.conditions import holds
from bicepvm.simulation.endings import CannotTellError, MissingFieldError, StepError
from bicepvm.simulation.registry import Action, Host, processor
from bicepvm.simulation.results import Doubtful
from bicepvm.simulation.settings import Settings, Text, template
from bicepvm.simulation.state import MISSING, State, is_same

INTEGER = r"[-+]?[0-9]{1,19}"
DECIMAL = r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"


def for_each(actions: Iterable[Action], settings: Settings) -> Action:
    """Do all the actions. With `ignore_missing`, a missing field does not stop the rest."""
    listed, goes_on = list(actions), settings.flag("ignore_missing")

    def run(state: State) -> None:
        missing = None
        for action in listed:
            try:
                action(state)
            except MissingFieldError as error:
                if not goes_on:
                    raise
                missing = error
        if missing:
            raise missing

    return run


@processor("set")
def set_field(settings: Settings, host: Host) -> Action:
    overrides = settings.flag("override", default=True)
    skips_empty = settings.flag("ignore_empty_value")

    def setter(given: Settings) -> Action:
        field = given.text("field")
        source = given.text("copy_from") if "copy_from" in given else None
        value = _copier(source) if source else given.value("value")

        def run(state: State) -> None:
            path = field(state)
            if not overrides and state.get(path) not in (MISSING, None):
                return
            try:
                new = value(state)
            except MissingFieldError:
                if skips_empty:
                    return
                raise
            if not (skips_empty and new in (None, "")):
                state.put(path, new)

        return run

    if "copy_from" in settings:
        # Every copy is deep here, as a later change to a shallow one is not described.
        settings.flag("deep_copy")
    if "fields" in settings:
        return for_each(map(setter, settings.maps("fields")), settings)
    return setter(settings)


def _copier(source: Text) -> Callable[[State], Any]:
    def copied(state: State) -> Any:
        value = state.get(source(state))
        if value is MISSING:
            raise MissingFieldError(source(state))
        return value

    return copied


@processor("append")
def append(settings: Settings, host: Host) -> Action:
    field, value = settings.text("field"), settings.value("value")
    allows_duplicates = settings.flag("allow_duplicates", default=True)

    def run(state: State) -> None:
        old, new = state.get(field(state)), value(state)
        items = [] if old is MISSING or old is None else list(_as_list(old))
        for each in _as_list(new):
            state.trace.spend(len(items))
            if allows_duplicates or not any(is_same(each, item) for item in items):
                items.append(each)
        state.put(field(state), items)

    return run


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


@processor("rename")
def rename(settings: Settings, host: Host) -> Action:
    def mover(source: Text, target: Text) -> Action:
        def run(state: State) -> None:
            old, new, value = source(state), target(state), _copier(source)(state)
            if old == new:
                return
            if state.get(new) is not MISSING:
                raise StepError(f"the event has a field {new} already")
            state.remove(old)
            state.put(new, value)

        return run

    if "fields" not in settings:
        return mover(settings.text("field"), settings.text("target_field"))
    return for_each(
        (mover(e.text("from"), e.text("to")) for e in settings.maps("fields")), settings
    )


@processor("remove")
def remove(settings: Settings, host: Host) -> Action:
    def remover(field: Text) -> Action:
        return lambda state: state.remove(field(state))

    settings.raw("field")
    return for_each((remover(template(each)) for each in settings.plain_list("field")), settings)


@processor("keep")
def keep(settings: Settings, host: Host) -> Action:
    settings.raw("field")
    fields = list(map(template, settings.plain_list("field")))

    def run(state: State) -> None:
        paths = {each(state) for each in fields}
        parents = {each.partition(".")[0] for each in paths}
        if not all(_is_covered(state.event[e], e, paths) for e in parents & state.event.keys()):
            raise CannotTellError("the docs disagree on whether it keeps a field's whole parent")
        for key in [each for each in state.event if each not in parents | paths]:
            state.remove_key(state.event, key, key)

    return run


def _is_covered(value: Any, path: str, kept: set[str]) -> bool:
    if path in kept:
        return True
    return isinstance(value, dict) and all(
        _is_covered(each, f"{path}.{key}", kept) for key, each in value.items()
    )


@processor("dot_expander")
def dot_expander(settings: Settings, host: Host) -> Action:
    field, path = settings.plain("field"), settings.plain("path", "")
    if field == "*":
        raise CannotTellError("the docs do not say whether * stands for every field")

    def run(state: State) -> None:
        if "." not in field:
            raise StepError(f"{field} has no dot in it")
        if field not in state.event:
            raise MissingFieldError(field)
        value, target = state.event[field], f"{path}.{field}" if path else field
        state.remove_key(state.event, field, field)
        if state.get(target) is not MISSING:
            raise CannotTellError(f"the docs do not say what happens to the {target} that is there")
        state.put(target, value)

    return run


@processor("case")
def case(settings: Settings, host: Host) -> Action:
    field = settings.text("field")
    cases = [(each.written("condition"), each.value("value")) for each in settings.maps("cases")]
    default = settings.value("default") if "default" in settings else None

    def run(state: State) -> None:
        value = next((value for condition, value in cases if holds(condition, state)), default)
        if value is not None:
            state.put(field(state), value(state))

    return run


@processor("coalesce")
def coalesce(settings: Settings, host: Host) -> Action:
    fields, target = settings.plain_list("fields"), settings.text("target_field")
    skipped = (MISSING, None, "") if settings.flag("ignore_empty_string") else (MISSING, None)

    def run(state: State) -> None:
        for value in map(state.get, fields):
            if value not in skipped:
                state.put(target(state), value)
                return
        raise MissingFieldError(" or ".join(fields))

    return run


@processor("convert")
def convert(settings: Settings, host: Host) -> Action:
    field, target, kind = settings.text("field"), settings.target(), settings.plain("type")
    places = settings.number("precision", 3)
    if kind not in ("integer", "long", "float", "double", "string", "boolean", "ip", "auto"):
        raise CannotTellError("its type is not one that the docs list")

    def run(state: State) -> None:
        path = field(state)
        value = state.need(path)
        try:
            items = [_converted(each, kind, places) for each in _as_list(value)]
        except ValueError:
            raise StepError(f"{path} cannot be converted to {kind}") from None
        state.put(target(state), items if isinstance(value, list) else items[0])

    return run


def _converted(value: Any, kind: str, places: int) -> Any:
    """Raises `ValueError` for a value that is not of the kind."""
    if not isinstance(value, str | int | float):
        raise CannotTellError("the docs do not say how a map, a list or null is converted")
    text = value if isinstance(value, str) else str(value).lower()
    if kind == "string":
        if isinstance(value, float):
            return Doubtful(text, "the docs do not say how a decimal is written")
        # Digits are the same text, whether or not the product had them as a number.
        return str(int(text)) if text.isdecimal() and text == str(int(text[:19])) else text
    if kind == "ip":
        return str(ipaddress.ip_address(text))
    if kind in ("integer", "long", "auto") and re.fullmatch(INTEGER, text):
        if kind == "integer" and not -(2**31) <= int(text) < 2**31:
            raise CannotTellError("the docs do not say whether an integer has more than 32 bits")
        if int(text).bit_length() < 64:
            return int(text)
    if kind in ("float", "double", "auto") and re.fullmatch(DECIMAL, text):
        return round(float(text), min(places, 20))
    if kind in ("boolean", "auto") and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if kind == "auto":
        return text
    is_nearly = re.fullmatch(rf"(?i)\s*(?:{DECIMAL}|0x[\da-f]+|[tf]|true|false|yes|no)\s*", text)
    if is_nearly:
        raise CannotTellError(f"the docs do not say whether such a value converts to {kind}")
    raise ValueError
