"""Loads a template, built if its project opts in, and puts each finding in the user's own file."""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from bicepvm.analysis.template import Template, analyse
from bicepvm.binding.origins import parameters_in
from bicepvm.build.builder import build, parts_of
from bicepvm.build.project import Project, root_of
from bicepvm.check.suppressions import MayArise, visible
from bicepvm.diagnostics import syntax_codes
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError, has_errors, locate
from bicepvm.diagnostics.finding import Finding, Related
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_map import BuiltSource, CallSite, Likeness
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.masked_findings import without_literal_secrets
from bicepvm.fixes import FixContext, with_fixes
from bicepvm.project.config import Config
from bicepvm.project.files import Reader, read_disk
from bicepvm.rules import conditional_read, needless_depends_on
from bicepvm.rules.all_rules import run_file_rules
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import path_to
from bicepvm.syntax.parser import holds_tests
from bicepvm.text import Source, Span

# These speak of how a text is written, so they are not about text that a build wrote.
_ABOUT_FORM = (syntax_codes.OUTSIDE_SUBSET.id, needless_depends_on.CODE.id)


def load_template(source: Source, config: Config, read: Reader = read_disk) -> Template:
    """The template as it would be sent. Raises `TemplateError` if it cannot be built."""
    if holds_tests(source):
        raise InputError(f"{source.path} has tests, and is no template. Run: bicepvm test")
    if not config.builds:
        return analyse(source)
    project = Project(root_of(source.path, config), read)
    return built(project.analyse(source), project, config)


def built(root: Template, project: Project, config: Config) -> Template:
    parts = parts_of(root, project.parts.values())
    if not root.bindings.needs_build or not any(has_errors(each.findings) for each in parts):
        return build(parts)
    raise TemplateError([found for each in parts for found in as_written(each, config)])


def as_written(file: Template, config: Config) -> list[Diagnostic]:
    """What is wrong with one file of a project, without a build."""
    findings = [each for each in file.findings if has_errors([each])] + run_file_rules(file)
    findings = visible(findings, file.source, config)
    findings = without_literal_secrets(findings, file.bindings, file.secrets)
    findings = with_fixes(findings, FixContext(file.bindings, file.typing))
    return locate(findings, file.source, file.secrets)


def check_test_file(file: Template, project: Project, config: Config) -> list[Diagnostic]:
    """With the files that it imports from. What a template gets is for its test to say."""
    imports = (each for each in file.bindings.file.statements if isinstance(each, tree.Import))
    links = (file.bindings.links[each.path] for each in imports if each.path in file.bindings.links)
    used = {each: None for link in links for each in link.bindings.with_those_it_uses()}
    files = [file, *(project.parts[each] for each in used)]
    return [found for each in files for found in as_written(each, config)]


class Placing(NamedTuple):
    """What it takes to show a template's findings.

    `alone` gives the places at which a module has findings when it is checked by itself.
    `labels` has what a user calls each resource of a module.
    """

    template: Template
    config: Config
    secrets: SourceSecrets
    may_arise: MayArise | None = None
    alone: Callable[[Template], set[Span]] | None = None
    labels: Mapping[str, str] = MappingProxyType({})


def shown(findings: list[Finding], placing: Placing) -> list[Diagnostic]:
    """Each finding once, in the file that the user wrote, unless that file or a level hides it."""
    template, source = placing.template, placing.template.source
    by_file: dict[Source, list[Finding]] = {
        each.source: [] for each in template.parts or [template]
    }
    secrets = {source: placing.secrets}
    for finding in findings:
        file = source
        if finding.elsewhere is not None:
            file = finding.elsewhere.source
        elif isinstance(source, BuiltSource):
            if (traced := _traced(finding, source, placing)) is None:
                continue
            finding, file = traced
        by_file.setdefault(file, []).append(finding)
    for part in template.parts if placing.may_arise else ():
        by_file[part.source] += run_file_rules(part)
    diagnostics = []
    for file, found in by_file.items():
        if isinstance(source, BuiltSource):
            secrets[file] = source.secrets_in(file, placing.secrets)
            found = list(
                {(each.code, each.start, each.end): each for each in found[::-1]}.values()
            )[::-1]
        # What another use of a module gets, or another file's values, cannot be known here.
        may_arise = placing.may_arise if file.path == source.path else None
        found = visible(found, file, placing.config, may_arise)
        diagnostics += locate(found, file, secrets.get(file, placing.secrets))
    return diagnostics


def _traced(
    finding: Finding, built: BuiltSource, placing: Placing
) -> tuple[Finding, Source] | None:
    """A finding in the file that causes it. None if only the build does."""
    segment = built.segment_at(finding.start)
    if finding.code in _ABOUT_FORM and segment.likeness is Likeness.ADDED:
        return None
    finding, file = built.traced(finding._replace(text=_relabelled(finding.phrase, placing.labels)))
    parts = {each.source: each for each in placing.template.parts}
    site = segment.site if finding.end and placing.alone else None
    while site is not None and placing.alone is not None:
        module, span = parts[file], Span(finding.start, finding.end)
        if finding.code == conditional_read.CODE.id and span not in placing.alone(module):
            # The condition is the module's, and its caller has seen to that.
            return None
        cause = next(_arguments_behind(span, module, site), None)
        is_suppressed = not visible([finding], file, placing.config)
        if cause is None or is_suppressed or span in placing.alone(module):
            break
        related = finding.related or Related(file, span, "The value is used here.")
        finding = finding._replace(start=cause.start, end=cause.end, fix=None, related=related)
        file, site = site.source, site.outer
    return finding, file


def _arguments_behind(span: Span, module: Template, site: CallSite) -> Iterator[Span]:
    """The arguments that go into the expression at a span of a module."""
    node = path_to(module.bindings.file, span)[-1]
    for parameter in parameters_in(module.bindings, node):
        if parameter.name in site.arguments:
            yield site.arguments[parameter.name]


def _relabelled(phrase: Phrase, labels: Mapping[str, str]) -> Phrase:
    """With each resource of a module by the name that a user knows."""
    fields = dict(phrase.fields)
    for name, value in fields.items():
        if isinstance(value, Phrase):
            fields[name] = _relabelled(value, labels)
        elif isinstance(value, str):
            fields[name] = labels.get(value, value)
    return Phrase(phrase.wording, **fields)
