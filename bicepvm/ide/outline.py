"""A file's structure, from its syntax alone: declarations, folds and nested selections."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bicepvm.binding.binder import SYMBOL_KINDS
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.embedded.yaml_document import check_yaml
from bicepvm.ide.document import Document, PipelineDocument
from bicepvm.ide.pipelines.places import pipelines_in, yaml_spans
from bicepvm.ide.workspace import Workspace
from bicepvm.model.strings import literal_text
from bicepvm.project.files import check_length, is_parameter_file
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import nodes_at, span_of
from bicepvm.syntax.parser import parse_parameter_file, parse_template
from bicepvm.syntax.tree import Node
from bicepvm.text import Source, Span, shorten

PROCESSOR = "processor"
_FOLDED = (
    tree.ObjectLiteral,
    tree.ArrayLiteral,
    tree.Loop,
    tree.Call,
    tree.Group,
    tree.Literal,
    tree.StructuredType,
    tree.UnionOfTypes,
)


class OutlineItem(NamedTuple):
    name: str
    kind: str
    detail: str
    span: Span
    name_span: Span
    children: "list[OutlineItem]"
    container: str


class Fold(NamedTuple):
    first_line: int
    last_line: int
    is_comment: bool


def document_symbols(document: Document) -> list[OutlineItem]:
    if isinstance(document, PipelineDocument):
        return _processors(document.source.text, 0, "")
    items = list(_items(_shown_statements(document.file)))
    pipelines = {span_of(each.node): each for each in pipelines_in(document)}
    for item in list(flattened(items)) if pipelines else ():
        if item.name_span not in pipelines:
            continue
        for start, end in yaml_spans(document, pipelines[item.name_span]):
            # An item must lie inside its parent, which a variable's text does not.
            if item.span.start <= start <= item.span.end:
                item.children.extend(_processors(document.source.text[start:end], start, item.name))
    return items


def _processors(text: str, start: int, container: str) -> list[OutlineItem]:
    """The steps of a pipeline's text, each with those inside it. No value is shown but a tag."""
    top: list[OutlineItem] = []
    for each in check_yaml(text, True).processors:
        name_span = Span(start + each.key.start, start + each.key.end)
        span = Span(name_span.start, max(start + each.body.end, name_span.end))
        siblings, owner = top, container
        while siblings and siblings[-1].span.start < span.start < siblings[-1].span.end:
            siblings, owner = siblings[-1].children, siblings[-1].name
        tag = each.body.get("tag")
        detail = shorten(tag.text) if tag else ""
        siblings.append(OutlineItem(each.name, PROCESSOR, detail, span, name_span, [], owner))
    return top


def _shown_statements(file: tree.File) -> list[Node]:
    """In a parameter file, a name without its `=` may be a secret that lost its own name."""
    if not is_parameter_file(file.source.path):
        return file.statements
    assigned = re.compile(r"[ \t]*=")
    return [
        each
        for each in file.statements
        if isinstance(each, tree.Declaration) and each.name
        if assigned.match(file.source.text, each.name.end)
    ]


def _items(nodes: Iterable[Node], container: str = "") -> Iterator[OutlineItem]:
    for node in nodes:
        if isinstance(node, tree.Declaration) and node.name is not None:
            name, kind = node.name.text, SYMBOL_KINDS[node.keyword]
            body = node.value.body if isinstance(node.value, tree.Loop) else node.value
            nested = body.extras if isinstance(body, tree.ObjectLiteral) else []
            children = list(_items(nested, container=name))
            span, name_span = span_of(node), span_of(node.name)
            yield OutlineItem(name, kind, _detail(node), span, name_span, children, container)


def _detail(declaration: tree.Declaration) -> str:
    """The type that the outline shows. Never the value, which could be a secret."""
    written = declaration.type
    if declaration.keyword != "resource":
        # A module's is its path.
        return shorten(_written_type(written))
    if not isinstance(written, tree.Literal):
        return ""
    name = shorten(str(written.value).partition("@")[0])
    name += "[]" if isinstance(declaration.value, tree.Loop) else ""
    return f"{name} (existing)" if declaration.existing else name


def _written_type(node: Node | None) -> str:
    match node:
        case tree.Name():
            return node.text
        case tree.Literal():
            return "null" if node.value is None else literal_text(node.value)
        case tree.Group():
            return f"({_written_type(node.inner)})"
        case tree.SuffixedType():
            return _written_type(node.base) + "".join(map(str, node.suffixes))
        case tree.UnionOfTypes():
            return " | ".join(map(_written_type, node.members))
        case tree.StructuredType():
            return "array" if node.is_tuple else "object"
    return ""


def workspace_symbols(workspace: Workspace, query: str) -> list[tuple[Source, OutlineItem]]:
    """The declarations whose names have the query's letters in order, best first."""
    query = "".join(query.lower().split())
    found: list[tuple[Source, OutlineItem]] = []
    for path in workspace.paths():
        try:
            source = workspace.source(path)
            check_length(source)
        except BicepvmError:
            continue
        if _is_within(query, source.text):
            if is_parameter_file(path):
                file = parse_parameter_file(source)
            else:
                file = parse_template(source, is_extended=workspace.config(path)[0].builds)
            items = flattened(_items(_shown_statements(file)))
            found += ((source, each) for each in items if _is_within(query, each.name))

    def rank(entry: tuple[Source, OutlineItem]) -> tuple[bool, bool, bool]:
        name = entry[1].name.lower()
        return name != query, not name.startswith(query), query not in name

    return sorted(found, key=rank)


def _is_within(letters: str, text: str) -> bool:
    remaining = iter(text.lower())
    return all(each in remaining for each in letters)


def flattened(items: Iterable[OutlineItem]) -> Iterator[OutlineItem]:
    for item in items:
        yield item
        yield from flattened(item.children)


def folding_ranges(document: Document) -> list[Fold]:
    """What can be folded, at most one on a line. A lone closing bracket stays in view."""
    source, text = document.source, document.source.text
    folds: dict[int, Fold] = {}
    for node in document.file.walk():
        if isinstance(node, _FOLDED) and node.end > node.start:
            first, last = source.line_of(node.start), source.line_of(node.end - 1)
            if last > first and not text[source.line_starts[last] : node.end].strip(" \t)]}'"):
                last -= 1
            if last > first:
                folds.setdefault(first, Fold(first, last, is_comment=False))
    for fold in _comment_runs(source, document.file.comments):
        if fold.last_line > fold.first_line:
            folds.setdefault(fold.first_line, fold)
    return sorted(folds.values())


def _comment_runs(source: Source, comments: list[Span]) -> list[Fold]:
    """Each comment, with line comments on consecutive lines joined."""
    runs: list[Fold] = []
    previous_end = None
    for start, end in comments:
        first, last = source.line_of(start), source.line_of(end - 1)
        is_line = source.text.startswith("//", start)
        is_alone = is_line and not source.text[source.line_starts[first] : start].strip()
        if is_alone and previous_end == first - 1:
            first = runs.pop().first_line
        runs.append(Fold(first, last, is_comment=True))
        previous_end = last if is_alone else None
    return runs


def selection_ranges(document: Document, offset: int) -> list[Span]:
    """The spans that a selection grows through, innermost first."""
    text, path = document.source.text, nodes_at(document.file, offset)
    spans = [Span(0, len(text)), *map(span_of, path)]
    leaf = path[-1]
    if isinstance(leaf, tree.Literal) and isinstance(leaf.value, str):
        quotes = 3 if text.startswith("'''", leaf.start) else 1
        spans.append(Span(leaf.start + quotes, leaf.end - quotes))
    spans += document.file.comments
    nested = spans[:1]
    for span in spans:
        outer = nested[-1]
        is_inside = outer.start <= span.start <= offset <= span.end <= outer.end
        if is_inside and span != outer and span.start < span.end:
            nested.append(span)
    return nested[::-1]
