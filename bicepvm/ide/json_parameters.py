"""Where a JSON parameter file, flat or in ARM's form, writes its parameters' names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import TemplateError
from bicepvm.evaluate.supplied import ParameterSources, TypeOfParameter
from bicepvm.functions.json_text import TOKEN, parse_json
from bicepvm.model.budget import Budget
from bicepvm.parameters.sources import gather
from bicepvm.text import Source, Span


class Key(NamedTuple):
    """An object's key. `span` leaves out its quotes."""

    name: str
    span: Span


def parameter_keys(source: Source, type_of: TypeOfParameter) -> list[Key]:
    """The keys that name parameters. Raises `BicepvmError` if a deployment could not read them."""
    supplied, mistakes = gather(ParameterSources(files=[source.path]), type_of)
    if mistakes:
        raise TemplateError(mistakes)
    keys = list(_outer_keys(source.text))
    outermost = [key for owner, key in keys if owner is None and key.name != "$schema"]
    is_flat = {key.name.lower() for key in outermost} == {name.lower() for name in supplied}
    if is_flat:
        return outermost
    return [key for owner, key in keys if owner and owner.lower() == "parameters"]


def _outer_keys(text: str) -> Iterator[tuple[str | None, Key]]:
    """The keys of a valid text's first two levels, each with the key above it."""
    depth, owner, previous = 0, None, Span(0, 0)
    for match in re.finditer(TOKEN, text):
        if match[1] in ("{", "["):
            depth += 1
        elif match[1] in ("}", "]"):
            depth -= 1
        elif match[1] == ":" and depth == 1:
            key = _key(text, previous)
            owner = key.name
            yield None, key
        elif match[1] == ":" and depth == 2:
            yield owner, _key(text, previous)
        previous = Span(*match.span(1))


def _key(text: str, token: Span) -> Key:
    written = text[token.start : token.end]
    if not written.startswith(('"', "'")):
        return Key(written, token)
    name = parse_json(written, Budget(limits.WORK_STEPS))
    return Key(str(name), Span(token.start + 1, token.end - 1))
