"""The processors that take structured text apart: dissect, kv, json and csv."""

import csv
import json
import re
from typing import Any

from bicepvm.embedded.languages.dissect import parse_dissect
from bicepvm.embedded.languages.problem import LanguageError
from bicepvm.simulation.condition_functions import lower
from bicepvm.simulation.endings import CannotTellError, MissingFieldError, StepError
from bicepvm.simulation.events import finite_number
from bicepvm.simulation.processors.fields import DECIMAL
from bicepvm.simulation.registry import Action, Host, processor
from bicepvm.simulation.results import Doubtful
from bicepvm.simulation.settings import Settings
from bicepvm.simulation.state import State

_BRACKETS = ("()", "[]", "<>", "{}", '""', "''")


@processor("dissect")
def dissect(settings: Settings, host: Host) -> Action:
    field, joint = settings.text("field"), settings.plain("append_separator", " ")
    try:
        prefix, keys = parse_dissect(settings.plain("pattern"))
    except LanguageError as error:
        raise StepError(f"its pattern is not valid. {error}") from None
    if any(each.modifier in ("*", "&") or "/" in each.name for each in keys):
        raise CannotTellError("the docs do not describe that modifier of a key")

    def run(state: State) -> None:
        path = field(state)
        text, position = state.text(path), len(prefix)
        values: dict[str, str] = {}
        if not text.startswith(prefix):
            raise StepError(f"{path} does not begin as the pattern does")
        for modifier, name, is_padded, delimiter in keys:
            end = text.find(delimiter, position) if delimiter else len(text)
            is_kept = name and modifier != "?"
            if end < 0 or (end == position and is_kept):
                raise StepError(f"{path} does not match the pattern at its key {name}")
            if is_kept:
                earlier = values[name] + joint if modifier == "+" and name in values else ""
                values[name] = earlier + text[position:end]
            position = end + len(delimiter)
            while is_padded and delimiter and text.startswith(delimiter, position):
                position += len(delimiter)
        if position < len(text):
            raise StepError(f"{path} goes on where the pattern ends")
        for name, value in values.items():
            state.put(name, value)

    return run


@processor("kv")
def key_values(settings: Settings, host: Host) -> Action:
    field, target = settings.text("field"), settings.plain("target_field", "")
    between, inside = settings.plain("field_split"), settings.plain("value_split")
    if any(not each or (each[1:] and re.search(r"[\\[(|+*?]", each)) for each in (between, inside)):
        raise CannotTellError("the docs do not say whether its delimiters are patterns")
    included, excluded = settings.plain_list("include_keys"), settings.plain_list("exclude_keys")
    key_trim, value_trim = ("".join(settings.plain_list(e)) for e in ("trim_key", "trim_value"))
    prefix = (f"{target}." if target else "") + settings.plain("prefix", "")
    is_lowered, strips = settings.flag("lowercase_keys"), settings.flag("strip_brackets")
    may_cast = not settings.flag("ignore_casting")

    def run(state: State) -> None:
        values: dict[str, str] = {}
        for pair in filter(str.strip, state.text(field(state)).split(between)):
            key, has_value, value = (each.strip() or each for each in pair.partition(inside))
            key = lower(key.strip(key_trim)) if is_lowered else key.strip(key_trim)
            if not has_value or not key or key in values:
                raise CannotTellError(
                    "the docs are silent on a part without a key, or a repeated key"
                )
            if key in excluded or (included and key not in included):
                continue
            value = value.strip().strip(value_trim)
            if strips and value[1:] and value[0] + value[-1] in _BRACKETS:
                value = value[1:-1]
            if may_cast and re.fullmatch(f"{DECIMAL}|true|false", value):
                value = Doubtful(value, "the docs disagree on whether kv makes numbers of digits")
            elif value.startswith('"'):
                value = Doubtful(value, "the docs do not say whether kv keeps quotes")
            values[key] = value
        for key, value in values.items():
            state.put(prefix + key, value)

    return run


@processor("json")
def parse_json(settings: Settings, host: Host) -> Action:
    field, is_for_root = settings.text("field"), settings.flag("add_to_root")
    target = field if is_for_root else settings.target()
    merges = settings.plain("add_to_root_conflict_strategy", "replace") == "merge"
    hook = dict if settings.flag("allow_duplicate_keys") else _without_duplicates

    def run(state: State) -> None:
        path = field(state)
        try:
            value = json.loads(
                state.text(path),
                object_pairs_hook=hook,
                parse_float=finite_number,
                parse_constant=finite_number,
            )
        except ValueError:
            raise StepError(f"{path} is not valid JSON") from None
        if not is_for_root:
            state.put(target(state), value)
            return
        if not isinstance(value, dict):
            raise StepError(f"{path} is not a JSON object")
        for key, each in state.trace.copy(value).items():
            state.put(key, _merged(state.event.get(key), each) if merges else each, is_key=True)

    return run


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise StepError("the JSON has a key twice")
    return dict(pairs)


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), each) for key, each in new.items()}
    return old + new if isinstance(old, list) and isinstance(new, list) else new


@processor("csv")
def parse_csv(settings: Settings, host: Host) -> Action:
    field, targets = settings.text("field"), settings.plain_list("target_fields")
    separator, quote = settings.plain("separator", ","), settings.plain("quote", '"')
    empty = settings.value("empty_value") if "empty_value" in settings else lambda _: ""
    trims = settings.flag("trim")
    if len(separator) != 1 or len({separator, quote, "\r", "\n"}) != 4 or len(quote) != 1:
        raise CannotTellError("its separator or its quote is not one character of its own")

    def run(state: State) -> None:
        path = field(state)
        lines = [state.text(path)]
        try:
            reader = csv.reader(
                lines, delimiter=separator, quotechar=quote, skipinitialspace=trims, strict=True
            )
            row = next(reader, [])
        except (csv.Error, ValueError):
            raise CannotTellError(f"the docs do not say how it reads a line like {path}") from None
        if len(row) < len(targets):
            # The docs have `ignore_missing` cover this too.
            raise MissingFieldError(f"for column {len(row) + 1} in {path}")
        for name, value in zip(targets, row, strict=False):
            is_quoted = f"{quote}{value}{quote}" in lines[0]
            state.put(name, (value.strip() if trims and not is_quoted else value) or empty(state))

    return run
