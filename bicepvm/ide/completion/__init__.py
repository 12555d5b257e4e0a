"""Completion: decides what kind of place the cursor is in, and offers what fits there."""

import re
from collections.abc import Iterable

from bicepvm.ide.completion import declarations, values
from bicepvm.ide.completion.item import Completion, Offer, placed
from bicepvm.ide.completion.probe import Probe, probe
from bicepvm.ide.completion.processors import yaml_offers
from bicepvm.ide.document import ParameterDocument
from bicepvm.ide.pipeline_yaml import place_at
from bicepvm.ide.workspace import Workspace
from bicepvm.syntax import tree

__all__ = ["Completion", "complete"]

_RESOURCE_HEAD = r"\s*resource\s+\w+\s+'[^']*'\s*(existing\s*)?(=\s*(if\s*\(.*\)\s*)?)?"


# Elsewhere a list that opens unasked would take the Enter that was meant to end the line.
_INVITING = (".", ".?", "::", "@", "${")


def complete(
    workspace: Workspace, path: str, offset: int, *, triggered: bool = False
) -> list[Completion]:
    """`triggered`: the editor asks because of the character just typed, not the user."""
    document = workspace.document(path)
    if place := place_at(document, offset):
        offers = () if triggered else yaml_offers(place, document.source.text)
        return [placed(each, place.word, document.source.text, "") for each in offers]
    found = probe(document, offset)
    if found is None:
        return []
    before = found.line_before
    if triggered and not found.in_string and not before.endswith(_INVITING):
        return []
    indent = before[: len(before) - len(before.lstrip())]
    # Of two with one label the first wins, as an inner name hides an outer one.
    distinct: dict[str, Offer] = {}
    for offer in _in_head(found) or _in_tree(found):
        distinct.setdefault(offer.label, offer)
    text = found.document.source.text
    return [placed(each, found.word, text, indent) for each in distinct.values()]


def _in_head(at: Probe) -> Iterable[Offer] | None:
    """The places that the start of the line gives away, where the parser has given up."""
    before = at.line_before
    if isinstance(at.document, ParameterDocument):
        if re.fullmatch(r"\s*using\s+", before):
            return declarations.template_offers(at)
        return declarations.parameter_offers(at) if re.fullmatch(r"\s*param\s+", before) else None
    if re.fullmatch(r"\s*@(sys\.)?", before):
        return declarations.decorator_offers(at)
    if re.fullmatch(r"\s*resource\s+\w+\s+", before):
        return declarations.resource_type_offers(at)
    if re.fullmatch(rf"{_RESOURCE_HEAD}\[\s*", before):
        return declarations.resource_loop_offers(at)
    return declarations.resource_head_offers(at) if re.fullmatch(_RESOURCE_HEAD, before) else None


def _in_tree(at: Probe) -> Iterable[Offer]:
    marker, declaration = at.marker, at.declaration
    if declaration is None:
        begins_line = not at.line_before.strip() and not at.in_string
        return declarations.statement_offers(at) if begins_line else ()
    if marker is None:
        return _in_skipped_text(at)
    parent = at.path[-2]
    if marker is declaration.name or marker in getattr(parent, "variables", ()):
        return ()
    if declaration.type in at.path and not any(isinstance(n, tree.Decorator) for n in at.path):
        is_key = isinstance(parent, tree.TypeMember) and marker is parent.key
        return () if is_key or at.in_string else declarations.type_offers(at)
    if isinstance(parent, tree.Property) and marker is parent.key:
        return [*values.key_offers(at), *_nested_resources(at)]
    if isinstance(parent, tree.Step) and (parent.operator != "[" or at.in_string):
        return values.member_offers(at)
    return values.value_offers(at)


def _nested_resources(at: Probe) -> Iterable[Offer]:
    resource = at.resources[-1] if at.resources else None
    if (
        resource is None
        or resource.body is not at.path[-3]
        or at.in_string
        or at.line_after.strip()
    ):
        return ()
    return declarations.resource_snippets(at, resource)


def _in_skipped_text(at: Probe) -> Iterable[Offer]:
    if re.search(r"\bfor\s+(\w+|\([\w\s,]*\))\s+$", at.line_before):
        return [Offer("in", "Keyword", 0)]
    is_loop_body = at.resources and at.resources[-1].loop and at.resources[-1].body is None
    if is_loop_body and at.line_before.rstrip().endswith((":", ")")):
        return declarations.resource_head_offers(at)
    return ()
