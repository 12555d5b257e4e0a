"""`bicepvm graph`: print which resources wait for which, and where events flow."""

from collections.abc import Iterator

from bicepvm.catalog.schema import PROVIDER
from bicepvm.check.codes import config_finder
from bicepvm.check.projects import load_template
from bicepvm.check.templates import check_for_any_values
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.diagnostics.diagnostic import TemplateError, has_errors
from bicepvm.diagnostics.finding import Severity
from bicepvm.ide.dependency_graph import Flow, Graph, data_flow, dependency_graph
from bicepvm.project.discovery import refuse_json
from bicepvm.project.files import read_source
from bicepvm.project.template_files import TemplateFiles


def run(options: Options, output: Output) -> int:
    files = TemplateFiles(options.file, config_finder())
    path = files.template_path
    refuse_json(path)
    template = load_template(read_source(path), files.config)
    if has_errors(template.findings):
        # A name that does not resolve would be an edge left out in silence.
        found = check_for_any_values(template, files.config).diagnostics
        raise TemplateError([each for each in found if each.severity is Severity.ERROR])
    graph, flows = dependency_graph(template), data_flow(template)
    paths = template.facts.paths if template.facts else {}
    labels = {name: "/".join(step.name for step in steps) for name, steps in paths.items()}
    if options.format == "json":
        nodes = [each._asdict() for each in graph.vertices]
        nodes = [
            each | {"path": labels[each["symbol"]]} if each["symbol"] in labels else each
            for each in nodes
        ]
        edges = [{"from": each.waiting, "to": each.awaited} for each in graph.edges]
        hops = [{"from": each.source, "to": each.sink, "route": each.route} for each in flows]
        output.json({"version": 1, "file": path, "nodes": nodes, "edges": edges, "flows": hops})
    else:
        output.lines([line] for line in _mermaid(graph, flows, labels))
    return exit_codes.OK


def _mermaid(graph: Graph, flows: list[Flow], labels: dict[str, str]) -> Iterator[str]:
    # Numbered, because a symbol may be one of Mermaid's keywords, such as `end`.
    ids = {each.symbol: f"r{number}" for number, each in enumerate(graph.vertices)}
    yield "flowchart BT"
    for each in graph.vertices:
        label = labels.get(each.symbol, each.symbol)
        yield f'  {ids[each.symbol]}["{label}<br>{each.type.removeprefix(PROVIDER)}"]'
    for edge in graph.edges:
        yield f"  {ids[edge.waiting]} --> {ids[edge.awaited]}"
    for flow in flows:
        title = f'|"{_escaped(flow.title)}"|' if flow.title else ""
        yield f"  {ids[flow.source]} ==>{title} {ids[flow.sink]}"


def _escaped(text: str) -> str:
    """A label in entity codes, as Mermaid reads quotes, markup and directives inside one."""
    return "".join(c if c.isalnum() or c in " _-./" else f"#{ord(c)};" for c in text)
