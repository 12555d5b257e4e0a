"""The files that an editor has open, and those beside them on disk."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import PurePath

from bicepvm import limits
from bicepvm.catalog.resource_types import GROK_PATTERNS
from bicepvm.check.codes import config_finder
from bicepvm.check.roots import FileGraph
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError
from bicepvm.ide.declared import declared_in
from bicepvm.ide.disk_state import DiskState, identity_of
from bicepvm.ide.document import (
    Document,
    ParameterDocument,
    PipelineDocument,
    TemplateDocument,
    analyse_parameter_file,
    analyse_pipeline_file,
    analyse_template,
)
from bicepvm.ide.environments import Environments
from bicepvm.ide.file_search import Search, repository_of, search
from bicepvm.ide.incremental.analyser import Analyser
from bicepvm.ide.neighbours import Neighbours, files_under
from bicepvm.ide.pipeline_files import diagnostics_in_file, fills_in_placeholders, is_pipeline
from bicepvm.model.budget import Cancellation
from bicepvm.parameters.bicepparam import load_parameter_file
from bicepvm.project.config import OWN_FILE, SHARED_FILE, Config, nearest_config_file
from bicepvm.project.discovery import is_excluded
from bicepvm.project.environments import Environment
from bicepvm.project.files import is_parameter_file, is_pipeline_file, read_disk, read_source
from bicepvm.rules import missing_processor_field, missing_setting, unknown_processor
from bicepvm.syntax.parser import is_test_file
from bicepvm.text import Source

# `check` shows these only on request. An editor has a quiet way to show them.
HINTS = frozenset(
    each.CODE.id for each in (missing_setting, missing_processor_field, unknown_processor)
)


def is_bicep(path: str) -> bool:
    """Whether an open file is a template or a parameter file, which may have any other suffix."""
    return not is_pipeline_file(path) and not path.lower().endswith(".toml")


class Workspace:
    """Gives the analysis of any file. An open file's text wins over the disk's.

    Paths are absolute and normalised. Analysis happens on demand, and only open files keep theirs,
    so memory follows what is open.
    """

    def __init__(self, roots: list[str] | None = None) -> None:
        limits.reserve_stack()
        self.roots = roots or []
        self.environment = ""
        self._texts: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._cancellations: dict[str, Cancellation | None] = {}
        self._histories: dict[str, Analyser] = {}
        self._identities: dict[str, str] = {}
        # For each open file that is analysed: the other files that it was made from.
        self._inputs: dict[str, DiskState] = {}
        self._forget_configs()

    def _forget_configs(self) -> None:
        self._configs = config_finder(hints=HINTS)
        self._neighbours = Neighbours(self._configs)
        self._config_files = DiskState()
        self._configured_folders: set[str] = set()

    def choose_environment(self, name: str) -> list[str]:
        """Choose it in each project that has one of this name. Returns the files to check again."""
        if name == self.environment:
            return []
        self.environment = name
        return self._forget(list(self._texts))

    def set_text(self, path: str, text: str, cancellation: Cancellation | None = None) -> list[str]:
        """Open or edit a file. Returns the open files whose diagnostics may have changed.

        Once `cancellation` is due, whatever evaluates this text raises `Cancelled`.
        """
        self._identities[path] = identity_of(path)
        self._texts[path] = text
        self._cancellations[path] = cancellation
        self._histories.setdefault(path, Analyser())
        return self._forget([path, *self._dependents(self._identities[path])])

    def close(self, path: str) -> list[str]:
        self._texts.pop(path, None)
        self._cancellations.pop(path, None)
        self._histories.pop(path, None)
        self._forget([path])
        return self._forget(self._dependents(self._identities.pop(path, path)))

    def changed_on_disk(self, paths: Iterable[str] = ()) -> list[str]:
        """Look for changes on disk, at the reported `paths` and elsewhere.

        Returns the open files whose diagnostics may have changed.
        """
        reported = set(map(identity_of, paths))
        self._neighbours.note_changes(reported)
        stale = [path for path, inputs in self._inputs.items() if inputs.changed(reported)]
        if changed := self._config_files.changed(reported):
            extending = [p for p in self._texts if set(self.config(p)[0].extended) & set(changed)]
            self._forget_configs()
            folders = tuple(os.path.join(os.path.dirname(each), "") for each in changed)
            for path in self._texts:
                self._note_config_files(path)
                if path.startswith(folders) or path in extending:
                    stale += [path, *self._dependents(self._identities[path])]
        return self._forget(stale)

    def _dependents(self, identity: str) -> list[str]:
        """The open files that read this file, and those not yet known not to."""
        return [
            path
            for path in self._texts
            if (self._inputs[path].has(identity) if path in self._inputs else self._may_read(path))
        ]

    def _may_read(self, path: str) -> bool:
        if not is_bicep(path):
            return False
        return is_parameter_file(path) or is_test_file(path) or self.config(path)[0].builds

    def _forget(self, paths: list[str]) -> list[str]:
        """Drop the files' analyses. Returns the paths, each once."""
        for path in paths:
            self._documents.pop(path, None)
            self._inputs.pop(path, None)
        return list(dict.fromkeys(paths))

    def _as_opened(self, path: str) -> str:
        """The path under which the file is open, which differs if either goes through a link."""
        if path in self._texts:
            return path
        identity = identity_of(path)
        return next((each for each, its in self._identities.items() if its == identity), path)

    def read(self, path: str, size: int) -> bytes:
        """A `Reader` of the open files' text, and of the disk for the others."""
        text = self._texts.get(self._as_opened(path))
        return read_disk(path, size) if text is None else text.encode(errors="replace")[:size]

    def source(self, path: str) -> Source:
        """A file's text. Raises `InputError` or `TemplateError` if it cannot be read."""
        if path in self._texts:
            return Source(self._texts[path], path)
        limit = limits.PARAMETER_FILE_BYTES if is_parameter_file(path) else limits.TEMPLATE_BYTES
        return read_source(path, limit)

    def config(self, path: str) -> tuple[Config, str | None]:
        """The file's configuration; or a lenient one, and why its own cannot be used."""
        self._note_config_files(path)
        try:
            config = self._configs.for_file(path)
        except InputError as error:
            # The broken file may allow these, and then refusing them would be a false error.
            broken = nearest_config_file(path)
            return Config(broken, allow_secret_references=True, builds=True), str(error)
        for each in config.extended:
            self._config_files.add(each)
        return config, None

    def _note_config_files(self, path: str) -> None:
        """Stamp each place where the file's configuration is, or may come to be."""
        if os.path.dirname(path) not in self._configured_folders:
            self._configured_folders.add(os.path.dirname(path))
            for folder in PurePath(path).parents:
                self._config_files.add(str(folder / OWN_FILE))
                self._config_files.add(str(folder / SHARED_FILE))

    def environments(self, template_path: str) -> list[Environment]:
        """Those of the template's configuration or, if it has none, of the roots'."""
        configs = [self.config(template_path)[0]]
        if configs[0].path is None:
            configs = [self.config(os.path.join(root, OWN_FILE))[0] for root in self.roots]
        return [each for config in configs for each in config.environments]

    def serves(self, path: str) -> bool:
        """Whether the file is a template, a parameter file or a pipeline, and is not excluded."""
        config = self.config(path)[0]
        if is_excluded(path, config):
            return False
        if is_pipeline_file(path) and path in self._texts:
            in_project = config.path is not None
            return is_pipeline(
                self._texts[path], in_project, lambda: bool(self.users_on_disk(path))
            )
        return is_bicep(path)

    def document(self, path: str) -> Document:
        """A file's analysis. Raises as `source` does."""
        if path in self._documents:
            return self._documents[path]
        found: Document
        source, (config, _) = self.source(path), self.config(path)
        cancellation, inputs = self._cancellations.get(path), DiskState()
        if is_parameter_file(path):
            found = analyse_parameter_file(source, config, self._template, cancellation, self.read)
        elif is_pipeline_file(path):
            found = self._pipeline_document(source, config, inputs)
        else:
            history = self._histories.get(path)
            found = analyse_template(source, config, history, cancellation, self.read)
            if found.rehearsal is not None and config.environments:
                read = partial(self._read_input, inputs)
                is_root = partial(self._is_root, path)
                found.environments = Environments(
                    found.template, config, self.environment, read, is_root, cancellation
                )
        if path in self._texts:
            self._documents[path], self._inputs[path] = found, inputs
            for each in found.inputs:
                inputs.add(each)
        return found

    def _read_input(self, inputs: DiskState, path: str, size: int) -> bytes:
        inputs.add(path)
        return self.read(path, size)

    def _pipeline_document(
        self, source: Source, config: Config, inputs: DiskState
    ) -> PipelineDocument:
        """A pipeline file's analysis. The templates that load it are analysed only if needed, and
        their files are then added to `inputs`.
        """

        @cache
        def templates() -> list[TemplateDocument]:
            roots = self.root_templates(source.path)
            for root in roots:
                for each in (root.path, *root.inputs):
                    inputs.add(each)
            return roots

        @cache
        def grok_patterns() -> set[str]:
            declared = (each for root in templates() for each in declared_in(root))
            return {each.name for each in declared if each.type is GROK_PATTERNS}

        found = analyse_pipeline_file(source, config, lambda name: name in grok_patterns())
        # A placeholder may be all that is wrong with it.
        if found.diagnostics and fills_in_placeholders(templates(), source.path):
            found.diagnostics = diagnostics_in_file(templates(), source.path)
        return found

    def _graph_around(self, path: str) -> FileGraph:
        config_path = self.config(path)[0].path
        project = [os.path.dirname(config_path)] if config_path else []
        return self._neighbours.graph(path, list(dict.fromkeys([*self.roots, *project])))

    def users_on_disk(self, path: str) -> list[str]:
        """The other files that lead to this one, as they are saved."""
        users = self._graph_around(path).users_of([path])
        return [each for each in users if identity_of(each) != identity_of(path)]

    def _is_root(self, path: str) -> bool:
        if not self.config(path)[0].builds:
            return True
        return all(is_parameter_file(e) or is_test_file(e) for e in self.users_on_disk(path))

    def root_templates(self, path: str) -> list[TemplateDocument]:
        """The templates that deploy a file: those that use it, or else the template itself."""
        is_template = is_bicep(path) and not is_parameter_file(path)
        is_root = is_template and self._is_root(path)
        found = []
        for each in [path] if is_root else self._graph_around(path).templates_of(path):
            with suppress(BicepvmError):
                found.append(self._template(each))
        return found

    def document_at(self, path: str) -> Document:
        """As `document`, for a path that a file names, which may be another of an open file's."""
        return self.document(self._as_opened(path))

    def _template(self, path: str) -> TemplateDocument:
        found = None if is_parameter_file(path) else self.document_at(path)
        if not isinstance(found, TemplateDocument):
            raise InputError(f"{path} is a parameter file. Name a template.")
        return found

    def paths(self) -> list[str]:
        """Every open file, and every file under the roots that `check` would find."""
        opened = filter(is_bicep, self._texts)
        return list(dict.fromkeys([*opened, *files_under(self.roots, self._configs)]))

    def search_around(self, template_path: str) -> Search:
        """The files that may give the template values: those that are open, those in the roots and
        in its folder, project and repository, and those that its environments list.
        """
        config_path = self.config(template_path)[0].path
        tops = [
            *self.roots,
            os.path.dirname(template_path),
            os.path.dirname(config_path) if config_path else None,
            repository_of(template_path),
        ]
        on_disk = search(filter(None, tops))
        listed = [p for each in self.environments(template_path) for p in each.parameter_files]
        opened = filter(is_bicep, self._texts)
        return Search(list(dict.fromkeys([*opened, *on_disk.paths, *listed])), on_disk.gaps)

    def users_of(self, path: str) -> Iterator[Document]:
        """The files that have this one as a module, or import from it."""
        wanted, name = identity_of(path), os.path.basename(path).lower()
        paths = {identity_of(each): each for each in reversed(self.search_around(path).paths)}
        for each in sorted(paths.values()):
            if not each.lower().endswith((".bicep", ".bicepparam")) or not self._may_read(each):
                continue
            try:
                if name not in self.source(each).text.lower():
                    continue
                found = self.document(each)
            except BicepvmError:
                continue
            if wanted in {identity_of(link.path) for link in found.bindings.links.values()}:
                yield found

    def parameter_files_of(self, template_path: str) -> Iterator[ParameterDocument]:
        """The `.bicepparam` files that use the template, each under one of its paths."""
        wanted, seen = identity_of(template_path), set()
        for path in filter(is_parameter_file, self.search_around(template_path).paths):
            if identity_of(path) in seen:
                continue
            try:
                used = load_parameter_file(self.source(path)).template_path
                found = self.document(path) if used and identity_of(used) == wanted else None
            except BicepvmError:
                continue
            if isinstance(found, ParameterDocument):
                seen.add(identity_of(path))
                yield found
