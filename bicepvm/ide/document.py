"""One version of one file, analysed. Every editor feature reads from this."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from bicepvm import limits
from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template, analyse
from bicepvm.binding.binder import bind_parameter_file, bind_template
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.build.project import Project, root_of
from bicepvm.catalog.settings import Catalog
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.pipeline_files import check_pipeline_file
from bicepvm.check.projects import built, check_test_file
from bicepvm.check.templates import check_for_any_values, guarded
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError
from bicepvm.diagnostics.source_map import BuiltSource
from bicepvm.diagnostics.source_secrets import SourceSecrets, all_secret
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.functions import FUNCTIONS
from bicepvm.functions.registry import Function
from bicepvm.ide.environments import Environments
from bicepvm.ide.incremental.analyser import Analyser
from bicepvm.model.budget import Cancellation
from bicepvm.parameters.bicepparam import (
    find_secrets,
    load_parameter_file,
    parameter_file_functions,
)
from bicepvm.project.config import Config
from bicepvm.project.files import Reader, check_length, read_disk
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import nodes_at
from bicepvm.syntax.parser import holds_tests, parse_parameter_file, parse_template, parse_tests
from bicepvm.syntax.tree import Node
from bicepvm.text import Source
from bicepvm.typecheck.expectations import Expectations
from bicepvm.typecheck.inference import Typing

# A text without any of these needs no build, and so can be analysed edit by edit.
_MAY_NEED_BUILD = re.compile(r"\b(?:module|func|import|export|load[A-Z]\w+)\b|\.\.\.|\$'''")


@dataclass
class Document:
    """An analysed file. One that is refused whole, or on which we failed, has an empty tree.

    `diagnostics` are those of `bicepvm check`, so they may lie in the files that it uses. `inputs`
    are the paths of those, found or not. `project` reads them, and is None if it may use none.
    """

    source: Source
    catalog: Catalog
    bindings: Bindings
    typing: Typing
    diagnostics: list[Diagnostic]
    secrets: SourceSecrets
    functions: Mapping[str, Function]
    project: Project | None
    inputs: set[str]

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def file(self) -> tree.File:
        return self.bindings.file

    @property
    def shown_diagnostics(self) -> list[Diagnostic]:
        """With those that only the chosen environment's values bring about."""
        return self.diagnostics

    def word_at(self, offset: int) -> list[Node]:
        """The path to the name or the literal at the offset. Empty where there is none."""
        path = nodes_at(self.file, offset)
        if isinstance(path[-1], tree.Decorator):
            path += [path[-1].call, path[-1].call.name]
        return path if isinstance(path[-1], tree.Name | tree.Literal) else []

    def bind(self, text: str) -> Bindings:
        """Parse and bind another text as a file of this kind."""
        source = Source(text, self.path)
        if self.project is None:
            return bind_template(parse_template(source))
        linker = partial(self.project.link, source)
        if isinstance(self, ParameterDocument):
            return bind_parameter_file(parse_parameter_file(source), self.functions, linker)
        # A piece of a file of tests may have none itself.
        file = (
            parse_tests(source)
            if holds_tests(self.source)
            else parse_template(source, is_extended=True)
        )
        return bind_template(file, self.functions, linker)

    def expectations(
        self, bindings: Bindings | None = None, typing: Typing | None = None
    ) -> Expectations:
        """What is expected at its places, or at those of a piece of it that was parsed again."""
        template = self.template if isinstance(self, ParameterDocument) else None
        rehearsal = self.rehearsal if isinstance(self, TemplateDocument) else None
        return Expectations(
            bindings or self.bindings,
            typing or self.typing,
            self.catalog,
            template=template.bindings if template else None,
            defaults=rehearsal.parameters.values if rehearsal else None,
            whole=self.bindings,
        )


@dataclass
class TemplateDocument(Document):
    """A template. `template` is what would be sent, so it is built if the file needs that.

    Its `rehearsal` has each parameter at its default, or unknown. It is None if there is no build.
    """

    template: Template
    rehearsal: Rehearsal | None
    environments: Environments | None = None

    @property
    def shown_diagnostics(self) -> list[Diagnostic]:
        in_environment = self.environments.outcome.diagnostics if self.environments else []
        alone = {(each.file, each.code, each.range) for each in self.diagnostics}
        more = [each for each in in_environment if (each.file, each.code, each.range) not in alone]
        return self.diagnostics + more

    @property
    def best_rehearsal(self) -> Rehearsal | None:
        """That with the chosen environment's values, or else with the defaults."""
        in_environment = self.environments.outcome.rehearsal if self.environments else None
        return in_environment or self.rehearsal


@dataclass
class PipelineDocument(Document):
    """A pipeline's own YAML file. It has no Bicep, so its tree is empty."""


@dataclass
class ParameterDocument(Document):
    """A parameter file. Its `template` is None where `using` is missing or leads nowhere."""

    using: tree.Literal | None
    template: TemplateDocument | None


def analyse_template(
    source: Source,
    config: Config,
    history: Analyser | None = None,
    cancellation: Cancellation | None = None,
    read: Reader = read_disk,
) -> TemplateDocument:
    """Analyse and check a template. This spoils the documents that `history` gave before."""
    analyser = history or Analyser()
    project = Project(root_of(source.path, config), read) if config.builds else None
    if holds_tests(source):
        project = Project(None, read)
    written: Template | None = None
    template: Template | None = None
    rehearsal: Rehearsal | None = None
    secrets = all_secret(source)

    def run() -> list[Diagnostic]:
        nonlocal written, template, rehearsal, secrets
        if project is not None and holds_tests(source):
            written = project.analyse(source)
            secrets = written.secrets
            return check_test_file(written, project, config)
        if project is not None and _MAY_NEED_BUILD.search(source.text):
            written = project.analyse(source)
            secrets = written.secrets
            template = built(written, project, config)
            checked = check_for_any_values(template, config, cancellation=cancellation)
        else:
            version = analyser.analyse(source)
            written = template = version.template
            checked = analyser.check(version, config, cancellation)
        rehearsal, secrets = checked.rehearsal, checked.secrets
        if isinstance(template.source, BuiltSource):
            secrets = template.source.secrets_in(source, secrets)
        return checked.diagnostics

    diagnostics = guarded(source.path, run)
    written = written or analyse(Source(""))
    return TemplateDocument(
        source,
        config.catalog,
        written.bindings,
        written.typing,
        diagnostics,
        secrets,
        project.functions_of(source.path) if project else FUNCTIONS,
        project,
        set(project.files.paths) if project else set(),
        template or written,
        rehearsal,
    )


def analyse_parameter_file(
    source: Source,
    config: Config,
    find_template: Callable[[str], TemplateDocument],
    cancellation: Cancellation | None = None,
    read: Reader = read_disk,
) -> ParameterDocument:
    """Analyse a parameter file, and check it against its template.

    `find_template` raises `InputError` or `TemplateError` for a template that it cannot read.
    """
    found: TemplateDocument | None = None

    def load(path: str) -> Template:
        nonlocal found
        found = find_template(path)
        if found.rehearsal is None:
            raise TemplateError(found.diagnostics)
        return found.template

    try:
        check_length(source, limits.PARAMETER_FILE_BYTES, "parameter file")
    except TemplateError as error:
        file, diagnostics = load_parameter_file(Source("")), error.diagnostics
    else:
        file = load_parameter_file(source, read)
        diagnostics = check_parameter_file(
            source, ParameterSources(), config, load, file, cancellation
        )
    type_of = found.bindings.parameter_type if found else lambda _: None
    typing, secrets = Typing(file.bindings), find_secrets(file, type_of)
    inputs = file.inputs | (found.inputs if found else set())
    if file.template_path:
        inputs.add(file.template_path)
    return ParameterDocument(
        source,
        config.catalog,
        file.bindings,
        typing,
        diagnostics,
        secrets,
        parameter_file_functions(source.path, file.files),
        file.project,
        inputs,
        file.using,
        found,
    )


def analyse_pipeline_file(
    source: Source, config: Config, is_declared: Callable[[str], bool]
) -> PipelineDocument:
    def run() -> list[Diagnostic]:
        check_length(source, what="pipeline")
        # A file that is only just begun is no mistake yet.
        return check_pipeline_file(source, config, is_declared) if ":" in source.text else []

    empty, diagnostics = analyse(Source("", source.path)), guarded(source.path, run)
    return PipelineDocument(
        source,
        config.catalog,
        empty.bindings,
        empty.typing,
        diagnostics,
        all_secret(source),
        FUNCTIONS,
        None,
        set(),
    )


def declared_by(bindings: Bindings, node: Node | None) -> Symbol | None:
    """The symbol that the node declares, if it is a declaration with a name."""
    if isinstance(node, tree.Declaration) and node.name is not None:
        return bindings.targets.get(node.name)
    return None
