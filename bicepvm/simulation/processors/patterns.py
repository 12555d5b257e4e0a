"""The processors that match a regular expression or a grok pattern."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from bicepvm.embedded.languages.grok import DOCUMENTED_TYPES, UndefinedPatternError, expand
from bicepvm.embedded.languages.problem import LanguageError
from bicepvm.embedded.languages.regexes import Group, Pattern, is_variable, parse_replacement
from bicepvm.simulation.endings import CannotTellError, Dropped, StepError
from bicepvm.simulation.matching import Match, Matcher, matcher_of
from bicepvm.simulation.processors.fields import INTEGER
from bicepvm.simulation.registry import Action, Builder, Host, processor
from bicepvm.simulation.settings import Settings, require_final
from bicepvm.simulation.state import MISSING, State
from bicepvm.text import shorten

_MOST_CUTS = 400


def _replacing(key: str) -> Builder:
    def build(settings: Settings, host: Host) -> Action:
        field, target = settings.text("field"), settings.target()
        matcher = matcher_of(settings.plain(key))
        written = require_final(settings.written("replacement"), may_have_tokens=True)
        parts = parse_replacement(written, matcher.pattern)
        if "{{" in written or any(
            not isinstance(e, str) and is_variable(e, written) for e in parts
        ):
            raise CannotTellError("its replacement has a template or a variable")

        def run(state: State) -> None:
            text, pieces, position = state.text(field(state)), [], 0
            for found in matcher.all(text, state.trace):
                new = [
                    each
                    if isinstance(each, str)
                    else next(filter(None, map(found.group, each[0])), "")
                    for each in parts
                ]
                state.trace.spend(sum(map(len, new)))
                pieces += [text[position : found.start()], *new]
                position = found.end()
            state.put(target(state), "".join([*pieces, text[position:]]))

        return run

    return build


processor("gsub")(_replacing("pattern"))
processor("regex_replace")(_replacing("regex"))


@processor("regex_filter")
def regex_filter(settings: Settings, host: Host) -> Action:
    field = settings.text("field")
    matchers = list(map(matcher_of, settings.plain_list("regex") + settings.plain_list("regexes")))

    def run(state: State) -> None:
        text = state.text(field(state))
        if text and any(each.search(text, state.trace) for each in matchers):
            raise Dropped

    return run


@processor("split")
def split(settings: Settings, host: Host) -> Action:
    field, target, separator = (
        settings.text("field"),
        settings.target(),
        settings.plain("separator"),
    )
    matcher = matcher_of(separator) if len(separator) != 1 else None
    targets, keeps_trailing = (
        settings.plain_list("target_fields"),
        settings.flag("preserve_trailing"),
    )

    def run(state: State) -> None:
        text = state.text(field(state))
        if matcher is None:
            parts = text.split(separator)
        else:
            cuts = [0, *(at for e in matcher.all(text, state.trace) for at in e.span()), len(text)]
            if any(start == end for start, end in zip(cuts[1::2], cuts[2::2], strict=False)):
                raise CannotTellError("the docs do not say how it splits at a match of nothing")
            parts = [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
        while parts and not parts[-1] and not keeps_trailing:
            parts.pop()
        if not targets:
            state.put(target(state), parts)
            return
        if len(parts) != len(targets):
            raise CannotTellError("the docs are silent on more or fewer parts than target_fields")
        for path, part in zip(targets, parts, strict=True):
            state.put(path, part)

    return run


@processor("regex_extract")
def regex_extract(settings: Settings, host: Host) -> Action:
    field, target = settings.text("field"), settings.plain("target_field", "")
    matchers = list(
        map(matcher_of, [settings.plain("regex"), *settings.plain_list("additional_regex")])
    )
    form = require_final(settings.written("field_name_format", "${name}"), may_have_tokens=True)
    most, overwrites = settings.number("max_exec", 100), settings.flag("overwrite_existing")

    def run(state: State) -> None:
        path = field(state)
        text, has_matched = state.text(path), False
        for matcher in matchers:
            for found in islice(matcher.all(text, state.trace), most):
                has_matched = True
                for name, value in _extracted(found, matcher.pattern.groups, form, target):
                    old = MISSING if overwrites else state.get(name)
                    earlier = old if isinstance(old, list) else [old]
                    state.put(name, value if old is MISSING else [*earlier, value])
        if not has_matched:
            raise StepError(f"no pattern matches {path}")

    return run


def _extracted(
    found: Match, groups: list[Group], form: str, target: str
) -> Iterator[tuple[str, str]]:
    values = zip(groups, found.groups(), strict=True)
    named = {group.name: value for group, value in values if group.name and value is not None}
    if not any(each.name for each in groups):
        if not target or len(groups) > 1:
            raise CannotTellError("the docs do not say what it stores of groups without names")
        yield target, found[len(groups)] or ""
    for name, value in named.items():
        if name.startswith("_NAME_"):
            if not re.fullmatch(r"(?a)\w+", value):
                raise CannotTellError("the docs do not say how it cleans a field's name")
            yield form.replace("${name}", value), named.get(name.replace("_NAME_", "_VALUE_"), "")
        # The docs' example leaves out a group whose name begins so.
        elif not name.startswith(("_VALUE_", "__")):
            yield form.replace("${name}", name), value


@processor("grok")
def grok(settings: Settings, host: Host) -> Action:
    field, written = settings.text("field"), settings.plain_list("patterns")
    definitions = {**host.patterns, **settings.plain_map("pattern_definitions")}
    if not written or settings.flag("trace_match"):
        raise CannotTellError("it has no patterns, or has trace_match, which is not simulated")

    @cache
    def matcher_for(text: str) -> Matcher:
        try:
            return Matcher(expand(text, definitions))
        except LanguageError as error:
            raise StepError(f"its pattern is not valid. {error}") from None
        except UndefinedPatternError as error:
            raise CannotTellError(str(error)) from None

    @cache
    def start_of(text: str, length: int) -> Matcher:
        return Matcher(Pattern(matcher_for(text).pattern.source[:length]))

    def progress(pattern: str, text: str, state: State) -> tuple[int, str]:
        """How much of the text the longest start of the pattern matches, and that in words."""
        end = rest = 0
        for offset, length in matcher_for(pattern).pattern.cuts[:_MOST_CUTS]:
            found = start_of(pattern, length).search(text, state.trace)
            if found is None or pattern[rest:offset] == "|":
                break
            end, rest = found.end(), offset
        after = f"after «{text[max(end - 30, 0) : end]}»" if rest else "at its start"
        wanted, seen = shorten(pattern[rest:], 40), shorten(text[end:], 40)
        return end, f"{after}, the pattern wants «{wanted}» and the text has «{seen}»"

    def run(state: State) -> None:
        path = field(state)
        text = state.text(path)
        for pattern in written:
            matcher = matcher_for(pattern)
            if found := matcher.search(text, state.trace):
                for group, value in zip(matcher.pattern.groups, found.groups(), strict=True):
                    if value is not None:
                        state.put(group.name, _typed(value, group) if group.type else value)
                return
        nearest = max((progress(each, text, state) for each in written), key=lambda each: each[0])
        raise StepError(f"no pattern matches {path}: {nearest[1]}")

    return run


def _typed(text: str, group: Group) -> Any:
    if group.type not in DOCUMENTED_TYPES:
        raise CannotTellError(f"the docs list no grok type {group.type}")
    bits = 32 if group.type == "int" else 64
    if not re.fullmatch(INTEGER, text) or int(text).bit_length() >= bits:
        raise CannotTellError(
            f"the docs do not say what it does where {group.name} is no {group.type}"
        )
    return int(text)
