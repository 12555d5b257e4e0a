"""The requests that lead from a name to its declaration and its uses."""

from lsprotocol import types

from bicepvm.ide import navigation
from bicepvm_server.files import Files, OpenFile


def definition(
    files: Files, file: OpenFile, params: types.DefinitionParams
) -> list[types.Location]:
    offset = file.positions.offset(params.position)
    found = navigation.definition(files.workspace, file.path, offset)
    return files.locations([(each.source, each.span) for each in found])


def references(files: Files, file: OpenFile, params: types.ReferenceParams) -> list[types.Location]:
    offset = file.positions.offset(params.position)
    included = params.context.include_declaration
    found = navigation.references(files.workspace, file.path, offset, include_declaration=included)
    return files.locations([(each.source, each.span) for each in found])


def highlights(
    files: Files, file: OpenFile, params: types.DocumentHighlightParams
) -> list[types.DocumentHighlight]:
    offset = file.positions.offset(params.position)
    kinds = types.DocumentHighlightKind
    found = []
    for each in navigation.highlights(files.workspace.document(file.path), offset):
        kind = kinds.Write if each.is_declaration else kinds.Read
        found.append(types.DocumentHighlight(file.positions.range(each.span), kind))
    return found
