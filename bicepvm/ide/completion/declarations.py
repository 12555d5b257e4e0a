"""Completion in a declaration's head: keywords, decorators, types, resource types and bodies."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.declared_types import BUILT_IN_TYPES
from bicepvm.binding.decorators import DECORATORS, MEMBER, RESOURCE_LOOP
from bicepvm.binding.symbols import Resource
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.schema import VERSION, ResourceType
from bicepvm.ide.completion.context import CompletionContext
from bicepvm.ide.completion.item import BEST, BUILT_IN, DECLARED, FITTING, CompletionItem
from bicepvm.ide.completion.snippets import endpoint_items, snippet_items
from bicepvm.ide.completion.values import SnippetBuilder, entry_item, entry_snippet
from bicepvm.ide.document import ParameterDocument, declared_by
from bicepvm.ide.refactorings import variable_for
from bicepvm.model import kinds, types
from bicepvm.model.strings import quote
from bicepvm.model.type_text import type_text
from bicepvm.syntax import tree
from bicepvm.syntax.parser import TEST_KEYWORDS, holds_tests, is_test_file
from bicepvm.typecheck.expected import of_type

_KEYWORDS = {
    "param": "A value that is given when deploying.",
    "var": "A named expression.",
    "resource": "Something to create, update or look up.",
    "output": "A value that the deployment answers.",
    "type": "A named type for parameters.",
    "metadata": "A constant that is kept with the deployment.",
    "targetScope": "Optional, and always 'tenant'.",
}
# In a project that is built: each keyword, its snippet, and what it declares.
_BUILT_KEYWORDS = {
    "module": ("module ${1:name} '$0'", "Another template, with values for its parameters."),
    "func": ("func ${1:name}($2) ${3:string} => $0", "A function of your own."),
    "import": ("import { $2 } from '$1'", "What another file exports."),
}
_ARGUMENTS = {0: "", kinds.STRING: "'$0'", kinds.ARRAY: "[$0]", kinds.OBJECT: "{ $0 }"}


def statement_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """At the start of a line, outside any declaration."""
    if isinstance(context.document, ParameterDocument):
        if context.document.using is None:
            yield CompletionItem(
                "using", "Keyword", BEST, "using '$0'", "the template", retrigger=True
            )
        yield CompletionItem("param", "Keyword", FITTING, "param $0", retrigger=True)
        yield CompletionItem("var", "Keyword", FITTING)
        yield CompletionItem("extends", "Keyword", FITTING, "extends '$0'", retrigger=True)
        yield CompletionItem("import", "Keyword", FITTING, _BUILT_KEYWORDS["import"][0])
        yield from parameter_items(context, "param ")
        return
    if is_test_file(context.document.path):
        yield CompletionItem("test", "Keyword", BEST, "test ${1:name} '$2' = {\n\t$0\n}")
        yield CompletionItem("assert", "Keyword", BEST, "assert ${1:name} = $0")
        if holds_tests(context.document.source):
            yield from (CompletionItem(each, "Keyword", FITTING) for each in TEST_KEYWORDS)
            return
    for keyword, about in _KEYWORDS.items():
        yield CompletionItem(keyword, "Keyword", BEST, documentation=about)
    if context.document.project is not None:
        for keyword, (snippet, about) in _BUILT_KEYWORDS.items():
            yield CompletionItem(keyword, "Keyword", BEST, snippet, documentation=about)
    yield from snippet_items(context.document.bindings)
    yield from resource_snippets(context, None)
    yield from endpoint_items(context.document.bindings)


def _types_under(parent: Resource | None) -> dict[str, ResourceType]:
    """The resource types that can be declared here, by the string that names each."""
    if parent is None:
        return {f"'{name}@{VERSION}'": each for name, each in RESOURCE_TYPES.items()}
    above = parent.resource_type.name if parent.resource_type and not parent.loop else ""
    children = (each for each in RESOURCE_TYPES.values() if each.parent_name == above)
    return {quote(each.name.rpartition("/")[2]): each for each in children}


def resource_snippets(
    context: CompletionContext, parent: Resource | None
) -> Iterator[CompletionItem]:
    """A whole declaration for each type, new or existing."""
    taken, leads = context.document.bindings.scope, set()
    for written, resource_type in _types_under(parent).items():
        first, *rest = resource_type.noun.lower().split()
        stem = first + "".join(map(str.capitalize, rest))
        symbol, count = stem, 1
        while symbol in taken:
            count += 1
            symbol = f"{stem}{count}"
        keywords = [""] if resource_type.is_action else ["", " existing"]
        for keyword in keywords:
            builder = SnippetBuilder(context)
            head = f"resource {builder.stop(symbol)} {written}{keyword}"
            body = builder.body(resource_type, existing=bool(keyword), nested=bool(parent))
            text = f"{head} = {body}"
            label = f"resource{keyword} {resource_type.noun}"
            # Of those that one word finds, such as `route`, the most common is listed first.
            lead = resource_type.noun.split()[-1]
            rank = DECLARED if lead in leads else FITTING
            leads.add(lead)
            yield CompletionItem(
                label, "Snippet", rank, text, resource_type.name, resource_type.summary, lead=lead
            )


def resource_type_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """After a resource's symbol: its type, with a body if it has none yet."""
    # Without a type yet, the declaration may not be in the tree: then the innermost is its parent.
    own = context.line_before.split()[1]
    holders = context.resources
    holders = holders[:-1] if holders and holders[-1].name == own else holders
    parent = holders[-1] if holders else None
    has_body = context.declaration is not None and context.declaration.value is not None
    is_bare = not has_body and not context.line_after.strip()
    for written, resource_type in _types_under(parent).items():
        body = SnippetBuilder(context).body(resource_type, existing=False, nested=bool(parent))
        snippet = f"{written} = {body}" if is_bare else ""
        yield CompletionItem(
            written, "Class", BEST, snippet, resource_type.noun, resource_type.summary
        )


def resource_head_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """After a resource's type string, up to its body."""
    resource = context.resource
    if resource is None:
        return
    body = SnippetBuilder(context).body_of(resource)
    before = context.line_before.rstrip()
    if before.endswith(("'", "existing")):
        if context.line_after.strip():
            if not resource.existing:
                yield CompletionItem("existing", "Keyword", BEST)
            return
        yield CompletionItem("=", "Snippet", BEST, f"= {body}", "with what it requires")
        if not resource.existing and resource.kind == symbols.RESOURCE:
            snippet = f"existing = {SnippetBuilder(context).body_of(resource, existing=True)}"
            yield CompletionItem("existing", "Keyword", BEST, snippet, "only looked up")
        return
    yield CompletionItem("{…}", "Snippet", BEST, body, "with what it requires")
    if before.endswith("="):
        builder = SnippetBuilder(context)
        snippet = f"if ({builder.stop()}) {builder.body_of(resource)}"
        yield CompletionItem("if", "Snippet", FITTING, snippet, "a condition")
        yield CompletionItem("for", "Snippet", FITTING, f"[{_loop(context, resource)}]", "a loop")


def resource_loop_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """After the `[` that begins a resource's value."""
    rest = context.line_after.strip()
    if context.resource is not None and rest in ("", "]"):
        closing = "" if rest else "]"
        yield CompletionItem(
            "for", "Snippet", BEST, _loop(context, context.resource) + closing, "a loop"
        )


def _loop(context: CompletionContext, resource: Resource) -> str:
    builder = SnippetBuilder(context)
    head = f"for {builder.stop('item')} in {builder.stop()}"
    return f"{head}: {builder.body_of(resource)}"


def decorator_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """After `@`: the decorators that fit the declaration and are not on it yet."""
    place, target = _decorated(context)
    owners = [n for n in context.path if isinstance(n, tree.Declaration | tree.TypeMember)]
    given = {each.call.name.text for each in owners[-1].decorators} if owners else set()
    for name, decorator in DECORATORS.items():
        places = decorator.places
        if context.document.project is not None:
            places += decorator.built_places
        is_placed = place in places if place else bool(places)
        if is_placed and target.kinds & decorator.target and name not in given:
            argument = _ARGUMENTS.get(decorator.argument, "$0")
            call = "" if context.line_after.startswith("(") else f"({argument})"
            is_qualified = context.line_before.endswith("sys.")
            label = name if is_qualified else context.document.bindings.built_in(name)
            yield CompletionItem(
                label, "Function", BEST, label + call, documentation=decorator.summary
            )


def _decorated(context: CompletionContext) -> tuple[str, types.Type]:
    """The kind of place that a decorator stands at, and its type. Empty while there is none."""
    if any(isinstance(each, tree.TypeMember) for each in context.path):
        return MEMBER, types.ANY
    symbol = declared_by(context.bindings, context.declaration)
    if symbol is None or not context.in_decorator:
        return "", types.ANY
    if isinstance(symbol, Resource) and symbol.loop:
        return RESOURCE_LOOP, symbol.type
    return symbols.RESOURCE if isinstance(symbol, Resource) else symbol.kind, symbol.type


def type_items(context: CompletionContext) -> Iterator[CompletionItem]:
    """Where a type belongs: the built-in ones and the file's own."""
    for name in BUILT_IN_TYPES:
        yield CompletionItem(name, "Keyword", BUILT_IN if name.startswith("secure") else FITTING)
    for symbol in context.document.bindings.scope.values():
        if symbol.kind == symbols.TYPE and symbol.name and symbol.declared_type:
            detail = type_text(symbol.declared_type.target, 1)
            about = symbol.declared_type.description
            yield CompletionItem(symbol.name, "Class", FITTING, "", detail, about)


def parameter_items(context: CompletionContext, prefix: str = "") -> Iterator[CompletionItem]:
    """In a parameter file, the template's parameters that have no value yet."""
    document = context.document
    if not isinstance(document, ParameterDocument) or document.template is None:
        return
    typed = document.source.text[context.word.start : context.word.end]
    for symbol in document.template.bindings.of_kind(symbols.PARAMETER):
        if not symbol.name or (symbol.name in document.bindings.scope and symbol.name != typed):
            continue
        expected = of_type(symbol.type, symbol.name)
        value, retrigger = entry_snippet(context, expected)
        if expected.secret and expected.kinds & kinds.STRING:
            variable = variable_for(symbol.name)
            reader = document.bindings.built_in("readEnvironmentVariable")
            value, retrigger = f"{reader}('${{1:{variable}}}')", False
        is_required = symbol.value is None and not expected.kinds & kinds.NULL
        snippet = "" if "=" in context.line_after else f"{prefix}{symbol.name} = {value}"
        expected = expected._replace(required=is_required)
        yield entry_item(symbol.name, "Field", expected, snippet, expected.description, retrigger)
