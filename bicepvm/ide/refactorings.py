"""Rewrites that the user asks for: extracting a value, a new parameter file, and pasted YAML."""

import os
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from bicepvm import graphs
from bicepvm.binding import symbols
from bicepvm.binding.references import FILE_FUNCTIONS
from bicepvm.binding.symbols import Resource, Symbol
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.finding import Edit, Fix
from bicepvm.fixes.context import FixContext
from bicepvm.fixes.required import placeholder
from bicepvm.fixes.secrets import name_for
from bicepvm.ide.document import Document, TemplateDocument, declared_by
from bicepvm.model import kinds, types
from bicepvm.model.bicep_text import bicep_text
from bicepvm.model.strings import quote
from bicepvm.project.config import Config
from bicepvm.scaffold.yaml_import.importer import Imported, import_declarations
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import is_type_position, path_to
from bicepvm.syntax.tree import Node
from bicepvm.text import Source, Span, SpanIndex, line_ending

_EXPRESSIONS = (
    *(tree.Literal, tree.Interpolation, tree.ArrayLiteral, tree.ObjectLiteral, tree.Group),
    *(tree.Unary, tree.Binary, tree.Ternary, tree.Access, tree.Call),
)
_TYPE_NAMES = {
    kinds.STRING: "string",
    kinds.INT: "int",
    kinds.BOOL: "bool",
    kinds.ARRAY: "array",
    kinds.OBJECT: "object",
}
_YAML_START = r"(?:\s*+#.*\n)*+\s*+(?:devices|targets|pipelines|routes|processors):\s"


class NewFile(NamedTuple):
    path: str
    text: str


def extractions(document: Document, span: Span) -> Iterator[Fix]:
    """Move the expression that is selected, or the value at the cursor, into a declaration."""
    path = _selected(document, span)
    if not path or not isinstance(document, TemplateDocument):
        return
    node, file = path[-1], FixContext(document.bindings, document.typing)
    used = _symbols_from_outside(document, node)
    if any(document.bindings.scope.get(each.name) is not each for each in used):
        # A loop's variable, or a nested resource by its short name, is not in scope up there.
        return
    name, value = file.unused_name(name_for(path)), _unindented(file, node)
    use, start = Edit(node.start, node.end, name), file.start_with_comments(path[1].start)
    declared = Edit(start, start, f"var {name} = {value}{file.newline * 2}")
    yield Fix("Extract a variable", (declared, use))
    type_name = _TYPE_NAMES.get(document.typing.of(node).kinds)
    is_plain = not SpanIndex(document.secrets.spans).overlap(node)
    # A default may read only parameters, and a secure one would make this one leak.
    may_be_default = all(
        e.kind == symbols.PARAMETER and not types.holds_secure(e.type) for e in used
    )
    # A default is always evaluated, so it would fail where a condition now guards it.
    if _may_fail(node) and _is_guarded(path):
        return
    if type_name and is_plain and may_be_default and _takes_parameters(document, path):
        added = file.add_declaration(f"param {name} {type_name} = \0", path[1].start)
        text = added.text.replace("\n", file.newline).replace("\0", value)
        yield Fix("Extract a parameter", (added._replace(text=text), use))


def _selected(document: Document, span: Span) -> list[Node]:
    """The path to the expression, if a variable may stand in its place."""
    text = document.source.text[span.start : span.end]
    start = span.start + len(text) - len(text.lstrip())
    wanted = Span(start, start + len(text.strip()))
    path = path_to(document.file, wanted)
    node = path[-1]
    is_whole = (node.start, node.end) == wanted or (not text and not node.parts)
    if len(path) < 3 or not is_whole or not isinstance(node, _EXPRESSIONS):
        return []
    owner = next((each for each in reversed(path) if isinstance(each, tree.Declaration)), None)
    if owner is None or owner.keyword not in ("var", "resource", "module", "output"):
        return []
    is_key = isinstance(path[-2], tree.Property) and node is path[-2].key
    # The brackets of `if (…)` are part of the declaration.
    is_condition = isinstance(path[-2], tree.Declaration | tree.Loop) and node is path[-2].condition
    is_in_decorator = any(isinstance(each, tree.Decorator) for each in path)
    if is_key or is_condition or is_in_decorator or is_type_position(path):
        return []
    if any(isinstance(each, tree.Invalid | tree.Declaration) for each in node.walk()):
        return []
    resource = declared_by(document.bindings, owner)
    if isinstance(resource, Resource):
        links = [resource.fields.get(key) for key in ("parent", "dependsOn")]
        if node is resource.body or any(each in path for each in links):
            return []
    return path


def _may_fail(node: Node) -> bool:
    return any(isinstance(each, tree.Access | tree.Call | tree.Binary) for each in node.walk())


def _is_guarded(path: list[Node]) -> bool:
    """Whether the last node may be left unevaluated. A variable is evaluated only when read."""
    for each in path[:-1]:
        if isinstance(each, tree.Ternary | tree.Loop | tree.Lambda):
            return True
        if isinstance(each, tree.Binary) and {"&&", "||", "??"} & set(each.operators):
            return True
        if isinstance(each, tree.Declaration) and (each.condition or each.keyword == "var"):
            return True
    return False


def _takes_parameters(document: Document, path: list[Node]) -> bool:
    """Whether the value may depend on a parameter, which it may not if it must be constant."""
    calls = [each for each in (*path, *path[-1].walk()) if isinstance(each, tree.Call)]
    is_loaded = any(each.name.text in FILE_FUNCTIONS for each in calls if each in path[:-1])
    owner = declared_by(document.bindings, path[1])
    # Only a variable can be a constant, and finding those walks the whole file.
    is_variable = owner is not None and owner.kind == symbols.VARIABLE
    is_constant = is_variable and owner in _constants(document)
    return not (is_constant or is_loaded or any(e.name.text == "deployment" for e in calls))


def _constants(document: Document) -> set[Symbol]:
    """The symbols that are exported, or go into an export, a function, a decorator or a path."""
    needed = {each for each in document.bindings.symbols if each.is_exported}
    for node in document.file.walk():
        is_load = isinstance(node, tree.Call) and node.name.text in FILE_FUNCTIONS
        if is_load or isinstance(node, tree.Function | tree.Decorator):
            needed |= _symbols_from_outside(document, node)
    return set(graphs.reachable(needed, lambda each: each.uses))


def _symbols_from_outside(document: Document, node: Node) -> set[Symbol]:
    found = (document.bindings.targets.get(each) for each in node.walk())
    children = {each.key for each in node.walk() if isinstance(each, tree.Step)}
    reached = {document.bindings.targets.get(each) for each in children if each}
    return {
        each
        for each in found
        if each and each not in reached and not node.start <= each.node.start < node.end
    }


def _unindented(file: FixContext, node: Node) -> str:
    text = file.text[node.start : node.end]
    # The indentation inside a multi-line string is part of its value.
    return text if "'''" in text else text.replace("\n" + file.indent_at(node.start), "\n")


def parameter_file(document: Document, span: Span) -> NewFile | None:
    """At a parameter: a file beside the template, with a line for each value that it needs."""
    statement = path_to(document.file, span)[1:2]
    is_parameter = bool(statement) and getattr(statement[0], "keyword", "") == "param"
    if not is_parameter or not isinstance(document, TemplateDocument):
        return None
    lines = []
    for each in document.bindings.of_kind(symbols.PARAMETER):
        value = bicep_text(placeholder(each.type))
        if types.is_secure(each.type):
            value = f"readEnvironmentVariable({quote(variable_for(each.name))})"
            value = value if each.type.kinds & kinds.STRING else f"json({value})"
        if each.name and each.value is None and not each.type.kinds & kinds.NULL:
            lines.append(f"param {each.name} = {value}\n")
    stem = os.path.splitext(document.path)[0]
    paths = (f"{stem}{number if number > 1 else ''}.bicepparam" for number in count(1))
    using = f"using {quote(os.path.basename(document.path))}\n"
    text = "\n".join(filter(None, [using, "".join(lines)]))
    return NewFile(next(each for each in paths if not os.path.lexists(each)), text)


def variable_for(parameter: str) -> str:
    """The usual name of an environment variable: `API_KEY` for `apiKey`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", parameter).upper()


def declarations_for(document: Document, yaml_text: str, config: Config) -> Imported:
    """DataStream's YAML as declarations that can join a template. Raises `InputError`."""
    source = Source(yaml_text, "<pasted>")
    imported = import_declarations(source, config, document.bindings.scope)
    newline = line_ending(document.source.text)
    return imported._replace(text=imported.text.replace("\n", newline))


def conversion(document: Document, span: Span, config: Config) -> Fix | None:
    """Turn the selected YAML, which was pasted between a template's declarations, into some."""
    text = document.source.text[span.start : span.end]
    is_in_string = isinstance(path_to(document.file, span)[-1], tree.Literal | tree.Interpolation)
    if (
        not isinstance(document, TemplateDocument)
        or is_in_string
        or not re.match(_YAML_START, text)
    ):
        return None
    try:
        written = declarations_for(document, text, config).text
    except InputError:
        return None
    return Fix("Convert this YAML to declarations", (Edit(span.start, span.end, written),))
