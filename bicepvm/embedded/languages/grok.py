"""Grok: a regular expression in which `%{NAME:field:type}` stands for a named pattern."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from bicepvm import graphs
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.embedded.languages.problem import LanguageError, Problem
from bicepvm.embedded.languages.regexes import Group, Pattern, Translator

DOCUMENTED_TYPES = ("int", "long")
_TYPES = (*DOCUMENTED_TYPES, "float", "double", "bool", "boolean", "string", "integer")
# The vendor's docs name these, and no public set has them.
_UNPUBLISHED = ("FILENAME", "HTTPDERRORLOG", "IPADDR")
_MISTAKEN_FOR = {"IPADDRESS": "IP", "MACADDRESS": "MAC"}
_REFERENCE = r"%\{(\w+)(?::([^\s:{}%]+)(?::(\w+))?)?\}"
_LONGEST_SOURCE = 1_000_000
_DEEPEST = 30
_MOST_SEARCHES = 10


class Reference(NamedTuple):
    name: str
    field: str
    type: str
    match: re.Match[str]


class UndefinedPatternError(Exception):
    """A pattern's definition is not known, or is too large. The message says which."""


@cache
def standard_patterns() -> dict[str, str]:
    """Logstash's legacy set, from python-grok's files. Importing that package is not needed."""
    from importlib.util import find_spec
    from pathlib import Path

    spec = find_spec("grok")
    assert spec is not None and spec.origin is not None
    files = sorted(Path(spec.origin).with_name("patterns").iterdir())
    texts = (each.read_text("utf-8") for each in files if each.is_file())
    return dict(entry for text in texts for entry in re.findall(r"(?m)^(\w+)[ \t]+(.+)$", text))


def _reference_at(text: str, at: int) -> Reference | None:
    """Raises `LanguageError` for one that is malformed."""
    if re.compile(r"\{%[A-Z]").match(text, at):
        raise LanguageError("A pattern is written %{NAME:field}.", at, at + 2, "%{")
    # `%{2}` repeats a percent sign.
    if not text.startswith("%{", at) or re.compile(r"%\{\d*,\d*\}|%\{\d+\}").match(text, at):
        return None
    found = re.compile(_REFERENCE).match(text, at)
    if found is None:
        written = re.compile(r"%\{[^%{}]{0,80}\}|%\{[^\s%{}]{0,80}").match(text, at)
        advice = "Write this as %{NAME}, %{NAME:field} or %{NAME:field:type}, and close it."
        raise LanguageError(advice, at, written.end() if written else at + 2)
    return Reference(found[1], found[2] or "", found[3] or "", found)


def references_in(text: str) -> list[Reference]:
    """Raises `LanguageError`, also for the regular expression around them."""
    found = []

    def stub(text: str, at: int) -> tuple[str, int] | None:
        reference = _reference_at(text, at)
        if reference is None:
            return None
        found.append(reference)
        return "x", reference.match.end()

    Translator(text, Pattern(), stub).whole()
    return found


def expand(text: str, definitions: Mapping[str, str]) -> Pattern:
    """The pattern with all that it refers to. Raises `LanguageError` or `UndefinedPatternError`."""
    pattern, left = Pattern(), _LONGEST_SOURCE
    open_names: list[str] = []

    def refer(text: str, at: int) -> tuple[str, int] | None:
        nonlocal left
        reference = _reference_at(text, at)
        if reference is None:
            return None
        name = reference.name
        definition = definitions.get(name, standard_patterns().get(name))
        if definition is None:
            raise UndefinedPatternError(f"the grok pattern {name} is not known here")
        if name in open_names:
            raise LanguageError("A grok pattern refers to itself.", *reference.match.span())
        left -= 20 + 10 * len(definition)
        if left < 0 or len(open_names) > _DEEPEST:
            raise UndefinedPatternError("the grok pattern is too large")
        if reference.field:
            pattern.groups.append(Group(reference.field, 0, 0, reference.type))
        doubt = pattern.doubt
        open_names.append(name)
        source = Translator(definition, pattern, refer).whole()
        open_names.pop()
        if name not in definitions:
            # The product has these in a form that its engine takes.
            pattern.doubt = doubt
        return f"({source})" if reference.field else f"(?:{source})", reference.match.end()

    translator = Translator(text, pattern, refer)
    pattern.source, pattern.cuts = translator.whole(), translator.cuts
    return pattern


def grok_problems(text: str, definitions: Mapping[str, str], own_name: str = "") -> list[Problem]:
    """`own_name` is the name that the text defines, if it is one of the `definitions`."""
    try:
        references = references_in(text)
    except LanguageError as error:
        return [error.problem]
    problems = []
    searches_left = _MOST_SEARCHES
    for each in references:
        if each.type and each.type.lower() not in _TYPES:
            meant = close_matches(each.type, _TYPES)[:1]
            message = f"The types are int and long.{did_you_mean(meant)}"
            problems.append(Problem(message, *each.match.span(3), "".join(meant)))
        if not searches_left or each.name in _UNPUBLISHED:
            continue
        if each.name not in definitions and each.name not in standard_patterns():
            searches_left -= 1
            problems += _misnamed(each, definitions)
        elif own_name and each.name in definitions:
            searches_left -= 1
            if own_name in graphs.reachable([each.name], lambda n: _uses(n, definitions)):
                message = "This leads back to the pattern that it is in, so it has no end."
                problems.append(Problem(message, *each.match.span(1)))
    return problems


def _uses(name: str, definitions: Mapping[str, str]) -> list[str]:
    return [each[0] for each in re.findall(_REFERENCE, definitions.get(name, ""))]


def _misnamed(reference: Reference, definitions: Mapping[str, str]) -> Iterator[Problem]:
    """A tenant's library may have any name, so only one that is nearly a known one is flagged."""
    name, match = reference.name, reference.match
    known = [*definitions, *standard_patterns(), *_UNPUBLISHED]
    if reference.field in known:
        swapped = f"{reference.field}:{name}"
        message = "The pattern's name comes first, and then the field."
        yield Problem(message, match.start(1), match.end(2), swapped, name)
        return
    mistaken = [
        each for each in (name, *close_matches(name, _MISTAKEN_FOR)) if each in _MISTAKEN_FOR
    ]
    near = [each for each in close_matches(name, known) if _is_slip(name, each)]
    if meant := [*near, *(_MISTAKEN_FOR[each] for each in mistaken)][:1]:
        message = f"There is no such pattern here.{did_you_mean(meant)}"
        yield Problem(message, *match.span(1), meant[0], name)


def _is_slip(name: str, known: str) -> bool:
    """Names that differ in a number are a series, and short or lengthened ones are other words."""
    if name.upper() == known or sorted(name) == sorted(known):
        return True
    is_series = re.sub(r"\d", "", name) == re.sub(r"\d", "", known)
    is_lengthened = known in name and len(name) > len(known) + 1
    return not is_series and not is_lengthened and max(len(name), len(known)) > 3
