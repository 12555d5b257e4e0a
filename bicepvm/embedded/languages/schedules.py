"""When a target or a route runs: a cron expression, or an interval."""

import re
from collections.abc import Iterator

from bicepvm.embedded.languages.problem import Problem

_FIELDS = (("minute", 0, 59), ("hour", 0, 23), ("day", 1, 31), ("month", 1, 12), ("weekday", 0, 7))
_LONGEST_MONTHS = {"2": 29, "4": 30, "6": 30, "9": 30, "11": 30}
_ITEM = r"(?:[*?]|(\d{1,9})(?:-(\d{1,9}))?)(?:/(\d{1,9}))?"
_INTERVAL = r"\d+(?:\.\d+)?|(?:\d+(?:\.\d+)?(?:ms|[smhdw]))+|realtime"


def cron_problems(text: str) -> list[Problem]:
    fields = list(re.finditer(r"\S+", text))
    if not fields or text.lstrip().startswith("@") or len(fields) > len(_FIELDS):
        return []
    if len(fields) < len(_FIELDS):
        message = "A cron expression has five fields: minute, hour, day, month and weekday."
        return [Problem(message, 0, len(text))]
    problems = [
        problem
        for written, field in zip(fields, _FIELDS, strict=True)
        for problem in _field_problems(written, *field)
    ]
    day, month, weekday = (each[0] for each in fields[2:])
    longest = _LONGEST_MONTHS.get(month.lstrip("0"), 31)
    if not problems and day.isdecimal() and int(day) > longest and weekday == "*":
        message = "That month has no such day, so this never runs."
        return [Problem(message, fields[2].start(), fields[3].end())]
    return problems


def _field_problems(written: re.Match[str], name: str, low: int, high: int) -> Iterator[Problem]:
    for item in written[0].split(","):
        found = re.fullmatch(_ITEM, item)
        if found is None:
            # Names, and extensions such as L, W and #.
            if name in ("minute", "hour") or not re.search("[A-Za-z#]", item):
                yield Problem(
                    f"The {name} must be *, a number, a range or a list.", *written.span()
                )
        elif not all(low <= int(each) <= high for each in found.groups()[:2] if each):
            yield Problem(f"The {name} must be from {low} to {high}.", *written.span())
        elif found[3] and not int(found[3]):
            yield Problem("A step cannot be 0.", *written.span())


def interval_problems(text: str) -> list[Problem]:
    if not text or re.fullmatch(_INTERVAL, text.strip()):
        return []
    return [Problem("An interval is seconds, or a number with s, m, h or d.", 0, len(text))]
