"""The syslog processor: RFC 5424 and RFC 3164, with the fields that the docs' examples show."""

import re
from typing import Any

from bicepvm.simulation.endings import CannotTellError, StepError
from bicepvm.simulation.registry import Action, Host, processor
from bicepvm.simulation.results import Doubtful
from bicepvm.simulation.settings import Settings
from bicepvm.simulation.state import State

_START = r"(?sa)<(?P<priority>1[0-8]\d|19[01]|\d\d?)>"
_FORMATS = (
    rf"{_START}1 \S++ (?P<hostname>\S++) (?P<appname>\S++) (?P<pid>\S++) \S++ "
    r"(?:-|(?:\[(?:[^\]\\]|\\.)*+\])++)(?: (?P<message>.*))?",
    rf"{_START}[A-Za-z]{{3}} [ \d]?\d \d\d:\d\d:\d\d (?:(?P<hostname>[\w.-]++) )?"
    r"(?:(?P<appname>[\w./-]++)(?:\[(?P<pid>\d+)\])?: |(?=CEF:|LEEF:))(?P<message>.*)",
)
_SEVERITIES = (
    *("Emergency", "Alert", "Critical", "Error"),
    *("Warning", "Notice", "Informational", "Debug"),
)
_FACILITIES = (
    *("Kernel", "User", "Mail", "System", "Security", "Syslog", "Printer", "News"),
    *("UUCP", "Clock", "Security", "FTP", "NTP", "Audit", "Alert", "Clock"),
)


@processor("syslog")
def syslog(settings: Settings, host: Host) -> Action:
    field, target = settings.text("field"), settings.text("target_field", "log.syslog")

    def run(state: State) -> None:
        path = field(state)
        text = state.text(path)
        found = next(filter(None, (re.fullmatch(each, text) for each in _FORMATS)), None)
        if found is None and re.search(r"^<\d|CEF:|LEEF:|\d\d:\d\d:\d\d", text):
            raise CannotTellError("the docs do not show what it makes of a line of this form")
        if found is None:
            raise StepError(f"{path} is not a syslog message")
        state.put(target(state), _parsed(found))
        state.unsure[target(state)] = "the docs show only some of the fields that syslog sets"

    return run


def _parsed(found: re.Match[str]) -> dict[str, Any]:
    facility, severity = divmod(int(found["priority"]), 8)
    name = f"Local {facility - 16}" if facility >= 16 else _FACILITIES[facility]
    if facility < 16 and name != "System":
        name = Doubtful(name, "the docs do not list the names of facilities")
    parsed: dict[str, Any] = {
        "priority": int(found["priority"]),
        "facility": {"code": facility, "name": name},
        "severity": {"code": severity, "name": _SEVERITIES[severity]},
    }
    for key in ("hostname", "appname", "pid", "message"):
        if (value := found[key]) not in (None, "-"):
            parsed[key] = int(value) if key == "pid" and re.fullmatch(r"\d{1,9}", value) else value
    return parsed
