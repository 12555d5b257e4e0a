"""A quick route is not named after its device and target."""

from collections.abc import Iterator

from bicepvm.analysis.links import owner_of
from bicepvm.analysis.resource_checks import known_properties
from bicepvm.catalog.resource_types import DEVICES, QUICK_ROUTES, TARGETS
from bicepvm.catalog.schema import ResourceType
from bicepvm.diagnostics.finding import Finding, Fix, replacement, warning
from bicepvm.evaluate.instances import Instance
from bicepvm.model.conformance import brief
from bicepvm.model.values import Value
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.syntax import tree


def _example(name: str) -> str:
    ends = examples.existing("proxy", "devices") + examples.existing("lake", "targets")
    properties = "properties: { deviceId: proxy.id, targetId: lake.id }"
    return ends + examples.resource("route", "quickRoutes", f"name: '{name}'", properties)


CODE = warning(
    "route-name",
    "Quick route is not named after its ends",
    "A quick route is looked up by its name, read as '<device name>/<target name>'. Under any "
    "other name the next deployment does not find it, and is refused because the route exists.",
    _example("proxy-to-lake"),
    _example("proxy/lake"),
)
_ONLY_A_LABEL = CODE.message(
    "{when:public}A name without '/' is only a label, so this route can be created but never "
    "deployed again. Name it '<device name>/<target name>'."
)
_OTHER_END = CODE.message(
    "{when:public}The route's name does not match its {noun:public}, which is named {name}. "
    "Name it '<device name>/<target name>'."
)
_ID_IN_NAME = CODE.message(
    "A route is looked up by the names of its device and target, not their ids. Read .name."
)


def check(context: RuleContext) -> Iterator[Finding]:
    for when, routes in context.deployments(QUICK_ROUTES):
        for route in routes:
            properties = known_properties(route)
            if not when and (read := _id_in_name(context, route)):
                yield _ID_IN_NAME.at(read, fix=replacement(read, "name"))
            elif isinstance(route.name, str) and route.name and properties is not None:
                device = _end(properties.get("deviceId"), DEVICES)
                target = _end(properties.get("targetId"), TARGETS)
                mismatched = _mismatched_end(route.name, device, target)
                if mismatched is None and "/" in route.name:
                    continue
                node = context.origin(route, "name").value
                fix = _renaming(route, node, device, target)
                if mismatched is None or "/" not in route.name:
                    yield _ONLY_A_LABEL.at(node, when=when, fix=fix)
                else:
                    noun, name = mismatched.type.noun, brief(mismatched.name)
                    yield _OTHER_END.at(node, when=when, noun=noun, name=name, fix=fix)


def _id_in_name(context: RuleContext, route: Instance) -> tree.Node | None:
    name = context.past_names(context.origin(route, "name").value)
    if not isinstance(name, tree.Interpolation):
        return None
    for hole in name.children():
        resource, steps = context.bindings.resource_at(hole)
        names = [each.name for each in steps]
        if resource and names[-1:] == ["id"] and "properties" not in names:
            return steps[-1].key
    return None


def _end(value: Value, wanted: ResourceType) -> Instance | None:
    owner = owner_of(value)
    return owner if owner and owner.type is wanted else None


def _mismatched_end(name: str, device: Instance | None, target: Instance | None) -> Instance | None:
    """Return the end of the route that its name does not match."""
    if device and isinstance(device.name, str) and not name.startswith(f"{device.name}/"):
        return device
    if target is None or not isinstance(target.name, str):
        return None
    if device and isinstance(device.name, str):
        return None if name == f"{device.name}/{target.name}" else target
    return None if name.endswith(f"/{target.name}") else target


def _renaming(
    route: Instance, node: tree.Node, device: Instance | None, target: Instance | None
) -> Fix | None:
    if not device or not target or any(each.symbol.loop for each in (route, device, target)):
        return None
    name = f"'${{{device.label}.name}}/${{{target.label}.name}}'"
    return replacement(node, name, "Name it after its device and target")
