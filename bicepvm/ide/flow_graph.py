"""The picture of a template that an editor draws: its resources, and where events go."""

from typing import NamedTuple

from bicepvm.binding.symbols import Resource
from bicepvm.diagnostics.diagnostic import has_errors
from bicepvm.ide.declared import Declared, declared_in
from bicepvm.ide.dependency_graph import data_flow, dependency_graph
from bicepvm.ide.document import TemplateDocument
from bicepvm.text import Source, Span


class Box(NamedTuple):
    """A declaration. `names` are those of its resources that are known, and `kinds` their types.

    `modules` lead to it, outermost first.
    """

    id: str
    symbol: str
    noun: str
    names: list[str]
    kinds: list[str]
    modules: list[str]
    is_loop: bool
    source: Source
    span: Span


class Arrow(NamedTuple):
    """Events go this way, by the `route` if there is one; or else `start` only waits for `end`."""

    start: str
    end: str
    is_flow: bool
    route: str = ""


class FlowGraph(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]


def flow_graph(document: TemplateDocument) -> FlowGraph | None:
    """None while there is an error, as a name that does not resolve would be an arrow left out."""
    template = document.template
    if document.rehearsal is None or has_errors(template.findings):
        return None
    instances: dict[Resource, list[Declared]] = {}
    for each in declared_in(document):
        instances.setdefault(each.resource, []).append(each)
    boxes = {resource.label: _box(document, found) for resource, found in instances.items()}
    flows = [each for each in data_flow(template) if {each.source, each.sink} <= boxes.keys()]
    arrows = [Arrow(e.source, e.sink, True, _route_label(boxes.get(e.route or ""))) for e in flows]
    ends = {end for each in flows for end in (each.source, each.sink)}
    # A quick route is its arrows, and needs no box.
    for route in {each.route for each in flows} - ends:
        boxes.pop(route or "", None)
    for waiting, awaited in dependency_graph(template).edges:
        if {waiting, awaited} <= boxes.keys() and not {waiting, awaited} <= ends:
            arrows.append(Arrow(waiting, awaited, False))
    return FlowGraph(list(boxes.values()), arrows)


def _box(document: TemplateDocument, instances: list[Declared]) -> Box:
    first, facts = instances[0], document.template.facts
    resource = first.resource
    path = facts.paths.get(resource.name, ()) if facts else ()
    has_kind = bool(first.type.settings)
    return Box(
        resource.label,
        path[-1].name if path else resource.label,
        first.type.noun,
        [each.name for each in instances if each.name],
        list(dict.fromkeys(each.kind for each in instances if each.kind and has_kind)),
        [f"{step.name}[]" if step.is_loop else step.name for step in path[:-1]],
        resource.loop is not None,
        first.source,
        first.span,
    )


def _route_label(route: Box | None) -> str:
    """A quick route's name only repeats those of its ends."""
    return route.symbol if route else ""
