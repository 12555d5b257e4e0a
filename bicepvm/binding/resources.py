"""Binds a resource declaration: its type, its body's keys and its parent."""

import re

from bicepvm.binding.references import ANYWHERE, DEPENDS_ON, Resolver
from bicepvm.binding.symbols import BODY_KEYS, Bindings, Resource
from bicepvm.catalog.resource_types import RESOURCE_TYPES, find_type
from bicepvm.catalog.schema import PROVIDER, VERSION, ResourceType
from bicepvm.diagnostics import build_codes
from bicepvm.diagnostics import resource_codes as codes
from bicepvm.diagnostics.finding import Finding, replacement
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.strings import quote
from bicepvm.syntax import tree
from bicepvm.text import Span, shorten

_BODY_KEYS = {key.lower(): key for key in BODY_KEYS}
_TYPE = r"([A-Za-z0-9][\w.-]*(?:/[A-Za-z0-9][\w.-]*)*)(?:@([A-Za-z0-9][\w.-]*))?"


def bind_type(bindings: Bindings, resource: Resource) -> None:
    """Set the resource's type. That of the enclosing resource must be set already."""
    node = resource.declaration.type if resource.declaration else None
    if not isinstance(node, tree.Literal) or not isinstance(node.value, str):
        return
    found = _parse_type(node, node.value, resource.enclosing)
    if isinstance(found, Finding):
        bindings.report(found)
    elif found is not None:
        resource.resource_type = found
        if found.is_action and resource.existing:
            bindings.report(codes.EXISTING_ACTION.at(node, type=found.name))
            resource.broken = True


def _parse_type(
    node: tree.Literal, text: str, enclosing: Resource | None
) -> ResourceType | Finding | None:
    parts = re.fullmatch(_TYPE, text, re.ASCII)
    if parts is None:
        return codes.MALFORMED_TYPE.at(node)
    name, version = parts.groups()
    prefix = PROVIDER
    if enclosing is None and (version is None or "/" not in name):
        meant = find_type(name) or find_type(PROVIDER + name)
        fix = replacement(node, f"'{meant.name}@{VERSION}'") if meant else None
        return codes.MALFORMED_TYPE.at(node, fix=fix)
    if enclosing is not None:
        if "/" in name:
            fix = replacement(node, quote(name.rpartition("/")[2]))
            return codes.NESTED_TYPE_SEGMENTS.at(node, fix=fix)
        if enclosing.resource_type is None:
            return None
        prefix = f"{enclosing.resource_type.name}/"
        name = prefix + name
    found = find_type(name)
    if found is None:
        return _unknown_type(node, name, prefix)
    if version not in (None, VERSION):
        fix = replacement(node, quote(f"{text.partition('@')[0]}@{VERSION}"))
        shown = quote(shorten(version))
        return codes.UNKNOWN_VERSION.at(
            node, type=found.name, version=shown, known=VERSION, fix=fix
        )
    return found


def _unknown_type(node: tree.Literal, name: str, prefix: str) -> Finding:
    """Report a type that does not exist. `prefix` is the provider, or the enclosing type."""
    is_nested = prefix != PROVIDER
    known = [each.removeprefix(prefix) for each in RESOURCE_TYPES if each.startswith(prefix)]
    written = name.partition("/")[2]
    if is_nested:
        known = [each for each in known if "/" not in each]
        written = name.removeprefix(prefix)
    matches = close_matches(written, known) or [
        each for each in known if each.rpartition("/")[2].lower() == written.lower()
    ]
    meant = matches if is_nested else [prefix + each for each in matches]
    version = "" if is_nested else f"@{VERSION}"
    fix = replacement(node, quote(meant[0] + version)) if meant else None
    return codes.UNKNOWN_RESOURCE_TYPE.at(
        node,
        type=quote(shorten(name, 100)),
        hint=did_you_mean(meant),
        prefix=prefix,
        known=", ".join(known) or "none",
        fix=fix,
    )


def bind_body(resolver: Resolver, resource: Resource) -> None:
    """Resolve the body, but not its nested resources. The loop's variables must be in scope."""
    body, bindings = resource.body, resolver.bindings
    if body is None:
        resource.broken = True
        return
    resolver.check_keys(body)
    resource.broken |= body.incomplete or body in bindings.invalid
    misspelt = False
    for each in body.properties:
        key = _BODY_KEYS.get((each.name or "").lower())
        resolver.resolve(each.value, resource, DEPENDS_ON if key == "dependsOn" else ANYWHERE)
        if key == "properties" and resource.existing:
            bindings.report(codes.EXISTING_WITH_PROPERTIES.at(each.key))
        elif key is not None:
            resource.fields[key] = each
        elif not body.incomplete:
            finding = _unknown_key(resource, body, each)
            misspelt |= finding.fix is not None
            bindings.report(finding)
    for extra in body.extras:
        if isinstance(extra, tree.Spread):
            bindings.report(build_codes.SPREAD_IN_BODY.at(extra, key="properties"))
            resource.broken = True
        if not isinstance(extra, tree.Declaration):
            resolver.resolve(extra, resource)
    # A misspelt key is one mistake, not also a missing one.
    resource.broken |= misspelt
    if "name" not in resource.fields and not resource.broken:
        bindings.report(codes.NO_NAME.at(resource.node, name=resource.name))


def _unknown_key(resource: Resource, body: tree.ObjectLiteral, written: tree.Property) -> Finding:
    key = written.name or "…"
    given = {(each.name or "").lower() for each in body.properties}
    matches = [each for each in close_matches(key, BODY_KEYS) if each.lower() not in given]
    hint = did_you_mean(matches)
    if not hint and resource.resource_type and resource.resource_type.find(key):
        hint = " Move it into 'properties'."
    fix = replacement(written.key, matches[0]) if matches else None
    return codes.UNKNOWN_BODY_KEY.at(written.key, key=quote(shorten(key)), hint=hint, fix=fix)


def bind_parent(bindings: Bindings, resource: Resource) -> None:
    """Set and check the parent. Every resource's type and body must be bound already."""
    finding = _parent_mistake(bindings, resource)
    if finding is not None:
        bindings.report(finding)
    if resource.enclosing is not None:
        resource.uses.setdefault(resource.enclosing, resource.node)


def _parent_mistake(bindings: Bindings, resource: Resource) -> Finding | None:
    written, own_type = resource.fields.get("parent"), resource.resource_type
    declaration = resource.declaration
    assert declaration is not None
    if resource.enclosing is not None:
        if resource.enclosing.loop is not None:
            resource.broken = True
            span = Span(declaration.start, declaration.end)
            return codes.NESTED_IN_LOOP.at(span, parent=resource.enclosing.name)
        return codes.NESTED_WITH_PARENT.at(written.key) if written else None
    if own_type is None or resource.broken:
        return None
    if written is None:
        if own_type.parent_name is None:
            return None
        node = declaration.type or declaration
        return codes.NO_PARENT.at(node, type=own_type.name, expected=own_type.parent_name)
    if own_type.parent_name is None:
        return codes.NEEDLESS_PARENT.at(written.key, type=own_type.name)
    parent, steps = bindings.resource_at(tree.ungrouped(written.value))
    steps = [each for each in steps if each.operator != "!"]
    expected_steps = ["["] if parent and parent.loop else []
    if parent is None or parent is resource or [each.operator for each in steps] != expected_steps:
        # Reported as a reference to itself, or by the type checker, which says what it is instead.
        return None
    if parent.resource_type is not None and parent.resource_type.name != own_type.parent_name:
        resource.broken = True
        found = parent.resource_type.name
        return codes.WRONG_PARENT.at(
            written.value, type=own_type.name, expected=own_type.parent_name, found=found
        )
    resource.parent = parent
    resource.parent_index = steps[0].key if steps else None
    return None
