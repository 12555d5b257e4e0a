"""Arithmetic on dates."""

import calendar
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from bicepvm.arm.language.functions import function
from bicepvm.functions.date_format import format_utc
from bicepvm.functions.declare import Context, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ISO = "yyyy-MM-ddTHH:mm:ssZ"
# How a date may be written, and the format in which a sum with it is answered.
_FORMS = (
    (r"\d{8}T\d{6}Z", "", "yyyyMMddTHHmmssZ"),
    (r"[\d-]{10} [\d:]{8}Z", "", "u"),
    (r"[\d-]{10}T[\d:]{8}", "", "s"),
    (r"[\d-]{10}T[\d:]{8}\.\d{7}Z", "", "o"),
    (r"[\d-]{10}T[\d:]{8}\.\d{1,6}Z", "", "yyyy-MM-ddTHH:mm:ss.fffZ"),
    (r"\d\d/\d\d/\d{4}", "%m/%d/%Y", "d"),
    (r"\d\d/\d\d/\d{4} [\d:]{8}", "%m/%d/%Y %H:%M:%S", "G"),
    (r"[\d-]{10}", "", "yyyy-MM-dd"),
    (r"\d.*", "", _ISO),
)
_DURATION = (
    r"(-)?P(?=.)(?:(\d{1,9})Y)?(?:(\d{1,9})M)?(?:(\d{1,9})W)?(?:(\d{1,9})D)?"
    r"(?:T(?=.)(?:(\d{1,12})H)?(?:(\d{1,12})M)?(?:(\d{1,12}(?:\.\d{1,9})?)S)?)?"
)
_OUT_OF_RANGE = "The date falls outside the years 1 to 9999."


def _parse(text: str) -> tuple[datetime, str]:
    """A date without a zone is in UTC."""
    for pattern, layout, written_as in _FORMS:
        if re.fullmatch(pattern, text):
            with suppress(ValueError, OverflowError):
                moment = datetime.strptime(text, layout) if layout else datetime.fromisoformat(text)
                return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC), written_as
    raise EvaluationError("This is not a date. Write it as in '2026-01-31T08:00:00Z'.")


def _after(moment: datetime, duration: str) -> datetime:
    parts = re.fullmatch(_DURATION, duration, re.ASCII)
    if parts is None:
        raise EvaluationError("This is not an ISO 8601 duration, such as 'P1Y2M3D' or '-PT90M'.")
    sign = -1 if parts[1] else 1
    years, months, weeks, days, hours, minutes, seconds = (
        sign * float(each or 0) for each in parts.groups()[1:]
    )
    year, month = divmod(int(12 * (moment.year + years) + moment.month - 1 + months), 12)
    try:
        day = min(moment.day, calendar.monthrange(year, month + 1)[1])
        span = timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)
        return moment.replace(year=year, month=month + 1, day=day) + span
    except (ValueError, OverflowError):
        raise EvaluationError(_OUT_OF_RANGE) from None


@function(
    "dateTimeAdd",
    Parameter("date", kinds.STRING),
    Parameter("duration", kinds.STRING),
    Parameter("format", kinds.STRING, optional=True),
    summary="The date after an ISO 8601 duration, in the format given or else in its own.",
    example="equals(dateTimeAdd('2026-01-31T08:00:00Z', 'P1M'), '2026-02-28T08:00:00Z')",
    returns=types.STRING,
)
def _date_time_add(context: Context, date: str, duration: str, date_format: str = "") -> str:
    moment, written_as = _parse(date)
    seconds = (_after(moment, duration) - _EPOCH).total_seconds()
    return format_utc(seconds, date_format or written_as, context.budget)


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
    context.budget.spend(10)
    return (_parse(date)[0] - _EPOCH) // timedelta(seconds=1)
