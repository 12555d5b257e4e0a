"""Offers inside a value: an object's keys, what fits after them, and members after a dot."""

from collections.abc import Iterator

from bicepvm.binding.symbols import Resource
from bicepvm.ide.completion import names
from bicepvm.ide.completion.item import BEST, BUILT_IN, DECLARED, FITTING, Offer, escaped
from bicepvm.ide.completion.probe import Probe
from bicepvm.ide.completion.skeletons import Skeleton, wanted_members
from bicepvm.model import kinds, types
from bicepvm.model.strings import is_identifier, key_text, literal_text, quote
from bicepvm.model.type_text import type_text
from bicepvm.syntax import tree
from bicepvm.typecheck.expected import Expected
from bicepvm.typecheck.shown_types import without_literals


def skeleton_for(probe: Probe) -> Skeleton:
    return Skeleton(
        lambda expected: [each.label for each in names.reference_offers(probe, expected)]
    )


def _about(expected: Expected) -> str:
    facts = [expected.description]
    if expected.default is not None:
        default = expected.default
        facts.append(
            f"Default: `{literal_text(default) if isinstance(default, str | int) else default}`."
        )
    if expected.secret:
        facts.append("A secret: give it a `@secure()` parameter.")
    return " ".join(filter(None, facts))


def entry_snippet(probe: Probe, expected: Expected) -> tuple[str, bool]:
    """A value for the expected, and whether it is left to a second completion."""
    is_choice = bool(expected.values or expected.ids_of or expected.symbols_of or expected.secret)
    if is_choice or not expected.kinds & ~(kinds.BOOL | kinds.NULL):
        return "$0", True
    if expected.kinds & ~kinds.NULL in (kinds.OBJECT, kinds.ARRAY) or expected.is_document:
        return skeleton_for(probe).value(expected), False
    return "$0", False


def key_offers(probe: Probe) -> Iterator[Offer]:
    """The marker is a property's key."""
    literal = probe.path[-3]
    assert isinstance(literal, tree.ObjectLiteral)
    written = {(each.name or "").lower() for each in literal.properties}
    expectations = probe.expectations
    members = expectations.declared_at(probe.path[:-2]).members(expectations.type_name_in(literal))
    missing = [each for each in members if each.name.lower() not in written]
    has_colon = probe.line_after.lstrip().startswith(":")
    for expected in missing:
        key = quote(expected.name) if probe.in_string else key_text(expected.name)
        value, retrigger = entry_snippet(probe, expected)
        yield Offer(
            key,
            "Property",
            BEST if expected.required else FITTING,
            "" if has_colon else f"{escaped(key)}: {value}",
            f"{expected.type_text} (required)" if expected.required else expected.type_text,
            _about(expected),
            retrigger and not has_colon,
        )
    wanted = wanted_members(missing)
    if len(wanted) > 1 and not has_colon and not probe.in_string:
        detail = ", ".join(each.name for each in wanted)
        yield Offer(
            "required properties", "Snippet", BEST, skeleton_for(probe).entries(wanted), detail
        )


def value_offers(probe: Probe) -> Iterator[Offer]:
    expected = probe.expectations.declared_at(probe.path)
    for value in expected.values:
        if isinstance(value, str) or not probe.in_string:
            detail = "the default" if value == expected.default else ""
            yield Offer(literal_text(value), "EnumMember", BEST, detail=detail)
    yield from names.reference_offers(probe, expected)
    if probe.in_string:
        return
    kind = expected.kinds & ~kinds.NULL
    if kind in (kinds.OBJECT, kinds.ARRAY):
        label = "{…}" if kind == kinds.OBJECT else "[…]"
        yield Offer(
            label, "Snippet", BEST, skeleton_for(probe).value(expected), "with what it requires"
        )
    if probe.line_before.rstrip().endswith("["):
        yield Offer("for", "Snippet", DECLARED, "for ${1:item} in ${2:items}: $0", "a loop")
    for word in ("true", "false"):
        yield Offer(word, "Keyword", BEST if kind == kinds.BOOL else BUILT_IN)
    yield Offer("null", "Keyword", BUILT_IN)
    yield from names.symbol_offers(probe, expected)
    yield from names.function_offers(probe)


def member_offers(probe: Probe) -> Iterator[Offer]:
    """The marker follows `.`, `.?` or `::`, or is a string in brackets."""
    access, step = probe.path[-3:-1]
    assert isinstance(access, tree.Access) and isinstance(step, tree.Step)
    earlier = access.steps[: access.steps.index(step)]
    if step.operator == "::":
        yield from _children(probe, earlier[-1].key if earlier else access.base)
    elif not earlier and isinstance(access.base, tree.Name) and access.base.text == "sys":
        yield from names.function_offers(probe, qualified=True)
    else:
        if earlier:
            yield from _settings(probe, tree.Access(access.base, earlier), step)
        yield from _members(probe, probe.typing.of(earlier[-1] if earlier else access.base), step)


def _settings(probe: Probe, holder: tree.Access, step: tree.Step) -> Iterator[Offer]:
    expected = probe.expectations.setting_read_by(holder)
    for each in expected.members(None) if expected and expected.kinds & kinds.OBJECT else ():
        if not each.secret and (step.operator == "[" or is_identifier(each.name)):
            label = quote(each.name) if step.operator == "[" else each.name
            yield Offer(label, "Property", BEST, "", each.type_text, _about(each))


def _children(probe: Probe, parent_name: tree.Node | None) -> Iterator[Offer]:
    parent = probe.bindings.targets.get(parent_name) if parent_name else None
    for name, child in parent.children.items() if isinstance(parent, Resource) else ():
        yield Offer(name, "Interface", BEST, detail=type_text(probe.typing.of_symbol(child)))


def _members(probe: Probe, base: types.Type, step: tree.Step) -> Iterator[Offer]:
    objects = (each for each in base.alternatives if isinstance(each, types.ObjectType))
    operator = ".?" if step.safe else "."
    for name, member in {k: t for each in objects for k, t in each.properties.items()}.items():
        detail, about = type_text(without_literals(member), 1), types.description_of(member)
        if step.operator == "[" or is_identifier(name):
            label = quote(name) if step.operator == "[" else name
            yield Offer(label, "Property", BEST, "", detail, about)
        elif probe.line_before.endswith(operator):
            index = escaped(f"[{operator[1:]}{quote(name)}]")
            yield Offer(
                quote(name), "Property", BEST, index, detail, about, reaches_back=len(operator)
            )
