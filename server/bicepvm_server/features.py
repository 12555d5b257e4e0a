"""Every request that the server answers. pygls derives the capabilities from this table."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lsprotocol import types

from bicepvm.binding import symbols
from bicepvm.ide import navigation, outline
from bicepvm.ide.completion import complete
from bicepvm.ide.document import Document, PipelineDocument
from bicepvm.ide.hover import hover
from bicepvm.ide.inlay_hints import inlay_hints
from bicepvm.ide.outline import OutlineItem
from bicepvm.ide.pipelines.editing import indentation
from bicepvm.ide.pipelines.help import yaml_hover
from bicepvm.ide.pipelines.places import pipelines_in
from bicepvm.ide.rename import prepare_rename, rename
from bicepvm.ide.semantic_tokens import TOKEN_MODIFIERS, TOKEN_TYPES, semantic_tokens
from bicepvm.ide.signature_help import signature_help
from bicepvm.model.budget import Cancelled
from bicepvm.project.files import is_parameter_file, is_pipeline_file
from bicepvm.syntax.formatter import format_text
from bicepvm.text import Source, Span, Spanned
from bicepvm_server.client import Client
from bicepvm_server.code_actions import KINDS, code_actions
from bicepvm_server.completions import Json, completion_list
from bicepvm_server.files import Files, OpenFile

_SIGNATURE_FORMATS = "text_document.signature_help.signature_information.documentation_format"
_CAN_NEST = "text_document.document_symbol.hierarchical_document_symbol_support"
_DOCUMENT_KINDS = "text_document.document_symbol.symbol_kind.value_set"
_WORKSPACE_KINDS = "workspace.symbol.symbol_kind.value_set"
_SYMBOL_KINDS = {
    symbols.PARAMETER: types.SymbolKind.Field,
    symbols.VARIABLE: types.SymbolKind.Variable,
    symbols.RESOURCE: types.SymbolKind.Object,
    symbols.OUTPUT: types.SymbolKind.Interface,
    symbols.MODULE: types.SymbolKind.Module,
    symbols.FUNCTION: types.SymbolKind.Function,
    symbols.TYPE: types.SymbolKind.Struct,
    outline.PROCESSOR: types.SymbolKind.Function,
}


class _Requests:
    """The handlers of the requests about one open file. They put `bicepvm.ide` in LSP's terms."""

    def __init__(self, files: Files, file: OpenFile) -> None:
        self._files, self._client, self._workspace = files, files.client, files.workspace
        self._file, self._path, self._positions = file, file.path, file.positions

    @property
    def _document(self) -> Document:
        return self._workspace.document(self._path)

    def completions(self, params: types.CompletionParams) -> Json:
        cause = params.context.trigger_kind if params.context else None
        triggered = cause == types.CompletionTriggerKind.TriggerCharacter
        offset = self._positions.offset(params.position)
        found = complete(self._workspace, self._path, offset, triggered=triggered)
        return completion_list(found, self._client, self._positions)

    def signatures(self, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        offset = self._positions.offset(params.position)
        found = signature_help(self._document, offset)
        if found is None:
            return None
        documentation = self._client.documentation(found.documentation, _SIGNATURE_FORMATS)
        parameters = [types.ParameterInformation(each) for each in found.parameters]
        signature = types.SignatureInformation(found.label, documentation, parameters)
        return types.SignatureHelp([signature], active_signature=0, active_parameter=found.active)

    def hover_card(self, params: types.HoverParams) -> types.Hover | None:
        document, offset = self._document, self._positions.offset(params.position)
        found = yaml_hover(self._workspace, document, offset) or hover(document, offset)
        if found is None:
            return None
        contents = self._client.markup(found.markdown, "text_document.hover.content_format")
        return types.Hover(contents, self._positions.range(found.span))

    def inlays(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        found = inlay_hints(self._document, self._positions.span(params.range))
        return [
            types.InlayHint(self._positions.position(each.offset), each.label, padding_left=True)
            for each in found
        ]

    def tokens(self, params: types.SemanticTokensParams) -> types.SemanticTokens:
        """The tokens as LSP packs them: five numbers each, placed relative to the one before."""
        data: list[int] = []
        previous = types.Position(0, 0)
        for token in semantic_tokens(self._document):
            start, end = map(self._positions.position, token.span)
            # Few editors can show a token that spans lines.
            if end.line != start.line:
                continue
            down = start.line - previous.line
            right = start.character if down else start.character - previous.character
            length = end.character - start.character
            data += [down, right, length, token.type_index, token.modifier_bits]
            previous = start
        return types.SemanticTokens(data)

    def actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        return code_actions(self._files, self._file, params)

    def lenses(self, params: types.CodeLensParams) -> list[types.CodeLens]:
        """One on each pipeline. Its command is the editor's, as it must ask for the line."""
        document = self._document
        spans: list[Spanned] = [each.node for each in pipelines_in(document) if not each.existing]
        if isinstance(document, PipelineDocument):
            spans = [Span(0, 0)]
        lenses = []
        for place in map(self._positions.range, spans):
            arguments = [self._file.uri, place.start]
            command = types.Command(
                "Run on a sample line", "bicepvm.runPipeline", arguments=arguments
            )
            lenses.append(types.CodeLens(place, command))
        return lenses

    def new_line(self, params: types.DocumentOnTypeFormattingParams) -> list[types.TextEdit]:
        edit = indentation(self._document, self._positions.offset(params.position))
        if edit is None or self._positions.text[edit.start : edit.end] == edit.text:
            return []
        return [types.TextEdit(self._positions.range(edit), edit.text)]

    def rename_range(self, params: types.PrepareRenameParams) -> types.Range | None:
        span = prepare_rename(self._workspace, self._path, self._positions.offset(params.position))
        return None if span is None else self._positions.range(span)

    def rename_edit(self, params: types.RenameParams) -> types.WorkspaceEdit | None:
        offset = self._positions.offset(params.position)
        found = rename(self._workspace, self._path, offset, params.new_name, self._client.warn)
        changes: dict[str, list[types.TextEdit]] = {}
        for place in self._files.locations(found):
            changes.setdefault(place.uri, []).append(types.TextEdit(place.range, params.new_name))
        return types.WorkspaceEdit(changes=changes) if changes else None

    def formatting(self, params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
        if is_pipeline_file(self._path):
            return None
        text = self._positions.text
        is_parameters = is_parameter_file(self._path)
        builds = self._workspace.config(self._path)[0].builds
        formatted = format_text(
            Source(text, self._path), is_parameter_file=is_parameters, is_extended=builds
        )
        if formatted is None:
            return None
        if formatted == text:
            return []
        return [types.TextEdit(self._positions.range(Span(0, len(text))), formatted)]

    def definition(self, params: types.DefinitionParams) -> list[types.Location]:
        offset = self._positions.offset(params.position)
        return self._files.locations(navigation.definition(self._workspace, self._path, offset))

    def references(self, params: types.ReferenceParams) -> list[types.Location]:
        offset = self._positions.offset(params.position)
        included = params.context.include_declaration
        found = navigation.references(
            self._workspace, self._path, offset, include_declaration=included
        )
        return self._files.locations(found)

    def highlights(self, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
        offset = self._positions.offset(params.position)
        kinds = types.DocumentHighlightKind
        found = []
        for each in navigation.highlights(self._document, offset):
            kind = kinds.Write if each.is_declaration else kinds.Read
            found.append(types.DocumentHighlight(self._positions.range(each.span), kind))
        return found

    def document_symbols(
        self, params: types.DocumentSymbolParams
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        found = outline.document_symbols(self._document)
        if self._client.capability(_CAN_NEST):
            return [self._nested_symbol(each) for each in found]
        flat = []
        for item in outline.flattened(found):
            location = types.Location(self._file.uri, self._positions.range(item.span))
            symbol = types.SymbolInformation(location, item.name, _kind_of(item, self._client))
            symbol.container_name = item.container
            flat.append(symbol)
        return flat

    def _nested_symbol(self, item: OutlineItem) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=item.name,
            kind=_kind_of(item, self._client),
            detail=item.detail,
            range=self._positions.range(item.span),
            selection_range=self._positions.range(item.name_span),
            children=[self._nested_symbol(each) for each in item.children],
        )

    def folding_ranges(self, params: types.FoldingRangeParams) -> list[types.FoldingRange]:
        ranges = []
        for each in outline.folding_ranges(self._document):
            kind = types.FoldingRangeKind.Comment if each.is_comment else None
            ranges.append(types.FoldingRange(each.first_line, each.last_line, kind=kind))
        return ranges[: self._client.capability("text_document.folding_range.range_limit")]

    def selection_ranges(self, params: types.SelectionRangeParams) -> list[types.SelectionRange]:
        """For each position, the innermost range around it, which links to ever wider ones."""
        selections = []
        for offset in map(self._positions.offset, params.positions):
            spans = outline.selection_ranges(self._document, offset) or [Span(offset, offset)]
            selection = types.SelectionRange(self._positions.range(spans.pop()))
            for span in reversed(spans):
                selection = types.SelectionRange(self._positions.range(span), parent=selection)
            selections.append(selection)
        return selections


def _workspace_symbols(
    files: Files, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    found = outline.workspace_symbols(files.workspace, params.query)
    locations = files.locations([(source, item.name_span) for source, item in found])
    return [
        types.SymbolInformation(location, item.name, _kind_of(item, files.client, _WORKSPACE_KINDS))
        for (_, item), location in zip(found, locations, strict=True)
    ]


def _kind_of(item: OutlineItem, client: Client, kinds: str = _DOCUMENT_KINDS) -> types.SymbolKind:
    return client.symbol_kind(_SYMBOL_KINDS.get(item.kind, types.SymbolKind.Property), kinds)


class Feature(NamedTuple):
    """One kind of request. `handler` is a method of `_Requests`, if it is about an open file.

    Editors repeat what `is_asked_again` after an edit, so an overtaken request can be dropped.
    """

    method: str
    handler: Callable[..., Any]
    options: object = None
    is_asked_again: bool = False
    is_about_a_file: bool = True

    def answer(self, files: Files, params: Any) -> Any:
        if not self.is_about_a_file:
            return self.handler(files, params)
        file = files.find(params.text_document.uri)
        if file is None or not files.workspace.serves(file.path):
            return None
        if self.is_asked_again and file.is_outdated:
            raise Cancelled
        return self.handler(_Requests(files, file), params)


_COMPLETION = types.CompletionOptions(trigger_characters=[".", ":", "?", "@", "'", "/", "{", " "])
_SIGNATURES = types.SignatureHelpOptions(trigger_characters=["(", ","])
_ACTIONS = types.CodeActionOptions(code_action_kinds=KINDS)
_NEW_LINE = types.DocumentOnTypeFormattingOptions("\n")
_LEGEND = types.SemanticTokensLegend(TOKEN_TYPES, TOKEN_MODIFIERS)

FEATURES = (
    Feature(types.TEXT_DOCUMENT_COMPLETION, _Requests.completions, _COMPLETION),
    Feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, _Requests.signatures, _SIGNATURES),
    Feature(types.TEXT_DOCUMENT_CODE_ACTION, _Requests.actions, _ACTIONS, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_PREPARE_RENAME, _Requests.rename_range),
    Feature(types.TEXT_DOCUMENT_RENAME, _Requests.rename_edit),
    Feature(types.TEXT_DOCUMENT_FORMATTING, _Requests.formatting),
    Feature(types.TEXT_DOCUMENT_HOVER, _Requests.hover_card),
    Feature(types.TEXT_DOCUMENT_INLAY_HINT, _Requests.inlays, is_asked_again=True),
    Feature(
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _Requests.tokens, _LEGEND, is_asked_again=True
    ),
    Feature(types.TEXT_DOCUMENT_DEFINITION, _Requests.definition),
    Feature(types.TEXT_DOCUMENT_REFERENCES, _Requests.references),
    Feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, _Requests.highlights, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _Requests.document_symbols, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_FOLDING_RANGE, _Requests.folding_ranges, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_SELECTION_RANGE, _Requests.selection_ranges),
    Feature(types.TEXT_DOCUMENT_CODE_LENS, _Requests.lenses, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_ON_TYPE_FORMATTING, _Requests.new_line, _NEW_LINE),
    Feature(types.WORKSPACE_SYMBOL, _workspace_symbols, is_about_a_file=False),
)
