"""Two devices listen on one port of one director or cluster."""

from collections.abc import Hashable, Iterator

from bicepvm.analysis.links import links_of, name_key, pointee
from bicepvm.analysis.resource_checks import known_properties
from bicepvm.catalog.listeners import listener_of
from bicepvm.catalog.resource_types import DEVICES
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.evaluate.instances import Instance
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.syntax.tree import Node


def _example(*ports: int) -> str:
    return examples.existing("hub", "directors") + "".join(
        examples.resource(
            name,
            "devices",
            f"name: '{name}'",
            "properties: {",
            "  type: 'syslog'",
            "  relations: [{ id: hub.id, type: 'director' }]",
            f"  properties: {{ port: {port} }}",
            "}",
        )
        for name, port in zip(("routers", "switches"), ports, strict=True)
    )


CODE = warning(
    "port-clash",
    "Two listeners on one port",
    "On one director or cluster, only one device can listen on a port with a given transport. "
    "The deployment would stop at the second, with DEVICE_PORT_ALREADY_EXISTS.",
    _example(1514, 1514),
    _example(1514, 1515),
)
_TAKEN = CODE.message(
    "{when:public}'{second:public}' listens on the same {transport:public} port as "
    "'{first:public}', on the same director or cluster. Give one of them another port."
)


def check(context: RuleContext) -> Iterator[Finding]:
    for when, devices in context.deployments(DEVICES):
        taken: dict[Hashable, Instance] = {}
        for device in devices:
            properties = known_properties(device)
            listener = listener_of(properties) if properties else None
            if listener is None or listener.transport not in ("tcp", "udp"):
                continue
            for host in filter(None, (pointee(e.value) for e in links_of(device, "relations"))):
                first = taken.setdefault((host, listener), device)
                is_other = first is not device and name_key(first) != name_key(device)
                if is_other and context.deploy_together(first, device):
                    yield _TAKEN.at(
                        _port(context, device),
                        when=when,
                        first=first.label,
                        second=device.label,
                        transport=listener.transport.upper(),
                    )


def _port(context: RuleContext, device: Instance) -> Node:
    """Without settings, the type decides the port."""
    has_settings = context.origin(device, "properties", "properties").is_exact
    path = ("properties", "properties", "port") if has_settings else ("properties", "type")
    return context.value_node(device, path)
