"""Date formats, in Go's or Java's way of writing them, and time zones."""

import re
from functools import cache
from typing import NamedTuple

from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.embedded.languages.problem import Problem

NAMED_FORMATS = ("ISO8601", "UNIX", "UNIX_MS")
_GO_PART = (
    r"January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|__2|_2(?!006)|002|0[1-6]|15|[1-5]|PM|pm"
    r"|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0{1,9}|9{1,9})(?!\d)"
)
_JAVA_PART = r"'[^']*'|([A-Za-z])\1*"
_JAVA_AS_GO = {
    "yyyy": "2006",
    "YYYY": "2006",
    "yy": "06",
    "YY": "06",
    "MMMM": "January",
    "MMM": "Jan",
    "MM": "01",
    "M": "1",
    "dd": "02",
    "DD": "02",
    "d": "2",
    "D": "2",
    "EEEE": "Monday",
    "EEE": "Mon",
    "HH": "15",
    "hh": "03",
    "h": "3",
    "mm": "04",
    "m": "4",
    "ss": "05",
    "s": "5",
    "a": "PM",
    "A": "PM",
    "XXX": "Z07:00",
}


class Part(NamedTuple):
    """A piece of a format: text as it stands or, if `is_field`, a field by Go's name for it."""

    text: str
    is_field: bool


def _is_java(text: str) -> bool:
    return re.search("yy|YY|HH|MM|dd|DD", text) is not None and not re.search(r"\d", text)


def parse_format(text: str) -> list[Part] | None:
    """None for a Java pattern with a letter whose meaning in the product is not known."""
    parts, position, is_java = [], 0, _is_java(text)
    for each in re.finditer(_JAVA_PART if is_java else _GO_PART, text):
        between, position = text[position : each.start()], each.end()
        part = Part(each[0], is_field=True)
        if is_java and (each[0] == "T" or each[0].startswith("'")):
            part = Part(each[0].strip("'"), is_field=False)
        elif is_java and each[1] == "S" and between.endswith((".", ",")) and len(each[0]) < 10:
            between, part = between[:-1], Part(between[-1] + "0" * len(each[0]), is_field=True)
        elif is_java and each[0] in _JAVA_AS_GO:
            part = Part(_JAVA_AS_GO[each[0]], is_field=True)
        elif is_java:
            return None
        parts += [Part(between, is_field=False), part]
    return [each for each in (*parts, Part(text[position:], is_field=False)) if each.text]


def format_problems(text: str) -> list[Problem]:
    if text.upper() in NAMED_FORMATS:
        return []
    if re.match("(?i)iso", text) and close_matches(text, NAMED_FORMATS[:1]):
        return [Problem("The format is called ISO8601.", 0, len(text), "ISO8601")]
    if code := re.search("%[YymdHMSbB]", text):
        message = "These are strftime's codes. Write Go's 2006-01-02, or Java's yyyy-MM-dd."
        return [Problem(message, *code.span())]
    year = re.search(r"(?<![\d+])(?:19[7-9]|20[0-3])\d(?!\d)", text)
    if year and "2006" not in text:
        message = "This is a sample date. Go writes every format as of 2006-01-02 15:04:05."
        return [Problem(message, *year.span())]
    problems = []
    if month := re.search(r"(?<=yy[-/.])mm(?=[-/.]dd)|(?<=dd[-/.])mm(?=[-/.]yy)|^mm(?=/dd)", text):
        problems.append(Problem("mm is the minute. The month is MM.", *month.span(), "MM"))
    if minute := re.search(r"(?<=(?:HH|hh):)MM(?!M)", text):
        problems.append(Problem("MM is the month. The minute is mm.", *minute.span(), "mm"))
    return problems


@cache
def zone_names() -> frozenset[str]:
    """From the tzdata package, so that a check gives the same on every system."""
    from importlib.resources import files

    return frozenset(files("tzdata").joinpath("zones").read_text("utf-8").split())


def zone_problems(text: str) -> list[Problem]:
    if "/" not in text or "{{" in text or text in zone_names():
        return []
    city = "/" + text.rpartition("/")[2]
    meant = close_matches(text.replace(" ", "-"), sorted(zone_names()))
    meant = meant or sorted(each for each in zone_names() if each.endswith(city))[:1]
    message = f"There is no such time zone.{did_you_mean(meant)}"
    return [Problem(message, 0, len(text), "".join(meant[:1]))]
