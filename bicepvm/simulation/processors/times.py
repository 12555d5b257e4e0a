"""The date processor."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache, partial
from zoneinfo import ZoneInfo

from bicepvm.embedded.languages.dates import Part, parse_format, zone_names
from bicepvm.simulation.endings import CannotTellError, StepError
from bicepvm.simulation.moments import Moment, Reader, Writer
from bicepvm.simulation.registry import Action, Host, processor
from bicepvm.simulation.results import Doubtful
from bicepvm.simulation.settings import Settings
from bicepvm.simulation.state import State

_Read = Callable[[str, tzinfo], Moment | None]
_LONGEST_FORMAT = 200
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ISO = ("2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05")
# The product detects "nearly all" formats. These have only one meaning.
_DETECTED = (
    *_ISO,
    *("2006-01-02 15:04:05", "2006-01-02_15:04:05", "2006-01-02", "02/Jan/2006:15:04:05 -0700"),
    "Mon Jan _2 15:04:05 2006",
)


def _parts(text: str) -> list[Part]:
    parts = parse_format(text) if len(text) < _LONGEST_FORMAT else None
    if not parts or not any(each.is_field for each in parts):
        raise CannotTellError("it has a date format whose meaning the docs do not give")
    return parts


def _readers(text: str) -> list[_Read]:
    if text in ("UNIX", "UNIX_MS"):
        return [partial(_since_epoch, r"(\d{1,11})()" if text == "UNIX" else r"(\d{1,11})(\d{3})")]
    return [Reader(_parts(each)).read for each in (_ISO if text == "ISO8601" else [text])]


def _since_epoch(expression: str, text: str, zone: tzinfo) -> Moment | None:
    found = re.fullmatch(expression, text, re.ASCII)
    if found is None:
        return None
    return Moment(_EPOCH + timedelta(seconds=int(found[1])), int(found[2] or 0) * 10**6, True)


@lru_cache(maxsize=64)
def _zone(name: str) -> tzinfo:
    if name not in zone_names():
        raise CannotTellError("its timezone is not one of IANA's")
    return UTC if name == "UTC" else ZoneInfo(name)


@processor("date")
def date(settings: Settings, host: Host) -> Action:
    field, target = settings.text("field"), settings.text("target_field", "@timestamp")
    zone_name, locale = settings.text("timezone", "UTC"), settings.text("locale", "en")
    output = Writer(_parts(settings.plain("output_format", "2006-01-02T15:04:05.000Z07:00")))
    given = [read for each in settings.plain_list("formats") for read in _readers(each)]
    detected = [read for each in _DETECTED for read in _readers(each)]
    detected += [partial(_since_epoch, r"(\d{10})(\d{3})?")]

    def run(state: State) -> None:
        path, zone = field(state), _zone(zone_name(state))
        value = state.need(path)
        if not locale(state).startswith("en"):
            raise CannotTellError("only an English locale is simulated")
        text = str(value) if isinstance(value, str | int | float) else ""
        for read in given or detected:
            if moment := read(text, zone):
                break
        if moment is None and len(re.findall(r"\d", text)) >= 4:
            raise CannotTellError(f"no format fits {path}, but the product may detect one")
        if moment is None:
            raise StepError(f"no format fits {path}")
        try:
            local = moment.time.astimezone(zone)
        except OverflowError:
            raise CannotTellError("the date is out of the range that is simulated") from None
        result = output.write(Moment(local, moment.nanoseconds))
        if moment.time.utcoffset() != local.utcoffset() and moment.has_offset:
            result = Doubtful(result, "the docs do not say whether a date keeps its own offset")
        state.put(target(state), result)

    return run
