"""Adds what a resource, an object or a parameter file lacks."""

import re
from collections.abc import Iterator

from bicepvm.analysis.resource_checks import known_properties
from bicepvm.binding import symbols
from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Resource
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.schema import VERSION, Property, ResourceType
from bicepvm.diagnostics import evaluation_codes, resource_codes, type_codes
from bicepvm.diagnostics.finding import Edit, Finding, Fix
from bicepvm.diagnostics.spelling import close_matches
from bicepvm.fixes.context import FixContext
from bicepvm.fixes.insertions import (
    add_declaration,
    add_properties,
    placeholder,
    required_members,
)
from bicepvm.model import kinds, types
from bicepvm.model.bicep_text import Data, Expression, bicep_text
from bicepvm.model.strings import key_text, quote
from bicepvm.rules import missing_property
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import listing
from bicepvm.typecheck.expectations import Expectations

_TITLE = "Add the required properties"
_WITH_DEFAULTS = evaluation_codes.FAILS_WITH_DEFAULTS.id
_OF_RESOURCES = (resource_codes.VM040.id, missing_property.CODE.id, _WITH_DEFAULTS)
_OF_TYPES = (
    resource_codes.VM040.id,
    type_codes.BCP027.id,
    type_codes.BCP033.id,
    evaluation_codes.VM031.id,
    _WITH_DEFAULTS,
)
_MOST_PARENTS = 5


def missing_parts(finding: Finding, context: FixContext) -> Iterator[Fix]:
    if finding.code == evaluation_codes.VM030.id:
        yield from _parameter_values(context)
    elif finding.code == resource_codes.BCP035.id:
        yield from _name(context, _resource_at(context, finding))
    elif finding.code == resource_codes.VM022.id:
        yield from _parents(context, _resource_at(context, finding))
    if finding.code in _OF_RESOURCES and not context.is_parameter_file:
        yield from _properties(context, finding)
    if finding.code in _OF_TYPES:
        path = context.path_to(finding)
        expectations = Expectations(
            context.bindings, context.typing, context.catalog, template=context.template
        )
        wanted = expectations.inferred_at(path).type
        if edits := tuple(_members(context, path[-1], wanted, set())):
            only_renames = all(context.text[e.start] != "{" and e.start < e.end for e in edits)
            yield Fix("Correct the misspelt properties" if only_renames else _TITLE, edits)


def _resource_at(context: FixContext, finding: Finding) -> Resource | None:
    declarations = [n for n in context.path_to(finding) if isinstance(n, tree.Declaration)]
    name = declarations[-1].name if declarations else None
    symbol = context.bindings.targets.get(name) if name else None
    return symbol if isinstance(symbol, Resource) else None


def _name(context: FixContext, resource: Resource | None) -> Iterator[Fix]:
    if resource is None or resource.body is None:
        return
    name = _name_text(resource.resource_type, resource.name)
    if resource.loop and resource.loop.variables and not _fixed_name(resource.resource_type):
        # Each item needs a name of its own: the index if there is one, or else the item.
        name = f"{name[:-1]}_${{{resource.loop.variables[-1].text}}}'"
    yield Fix(
        "Add a name",
        (add_properties(context, resource.body, {"name": Expression(name)}, first=True),),
    )


def _fixed_name(resource_type: ResourceType | None) -> str | None:
    rule = resource_type.name_rule if resource_type else None
    return rule.pattern if rule and rule.pattern.isalpha() else None


def _name_text(resource_type: ResourceType | None, symbol: str) -> str:
    return quote(_fixed_name(resource_type) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", symbol).lower())


def _parents(context: FixContext, resource: Resource | None) -> Iterator[Fix]:
    own_type = resource.resource_type if resource else None
    if not (resource and resource.body and own_type and own_type.parent_name):
        return
    body, wanted = resource.body, RESOURCE_TYPES[own_type.parent_name]
    fitting = [each for each in context.bindings.resources if each.resource_type is wanted]
    for each in fitting[:_MOST_PARENTS]:
        written = each.label + "[0]" * (each.loop is not None)
        edit = add_properties(context, body, {"parent": Expression(written)}, first=True)
        yield Fix(f"Add parent: {written}", (edit,))
    if not fitting and wanted.parent_name is None:
        name = context.unused_name(wanted.noun.split()[-1])
        value = bicep_text({"name": Expression(_name_text(wanted, name))}, unit=context.indent_unit)
        declared = f"resource {name} '{wanted.name}@{VERSION}' existing = {value}"
        edits = (
            add_declaration(context, declared, context.path_to(body)[1].start),
            add_properties(context, body, {"parent": Expression(name)}, first=True),
        )
        yield Fix(f"Add an existing {wanted.noun} as its parent", edits)


def _properties(context: FixContext, finding: Finding) -> Iterator[Fix]:
    resource = _resource_at(context, finding)
    if resource is None or resource.body is None or context.rehearsal is None:
        return
    place = origin_in_body(context.bindings, resource, ("properties",)).key
    if place.start != finding.start:
        return
    missing: dict[str, Data] = {}
    for instance in context.rehearsal.instances:
        given = known_properties(instance) if instance.symbol is resource else None
        for each in instance.type.properties.values() if given is not None else ():
            is_needed = each.required or each.needed_to_create
            if is_needed and given is not None and given.spelling(each.name) is None:
                missing[each.name] = _value_for(context, each)
    written = resource.field("properties")
    holder = _object_for(context, written) if written else resource.body
    if missing and holder is not None:
        entries: dict[str, Data] = missing if written else {"properties": missing}
        title = f"Add {listing([quote(each) for each in missing])}"
        yield Fix(title, (add_properties(context, holder, entries),))


def _object_for(context: FixContext, node: Node) -> tree.ObjectLiteral | None:
    node = context.written(node)
    is_union = isinstance(node, tree.Call) and node.name.text == "union"
    candidates = node.arguments[::-1] if is_union and isinstance(node, tree.Call) else [node]
    written = map(context.written, candidates)
    return next((each for each in written if isinstance(each, tree.ObjectLiteral)), None)


def _value_for(context: FixContext, wanted: Property) -> Data:
    """An id is that of the template's first resource of the right type."""
    for each in context.bindings.of_kind(symbols.RESOURCE):
        assert isinstance(each, Resource)
        own_type = each.resource_type
        if own_type is None or own_type.tail not in wanted.refers_to or each.loop:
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
    missing = {k: t for k, t in required_members(objects[0]).items() if k.lower() not in given}
    for each in node.properties:
        member = objects[0].listed(each.name or "")
        if member is None and (meant := close_matches(each.name or "", missing)):
            member = missing.pop(meant[0])
            yield Edit(each.key.start, each.key.end, key_text(meant[0]))
        yield from _members(context, each.value, member or objects[0].others or types.ANY, seen)
    if missing:
        yield add_properties(context, node, {key: placeholder(t) for key, t in missing.items()})


def _parameter_values(context: FixContext) -> Iterator[Fix]:
    """Secure parameters are left out: their values do not belong in the file."""
    missing = [
        each
        for each in (context.template.of_kind(symbols.PARAMETER) if context.template else ())
        if each.name not in context.bindings.scope and not (each.value or each.broken)
        if not each.type.kinds & kinds.NULL and not types.holds_secure(each.type)
    ]
    if missing:
        values = (
            (p.name, bicep_text(placeholder(p.type), unit=context.indent_unit)) for p in missing
        )
        written = "\n".join(f"param {name} = {value}" for name, value in values)
        edit = add_declaration(context, written, len(context.text))
        yield Fix("Add the missing parameters", (edit,))
