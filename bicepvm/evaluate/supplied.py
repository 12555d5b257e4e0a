"""Parameter values as users give them, before a template has accepted them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.model.types import Type
from bicepvm.model.values import Value
from bicepvm.project.files import Reader, read_disk
from bicepvm.syntax.tree import Node
from bicepvm.text import LoadedSource, Source, Span


class Assignment(NamedTuple):
    """Where a `.bicepparam` file gives a parameter its value."""

    source: Source
    secrets: SourceSecrets
    name: Span
    value: Node


class Supplied(NamedTuple):
    """A value that is given for a parameter.

    `is_text`: the value is to be read by the parameter's type, as JSON unless that is string.
    `origin` finishes "the value from …". A value in a `.bicepparam` file has a `place` too,
    and if it is the text of a file, that is `loaded`.
    """

    value: Value
    origin: str
    is_text: bool = False
    place: Assignment | None = None
    loaded: LoadedSource | None = None


ARGUMENT_ORIGIN = "-p"
# Gives None for a name that the template does not declare.
TypeOfParameter = Callable[[str], Type | None]


class ParameterSources(NamedTuple):
    """Where values come from, lowest precedence first: files, Python, variables, `-p` texts.

    `for_others` are names that a template need not declare, as another one does.
    """

    files: Sequence[str | os.PathLike[str]] = ()
    values: Mapping[str, object] | None = None
    variables: Mapping[str, str] | None = None
    texts: Mapping[str, str] | None = None
    read: Reader = read_disk
    for_others: frozenset[str] = frozenset()

    def with_earlier_files(self, files: Iterable[str]) -> "ParameterSources":
        """These sources, with `files` read first, so that every other source wins over them."""
        return self._replace(files=[*files, *self.files])

    @property
    def is_empty(self) -> bool:
        return not self.files and self.values is None and not self.variables and not self.texts
