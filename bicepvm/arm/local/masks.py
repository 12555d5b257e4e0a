"""Finds what may be a secret in a template's text, even if the template cannot be evaluated."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.arm.template.masking import SECURE_TYPES, VALUE_KEYS, has_literal
from bicepvm.model.paths import Path
from bicepvm.text import Span

_LINKS = {"templatelink", "parameterslink"}
_NAMING = r"(?i)(parameters|variables)\s*\(\s*'([^']*)'"


class SourceValue(NamedTuple):
    """A value in the file. The keys in `place` are in lower case.

    An array or an object has no `text`, and its `span` is that of its key or opening bracket.
    """

    place: Path
    span: Span
    text: str | None


def may_have_secrets(text: str) -> bool:
    """Whether to mask at all. A file without resources may be one of parameters, by mistake."""
    hint = re.search(r"(?i)secure(?:string|object)|(?:template|parameters)Link", text)
    return bool(hint) or not re.search(r"(?i)\bresources\b", text)


def secret_spans(values: list[SourceValue]) -> Iterator[Span]:
    """Where secure declarations, links and nested parameters are written, and all they read."""
    secure: set[Path] = set()
    # By name alone, whichever of the nested templates declares it.
    named: defaultdict[Path, list[SourceValue]] = defaultdict(list)
    loop_names = {v.place[:-1]: v.text for v in values if v.place[-1:] == ("name",) and v.text}
    for each in values:
        last, kind = each.place[-1:], (each.text or "").lower()
        if last == ("$ref",) or (last == ("type",) and kind in SECURE_TYPES):
            secure.update(each.place[:length] for length in range(2, len(each.place)))
        for name in _names_of(each.place, loop_names):
            named[name].append(each)
    pending = [each for each in values if _is_handed_a_secret(each.place, secure)]
    while pending:
        _, span, text = pending.pop()
        if has_literal(text):
            yield span
        for section, written in re.findall(_NAMING, text or ""):
            pending += named.pop((section.lower(), written.lower()), [])


def _is_handed_a_secret(place: Path, secure: set[Path]) -> bool:
    for index, step in enumerate(place):
        holder = place[:index]
        is_passed = step == "parameters" and holder[-1:] == ("properties",)
        is_secure = step in VALUE_KEYS and _declares(holder) and holder in secure
        if is_passed or is_secure or step in _LINKS:
            return True
    return False


def _declares(place: Path) -> bool:
    return place[-2:-1] in (("parameters",), ("outputs",), ("definitions",))


def _names_of(place: Path, loop_names: dict[Path, str]) -> Iterator[Path]:
    """The variables and parameters whose value this is a part of."""
    for index, step in enumerate(place[:-1]):
        if step == "variables" and place[index + 1] == "copy":
            yield step, loop_names.get(place[: index + 3], "").lower()
        elif step == "variables" or (step == "parameters" and "defaultvalue" in place[index:]):
            yield place[index : index + 2]
