"""The files that an editor has open, and those beside them on disk."""

import os
from collections.abc import Iterator

from bicepvm import limits
from bicepvm.check.codes import config_finder
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError
from bicepvm.evaluate.bicepparam import load_parameter_file
from bicepvm.ide.document import (
    Document,
    ParameterDocument,
    TemplateDocument,
    analyse_parameter_file,
    analyse_template,
)
from bicepvm.ide.incremental.analyser import Analyser
from bicepvm.model.budget import Cancellation
from bicepvm.project.config import Config
from bicepvm.project.discovery import is_excluded, walk
from bicepvm.project.files import is_parameter_file, read_source
from bicepvm.text import Source


class Workspace:
    """Gives the analysis of any file. An open file's text wins over the disk's.

    Paths are absolute and normalised. Analysis happens on demand, and only open files keep theirs,
    so memory follows what is open.
    """

    def __init__(self, roots: list[str] | None = None) -> None:
        limits.reserve_stack()
        self.roots = roots or []
        self._texts: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._cancellations: dict[str, Cancellation | None] = {}
        self._histories: dict[str, Analyser] = {}
        self._configs = config_finder()

    def set_text(self, path: str, text: str, cancellation: Cancellation | None = None) -> list[str]:
        """Open or edit a file. Returns the open files whose diagnostics may have changed.

        Once `cancellation` is due, whatever evaluates this text raises `Cancelled`.
        """
        self._texts[path] = text
        self._cancellations[path] = cancellation
        self._histories.setdefault(path, Analyser())
        return self._forget(path)

    def close(self, path: str) -> list[str]:
        self._texts.pop(path, None)
        self._cancellations.pop(path, None)
        self._histories.pop(path, None)
        return self._forget(path)

    def changed_on_disk(self, path: str) -> list[str]:
        """Note that any file changed. Returns the open files whose diagnostics may have too."""
        if path.endswith(".toml"):
            self._configs = config_finder()
            self._documents.clear()
            return list(self._texts)
        return [] if path in self._texts else self._forget(path)

    def _forget(self, path: str) -> list[str]:
        """Drop the file's analysis, and those that may rest on it."""
        stale = [each for each in self._texts if each == path or is_parameter_file(each)]
        for each in (path, *stale):
            self._documents.pop(each, None)
        return stale

    def source(self, path: str) -> Source:
        """A file's text. Raises `InputError` or `TemplateError` if it cannot be read."""
        if path in self._texts:
            return Source(self._texts[path], path)
        limit = limits.PARAMETER_FILE_BYTES if is_parameter_file(path) else limits.TEMPLATE_BYTES
        return read_source(path, limit)

    def config(self, path: str) -> tuple[Config, str | None]:
        """The file's configuration; or the default one, and why its own cannot be used."""
        try:
            return self._configs.for_file(path), None
        except InputError as error:
            return Config(), str(error)

    def is_excluded(self, path: str) -> bool:
        return is_excluded(path, self.config(path)[0])

    def document(self, path: str) -> Document:
        """A file's analysis. Raises as `source` does."""
        if path in self._documents:
            return self._documents[path]
        found: Document
        source, (config, _) = self.source(path), self.config(path)
        cancellation = self._cancellations.get(path)
        if is_parameter_file(path):
            found = analyse_parameter_file(source, config, self._template, cancellation)
        else:
            found = analyse_template(source, config, self._histories.get(path), cancellation)
        if path in self._texts:
            self._documents[path] = found
        return found

    def _template(self, path: str) -> TemplateDocument:
        found = None if is_parameter_file(path) else self.document(path)
        if not isinstance(found, TemplateDocument):
            raise InputError(f"{path} is a parameter file. Name a template.")
        return found

    def paths(self, near: str | None = None) -> list[str]:
        """Every open file, and every file under the roots or, failing those, beside `near`."""
        folders = list(self.roots)
        if near is not None and not any(near.startswith(root + os.sep) for root in folders):
            folders.append(os.path.dirname(near))
        found = dict.fromkeys(self._texts)
        for folder in folders:
            try:
                found.update(dict.fromkeys(map(os.path.abspath, walk(folder, self._configs))))
            except InputError:
                continue
        return list(found)

    def parameter_files_of(self, template_path: str) -> Iterator[ParameterDocument]:
        for path in filter(is_parameter_file, self.paths(near=template_path)):
            try:
                is_for_it = load_parameter_file(self.source(path)).template_path == template_path
                found = self.document(path) if is_for_it else None
            except BicepvmError:
                continue
            if isinstance(found, ParameterDocument):
                yield found
