"""Completion inside a value: keys, what fits after them and its snippet, members after a dot."""

from collections.abc import Iterable, Iterator
from itertools import count

from bicepvm.binding.symbols import Module, Namespace, Resource, Symbol
from bicepvm.catalog.descriptions import describe_setting, describe_type
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES, QUICK_ROUTES
from bicepvm.catalog.schema import ResourceType
from bicepvm.fixes.context import FixContext
from bicepvm.fixes.required import route_name
from bicepvm.fixes.secrets import name_for, secure_declaration
from bicepvm.ide.completion import names
from bicepvm.ide.completion.context import CompletionContext
from bicepvm.ide.completion.item import BEST, BUILT_IN, DECLARED, FITTING, CompletionItem, escaped
from bicepvm.ide.completion.names import reference_items
from bicepvm.ide.document import TemplateDocument
from bicepvm.model import kinds, types
from bicepvm.model.strings import is_identifier, key_text, literal_text, quote
from bicepvm.model.type_text import type_text
from bicepvm.syntax import tree
from bicepvm.typecheck.expected import Expected, of_module_body, of_resource_body
from bicepvm.typecheck.inference import without_literals

_DEEPEST = 5
# Not required, but a resource is of little use without them.
_USUAL = ("content", "pattern", "text", "schemaText")
# The editor indents these lines all alike, which leaves YAML's meaning as it is.
_PIPELINE_BODY = """{{
\tname: '{name}'
\tproperties: {{
\t\tcontent: '''
\t\t\tprocessors:
\t\t\t  {steps}
\t\t\t'''
\t}}
}}"""
_ROUTE_BODY = """{{
\tname: '\\${{{device}.name\\}}/\\${{{target}.name\\}}'
\tproperties: {{
\t\tdeviceId: {device}.id
\t\ttargetId: {target}.id
\t}}
}}"""


def _wanted_members(members: Iterable[Expected]) -> list[Expected]:
    """The members that a snippet writes out."""
    return [each for each in members if each.required or (each.is_document and each.name in _USUAL)]


def _indented(text: str) -> str:
    return "\n".join(f"\t{line}" for line in text.split("\n"))


class SnippetBuilder:
    """Builds one snippet, and numbers its tab stops."""

    def __init__(self, context: CompletionContext) -> None:
        self._context = context
        self._stops = count(1)

    def stop(self, default: str = "") -> str:
        """The next tab stop."""
        number = next(self._stops)
        return f"${{{number}:{escaped(default)}}}" if default else f"${number}"

    def body(self, resource_type: ResourceType | None, *, existing: bool, nested: bool) -> str:
        """The body that a resource of this type requires."""
        if resource_type is QUICK_ROUTES and not existing:
            # A tab stop that stands twice is typed once, so the name follows the ids.
            return _ROUTE_BODY.format(
                device=self._symbol("devices"), target=self._symbol("targets")
            )
        if not existing and resource_type is (CHILD_PIPELINES if nested else PIPELINES):
            return _PIPELINE_BODY.format(name=self.stop(), steps=self.stop())
        catalog = self._context.document.catalog
        expected = of_resource_body(catalog, resource_type, existing=existing, nested=nested)
        return self.value(expected)

    def _symbol(self, short_name: str) -> str:
        """A tab stop for a resource of this type, which begins as the first that is declared."""
        first = next(reference_items(self._context, Expected(symbols_of=(short_name,))), None)
        return self.stop(first.label if first else short_name.removesuffix("s"))

    def body_of(self, resource: Resource, *, existing: bool = False) -> str:
        """The body that a resource, whose head is written, requires."""
        if isinstance(resource, Module):
            return self.value(of_module_body(resource))
        nested = resource.enclosing is not None
        return self.body(
            resource.resource_type, existing=existing or resource.existing, nested=nested
        )

    def entries(self, members: list[Expected], depth: int = 0) -> str:
        return "\n".join(f"{escaped(key_text(m.name))}: {self.value(m, depth)}" for m in members)

    def value(self, expected: Expected, depth: int = 0) -> str:
        """The least value that is expected, with a tab stop for each choice."""
        kind = expected.kinds & ~kinds.NULL
        if expected.ids_of or expected.symbols_of:
            first = next(reference_items(self._context, expected), None)
            return self.stop(first.label if first else "")
        if expected.secret or depth >= _DEEPEST:
            return self.stop()
        if expected.values:
            return self._choice(expected)
        if kind == kinds.OBJECT:
            return f"{{\n{_indented(self._inside(expected, depth + 1))}\n}}"
        if kind == kinds.ARRAY:
            item = expected.item()
            if item.kinds != kinds.OBJECT:
                return f"[{self.stop()}]"
            items = "\n".join(self.value(item, depth + 1) for _ in range(expected.fewest_items))
            return f"[\n{_indented(items)}\n]"
        if kind == kinds.STRING:
            # On one line: the editor would indent further lines, and so change the text.
            return f"'''{self.stop()}'''" if expected.is_document else f"'{self.stop()}'"
        if kind == kinds.BOOL:
            return f"${{{next(self._stops)}|true,false|}}"
        return self.stop(str(expected.default) if isinstance(expected.default, int) else "")

    def _inside(self, expected: Expected, depth: int) -> str:
        members = expected.members(None)
        wanted = _wanted_members(members)
        # A type's settings come last: what they are depends on the type chosen above them.
        if any(each.name == "type" for each in wanted):
            wanted += [each for each in members if each.name == "properties" and not each.required]
        return self.entries(wanted, depth) or self.stop()

    def _choice(self, expected: Expected) -> str:
        values = sorted(expected.values, key=lambda each: each != expected.default)
        texts = [literal_text(each) for each in values]
        if len(texts) == 1:
            return escaped(texts[0])
        if any(character in text for text in texts for character in ",|\\$}"):
            return self.stop(texts[0])
        return f"${{{next(self._stops)}|{','.join(texts)}|}}"


def _about(expected: Expected) -> str:
    facts, default = [expected.description or describe_setting(expected.setting)], expected.default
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


def entry_item(
    label: str, kind: str, expected: Expected, snippet: str, about: str, retrigger: bool
) -> CompletionItem:
    """The item for a property or a parameter that has no value yet. Required ones rank first."""
    rank = BEST if expected.required else FITTING
    detail = f"{expected.type_text} (required)" if expected.required else expected.type_text
    return CompletionItem(label, kind, rank, snippet, detail, about, retrigger and bool(snippet))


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
        snippet = "" if has_colon else f"{escaped(key)}: {value}"
        yield entry_item(key, "Property", expected, snippet, _about(expected), retrigger)
    wanted = _wanted_members(missing)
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
            about = describe_type(expected.section, str(value)) if expected.section else ""
            yield CompletionItem(literal_text(value), "EnumMember", BEST, "", detail, about)
    yield from names.reference_items(context, expected)
    resource = context.resource
    is_name = resource is not None and resource.field("name") is context.marker
    if resource and is_name and (name := route_name(context.bindings, resource)):
        yield CompletionItem(name, "Value", BEST, detail="after its device and target")
    if expected.secret and expected.kinds & kinds.STRING and resource is not None:
        yield from _new_secure_parameter(context)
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


def _new_secure_parameter(context: CompletionContext) -> Iterator[CompletionItem]:
    document = context.document
    if isinstance(document, TemplateDocument):
        file = FixContext(document.bindings, document.typing)
        name = file.unused_name(name_for(context.path))
        edit = file.add_declaration(secure_declaration(file, [name]), context.word.start)
        edit = edit._replace(text=edit.text.replace("\n", file.newline))
        yield CompletionItem(name, "Field", BEST, detail="a new @secure() parameter", declares=edit)


def member_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """After `.`, `.?` or `::`, or in a string in brackets: what can be read there."""
    access, step = context.path[-3:-1]
    assert isinstance(access, tree.Access) and isinstance(step, tree.Step)
    earlier = access.steps[: access.steps.index(step)]
    if step.operator == "::":
        parent_name = earlier[-1].key if earlier else access.base
        parent = context.bindings.targets.get(parent_name) if parent_name else None
        if isinstance(parent, Resource):
            for name, child in parent.children.items():
                detail = type_text(context.typing.of_symbol(child))
                yield CompletionItem(name, "Interface", BEST, detail=detail)
    elif not earlier and isinstance(access.base, tree.Name) and access.base.text == "sys":
        yield from names.function_items(context, qualified=True)
    elif not earlier and isinstance(namespace := _named(context, access.base), Namespace):
        yield from names.export_items(context, namespace.file)
    else:
        if earlier:
            yield from _settings(context, tree.Access(access.base, earlier), step)
        yield from _members(
            context, context.typing.of(earlier[-1] if earlier else access.base), step
        )


def _named(context: CompletionContext, node: tree.Node) -> Symbol | None:
    return context.bindings.scope.get(node.text) if isinstance(node, tree.Name) else None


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
