"""The device types that listen on a port. Others that have a `port` connect out to it."""

from typing import NamedTuple

from bicepvm.model.values import EMPTY_OBJECT, Object


class Listener(NamedTuple):
    """Where a device listens."""

    transport: str
    port: int


class _Defaults(NamedTuple):
    """Where a type listens. `can_choose`: its `protocol` setting decides the transport."""

    transport: str
    port: int | None = None
    can_choose: bool = False


_LISTENING_TYPES = {
    "syslog": _Defaults("udp", can_choose=True),
    "tcp": _Defaults("tcp"),
    "udp": _Defaults("udp"),
    "http": _Defaults("tcp"),
    "smtp": _Defaults("tcp"),
    "tftp": _Defaults("udp"),
    "snmptrap": _Defaults("udp", 162),
    "netflow": _Defaults("udp", 2055),
    "sflow": _Defaults("udp", 6343),
    "ipfix": _Defaults("udp", 4739),
}


def listener_of(device: Object) -> Listener | None:
    """Where a device with these properties listens. None if it does not, or we cannot tell."""
    device_type, settings = device.get("type"), device.get("properties") or EMPTY_OBJECT
    defaults = _LISTENING_TYPES.get(device_type.lower()) if isinstance(device_type, str) else None
    if defaults is None or not isinstance(settings, Object):
        return None
    transport = (defaults.can_choose and settings.get("protocol")) or defaults.transport
    port = settings.get("port") or defaults.port
    if isinstance(port, str) and port.isdecimal() and len(port) <= 5:
        port = int(port)
    if isinstance(transport, str) and type(port) is int:
        return Listener(transport.lower(), port)
    return None
