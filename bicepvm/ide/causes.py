"""Finds the path in a file that leads to another file."""

from bicepvm.binding.binder import declarations_with
from bicepvm.binding.symbols import Bindings
from bicepvm.ide.document import Document, ParameterDocument
from bicepvm.project.files import is_parameter_file
from bicepvm.text import LoadedSource, Span, Spanned


def cause_in(document: Document, path: str) -> Spanned:
    """The module, import, load, `extends` or `using` through which the document uses a file."""
    bindings = document.bindings
    for node, loaded in bindings.loaded.items():
        if isinstance(loaded, LoadedSource) and loaded.path == path:
            return node
    for node, linked in bindings.links.items():
        if any(path in _paths_of(each) for each in linked.bindings.with_those_it_uses()):
            return node
    bases = declarations_with(document.file, "extends") if is_parameter_file(path) else []
    if bases:
        return bases[0].value or bases[0]
    using = document.using if isinstance(document, ParameterDocument) else None
    return using or Span(0, 0)


def _paths_of(bindings: Bindings) -> list[str]:
    """The file's own, and those of the texts that it loads."""
    loaded = (each for each in bindings.loaded.values() if isinstance(each, LoadedSource))
    return [each.path for each in (bindings.file.source, *loaded)]
