"""Turns a route into quick routes where they can say it, and into advanced routes otherwise."""

from bicepvm import limits
from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import ADVANCED_ROUTES, QUICK_ROUTES
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.model.strings import quote
from bicepvm.scaffold.yaml_import.entries import Entries, Entry
from bicepvm.scaffold.yaml_import.values import Values

_KEYS = ("id", "name", "description", "status", "if", "devices", "targets", "pipelines")


class Routes:
    """Declares the routes. A device and a target can be joined by only one quick route."""

    def __init__(self, values: Values, entries: Entries) -> None:
        self._values = values
        self._entries = entries
        self._joined: set[tuple[Entry, Entry]] = set()

    def write(self, route: Entry) -> None:
        node, entries = route.node, self._entries
        entries.warn_of_others(node, *_KEYS, "properties")
        devices, has_devices = entries.referred(node, "devices")
        targets, has_targets = entries.referred(node, "targets")
        pipelines, has_pipelines = entries.referred(node, "pipelines")
        if not (has_pipelines and (devices or has_devices) and (targets or has_targets)):
            # Without them it would pass on other events, or unprocessed ones.
            self._values.warn(node, f"The route '{route.name}' is left out, for what it lacks.")
            return
        pipeline, status = entries.pipeline_id(route, pipelines), entries.status(route)
        is_plain = status == "active" and not (node.get("if") or node.get("properties"))
        pairs = ((device, target) for device in devices for target in targets)
        if is_plain and devices and targets and self._joined.isdisjoint(pairs):
            for device in devices:
                for target in targets:
                    self._quick(device, target, pipeline)
                check_count(self._values, route)
            if description := node.get("description"):
                self._values.warn(description, "A quick route has no description: it is left out.")
        else:
            self._advanced(route, devices, targets, {"status": status, **pipeline})

    def _quick(self, device: Entry, target: Entry, pipeline: dict[str, Data]) -> None:
        self._joined.add((device, target))
        builder = self._values.builder
        properties = {"deviceId": device.id, "targetId": target.id, **pipeline}
        symbol = builder.symbol(device.symbol, "to", target.symbol)
        builder.resource(symbol, QUICK_ROUTES, f"{device.name}/{target.name}", properties)

    def _advanced(
        self, route: Entry, devices: list[Entry], targets: list[Entry], shared: dict[str, Data]
    ) -> None:
        values, builder = self._values, self._values.builder
        if description := route.node.get("description"):
            shared["description"] = values.text(description, route.symbol, "description")
        if condition := self._filter(route, devices):
            shared["filter"] = condition
        if inner := route.node.get("properties"):
            shared["properties"] = values.settings(inner, settings.NO_SETTINGS, route.symbol)
        shared["relations"] = self._entries.relations_of_all()
        if len(targets) > 1:
            values.warn(route.node, f"'{route.name}' becomes one advanced route for each target.")
            for target in targets:
                name = self._entries.free_name(ADVANCED_ROUTES, f"{route.name}_{target.name}")
                properties = {**shared, "defaultTargetId": target.id}
                builder.resource(builder.symbol(name), ADVANCED_ROUTES, name, properties)
        else:
            properties = {**shared, "defaultTargetId": targets[0].id} if targets else shared
            builder.resource(route.symbol, ADVANCED_ROUTES, route.name, properties)

    def _filter(self, route: Entry, devices: list[Entry]) -> Data:
        """An advanced route's filter: its own condition, and a test for its devices."""
        node = route.node.get("if")
        condition = self._values.text(node, route.symbol, "if") if node else None
        if not devices:
            return condition
        self._values.warn(
            route.node,
            f"An advanced route has no list of devices, so the filter of '{route.name}' tests "
            "device.name. Confirm that your events have that field.",
        )
        names = (each.name.replace("\\", "\\\\").replace("'", "\\'") for each in devices)
        chosen = " || ".join(f"device.name == '{each}'" for each in names)
        if isinstance(condition, Expression):
            return Expression(f"concat({quote(f'({chosen}) && (')}, {condition.text}, ')')")
        return f"({chosen}) && ({condition})" if condition else chosen


def check_count(values: Values, entry: Entry) -> None:
    """Refuse the import once this entry has taken it past the limit on resources."""
    if values.builder.written > limits.RESOURCES:
        raise entry.node.refusal(
            f"This makes more than the {limits.RESOURCES} resources that a template can hold. "
            "Import the configuration in parts."
        )
