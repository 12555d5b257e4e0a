"""Completion inside a value: an object's keys, what fits after them, and members after a dot."""

from collections.abc import Iterator

from bicepvm.binding.symbols import Resource
from bicepvm.ide.completion import names
from bicepvm.ide.completion.context import CompletionContext
from bicepvm.ide.completion.item import BEST, BUILT_IN, DECLARED, FITTING, CompletionItem, escaped
from bicepvm.ide.completion.snippets import SnippetBuilder, wanted_members
from bicepvm.model import kinds, types
from bicepvm.model.strings import is_identifier, key_text, literal_text, quote
from bicepvm.model.type_text import type_text
from bicepvm.syntax import tree
from bicepvm.typecheck.expected import Expected
from bicepvm.typecheck.shown_types import without_literals


def _about(expected: Expected) -> str:
    facts, default = [expected.description], expected.default
    if default is not None:
        shown = literal_text(default) if isinstance(default, str | int) else default
        facts.append(f"Default: `{shown}`.")
    if expected.secret:
        facts.append("A secret: give it a `@secure()` parameter.")
    return " ".join(filter(None, facts))


def entry_snippet(context: CompletionContext, expected: Expected) -> tuple[str, bool]:
    """A value for the expected, and whether it is left to a second completion."""
    is_choice = bool(expected.values or expected.ids_of or expected.symbols_of or expected.secret)
    if is_choice or not expected.kinds & ~(kinds.BOOL | kinds.NULL):
        return "$0", True
    if expected.kinds & ~kinds.NULL in (kinds.OBJECT, kinds.ARRAY) or expected.is_document:
        return SnippetBuilder(context).value(expected), False
    return "$0", False


def key_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """At an object's key: the properties that it does not have yet."""
    literal = context.path[-3]
    assert isinstance(literal, tree.ObjectLiteral)
    written = {(each.name or "").lower() for each in literal.properties}
    expectations = context.expectations
    members = expectations.declared_at(context.path[:-2]).members(
        expectations.type_name_in(literal)
    )
    missing = [each for each in members if each.name.lower() not in written]
    has_colon = context.line_after.lstrip().startswith(":")
    for expected in missing:
        key = quote(expected.name) if context.in_string else key_text(expected.name)
        value, retrigger = entry_snippet(context, expected)
        yield CompletionItem(
            key,
            "Property",
            BEST if expected.required else FITTING,
            "" if has_colon else f"{escaped(key)}: {value}",
            f"{expected.type_text} (required)" if expected.required else expected.type_text,
            _about(expected),
            retrigger and not has_colon,
        )
    wanted = wanted_members(missing)
    if len(wanted) > 1 and not has_colon and not context.in_string:
        detail = ", ".join(each.name for each in wanted)
        yield CompletionItem(
            "required properties", "Snippet", BEST, SnippetBuilder(context).entries(wanted), detail
        )


def value_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """Where an expression starts: the expected choices first, then names and functions."""
    expected = context.expectations.declared_at(context.path)
    for value in expected.values:
        if isinstance(value, str) or not context.in_string:
            detail = "the default" if value == expected.default else ""
            yield CompletionItem(literal_text(value), "EnumMember", BEST, detail=detail)
    yield from names.reference_items(context, expected)
    if context.in_string:
        return
    kind = expected.kinds & ~kinds.NULL
    if kind in (kinds.OBJECT, kinds.ARRAY):
        label = "{…}" if kind == kinds.OBJECT else "[…]"
        yield CompletionItem(
            label, "Snippet", BEST, SnippetBuilder(context).value(expected), "with what it requires"
        )
    if context.line_before.rstrip().endswith("["):
        yield CompletionItem(
            "for", "Snippet", DECLARED, "for ${1:item} in ${2:items}: $0", "a loop"
        )
    for word in ("true", "false"):
        yield CompletionItem(word, "Keyword", BEST if kind == kinds.BOOL else BUILT_IN)
    yield CompletionItem("null", "Keyword", BUILT_IN)
    yield from names.symbol_items(context, expected)
    yield from names.function_items(context)


def member_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """After `.`, `.?` or `::`, or in a string in brackets: what can be read there."""
    access, step = context.path[-3:-1]
    assert isinstance(access, tree.Access) and isinstance(step, tree.Step)
    earlier = access.steps[: access.steps.index(step)]
    if step.operator == "::":
        yield from _children(context, earlier[-1].key if earlier else access.base)
    elif not earlier and isinstance(access.base, tree.Name) and access.base.text == "sys":
        yield from names.function_items(context, qualified=True)
    else:
        if earlier:
            yield from _settings(context, tree.Access(access.base, earlier), step)
        yield from _members(
            context, context.typing.of(earlier[-1] if earlier else access.base), step
        )


def _settings(
    context: CompletionContext, holder: tree.Access, step: tree.Step
) -> Iterator[CompletionItem]:
    expected = context.expectations.setting_read_by(holder)
    if expected is None or not expected.kinds & kinds.OBJECT:
        return
    for each in expected.members(None):
        if not each.secret and (step.operator == "[" or is_identifier(each.name)):
            label = quote(each.name) if step.operator == "[" else each.name
            yield CompletionItem(label, "Property", BEST, "", each.type_text, _about(each))


def _children(
    context: CompletionContext, parent_name: tree.Node | None
) -> Iterator[CompletionItem]:
    parent = context.bindings.targets.get(parent_name) if parent_name else None
    if not isinstance(parent, Resource):
        return
    for name, child in parent.children.items():
        yield CompletionItem(
            name, "Interface", BEST, detail=type_text(context.typing.of_symbol(child))
        )


def _members(
    context: CompletionContext, base: types.Type, step: tree.Step
) -> Iterator[CompletionItem]:
    """The properties of a type. For a key that needs quotes, an index replaces the dot."""
    objects = (each for each in base.alternatives if isinstance(each, types.ObjectType))
    operator = ".?" if step.safe else "."
    for name, member in {k: t for each in objects for k, t in each.properties.items()}.items():
        detail, about = type_text(without_literals(member), 1), types.description_of(member)
        if step.operator == "[" or is_identifier(name):
            label = quote(name) if step.operator == "[" else name
            yield CompletionItem(label, "Property", BEST, "", detail, about)
        elif context.line_before.endswith(operator):
            index = escaped(f"[{operator[1:]}{quote(name)}]")
            yield CompletionItem(
                quote(name), "Property", BEST, index, detail, about, reaches_back=len(operator)
            )
