"""The requests that LSP does not have. Each names its file by `uri`, and it need not be open."""

from typing import Any

from lsprotocol import types

from bicepvm.ide import commands
from bicepvm.ide.flow_graph import FlowGraph, flow_graph
from bicepvm.ide.refactorings import declarations_for
from bicepvm.model.types import holds_secure
from bicepvm.project.files import is_pipeline_file
from bicepvm_server.features import Feature
from bicepvm_server.files import Files

Reply = dict[str, object]


def _project(files: Files, params: Any) -> Reply:
    """Quick, as it is asked for each file that comes into view."""
    workspace, path = files.workspace, files.path_of(params.uri)
    chosen = commands.chosen_environment(workspace, path)
    return {
        "folder": commands.folder_of(workspace, path),
        "isPipeline": is_pipeline_file(path) and workspace.serves(path),
        "environment": chosen.name if chosen else None,
        "environments": [
            {"name": each.name, "url": each.url, "tokenVariable": each.token_variable}
            for each in workspace.config(path)[0].environments
        ],
    }


def _deployables(files: Files, params: Any) -> list[Reply]:
    """With a `position`, each also has the names of its pipelines that are written there."""
    path, file = files.path_of(params.uri), files.find(params.uri)
    position, offset = getattr(params, "position", None), None
    if file is not None and position is not None:
        offset = file.positions.offset(types.Position(position.line, position.character))
    return [
        {
            "file": found.path,
            "missing": [
                {"name": e.name, "description": e.description, "isSecret": holds_secure(e.type)}
                for e in found.missing
            ],
            "pipelines": []
            if offset is None
            else commands.pipelines_at(found.template, path, offset),
        }
        for found in commands.deployables(files.workspace, path)
    ]


def _graph(files: Files, params: Any) -> Reply | None:
    template = commands.template_to_draw(files.workspace, files.path_of(params.uri))
    graph = flow_graph(template) if template else FlowGraph([], [])
    if graph is None:
        return None
    locations = files.locations([(each.source, each.span) for each in graph.boxes])
    boxes = [
        {
            "id": box.id,
            "symbol": box.symbol,
            "noun": box.noun,
            "names": box.names,
            "kinds": box.kinds,
            "modules": box.modules,
            "isLoop": box.is_loop,
            "location": location,
        }
        for box, location in zip(graph.boxes, locations, strict=True)
    ]
    arrows = [
        {"from": each.start, "to": each.end, "isFlow": each.is_flow, "route": each.route}
        for each in graph.arrows
    ]
    return {"boxes": boxes, "arrows": arrows}


def _tests(files: Files, params: Any) -> list[Reply]:
    found: list[Reply] = []
    for source, names in commands.declared_tests(files.workspace):
        places = files.locations([(source, each) for each in names])
        tests = [{"name": n.text, "range": p.range} for n, p in zip(names, places, strict=True)]
        folder = commands.folder_of(files.workspace, source.path)
        found.append({"uri": places[0].uri, "folder": folder, "tests": tests})
    return found


def _import_yaml(files: Files, params: Any) -> str:
    workspace, path = files.workspace, files.path_of(params.uri)
    return declarations_for(workspace.document(path), params.text, workspace.config(path)[0]).text


OWN_REQUESTS = (
    Feature("bicepvm/project", _project, is_about_a_file=False),
    Feature("bicepvm/deployables", _deployables, is_about_a_file=False),
    Feature("bicepvm/graph", _graph, is_about_a_file=False),
    Feature("bicepvm/tests", _tests, is_about_a_file=False),
    Feature("bicepvm/importYaml", _import_yaml, is_about_a_file=False),
)
