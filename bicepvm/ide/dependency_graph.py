"""A template's resources, and which of them each one waits for."""

from typing import NamedTuple

from bicepvm.analysis.template import Template
from bicepvm.binding.symbols import Resource, Symbol


class Vertex(NamedTuple):
    """A declaration: a loop is one vertex. `line` counts from 0."""

    symbol: str
    type: str
    line: int


class Edge(NamedTuple):
    waiting: str
    awaited: str


class Graph(NamedTuple):
    """`vertices` are in the order of deployment."""

    vertices: list[Vertex]
    edges: list[Edge]


def dependency_graph(template: Template) -> Graph:
    graph = Graph([], [])
    # The resources that a mention of each symbol brings in.
    behind: dict[Symbol, dict[Resource, None]] = {}
    for symbol in template.bindings.ordered:
        awaited = {each: None for used in symbol.uses for each in behind.get(used, ())}
        if not isinstance(symbol, Resource):
            behind[symbol] = awaited
            continue
        behind[symbol] = {symbol: None}
        type_name = symbol.resource_type.name if symbol.resource_type else ""
        line = template.source.line_of(symbol.node.start)
        graph.vertices.append(Vertex(symbol.label, type_name, line))
        graph.edges.extend(Edge(symbol.label, each.label) for each in awaited)
    return graph
