"""What the word under the cursor is: its type, what it is for, and its value if that is known."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.declared_types import BUILT_IN_TYPES
from bicepvm.binding.symbols import Imported, Linked, Module, Namespace, Resource, Symbol
from bicepvm.catalog.descriptions import describe_setting, describe_type
from bicepvm.catalog.schema import VERSION, ResourceType
from bicepvm.ide.across_files import home_of
from bicepvm.ide.document import Document, declared_by
from bicepvm.ide.known_values import KnownValue, KnownValues, hidden_if_named_so
from bicepvm.ide.markdown import code_block, code_span, prose
from bicepvm.ide.signature_help import callee_help, declared_help
from bicepvm.ide.written_members import WrittenMembers
from bicepvm.model import types
from bicepvm.model.bicep_text import preview_key, preview_text
from bicepvm.model.plain import from_plain
from bicepvm.model.strings import quote, well_formed
from bicepvm.model.type_text import type_text
from bicepvm.model.values import Array, Secret, Unknown, Value
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import is_type_position, key_text, span_of
from bicepvm.syntax.tree import Node
from bicepvm.text import Span
from bicepvm.typecheck.expected import ANYTHING, Expected
from bicepvm.typecheck.inference import without_literals

_MOST_VALUES = 20
_SECRET = "Secret: its value is never shown."
_BUILT_IN_SUMMARIES = {
    "string": "Text.",
    "int": "A whole number of 64 bits.",
    "bool": "True or false.",
    "object": "An object with any properties.",
    "array": "An array with any items.",
    "secureString": "Text that is kept out of all output, logs and history.",
    "secureObject": "An object that is kept out of all output, logs and history.",
}


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(document: Document, offset: int) -> Hover | None:
    word = document.word_at(offset)
    if word and isinstance(word[-1], tree.Name) and document.secrets.within(word[-1]):
        return None
    paragraphs = [each for each in _describe(document, word) if each] if word else []
    return Hover(span_of(word[-1]), well_formed("\n\n".join(paragraphs))) if paragraphs else None


def _describe(document: Document, word: list[Node]) -> list[str]:
    """The paragraphs about a word, of which some may be empty."""
    node, parent = word[-1], word[-2]
    if (symbol := document.bindings.targets.get(node)) is not None:
        return _symbol(document, symbol)
    if foreign := document.bindings.foreign.get(node):
        return _of_another_file(*foreign)
    if linked := document.bindings.links.get(node):
        return _interface(linked)
    if (key := key_text(node, parent)) is not None:
        if isinstance(parent, tree.Step):
            return _member(document, word, key)
        if isinstance(parent, tree.TypeMember):
            return _type_member(document, word, key)
        return _key(document, word, key)
    if isinstance(parent, tree.Call) and node is parent.name:
        found = callee_help(document, parent.name.text, isinstance(word[-3], tree.Decorator))
        return [code_block(found.label), found.documentation] if found else []
    if isinstance(parent, tree.Declaration) and node is parent.type:
        declared = declared_by(document.bindings, parent)
        if isinstance(declared, Resource):
            return _resource_type(declared.resource_type) if declared.resource_type else []
    if isinstance(node, tree.Name) and is_type_position(word):
        name = node.text.removeprefix("sys.")
        if name in BUILT_IN_TYPES:
            return [code_block(f"type {name}"), _BUILT_IN_SUMMARIES.get(name, "")]
    if isinstance(node, tree.Literal) and isinstance(parent, tree.Property):
        return [_type_description(document.expectations().declared_at(word), node)]
    return []


def _type_description(expected: Expected, value: Node) -> str:
    """What a device's or target's type is for, if that is what the value names."""
    if expected.section and isinstance(value, tree.Literal) and isinstance(value.value, str):
        return describe_type(expected.section, value.value)
    return ""


def _resource_type(resource_type: ResourceType) -> list[str]:
    listed = [
        code_span(name) + (" (required)" if each.required or each.needed_to_create else "")
        for name, each in resource_type.properties.items()
    ]
    parent = resource_type.parent_name
    return [
        code_block(quote(f"{resource_type.name}@{VERSION}")),
        prose(resource_type.summary),
        f"Its parent is a {code_span(parent)}." if parent else "",
        f"Properties: {', '.join(listed)}." if listed else "",
    ]


def _of_another_file(file: Linked, symbol: Symbol) -> list[str]:
    """No value is shown, as only this file's secrets are known here."""
    keyword = symbol.declaration.keyword if symbol.declaration else ""
    title = f"{keyword} {symbol.name} {type_text(without_literals(file.type_of(symbol)))}"
    if signature := declared_help(symbol):
        title = f"func {signature.label}"
    elif symbol.kind == symbols.TYPE and symbol.declared_type:
        title = f"type {symbol.name} = {type_text(symbol.declared_type.target)}"
    origin = f"From {code_span(os.path.basename(file.path))}."
    return [code_block(title), prose(symbol.description), *_rules(symbol.type), origin]


def _interface(file: Linked) -> list[str]:
    """What a file takes, gives and exports."""
    parts = {
        "Parameters": [each.name for each in file.bindings.of_kind(symbols.PARAMETER)],
        "Outputs": [each.name for each in file.bindings.of_kind(symbols.OUTPUT)],
        "Exports": list(file.exports),
    }
    return [
        f"{what}: {', '.join(map(code_span, names))}." for what, names in parts.items() if names
    ]


def _symbol(document: Document, symbol: Symbol) -> list[str]:
    if isinstance(symbol, Imported):
        return _of_another_file(symbol.file, symbol.original)
    if isinstance(symbol, Module | Namespace):
        title, about = code_block(f"{symbol.kind} {symbol.name}"), _description(document, symbol)
        return [title, about, *(_interface(symbol.file) if symbol.file else [])]
    if signature := declared_help(symbol):
        return [code_block(f"func {signature.label}"), signature.documentation]
    if isinstance(symbol, Resource):
        return _resource(document, symbol)
    if symbol.kind == symbols.SKIPPED:
        return []
    home, declared = home_of(document, symbol)
    keyword = f"{declared.declaration.keyword} " if declared.declaration else ""
    if symbol.kind == symbols.TYPE and symbol.declared_type:
        title = f"type {symbol.name} = {type_text(symbol.declared_type.target)}"
        return [code_block(title), _description(document, symbol), *_rules(symbol.type)]
    shown = without_literals(home.typing.of_symbol(declared))
    title = f"{keyword}{symbol.name} " if keyword else f"{symbol.name}: "
    is_local = symbol.kind == symbols.LOCAL
    about = "A loop or lambda variable." if is_local else _description(home, declared)
    paragraphs = [code_block(title + type_text(shown)), about, *_rules(declared.type)]
    if types.is_secure(declared.type):
        return [*paragraphs, _SECRET]
    if home is document and symbol.kind == symbols.PARAMETER:
        known = KnownValues(document, defaults_only=True).of_symbol(symbol)
        paragraphs.append(_value(known._replace(rests_on_defaults=False), "Default"))
    else:
        paragraphs.append(_value(KnownValues(document).of_symbol(symbol)))
    if declared.kind == symbols.PARAMETER:
        paragraphs += _in_environments(home, declared)
    return paragraphs


def _in_environments(template: Document, parameter: Symbol) -> Iterator[str]:
    """A paragraph on the parameter's value in each environment."""
    values = KnownValues(template)
    if values.environments is None:
        return
    for environment in values.environments.all:
        label = f"In {code_span(environment.name)}"
        label += " (chosen)" if environment is values.environments.chosen else ""
        given = values.given_in(environment, parameter.name)
        if given is None:
            yield f"{label}: {'the default' if parameter.value else 'no value'}."
        else:
            yield _value(KnownValue(given.value, False), label) or f"{label}: not known here."


def _resource(document: Document, resource: Resource) -> list[str]:
    title, about = f"resource {resource.name}", _description(document, resource)
    if kind := resource.resource_type:
        title += f" {quote(f'{kind.name}@{VERSION}')}"
        about = about or prose(kind.summary)
    if resource.loop:
        title += "[]"
    if resource.existing:
        title += " existing"
    return [code_block(title), about, _names(document, resource)]


def _names(document: Document, resource: Resource) -> str:
    """The paragraph on the name, or a loop's names, that a resource comes to."""
    values, written = KnownValues(document), resource.field("name")
    if resource.loop is None:
        return _value(values.of(written), "Name") if written else ""
    known = values.names_of(resource)
    if not isinstance(known.value, Array):
        return ""
    return _value(known, f"Names ({len(known.value.items):,})")


def _description(document: Document, symbol: Symbol) -> str:
    """A symbol's `@description`. Only a declared type keeps it evaluated."""
    described = types.description_of(symbol.type)
    if described or symbol.declaration is None:
        return prose(described)
    for decorator in symbol.declaration.decorators:
        call = decorator.call
        argument = call.arguments[0] if call.name.text == "description" and call.arguments else None
        if argument and isinstance(text := KnownValues(document).of(argument).value, str):
            described = text
    return prose(described)


def _member(document: Document, word: list[Node], key: str) -> list[str]:
    """The paragraphs about a property that an access reads."""
    access, step = word[-3], word[-2]
    assert isinstance(access, tree.Access) and isinstance(step, tree.Step)
    found = document.typing.of(step)
    written = WrittenMembers(document.bindings).read_by(access, step)
    is_declared = written and all(isinstance(each, tree.TypeMember) for each in written)
    shown = found if is_declared else without_literals(found)
    up_to_here = tree.Access(access.base, access.steps[: access.steps.index(step) + 1])
    value = "" if _is_in_secure(document, word) else _value(KnownValues(document).of(up_to_here))
    setting = document.expectations().setting_read_by(up_to_here)
    if setting is not None:
        head = [_title(key, setting.type_text), describe_setting(setting.setting)]
        return [*head, _SECRET] if setting.secret else [*head, *_expected(setting), value]
    return [_title(key, type_text(shown)), *_about(found), value]


def _type_member(document: Document, word: list[Node], key: str) -> list[str]:
    """The paragraphs about a key of an object type."""
    symbol = declared_by(document.bindings, word[1])
    found = symbol.type if symbol else types.ANY
    for node in word[2:]:
        if isinstance(node, tree.SuffixedType):
            for _ in range(node.suffixes.count(tree.TypeSuffix("[]"))):
                found = types.item_of(found)
        elif isinstance(node, tree.TypeMember):
            is_item = node.name is None
            found = types.item_of(found) if is_item else types.member_of(found, node.name or "")
    return [_title(key, type_text(found)), *_about(found)]


def _key(document: Document, word: list[Node], key: str) -> list[str]:
    """The paragraphs about a key of an object literal."""
    written = word[-2]
    assert isinstance(written, tree.Property)
    expectations = document.expectations()
    # What a comparison expects is the other side's type, whose literals may be secrets.
    is_compared = any(isinstance(n, tree.Binary) and n.operators[0] != "??" for n in word)
    expected = ANYTHING if is_compared else expectations.declared_at(word)
    inferred = without_literals(document.typing.of(written.value))
    title = _title(key, type_text(inferred) if expected.type_text == "any" else expected.type_text)
    holders = (word[: i + 1] for i, each in enumerate(word) if isinstance(each, tree.Property))
    about = prose(expected.description) or describe_setting(expected.setting)
    if any(expectations.declared_at(each).secret for each in holders):
        return [title, about, "Required." if expected.required else "", _SECRET]
    owner = next((n for n in reversed(word) if isinstance(n, tree.Declaration)), None)
    resource = declared_by(document.bindings, owner)
    if isinstance(resource, Resource) and resource.loop and resource.fields.get("name") is written:
        value = _names(document, resource)
    elif isinstance(written.value, tree.ObjectLiteral) or _is_in_secure(document, word):
        value = ""
    else:
        known = KnownValues(document).of(written.value)
        value = _value(known._replace(value=hidden_if_named_so(key, known.value)))
    return [title, about, *_expected(expected), value, _type_description(expected, written.value)]


def _is_in_secure(document: Document, word: list[Node]) -> bool:
    """Whether the word is part of a value that is, or holds, a secure one."""
    symbol = declared_by(document.bindings, word[1])
    return symbol is not None and types.holds_secure(home_of(document, symbol)[1].type)


def _expected(expected: Expected) -> list[str]:
    notes = ["Required."] if expected.required else []
    if expected.create_only:
        notes.append("Cannot be changed later.")
    default = preview_text(from_plain(expected.default), depth=1)
    return [
        " ".join(notes),
        _listed("Values", list(expected.values)),
        f"Default: {code_span(default)}" if expected.default is not None else "",
        f"Takes the id of: {', '.join(expected.ids_of)}." if expected.ids_of else "",
    ]


def _about(found: types.Type) -> list[str]:
    return [prose(types.description_of(found)), *_rules(found)]


def _rules(declared: types.Type) -> list[str]:
    """The constraints that decorators put on a type."""
    rules = []
    is_secure = types.is_secure(declared)
    while isinstance(declared, types.Declared):
        bounds = {
            "minValue": declared.min_value,
            "maxValue": declared.max_value,
            "minLength": declared.min_length,
            "maxLength": declared.max_length,
        }
        rules.append(" ".join(f"`@{name}({n})`" for name, n in bounds.items() if n is not None))
        if declared.allowed is not None and not is_secure:
            rules.append(_listed("Allowed", list(declared.allowed)))
        declared = declared.target
    return rules


def _value(known: KnownValue, label: str = "Value") -> str:
    if isinstance(known.value, Secret):
        return f"{label}: hidden, as it could tell of a secret."
    if isinstance(known.value, Unknown):
        return ""
    label += ", with the parameters' defaults" if known.rests_on_defaults else ""
    label += f", in {code_span(known.environment)}" if known.environment else ""
    text = preview_text(known.value)
    return f"{label}:\n{code_block(text)}" if "\n" in text else f"{label}: {code_span(text)}"


def _listed(label: str, values: list[Value]) -> str:
    shown = [code_span(preview_text(each, depth=0)) for each in values[:_MOST_VALUES]]
    more = f" and {len(values) - len(shown):,} more" if len(values) > len(shown) else ""
    return f"{label}: {', '.join(shown)}{more}" if shown else ""


def _title(key: str, shown_type: str) -> str:
    return code_block(f"{preview_key(key)}: {shown_type}")
