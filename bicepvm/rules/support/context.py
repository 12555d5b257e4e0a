"""What a rule gets to look at."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.resource_checks import known_properties
from bicepvm.analysis.template import Template
from bicepvm.binding import symbols
from bicepvm.binding.origins import Origin, OriginWalker, origin_in, origin_in_body
from bicepvm.catalog.resource_types import GROK_PATTERNS
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.secret_properties import Leaf, leaves
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import Path
from bicepvm.model.values import EMPTY_OBJECT, Object
from bicepvm.rules.support.setting_issues import IssueKind, SettingChecker, SettingIssue
from bicepvm.rules.support.setting_strings import string_findings
from bicepvm.rules.support.yaml_documents import Document, finding_of, read_documents, secret_near
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import LoadedSource, Span


class WrittenResource(NamedTuple):
    """A resource that the template writes, or may write, with what is known of its properties."""

    instance: Instance
    properties: Object
    leaves: list[Leaf]


class FileContext:
    """One analysed file: all that a rule needs if no parameter's value matters to it."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self.bindings = template.bindings
        self.text = template.source.text

    @cached_property
    def is_well_formed(self) -> bool:
        """False after a mistake in syntax or in a name, when what refers to what is a guess."""
        findings = (*self.bindings.file.findings, *self.bindings.findings)
        return not any(each.severity is Severity.ERROR for each in findings)


class RuleContext(FileContext):
    """A rehearsed template, and the means to find the text behind its values.

    `instances` has each resource that may deploy, as the best-informed rehearsal that evaluates it
    sees it. `written` leaves out the `existing` ones, and those of whose properties nothing is
    known.
    """

    def __init__(self, rehearsals: list[Rehearsal]) -> None:
        super().__init__(rehearsals[-1].template)
        self.rehearsals = rehearsals
        self.rehearsal = rehearsals[-1]
        # Without supplied values, a second rehearsal tries the defaults.
        self.assumes_defaults = len(rehearsals) > 1
        self.catalog = self.rehearsal.config.catalog
        self.instances = [each for each in self.rehearsal.instances if each.deploys is not False]
        seen = {each.symbol for each in self.instances}
        for earlier in rehearsals[:-1]:
            unseen = (each for each in earlier.instances if each.symbol not in seen)
            self.instances += [each for each in unseen if each.deploys is not False]
        known = self.rehearsal.leaves
        self.written: list[WrittenResource] = []
        for instance in self.instances:
            properties = known_properties(instance)
            if properties is not None and not instance.symbol.existing:
                # The rehearsal has already found the leaves of most.
                found = known.get(instance) or leaves(self.catalog, instance.type, properties)
                self.written.append(WrittenResource(instance, properties, found))
        # What the rules take for secrets, so that no quotation of the template shows them.
        self.secret_expressions: list[Node] = []
        self.secret_spans: list[Span] = []
        # Likewise for the credentials inside pipelines.
        self.document_expressions: list[Node] = []
        self.document_secrets: list[Span] = []

    @cached_property
    def documents(self) -> list[Document]:
        written = ((each.instance, each.properties) for each in self.written)
        return read_documents(self.bindings, written, self.loaded_parameters)

    @cached_property
    def loaded_parameters(self) -> dict[str, LoadedSource]:
        """The file that each parameter's value is, where a parameter file loads it."""
        supplied = self.rehearsal.parameters.supplied
        return {name: each.loaded for name, each in supplied.items() if each.loaded}

    def yaml_finding(self, document: Document, issue: YamlIssue) -> Finding:
        """Return the finding for an issue, and note a secret that quoting its line would show."""
        finding = finding_of(self.template.source, document, issue)
        if not finding.elsewhere and (secret := secret_near(self.template.source, finding)):
            self.secret_spans.append(secret)
        return finding

    @cached_property
    def setting_issues(self) -> list[SettingIssue]:
        checker = SettingChecker(self.bindings, self.catalog)
        for instance, properties, _ in self.written:
            checker.check(instance, properties)
        return checker.issues

    @cached_property
    def grok_patterns(self) -> dict[str, str]:
        """The library's patterns that the template declares. One that is not known is empty."""
        found = {}
        for each in self.instances:
            if each.type is GROK_PATTERNS and isinstance(each.name, str):
                text = (known_properties(each) or EMPTY_OBJECT).get("pattern")
                found[each.name] = text if isinstance(text, str) else ""
        return found

    @cached_property
    def string_findings(self) -> list[Finding]:
        return list(string_findings(self.bindings, self.catalog, self.written, self.grok_patterns))

    def issues_of(self, kind: IssueKind) -> list[SettingIssue]:
        return [each for each in self.setting_issues if each.kind is kind]

    def origin(self, instance: Instance, *path: str | int) -> Origin:
        """Find the key and the value at a path in a resource's body: `'properties', 'port'`."""
        return origin_in_body(self.bindings, instance.symbol, path)

    def value_node(self, instance: Instance, path: Path) -> Node:
        """Return the node to underline for the value at a path in a resource's body.

        If a loop's item supplies the value, the node is in the loop's array.
        """
        node, loop = self.origin(instance, *path).value, instance.symbol.loop
        if loop is None or not loop.variables or instance.index is None:
            return node
        base, steps = (node.base, node.steps) if isinstance(node, tree.Access) else (node, [])
        targets = self.bindings.targets
        if targets.get(base) is not targets.get(loop.variables[0]):
            return node
        array = self.past_names(loop.source)
        given = targets.get(array)
        if given and given.kind == symbols.PARAMETER and given.value and self.assumes_defaults:
            array = given.value
        if not isinstance(array, tree.ArrayLiteral) or any(each.operator != "." for each in steps):
            return node
        found = origin_in(self.bindings, array, (instance.index, *(each.name for each in steps)))
        return found.value if found.is_exact else node

    def literal_to_correct(self, issue: SettingIssue, *, defaults: bool = True) -> Node:
        """Return the literal to correct, in a variable, a loop or a default; else its use."""
        node = self.past_names(self.value_node(issue.instance, ("properties", *issue.path)))
        if isinstance(node, tree.Access):
            node = next(iter(OriginWalker(self.bindings).sources(node)), node)
        symbol = self.bindings.targets.get(node)
        if symbol and symbol.value and defaults and self.assumes_defaults:
            node = symbol.value
        is_source = isinstance(node, tree.Literal) and node.value == issue.value
        return node if is_source else issue.origin.value

    def past_names(self, node: Node) -> Node:
        return OriginWalker(self.bindings).past_names(node)

    def deployments(self, *wanted: ResourceType) -> Iterator[tuple[str, list[Instance]]]:
        """For each rehearsal: the words that begin its messages, and what it writes of these types.

        Resources of different rehearsals may never be deployed together, so they are kept apart.
        """
        for number, rehearsal in enumerate(self.rehearsals):
            written = [
                each
                for each in rehearsal.instances
                if each.type in wanted and each.deploys is not False and not each.symbol.existing
            ]
            written.sort(key=lambda each: each.symbol.node.start)
            yield "With the default parameter values: " if number else "", written

    def deploy_together(self, first: Instance, second: Instance) -> bool:
        """Whether one of them cannot be deployed without the other."""
        if first.deploys is True or second.deploys is True:
            return True
        one, other = first.symbol.condition, second.symbol.condition
        if one is None or other is None or first.symbol.loop or second.symbol.loop:
            return False
        return self.text[one.start : one.end] == self.text[other.start : other.end]
