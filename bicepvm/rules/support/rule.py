"""What a rule is, and what it gets to look at."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.resource_checks import known_properties
from bicepvm.binding.origins import Origin, origin_in_body
from bicepvm.catalog.secret_properties import Leaf, leaves
from bicepvm.diagnostics.finding import Code, Finding
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Object
from bicepvm.rules.support.setting_issues import SettingIssue, find_setting_issues
from bicepvm.syntax.tree import Node
from bicepvm.text import Span

Found = TypeVar("Found")


class Written(NamedTuple):
    """A resource that the template writes, or may write, with what is known of its properties."""

    instance: Instance
    properties: Object
    leaves: list[Leaf]


class RuleContext:
    """Each resource as the best-informed rehearsal that evaluates it sees it."""

    def __init__(self, rehearsals: list[Rehearsal]) -> None:
        self.rehearsals = rehearsals
        self.rehearsal = rehearsals[-1]
        # Without supplied values, a second rehearsal tries the defaults.
        self.assumes_defaults = len(rehearsals) > 1
        self.template = self.rehearsal.template
        self.catalog = self.rehearsal.config.catalog
        self.bindings = self.template.bindings
        self.instances = [each for each in self.rehearsal.instances if each.deploys is not False]
        seen = {each.symbol for each in self.instances}
        for earlier in rehearsals[:-1]:
            unseen = (each for each in earlier.instances if each.symbol not in seen)
            self.instances += [each for each in unseen if each.deploys is not False]
        known = self.rehearsal.leaves
        self.written = [
            Written(
                each, properties, known.get(each) or leaves(self.catalog, each.type, properties)
            )
            for each in self.instances
            if not each.symbol.existing and (properties := known_properties(each)) is not None
        ]
        # What the rules take for secrets, so that no quotation of the template shows them.
        self.secret_expressions: list[Node] = []
        self.secret_spans: list[Span] = []
        self._found: dict[object, Any] = {}

    def once(self, find: Callable[["RuleContext"], Found]) -> Found:
        """For what several rules need."""
        if find not in self._found:
            self._found[find] = find(self)
        found: Found = self._found[find]
        return found

    @cached_property
    def setting_issues(self) -> list[SettingIssue]:
        written = ((each.instance, each.properties) for each in self.written)
        return find_setting_issues(self.catalog, written)

    def origin(self, instance: Instance, *path: str | int) -> Origin:
        return origin_in_body(self.bindings, instance.symbol, path)


class Rule(NamedTuple):
    """A warning's code, and the function that finds where it applies.

    A static rule finds the same whatever values the parameters have. Only for such a rule can an
    ignore comment in a template with parameters be reported as unused.
    """

    code: Code
    check: Callable[[RuleContext], Iterable[Finding]]
    is_static: bool = False
