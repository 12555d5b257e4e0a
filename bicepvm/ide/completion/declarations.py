"""Offers in a declaration's head: keywords, decorators, types, resource types and bodies."""

import os
import re
from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.declared_types import BUILT_IN_TYPES
from bicepvm.binding.decorators import DECORATORS, MEMBER, RESOURCE_LOOP
from bicepvm.binding.symbols import Resource
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.schema import VERSION, ResourceType
from bicepvm.ide.completion.item import BEST, BUILT_IN, DECLARED, FITTING, Offer
from bicepvm.ide.completion.probe import Probe
from bicepvm.ide.completion.skeletons import Skeleton
from bicepvm.ide.completion.values import entry_snippet, skeleton_for
from bicepvm.ide.document import ParameterDocument
from bicepvm.model import kinds, types
from bicepvm.model.strings import quote
from bicepvm.model.type_text import type_text
from bicepvm.syntax import tree
from bicepvm.typecheck.expected import of_resource_body, of_type

_KEYWORDS = {
    "param": "A value that is given when deploying.",
    "var": "A named expression.",
    "resource": "Something to create, update or look up.",
    "output": "A value that the deployment answers.",
    "type": "A named type for parameters.",
    "metadata": "A constant that is kept with the deployment.",
    "targetScope": "Optional, and always 'tenant'.",
}
_ARGUMENTS = {0: "", kinds.STRING: "'$0'", kinds.ARRAY: "[$0]", kinds.OBJECT: "{ $0 }"}


def statement_offers(probe: Probe) -> Iterator[Offer]:
    if isinstance(probe.document, ParameterDocument):
        if probe.document.using is None:
            yield Offer("using", "Keyword", BEST, "using '$0'", "the template", retrigger=True)
        yield Offer("param", "Keyword", FITTING, "param $0", retrigger=True)
        yield Offer("var", "Keyword", FITTING)
        yield from parameter_offers(probe, "param ")
        return
    for keyword, about in _KEYWORDS.items():
        yield Offer(keyword, "Keyword", BEST, documentation=about)
    secure = "@secure()\nparam ${1:password} string"
    yield Offer("secure param", "Snippet", FITTING, secure, "a parameter for a secret")
    yield from resource_snippets(probe, None)


def _types_under(parent: Resource | None) -> dict[str, ResourceType]:
    """By the string that names each here."""
    if parent is None:
        return {f"'{name}@{VERSION}'": each for name, each in RESOURCE_TYPES.items()}
    above = parent.resource_type.name if parent.resource_type and not parent.loop else ""
    children = (each for each in RESOURCE_TYPES.values() if each.parent_name == above)
    return {quote(each.name.rpartition("/")[2]): each for each in children}


def _body(
    skeleton: Skeleton, resource_type: ResourceType | None, *, existing: bool, nested: bool
) -> str:
    return skeleton.value(of_resource_body(resource_type, existing=existing, nested=nested))


def resource_snippets(probe: Probe, parent: Resource | None) -> Iterator[Offer]:
    """A whole declaration for each type, new or existing."""
    taken = probe.document.bindings.scope
    for written, resource_type in _types_under(parent).items():
        first, *rest = resource_type.noun.lower().split()
        stem = first + "".join(map(str.capitalize, rest))
        symbol = next(
            n for n in (stem, *(f"{stem}{i}" for i in range(2, len(taken) + 3))) if n not in taken
        )
        for existing in (False,) if resource_type.is_action else (False, True):
            skeleton = skeleton_for(probe)
            head = f"resource {skeleton.stop(symbol)} {written}{' existing' * existing}"
            body = _body(skeleton, resource_type, existing=existing, nested=parent is not None)
            label = f"resource {'existing ' * existing}{resource_type.noun}"
            yield Offer(
                label,
                "Snippet",
                DECLARED,
                f"{head} = {body}",
                resource_type.name,
                resource_type.summary,
            )


def resource_type_offers(probe: Probe) -> Iterator[Offer]:
    # Without a type yet, the declaration may not be in the tree: then the innermost is its parent.
    own = probe.line_before.split()[1]
    holders = probe.resources
    holders = holders[:-1] if holders and holders[-1].name == own else holders
    parent = holders[-1] if holders else None
    is_bare = not probe.line_after.strip()
    for written, resource_type in _types_under(parent).items():
        body = _body(skeleton_for(probe), resource_type, existing=False, nested=parent is not None)
        snippet = f"{written} = {body}" if is_bare and _has_no_body(probe) else ""
        yield Offer(written, "Class", BEST, snippet, resource_type.noun, resource_type.summary)


def _has_no_body(probe: Probe) -> bool:
    return probe.declaration is None or probe.declaration.value is None


def resource_head_offers(probe: Probe) -> Iterator[Offer]:
    """After a resource's type string, up to its body."""
    if not probe.resources:
        return
    resource = probe.resources[-1]
    nested = resource.enclosing is not None

    def body(skeleton: Skeleton, *, existing: bool = resource.existing) -> str:
        return _body(skeleton, resource.resource_type, existing=existing, nested=nested)

    before = probe.line_before.rstrip()
    if before.endswith(("'", "existing")):
        if probe.line_after.strip():
            yield from [Offer("existing", "Keyword", BEST)][resource.existing :]
            return
        yield Offer("=", "Snippet", BEST, f"= {body(skeleton_for(probe))}", "with what it requires")
        if not resource.existing:
            snippet = f"existing = {body(skeleton_for(probe), existing=True)}"
            yield Offer("existing", "Keyword", BEST, snippet, "only looked up")
        return
    yield Offer("{…}", "Snippet", BEST, body(skeleton_for(probe)), "with what it requires")
    if before.endswith("="):
        one, many = skeleton_for(probe), skeleton_for(probe)
        yield Offer("if", "Snippet", FITTING, f"if ({one.stop()}) {body(one)}", "a condition")
        loop = f"[for {many.stop('item')} in {many.stop()}: {body(many)}]"
        yield Offer("for", "Snippet", FITTING, loop, "a loop")


def resource_loop_offers(probe: Probe) -> Iterator[Offer]:
    """After the `[` that begins a resource's value."""
    if not probe.resources or probe.line_after.strip() not in ("", "]"):
        return
    resource, skeleton = probe.resources[-1], skeleton_for(probe)
    head = f"for {skeleton.stop('item')} in {skeleton.stop()}"
    nested = resource.enclosing is not None
    body = _body(skeleton, resource.resource_type, existing=resource.existing, nested=nested)
    closing = "" if probe.line_after.strip() else "]"
    yield Offer("for", "Snippet", BEST, f"{head}: {body}{closing}", "a loop")


def decorator_offers(probe: Probe) -> Iterator[Offer]:
    place, target = _decorated(probe)
    owner = next(
        (n for n in reversed(probe.path) if isinstance(n, tree.Declaration | tree.TypeMember)), None
    )
    given = {each.call.name.text for each in owner.decorators} if owner else set()
    for name, decorator in DECORATORS.items():
        is_placed = place in decorator.places if place else bool(decorator.places)
        if is_placed and target.kinds & decorator.target and name not in given:
            call = (
                ""
                if probe.line_after.startswith("(")
                else f"({_ARGUMENTS.get(decorator.argument, '$0')})"
            )
            yield Offer(name, "Function", BEST, name + call, documentation=decorator.summary)


def _decorated(probe: Probe) -> tuple[str, types.Type]:
    """No place while the declaration is still to be written."""
    if any(isinstance(each, tree.TypeMember) for each in probe.path):
        return MEMBER, types.ANY
    declaration = probe.declaration
    symbol = (
        probe.bindings.targets.get(declaration.name) if declaration and declaration.name else None
    )
    if symbol is None or not any(isinstance(each, tree.Decorator) for each in probe.path):
        return "", types.ANY
    return RESOURCE_LOOP if isinstance(
        symbol, Resource
    ) and symbol.loop else symbol.kind, symbol.type


def type_offers(probe: Probe) -> Iterator[Offer]:
    for name in BUILT_IN_TYPES:
        yield Offer(name, "Keyword", BUILT_IN if name.startswith("secure") else FITTING)
    for symbol in probe.document.bindings.of_kind(symbols.TYPE):
        if symbol.name and symbol.declared_type:
            declared = symbol.declared_type
            yield Offer(
                symbol.name,
                "Class",
                FITTING,
                "",
                type_text(declared.target, 1),
                declared.description,
            )


def parameter_offers(probe: Probe, prefix: str = "") -> Iterator[Offer]:
    """In a parameter file, the template's parameters that have no value yet."""
    document = probe.document
    if not isinstance(document, ParameterDocument) or document.template is None:
        return
    typed = document.source.text[probe.word.start : probe.word.end]
    for symbol in document.template.bindings.of_kind(symbols.PARAMETER):
        if not symbol.name or (symbol.name in document.bindings.scope and symbol.name != typed):
            continue
        expected = of_type(symbol.type, symbol.name)
        value, retrigger = entry_snippet(probe, expected)
        if expected.secret and expected.kinds & kinds.STRING:
            variable = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", symbol.name).upper()
            value, retrigger = f"readEnvironmentVariable('${{1:{variable}}}')", False
        is_required = symbol.value is None and not expected.kinds & kinds.NULL
        has_value = "=" in probe.line_after
        yield Offer(
            symbol.name,
            "Field",
            BEST if is_required else FITTING,
            "" if has_value else f"{prefix}{symbol.name} = {value}",
            f"{expected.type_text} (required)" if is_required else expected.type_text,
            expected.description,
            retrigger and not has_value,
        )


def template_offers(probe: Probe) -> Iterator[Offer]:
    """After `using`: the templates in this folder and the one above it."""
    folder = os.path.dirname(probe.document.path)
    for prefix in ("", "../"):
        try:
            names = sorted(os.listdir(os.path.join(folder, prefix)))
        except OSError:
            continue
        for name in (each for each in names if each.endswith(".bicep")):
            yield Offer(quote(prefix + name), "File", FITTING if prefix else BEST)
