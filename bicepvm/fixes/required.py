"""Adds what a resource, an object or a parameter file lacks."""

import re
from collections.abc import Iterator

from bicepvm.analysis.resource_checks import known_properties
from bicepvm.binding import symbols
from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Bindings, Resource
from bicepvm.catalog.resource_types import QUICK_ROUTES, RESOURCE_TYPES
from bicepvm.catalog.schema import VERSION, Property, ResourceType
from bicepvm.diagnostics.finding import Edit, Finding, Fix
from bicepvm.diagnostics.spelling import close_matches
from bicepvm.fixes.context import FixContext
from bicepvm.model import kinds, types
from bicepvm.model.bicep_text import Data, Expression, bicep_text
from bicepvm.model.strings import key_text, literal_text, quote
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import listing

_MOST_PARENTS = 5
_MOST_PARTS = 200


def missing_members(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Complete the objects in a value that does not fit its type."""
    path = context.path_to(finding)
    wanted = context.expectations.inferred_at(path).type
    if edits := tuple(_members(context, path[-1], wanted, set())):
        only_renames = all(context.text[e.start] != "{" and e.start < e.end for e in edits)
        title = "Correct the misspelt properties" if only_renames else "Add the required properties"
        yield Fix(title, edits)


def _resource_at(context: FixContext, finding: Finding) -> Resource | None:
    declarations = [n for n in context.path_to(finding) if isinstance(n, tree.Declaration)]
    name = declarations[-1].name if declarations else None
    symbol = context.bindings.targets.get(name) if name else None
    return symbol if isinstance(symbol, Resource) else None


def missing_name(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Name a resource after its symbol."""
    resource = _resource_at(context, finding)
    if resource is None or resource.body is None:
        return
    name = _name_text(resource.resource_type, resource.name)
    if resource.loop and resource.loop.variables and not _fixed_name(resource.resource_type):
        # Each item needs a name of its own: the index if there is one, or else the item.
        name = f"{name[:-1]}_${{{resource.loop.variables[-1].text}}}'"
    name = route_name(context.bindings, resource) or name
    edit = context.add_properties(resource.body, {"name": Expression(name)}, first=True)
    yield Fix("Add a name", (edit,))


def _fixed_name(resource_type: ResourceType | None) -> str | None:
    """The only name that this type allows, if it has one."""
    rule = resource_type.name_rule if resource_type else None
    return rule.pattern if rule and rule.pattern.isalpha() else None


def _name_text(resource_type: ResourceType | None, symbol: str) -> str:
    return quote(_fixed_name(resource_type) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", symbol).lower())


def existing_declaration(context: FixContext, wanted: ResourceType, symbol: str) -> str:
    """The text that declares an existing resource, which is named after its symbol."""
    body = bicep_text({"name": Expression(_name_text(wanted, symbol))}, unit=context.indent_unit)
    return f"resource {symbol} '{wanted.name}@{VERSION}' existing = {body}"


def route_name(bindings: Bindings, route: Resource) -> str | None:
    """The text of a quick route's name, if it reads its ids from two resources."""
    if route.resource_type is not QUICK_ROUTES:
        return None
    ends = []
    for key in ("deviceId", "targetId"):
        written = origin_in_body(bindings, route, ("properties", key)).value
        if not isinstance(written, tree.Access) or written.steps[-1].name != "id":
            return None
        if bindings.resource_at(written)[0] is None:
            return None
        ends.append(bindings.file.source.text[written.start : written.steps[-1].start])
    return f"'${{{ends[0]}.name}}/${{{ends[1]}.name}}'"


def missing_parent(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Give a child each resource that could be its parent, or else a new existing one."""
    resource = _resource_at(context, finding)
    own_type = resource.resource_type if resource else None
    if not (resource and resource.body and own_type and own_type.parent_name):
        return
    body, wanted = resource.body, RESOURCE_TYPES[own_type.parent_name]
    fitting = [each for each in context.bindings.resources if each.resource_type is wanted]
    for each in fitting[:_MOST_PARENTS]:
        written = f"{each.label}[0]" if each.loop else each.label
        edit = context.add_properties(body, {"parent": Expression(written)}, first=True)
        yield Fix(f"Add parent: {written}", (edit,))
    if not fitting and wanted.parent_name is None:
        name = context.unused_name(wanted.noun.split()[-1])
        declared = existing_declaration(context, wanted, name)
        edits = (
            context.add_declaration(declared, context.path_to(body)[1].start),
            context.add_properties(body, {"parent": Expression(name)}, first=True),
        )
        yield Fix(f"Add an existing {wanted.noun} as its parent", edits)


def missing_properties(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Add the properties without which a resource cannot be created."""
    resource = _resource_at(context, finding)
    if resource is None or resource.body is None or context.rehearsal is None:
        return
    place = origin_in_body(context.bindings, resource, ("properties",)).key
    if place.start != finding.start:
        return
    missing: dict[str, Data] = {}
    for instance in context.rehearsal.instances:
        given = known_properties(instance) if instance.symbol is resource else None
        if given is None:
            continue
        for each in instance.type.properties.values():
            if (each.required or each.needed_to_create) and given.spelling(each.name) is None:
                missing[each.name] = _value_for(context, each)
    written = resource.field("properties")
    holder = _object_for(context, written) if written else resource.body
    if missing and holder is not None:
        entries: dict[str, Data] = missing if written else {"properties": missing}
        title = f"Add {listing([quote(each) for each in missing])}"
        yield Fix(title, (context.add_properties(holder, entries),))


def _object_for(context: FixContext, node: Node) -> tree.ObjectLiteral | None:
    """The object literal to add to: the value itself, or the last one in a `union()`."""
    node = context.written(node)
    candidates = [node]
    if isinstance(node, tree.Call) and node.name.text == "union":
        candidates = node.arguments[::-1]
    written = map(context.written, candidates)
    return next((each for each in written if isinstance(each, tree.ObjectLiteral)), None)


def _value_for(context: FixContext, wanted: Property) -> Data:
    """A value for a property. An id is that of the template's first resource of the right type."""
    for each in context.bindings.of_kind(symbols.RESOURCE):
        assert isinstance(each, Resource)
        own_type = each.resource_type
        if own_type is None or own_type.short_name not in wanted.refers_to or each.loop:
            continue
        reference = Expression(f"{each.label}.id")
        if wanted.name == "relations":
            return [{"id": reference, "type": own_type.noun}]
        if wanted.type.kinds & kinds.STRING:
            return reference
    return wanted.suggestions[0] if wanted.suggestions else placeholder(wanted.type)


def _members(
    context: FixContext, node: Node, wanted: types.Type, seen: set[Node]
) -> Iterator[Edit]:
    """Completes every object written in the value. A misspelt key is corrected instead."""
    node = context.written(node)
    if node in seen:
        return
    seen.add(node)
    if isinstance(node, tree.ArrayLiteral):
        for index, item in enumerate(node.items):
            yield from _members(context, item, types.item_of(wanted, index), seen)
    elif isinstance(node, tree.Loop):
        yield from _members(context, node.body, types.item_of(wanted), seen)
    elif isinstance(node, tree.Ternary):
        for branch in (node.if_true, node.if_false):
            yield from _members(context, branch, wanted, seen)
    objects = [each for each in wanted.alternatives if isinstance(each, types.ObjectType)]
    if not isinstance(node, tree.ObjectLiteral) or len(objects) != 1:
        return
    given = {(each.name or "").lower() for each in node.properties}
    missing = {k: t for k, t in _required_members(objects[0]).items() if k.lower() not in given}
    for each in node.properties:
        member = objects[0].listed(each.name or "")
        if member is None and (meant := close_matches(each.name or "", missing)):
            member = missing.pop(meant[0])
            yield Edit(each.key.start, each.key.end, key_text(meant[0]))
        yield from _members(context, each.value, member or objects[0].others or types.ANY, seen)
    if missing:
        yield context.add_properties(node, {key: placeholder(t) for key, t in missing.items()})


def parameter_values(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Add what a parameter file lacks, but for secure values, which do not belong in it."""
    if context.template is None:
        return
    lines = []
    for each in context.template.of_kind(symbols.PARAMETER):
        has_value = each.name in context.bindings.scope or each.value or each.broken
        if not (has_value or each.type.kinds & kinds.NULL or types.holds_secure(each.type)):
            value = bicep_text(placeholder(each.type), unit=context.indent_unit)
            lines.append(f"param {each.name} = {value}")
    if lines:
        edit = context.add_declaration("\n".join(lines), len(context.text))
        yield Fix("Add the missing parameters", (edit,))


def placeholder(wanted: types.Type) -> Data:
    """The least value of the type."""
    parts_left = _MOST_PARTS

    def least(each: types.Type) -> Data:
        nonlocal parts_left
        parts_left -= 1
        rules = []
        while isinstance(each, types.Declared):
            rules.append(each)
            each = each.target
        allowed = [item for rule in rules if rule.allowed for item in rule.allowed]
        first = next((a for a in each.alternatives if a is not types.NULL), types.NULL)
        if parts_left < 0 or first is types.NULL:
            return None
        if allowed and isinstance(allowed[0], str | int) and first.kinds != kinds.ARRAY:
            return Expression(literal_text(allowed[0]))
        if isinstance(first, types.LiteralType):
            return Expression(literal_text(first.value))
        if isinstance(first, types.ObjectType):
            return {key: least(member) for key, member in _required_members(first).items()}
        if isinstance(first, types.TupleType):
            return [least(item) for item in first.items]
        if first.kinds == kinds.INT:
            lowest = [rule.min_value for rule in rules if rule.min_value is not None]
            highest = [rule.max_value for rule in rules if rule.max_value is not None]
            return min([max([0, *lowest]), *highest])
        if first.kinds == kinds.ARRAY:
            return []
        return False if first.kinds == kinds.BOOL else ""

    return least(wanted)


def _required_members(wanted: types.ObjectType) -> dict[str, types.Type]:
    return {key: each for key, each in wanted.properties.items() if not each.kinds & kinds.NULL}
