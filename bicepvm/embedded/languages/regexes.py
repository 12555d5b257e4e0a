"""Regular expressions with Go's meaning, checked and translated for the `regex` package.

The product's engine is not known for certain. So only what Go and Perl both refuse is a mistake,
and what only one of them takes is noted as `doubt`.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from bicepvm.embedded.languages.problem import LanguageError, Problem

_DEEPEST = 50
_MOST_REPEATS = 1_000
_ASCII_CLASSES = {
    "d": "09",
    "s": "\t\n\f\r  ",
    "w": "09AZ__az",
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "ascii": "\x00\x7f",
    "blank": "\t\t  ",
    "cntrl": "\x00\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\r  ",
    "upper": "AZ",
    "word": "09AZ__az",
    "xdigit": "09AFaf",
}
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ASSERTIONS = {"A": r"\A", "z": r"\Z", "b": r"(?a:\b)", "B": r"(?a:\B)"}
_REPEAT = r"(?:[*+?]|\{(\d{1,9})(?:,(\d{0,9}))?\})([?+]?)"
_CODE_POINT = r"x\{([0-9a-fA-F]{1,6})\}|x([0-9a-fA-F]{2})|(0[0-7]{0,2}|[1-3][0-7]{2})"
_GROUP_NAME = r"[\w.@\[\]-]+"
_REFERENCE = r"\$\$|\$\{(\w+)\}|\$(\w+)"


class Group(NamedTuple):
    """A group that captures. Its `name` may be empty, and `type` is a grok conversion."""

    name: str
    start: int
    end: int
    type: str = ""


class Pattern:
    """`source` is for the `regex` package, in which `groups[n]` is the group `n + 1`.

    `doubt` names a construct that Go lacks. `cuts` has, for each place at which the pattern could
    end, its offset in the text and the length of `source` up to there.
    """

    def __init__(self, source: str = "") -> None:
        self.source = source
        self.groups: list[Group] = []
        self.doubt = ""
        self.cuts: list[tuple[int, int]] = []


# Is given a text and an offset. If grok refers to a pattern there: its translation, and its end.
Referrer = Callable[[str, int], tuple[str, int] | None]


def parse_regex(text: str) -> Pattern:
    """Raises `LanguageError`."""
    pattern = Pattern()
    pattern.source = Translator(text, pattern).whole()
    return pattern


class Translator:
    """Reads one text, and adds its groups to `pattern`. In grok, only named groups capture."""

    def __init__(self, text: str, pattern: Pattern, referrer: Referrer | None = None) -> None:
        self._text, self._pattern, self._referrer = text, pattern, referrer
        self._at = self._depth = 0
        self._flags: set[str] = set()
        # The most copies of anything in the last piece that counted repeats ask for.
        self._copies = 1
        self._has_given_up = False
        self.cuts: list[tuple[int, int]] = []

    def whole(self) -> str:
        if (at := self._text.find("\b")) >= 0:
            advice = "In double quotes, YAML reads \\b as a backspace. Use single quotes."
            raise LanguageError(advice, at, at + 1)
        source = self._alternatives()
        if self._at < len(self._text):
            raise self._error("This ) closes nothing. For the character, write \\).", self._at)
        return source

    def _error(self, message: str, start: int, end: int | None = None) -> LanguageError:
        return LanguageError(message, start, end or start + 1)

    def _take(self, expression: str) -> re.Match[str] | None:
        found = re.compile(expression).match(self._text, self._at)
        if found:
            self._at = found.end()
        return found

    def _alternatives(self) -> str:
        parts, length, most = [], 0, 1
        while self._at < len(self._text) and self._text[self._at] != ")":
            parts.append("|" if self._take(r"\|") else self._piece())
            length, most = length + len(parts[-1]), max(most, self._copies)
            if not self._depth:
                self.cuts.append((self._at, length))
        self._copies = most
        return "".join(parts)

    def _piece(self) -> str:
        start, self._copies = self._at, 1
        if self._take(_REPEAT):
            sign = self._text[start]
            message = f"This {sign} has nothing to repeat. For the character, write \\{sign}."
            raise self._error(message, start)
        atom = self._atom()
        repeat = self._take(_REPEAT) if atom else None
        if repeat is None:
            return atom
        least, most, mode = repeat.groups()
        if most and int(most) < int(least):
            raise self._error("This count runs backwards.", *repeat.span())
        self._copies *= max(int(most or least or 1), 1)
        if mode == "+" or self._copies > _MOST_REPEATS:
            self._pattern.doubt = "a possessive repeat, or a count over 1,000"
        if "U" in self._flags:
            mode = "" if mode else "?"
        return f"(?:{atom}){self._text[repeat.start() : repeat.start(3)]}{mode}"

    def _atom(self) -> str:
        text, start = self._text, self._at
        if self._referrer and (referred := self._referrer(text, start)):
            self._at = referred[1]
            return self._cased(referred[0])
        character, self._at = text[start], start + 1
        is_multiline = "m" in self._flags
        match character:
            case "(":
                return self._group(start)
            case "[":
                return self._cased(self._class(start))
            case ".":
                return "(?s:.)" if "s" in self._flags else "."
            case "^":
                return r"(?<![^\n])" if is_multiline else r"\A"
            case "$":
                return r"(?![^\n])" if is_multiline else r"\Z"
            case "\\":
                return self._escape_outside_class(start)
        return self._cased(_literal(character))

    def _cased(self, source: str) -> str:
        return f"(?i:{source})" if "i" in self._flags else source

    def _group(self, start: int) -> str:
        outer_flags, opening = set(self._flags), "(?:"
        if flags := self._take(r"\?([imsU]*)(?:-([imsU]+))?([:)])"):
            self._flags = (self._flags | set(flags[1])) - set(flags[2] or "")
            if flags[3] == ")":
                return ""
        elif special := self._take(r"\?(?:<?[=!]|>)"):
            self._pattern.doubt, opening = "a lookaround or an atomic group", f"({special[0]}"
        elif self._take(r"\?P?<"):
            name = self._take(f"({_GROUP_NAME})>")
            if name is None:
                advice = "A group's name is letters, digits and _, between < and >."
                raise self._error(advice, start, self._at)
            self._pattern.groups.append(Group(name[1], *name.span(1)))
            opening = "("
        elif self._take(r"\?"):
            # Perl has many more, some of which change how all the rest is read.
            self._give_up("a kind of group")
            return ""
        elif self._referrer is None:
            self._pattern.groups.append(Group("", start, start + 1))
            opening = "("
        self._depth += 1
        if self._depth > _DEEPEST:
            self._give_up("groups nested very deep")
        inner = self._alternatives()
        self._depth, self._flags = self._depth - 1, outer_flags
        if not self._take(r"\)") and not self._has_given_up:
            raise self._error("This ( is never closed. For the character, write \\(.", start)
        return f"{opening}{inner})"

    def _give_up(self, doubt: str) -> None:
        self._pattern.doubt, self._at, self._has_given_up = doubt, len(self._text), True

    def _escape_outside_class(self, start: int) -> str:
        if assertion := self._take("[AzbB]"):
            return _ASSERTIONS[assertion[0]]
        if quoted := self._take(r"(?s)Q(.*?)(?:\\E|\Z)"):
            if len(quoted[1]) > 1 and re.compile(_REPEAT).match(self._text, self._at):
                self._pattern.doubt = "a repeat after \\E"
            return self._cased("".join(map(_literal, quoted[1])))
        character, members = self._escape(start)
        return self._cased(f"[{members}]" if members else _literal(character))

    def _escape(self, start: int) -> tuple[str, str]:
        """After a backslash: a character, or else the members of a class."""
        if self._at == len(self._text):
            raise self._error("The pattern ends in a lone backslash. Write \\\\.", start)
        if shorthand := self._take("[dswDSW]"):
            return "", _ranges(shorthand[0].lower(), is_negated=shorthand[0].isupper())
        if self._text[self._at] in "pP":
            if named := self._take(r"[pP](?:[LMNPSZC]|\{\^?[\w =&]+\})"):
                return "", f"\\{named[0]}"
            advice = "\\p and \\P take a Unicode class. For a backslash, write \\\\."
            raise self._error(advice, start, self._at + 1)
        if code := self._take(_CODE_POINT):
            number = int(code[3], 8) if code[3] else int(code[1] or code[2], 16)
            return chr(min(number, 0x10FFFF)), ""
        character, self._at = self._text[self._at], self._at + 1
        if character.isalnum() and character not in _CONTROLS:
            self._pattern.doubt = "a backreference or an unknown escape"
            return "", "?"
        return _CONTROLS.get(character, character), ""

    def _class(self, start: int) -> str:
        parts = ["[^" if self._take(r"\^") else "["]
        while len(parts) == 1 or not self._take(r"\]"):
            first = self._at
            low, members = self._member(start)
            if low and self._take(r"-(?=[^\]])"):
                high, members = self._member(start)
                if high and high < low:
                    advice = "This range runs backwards. For a hyphen, put it last or write \\-."
                    raise self._error(advice, first, self._at)
                members = f"{_literal(low)}-{_literal(high)}" if high else members
                if not high:
                    self._pattern.doubt = "a range that ends in a class"
            parts.append(members or _literal(low))
        return "".join([*parts, "]"])

    def _member(self, start: int) -> tuple[str, str]:
        if self._at == len(self._text):
            raise self._error("This [ is never closed. For the character, write \\[.", start)
        if named := self._take(r"\[:(\^?)([a-z]{4,6}):\]"):
            if named[2] not in _ASCII_CLASSES:
                raise self._error("There is no class of this name.", *named.span())
            return "", _ranges(named[2], is_negated=bool(named[1]))
        character, self._at = self._text[self._at], self._at + 1
        return self._escape(self._at - 1) if character == "\\" else (character, "")


def _literal(character: str) -> str:
    return character if character.isalnum() else f"\\U{ord(character):08x}"


def _ranges(name: str, *, is_negated: bool) -> str:
    """The members of one of Go's classes, which are ASCII only."""
    bounds = list(map(ord, _ASCII_CLASSES[name]))
    if is_negated:
        bounds = [0, *(each + (1 if at % 2 else -1) for at, each in enumerate(bounds)), 0x10FFFF]
    pairs = zip(bounds[::2], bounds[1::2], strict=True)
    return "".join(f"{_literal(chr(a))}-{_literal(chr(b))}" for a, b in pairs if a <= b)


def regex_problems(text: str) -> list[Problem]:
    try:
        groups = parse_regex(text).groups
    except LanguageError as error:
        return [error.problem]
    names = {each.name for each in groups}
    return [
        Problem("_NAME_n needs a group _VALUE_n of the same number.", each.start, each.end)
        for each in groups
        if each.name.startswith("_NAME_") and each.name.replace("_NAME_", "_VALUE_") not in names
    ]


class Reference(NamedTuple):
    """`$1` or `${name}` in a replacement. `groups` are the numbers that it stands for."""

    groups: list[int]
    name: str
    start: int
    end: int


def parse_replacement(text: str, pattern: Pattern) -> list[str | Reference]:
    """As Go reads it: `$1x` names the group `1x`, and one that does not exist gives nothing."""
    numbers = {str(at): [at] for at in range(len(pattern.groups) + 1)}
    for at, group in enumerate(pattern.groups, 1):
        numbers.setdefault(group.name, []).append(at)
    parts: list[str | Reference] = []
    position = 0
    for each in re.finditer(_REFERENCE, text):
        name = each[1] or each[2]
        reference = Reference(numbers.get(name, []), name, *each.span()) if name else "$"
        parts += [text[position : each.start()], reference]
        position = each.end()
    return [*parts, text[position:]]


def replacement_problems(text: str, expression: str) -> list[Problem]:
    try:
        pattern = parse_regex(expression)
    except LanguageError:
        return []
    problems = [
        Problem("Go keeps this as it is. A group is written $1.", *e.span(), f"${{{e[1]}}}")
        for e in re.finditer(r"(?<!\\)\\([1-9])", text)
        if int(e[1]) <= len(pattern.groups)
    ]
    for each in parse_replacement(text, pattern):
        if isinstance(each, str) or each.groups or pattern.doubt or is_variable(each, text):
            continue
        message, meant = "The pattern has no such group, so this gives nothing.", ""
        if (run_on := re.fullmatch(r"(\d)(\D\w*)", each.name)) and text[each.start + 1] != "{":
            message += " Put the number in braces."
            meant = f"${{{run_on[1]}}}{run_on[2]}"
        problems.append(Problem(message, each.start, each.end, meant))
    return problems


def is_variable(reference: Reference, text: str) -> bool:
    """Whether the director may fill it in first, as it does `${NAME}`, `$env{}` and `$secret{}`."""
    if reference.name in ("env", "secret"):
        return text.startswith("{", reference.end)
    return reference.name.isupper() and text[reference.end - 1] == "}" and not reference.groups
