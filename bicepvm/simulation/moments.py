"""Reads and writes a moment by a format, as Go's time package does."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from bicepvm.embedded.languages.dates import Part
from bicepvm.simulation.endings import CannotTellError

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTH_NUMBERS = {each[:3].lower(): at for at, each in enumerate(_MONTHS, 1)}
_ONE_OR_TWO, _TWO = r"\d\d?+", r"\d\d"
# For each of Go's fields: what it gives, and the text that it takes.
_READERS = {
    "2006": ("year", r"\d{4}"),
    "06": ("short_year", _TWO),
    "January": ("month_name", f"(?i:{'|'.join(_MONTHS)})"),
    "Jan": ("month_name", f"(?i:{'|'.join(_MONTH_NUMBERS)})"),
    "Monday": ("", f"(?i:{'|'.join(_DAYS)})"),
    "Mon": ("", f"(?i:{'|'.join(each[:3] for each in _DAYS)})"),
    "01": ("month", _TWO),
    "1": ("month", _ONE_OR_TWO),
    "02": ("day", _TWO),
    "2": ("day", _ONE_OR_TWO),
    "_2": ("day", f" ?{_ONE_OR_TWO}"),
    "002": ("day_of_year", r"\d{3}"),
    "__2": ("day_of_year", r" {0,2}\d{1,3}+"),
    "15": ("hour", _ONE_OR_TWO),
    "03": ("hour", r"0\d|1[0-2]"),
    "3": ("hour", r"(?>1[0-2]|0?\d)"),
    "04": ("minute", _TWO),
    "4": ("minute", _ONE_OR_TWO),
    "05": ("second", _TWO),
    "5": ("second", _ONE_OR_TWO),
    "PM": ("half", "[AP]M"),
    "pm": ("half", "[ap]m"),
    "MST": ("zone_name", r"[A-Z]{3,5}"),
}


class Moment(NamedTuple):
    """`time` has whole seconds. `has_offset`: the text had its own."""

    time: datetime
    nanoseconds: int = 0
    has_offset: bool = False


class Reader:
    """Reads text in one format."""

    def __init__(self, parts: list[Part]) -> None:
        self._names: list[str] = []
        pieces = []
        for part, after in zip(parts, [*parts[1:], Part("", is_field=False)], strict=True):
            if not part.is_field:
                pieces.append(re.sub(r"(?:\\ )+", " ++", re.escape(part.text)))
                continue
            name, expression = _reader_of(part.text)
            self._names.append(name)
            pieces.append(f"({expression})")
            if name == "second" and not (after.is_field and after.text[0] in ".,"):
                # Go takes a fraction here, though the format has none.
                self._names.append("fraction")
                pieces.append(r"([.,]\d++|)")
        self._expression = re.compile("".join(pieces), re.ASCII)

    def read(self, text: str, zone: tzinfo) -> Moment | None:
        found = self._expression.fullmatch(text)
        try:
            return (
                _moment(dict(zip(self._names, found.groups(), strict=True)), zone)
                if found
                else None
            )
        except (ValueError, OverflowError):
            return None


def _reader_of(field: str) -> tuple[str, str]:
    """What a field of a layout gives, and the regular expression that reads it."""
    if field[0] in ".,":
        digits = len(field) - 1
        return "fraction", rf"[.,]\d{{{digits}}}" if field[1] == "0" else r"[.,]\d++|"
    if field[0] in "-Z":
        signed = "[-+]" + re.sub(r"\d", r"\\d", field[1:])
        return "offset", f"Z|{signed}" if field[0] == "Z" else signed
    return _READERS[field]


def _moment(read: dict[str, str], zone: tzinfo) -> Moment:
    if "year" in read:
        year = int(read["year"])
    elif "short_year" in read:
        year = int(read["short_year"]) + (1900 if read["short_year"] >= "69" else 2000)
    else:
        raise CannotTellError("the docs do not say which year a date without one gets")
    if "day_of_year" in read:
        day = date(year, 1, 1) + timedelta(int(read["day_of_year"]) - 1)
        if day.year != year:
            raise ValueError
    else:
        month = _MONTH_NUMBERS.get(read.get("month_name", "")[:3].lower()) or read.get("month", 1)
        day = date(year, int(month), int(read.get("day", 1)))
    hour, half = int(read.get("hour", 0)), read.get("half", "").upper()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "PM")
    own = _zone_in(read)
    clock = hour, int(read.get("minute", 0)), int(read.get("second", 0))
    time = datetime(day.year, day.month, day.day, *clock, tzinfo=own or zone)
    if own is None and time.utcoffset() != time.replace(fold=1).utcoffset():
        raise CannotTellError("the clocks change at that time, so it has two meanings or none")
    return Moment(time, int(read.get("fraction", "")[1:10].ljust(9, "0")), own is not None)


def _zone_in(read: dict[str, str]) -> tzinfo | None:
    if read.get("offset") == "Z":
        return UTC
    if offset := read.get("offset"):
        digits = offset[1:].replace(":", "").ljust(6, "0")
        seconds = int(digits[:2]) * 3600 + int(digits[2:4]) * 60 + int(digits[4:])
        return timezone(timedelta(seconds=-seconds if offset[0] == "-" else seconds))
    if read.get("zone_name", "UTC") not in ("UTC", "GMT"):
        raise CannotTellError("what a zone's abbreviation means depends on the director's system")
    return UTC if "zone_name" in read else None


class Writer:
    """Writes moments in one format."""

    def __init__(self, parts: list[Part]) -> None:
        # The fields that are no plain attribute of a `datetime`.
        self._computed: list[str] = []
        pieces = []
        for text, is_field in parts:
            if not is_field:
                pieces.append(text.replace("{", "{{").replace("}", "}}"))
            elif text in ("2006", "01", "02", "15", "04", "05"):
                pieces.append(f"{{time.{_READERS[text][0]}:0{len(text)}}}")
            else:
                pieces.append("{}")
                self._computed.append(text)
        self._format = "".join(pieces)

    def write(self, moment: Moment) -> str:
        computed = [_field(moment, each) for each in self._computed]
        return self._format.format(*computed, time=moment.time)


def _field(moment: Moment, field: str) -> str:
    time = moment.time
    if field[0] in ".,":
        text = f"{field[0]}{moment.nanoseconds:09}"[: len(field)]
        return text.rstrip("0").rstrip(".,") if field[1] == "9" else text
    if field[0] in "-Z":
        return _offset(time, field)
    name = _READERS[field][0]
    match name:
        case "short_year":
            return f"{time.year % 100:02}"
        case "month_name" | "":
            word = _MONTHS[time.month - 1] if name else _DAYS[time.weekday()]
            return word[:3] if len(field) == 3 else word
        case "half":
            return field if time.hour >= 12 else field.replace("P", "A").replace("p", "a")
        case "zone_name":
            return time.tzname() or ""
        case "day_of_year":
            number = time.timetuple().tm_yday
        case "hour":
            number = time.hour % 12 or 12
        case _:
            number = getattr(time, name)
    return str(number).rjust(len(field), " " if field[0] == "_" else "0")


def _offset(time: datetime, field: str) -> str:
    seconds = int((time.utcoffset() or timedelta()).total_seconds())
    if not seconds and field[0] == "Z":
        return "Z"
    amounts = abs(seconds) // 3600, abs(seconds) // 60 % 60, abs(seconds) % 60
    shown = [f"{each:02}" for each in amounts[: len(field.replace(":", "")) // 2]]
    return ("-" if seconds < 0 else "+") + (":" if ":" in field else "").join(shown)
