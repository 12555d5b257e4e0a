"""One version of one file, analysed. Every editor feature reads from this."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from bicepvm import limits
from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template, analyse
from bicepvm.binding.symbols import Bindings
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.templates import guarded
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError
from bicepvm.evaluate.bicepparam import load_parameter_file
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.ide.incremental.analyser import Analyser
from bicepvm.model.budget import Cancellation
from bicepvm.project.config import Config
from bicepvm.project.files import check_length
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import nodes_at
from bicepvm.syntax.tree import Node
from bicepvm.text import Source
from bicepvm.typecheck.expectations import Expectations
from bicepvm.typecheck.inference import Typing


@dataclass
class Document:
    """`diagnostics` are those of `bicepvm check`, so a parameter file's may lie in its template.

    A file that is refused whole, or on which we failed, has an empty tree.
    """

    source: Source
    bindings: Bindings
    typing: Typing
    diagnostics: list[Diagnostic]

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def file(self) -> tree.File:
        return self.bindings.file

    def nodes_at(self, offset: int) -> list[Node]:
        return nodes_at(self.file, offset)

    def expectations(
        self, bindings: Bindings | None = None, typing: Typing | None = None
    ) -> Expectations:
        """What is expected at its places, or at those of a piece of it that was parsed again."""
        template = self.template if isinstance(self, ParameterDocument) else None
        rehearsal = self.rehearsal if isinstance(self, TemplateDocument) else None
        return Expectations(
            bindings or self.bindings,
            typing or self.typing,
            template=template.bindings if template else None,
            defaults=rehearsal.parameters.values if rehearsal else None,
            whole=self.bindings,
        )


@dataclass
class TemplateDocument(Document):
    """`rehearsal` has the values, with each parameter at its default or unknown."""

    template: Template
    rehearsal: Rehearsal | None


@dataclass
class ParameterDocument(Document):
    """`template` is None where `using` is missing or leads nowhere."""

    using: tree.Literal | None
    template_path: str | None
    template: TemplateDocument | None


def analyse_template(
    source: Source,
    config: Config,
    history: Analyser | None = None,
    cancellation: Cancellation | None = None,
) -> TemplateDocument:
    """With a `history`, the documents that it gave before must no longer be used."""
    analyser = history or Analyser()
    done: list[TemplateDocument] = []

    def run() -> list[Diagnostic]:
        template = analyser.analyse(source)
        done.append(_template_document(source, template, []))
        checked = analyser.check(template, config, cancellation)
        done[0].rehearsal = checked.rehearsal
        return checked.diagnostics

    diagnostics = guarded(source.path, run)
    document = done[0] if done else _template_document(source, analyse(Source("")), [])
    document.diagnostics = diagnostics
    return document


def _template_document(
    source: Source, template: Template, diagnostics: list[Diagnostic]
) -> TemplateDocument:
    return TemplateDocument(source, template.bindings, template.typing, diagnostics, template, None)


def analyse_parameter_file(
    source: Source,
    config: Config,
    find_template: Callable[[str], TemplateDocument],
    cancellation: Cancellation | None = None,
) -> ParameterDocument:
    """`find_template` raises `InputError` or `TemplateError` for a template that it cannot read."""
    found: list[TemplateDocument] = []

    def load(path: str) -> Template:
        found.append(find_template(path))
        if found[0].rehearsal is None:
            raise TemplateError(found[0].diagnostics)
        return found[0].template

    try:
        check_length(source, limits.PARAMETER_FILE_BYTES, "parameter file")
    except TemplateError as error:
        file, diagnostics = load_parameter_file(Source("")), error.diagnostics
    else:
        file = load_parameter_file(source)
        diagnostics = check_parameter_file(
            source, ParameterSources(), config, load, file, cancellation
        )
    return ParameterDocument(
        source,
        file.bindings,
        Typing(file.bindings),
        diagnostics,
        file.using,
        file.template_path,
        found[0] if found else None,
    )
