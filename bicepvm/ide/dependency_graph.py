"""A template's resources as a graph: which wait for which, and the ways that events take."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from bicepvm.analysis.links import links_of, possible_owners
from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template
from bicepvm.binding.symbols import Resource, Symbol
from bicepvm.catalog.resource_types import ADVANCED_ROUTES, DEVICES, PACK_ROUTES, QUICK_ROUTES
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.instances import Instance
from bicepvm.evaluate.parameters import Missing
from bicepvm.project.config import Config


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


class Flow(NamedTuple):
    """One hop between declarations. `route` is a symbol, and `title` its name if that is plain."""

    source: str
    sink: str
    route: str | None
    title: str


def data_flow(template: Template) -> list[Flow]:
    """Every hop that some parameter values can bring about."""
    instances = Rehearsal(template, Config(), offline_context(), Missing.UNKNOWN).instances
    flows: dict[Flow, None] = {}
    for each in instances:
        if each.deploys is not False and each.type in (QUICK_ROUTES, ADVANCED_ROUTES, PACK_ROUTES):
            is_plain = isinstance(each.name, str) and each.symbol.loop is None
            title = str(each.name) if is_plain else each.symbol.label
            flows |= {Flow(*hop, each.symbol.label, title): None for hop in _hops(_stages(each))}
    routed = {(each.source, each.sink) for each in flows}
    for each in instances:
        if each.deploys is not False and each.type is DEVICES:
            hops = _hops([[each], _linked([each], "pipelineId")])
            flows |= {Flow(*hop, None, ""): None for hop in hops if hop not in routed}
    return list(flows)


def _linked(instances: list[Instance], key: str) -> list[Instance]:
    links = (link for each in instances for link in links_of(each, key))
    return [owner for link in links for owner in possible_owners(link.value)]


def _stages(route: Instance) -> list[list[Instance]]:
    """A route that names no device takes the events that match its filter, so it is the start."""
    devices = _linked([route], "deviceId")
    targets = _linked([route], "targetId") + _linked([route], "defaultTargetId")
    pipelines = [_linked(each, "pipelineId") for each in (devices, [route], targets)]
    return [devices or [route], *pipelines, targets]


def _hops(stages: list[list[Instance]]) -> Iterator[tuple[str, str]]:
    for before, after in pairwise(filter(None, stages)):
        yield from ((a.symbol.label, b.symbol.label) for a, b in product(before, after))
