"""A UTC time as .NET's `DateTime.ToString` writes it in the invariant culture."""

import re
from datetime import UTC, datetime, timedelta

from bicepvm.model.budget import Budget, EvaluationError

_STANDARD = {
    "d": "MM/dd/yyyy",
    "D": "dddd, dd MMMM yyyy",
    "f": "dddd, dd MMMM yyyy HH:mm",
    "g": "MM/dd/yyyy HH:mm",
    "G": "MM/dd/yyyy HH:mm:ss",
    "s": "yyyy-MM-ddTHH:mm:ss",
    "t": "HH:mm",
    "T": "HH:mm:ss",
    "u": "yyyy-MM-dd HH:mm:ssZ",
    **dict.fromkeys("FU", "dddd, dd MMMM yyyy HH:mm:ss"),
    **dict.fromkeys("Mm", "MMMM dd"),
    **dict.fromkeys("Oo", "yyyy-MM-ddTHH:mm:ss.fffffffK"),
    **dict.fromkeys("Rr", "ddd, dd MMM yyyy HH:mm:ss 'GMT'"),
    **dict.fromkeys("Yy", "yyyy MMMM"),
}
_TOKEN = r"""(?s)([dfFghHmMstyz])\1*+|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\\.|%[^%'"\\]|."""
# Spelt out, as `strftime` would follow the machine's locale.
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = "January February March April May June July August September October November December"
_NUMERIC_FIELDS = {"d": "%d", "M": "%m", "h": "%I", "H": "%H", "m": "%M", "s": "%S"}
_FRACTION_DIGITS = 7
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Of the years 1 and 9999.
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799


def format_utc(seconds: float, date_format: str, budget: Budget) -> str:
    """The time, in seconds since 1970, written in a standard or a custom format."""
    budget.spend(10 + 2 * len(date_format))
    date_format = _STANDARD.get(date_format or "G", date_format)
    if len(date_format) == 1:
        raise EvaluationError(
            f"A date format of one character must be one of {', '.join(sorted(_STANDARD))}. "
            "For a single field, put % before its letter, as in '%H'."
        )
    whole_seconds, microseconds = divmod(round(seconds * 1_000_000), 1_000_000)
    # Not `gmtime`, which on Windows refuses early and late years. Rounding or an offset may have
    # carried the time past an end of the calendar.
    moment = _EPOCH + timedelta(seconds=min(max(whole_seconds, _FIRST_SECOND), _LAST_SECOND))
    pieces = [""]
    for match in re.finditer(_TOKEN, date_format):
        token = match[0]
        if token in ("'", '"', "\\", "%"):
            raise EvaluationError(
                f"The {token} at index {match.start()} of the date format is left unfinished. "
                "Put a backslash before it to write the character itself."
            )
        if token[0] in "'\"":
            piece = re.sub(r"(?s)\\(.)", r"\1", token[1:-1])
        elif token[0] == "\\":
            piece = token[1]
        else:
            piece = _field(token.removeprefix("%"), moment, microseconds)
            if not piece:  # `F` with nothing to show takes its decimal point with it.
                pieces[-1] = pieces[-1].removesuffix(".")
        pieces.append(piece)
    return budget.join(pieces)


def _field(token: str, moment: datetime, microseconds: int) -> str:
    """The text for a run of one letter, such as `MMM`. One that names no field is itself."""
    letter, count = token[0], len(token)
    if letter in "dM" and count > 2:
        name = _DAYS[moment.weekday()] if letter == "d" else _MONTHS.split()[moment.month - 1]
        return name[:3] if count == 3 else name
    if letter in _NUMERIC_FIELDS:
        number = moment.strftime(_NUMERIC_FIELDS[letter])
        return str(int(number)) if count == 1 else number
    if letter == "y":
        return str(moment.year if count > 2 else moment.year % 100).zfill(count)
    if letter in "fF":
        if count > _FRACTION_DIGITS:
            raise EvaluationError(
                f"A date format shows at most {_FRACTION_DIGITS} digits of a second, not {count}."
            )
        digits = f"{microseconds:06}0"[:count]
        return digits if letter == "f" else digits.rstrip("0")
    if letter == "t":
        return ("AM" if moment.hour < 12 else "PM")[:count]
    if letter == "z":
        return {1: "+0", 2: "+00"}.get(count, "+00:00")
    return {"g": "A.D.", "K": "Z"}.get(letter, token)
