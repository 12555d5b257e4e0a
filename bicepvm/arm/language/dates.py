"""Arithmetic on dates."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from bicepvm.arm.language.functions import function
from bicepvm.functions.date_format import format_utc
from bicepvm.functions.registry import Context, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ISO_DATE = r"\d{4}-\d\d-\d\d.{0,40}|\d{8}T\d{6}Z"
_OTHER_LAYOUTS = (
    "%m/%d/%Y",
    "%m/%d/%Y %H:%M",
    "%m/%d/%Y %H:%M:%S",
    "%m/%d/%Y %H:%M:%S %z",
    "%m/%d/%Y %I:%M:%S %p",
    "%a, %d %b %Y %H:%M:%S GMT",
)
_LONGEST_DATE = 50
_DURATION = (
    r"(-)?P(?=.)(?:(\d{1,9})Y)?(?:(\d{1,9})M)?(?:(\d{1,9})D)?"
    r"(?:T(?=.)(?:(\d{1,12})H)?(?:(\d{1,12})M)?(?:(\d{1,12}(?:\.\d{1,9})?)S)?)?"
)
_OUT_OF_RANGE = "The date falls outside the years 1 to 9999."
# A sum keeps its date's offset, which these standard formats show, and those below convert.
_WITH_OFFSET = {
    "": "MM/dd/yyyy HH:mm:ss zzz",
    **dict.fromkeys("Oo", "yyyy-MM-ddTHH:mm:ss.fffffffK"),
}
_IN_UTC = ("u", "r", "R")
_LITERAL_OR_ZONE = r"""(?s)'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\\.|%?(K|z+)"""


def _parse(text: str, budget: Budget) -> datetime:
    """The moment that a text names. A date without a zone is in UTC."""
    budget.read(text)
    text = text.strip()
    is_iso = re.fullmatch(_ISO_DATE, text)
    layouts = ("ISO",) if is_iso else _OTHER_LAYOUTS
    for layout in layouts:
        budget.spend(10)
        with suppress(ValueError):
            if len(text) <= _LONGEST_DATE:
                moment = datetime.fromisoformat(text) if is_iso else datetime.strptime(text, layout)
                return moment.replace(tzinfo=moment.tzinfo or UTC)
    raise EvaluationError("This is not a date. Write it as in '2026-01-31T08:00:00Z'.")


def _after(moment: datetime, duration: str) -> datetime:
    parts = re.fullmatch(_DURATION, duration, re.ASCII)
    if parts is None:
        raise EvaluationError(
            "This is not a duration, such as 'P1Y2M3D' or '-PT90M'. Write weeks as days."
        )
    years, months, days, hours, minutes, seconds = (float(each or 0) for each in parts.groups()[1:])
    # As in Azure, the calendar plays no part.
    days += 365 * (years + months // 12) + 30 * (months % 12)
    try:
        span = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
        return moment - span if parts[1] else moment + span
    except OverflowError:
        raise EvaluationError(_OUT_OF_RANGE) from None


def _written(moment: datetime, date_format: str, budget: Budget) -> str:
    offset = f"{moment:%z}"

    def spelt_out(match: re.Match[str]) -> str:
        """A zone's letters become its offset as a literal. A literal stays as it is."""
        if not match[1]:
            return match[0]
        hours, minutes = offset[:3], offset[3:5]
        short_forms = {"z": f"{hours[0]}{int(hours[1:])}", "zz": hours}
        written = short_forms.get(match[1], f"{hours}:{minutes}")
        return f"'{written}'"

    budget.spend(len(date_format))
    if date_format not in _IN_UTC:
        moment = moment.replace(tzinfo=UTC)
    date_format = _WITH_OFFSET.get(date_format, date_format)
    if len(date_format) > 1:
        date_format = re.sub(_LITERAL_OR_ZONE, spelt_out, date_format)
    return format_utc((moment - _EPOCH).total_seconds(), date_format, budget)


@function(
    "dateTimeAdd",
    Parameter("date", kinds.STRING),
    Parameter("duration", kinds.STRING),
    Parameter("format", kinds.STRING, optional=True),
    summary="The date after an ISO 8601 duration. A month is 30 days, and a year 365.",
    example="equals(dateTimeAdd('2026-01-31 08:00:00Z', 'P1M'), '2026-03-02T08:00:00Z')",
    returns=types.STRING,
)
def _date_time_add(
    context: Context, date: str, duration: str, date_format: str = "yyyy-MM-ddTHH:mm:ssZ"
) -> str:
    return _written(_after(_parse(date, context.budget), duration), date_format, context.budget)


@function(
    "dateTimeFromEpoch",
    Parameter("seconds", kinds.INT),
    summary="The date that lies so many seconds after 1970 began.",
    example="equals(dateTimeFromEpoch(86400), '1970-01-02T00:00:00Z')",
    returns=types.STRING,
)
def _date_time_from_epoch(context: Context, seconds: int) -> str:
    try:
        moment = _EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        raise EvaluationError(_OUT_OF_RANGE) from None
    return moment.isoformat().replace("+00:00", "Z")


@function(
    "dateTimeToEpoch",
    Parameter("date", kinds.STRING),
    summary="The seconds from the start of 1970 to the date.",
    example="equals(dateTimeToEpoch('1970-01-02T00:00:00Z'), 86400)",
    returns=types.INT,
)
def _date_time_to_epoch(context: Context, date: str) -> int:
    return (_parse(date, context.budget) - _EPOCH) // timedelta(seconds=1)
