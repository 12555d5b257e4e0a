"""The resources that templates declare, by the names that they come to."""

from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.analysis.resource_checks import known_properties
from bicepvm.binding.symbols import Resource
from bicepvm.catalog.schema import ResourceType
from bicepvm.diagnostics.source_map import written_at
from bicepvm.ide.document import TemplateDocument
from bicepvm.model.masking import SecretMasker
from bicepvm.model.values import EMPTY_OBJECT, Value
from bicepvm.syntax import tree
from bicepvm.text import Source, Span


class Declared(NamedTuple):
    """One resource, and where it is written. A text that is secret or unknown is empty.

    `kind` is a device's or target's type, or a grok pattern's definition.
    """

    resource: Resource
    type: ResourceType
    name: str
    kind: str
    source: Source
    span: Span


def declared_in(document: TemplateDocument) -> Iterator[Declared]:
    """With the chosen environment's values. Of a project that cannot be built, the file's own."""
    rehearsal, source = document.best_rehearsal, document.template.source
    masker = SecretMasker(document.secrets.texts(document.source))
    if rehearsal is not None:
        masker.add(rehearsal.secrets.texts(source))

    def plain(value: Value) -> str:
        return value if isinstance(value, str) and not masker.may_be_in(value) else ""

    if rehearsal is None:
        for resource in document.bindings.resources:
            written = resource.field("name")
            if resource.resource_type and isinstance(written, tree.Literal):
                place = written_at(document.source, resource.node)
                yield Declared(resource, resource.resource_type, plain(written.value), "", *place)
        return
    for each in rehearsal.instances:
        properties = known_properties(each) or EMPTY_OBJECT
        kind = properties.get("type") or properties.get("pattern")
        place = written_at(source, each.symbol.node)
        yield Declared(each.symbol, each.type, plain(each.name), plain(kind), *place)
