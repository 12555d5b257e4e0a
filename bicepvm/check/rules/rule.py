"""What a rule is, and what it gets to look at."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from bicepvm.check import secret_properties
from bicepvm.check.locating import Origin, origin_in_body
from bicepvm.check.rehearsal import Rehearsal
from bicepvm.check.resource_checks import known_properties
from bicepvm.check.secret_properties import Leaf
from bicepvm.check.setting_flaws import Flaw, find_flaws
from bicepvm.diagnostics.finding import Code, Finding
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Object


class Written(NamedTuple):
    """A resource that the template writes, or may write, with what is known of its properties."""

    instance: Instance
    properties: Object
    leaves: list[Leaf]


class Survey:
    """Each resource as the best-informed rehearsal that evaluates it sees it."""

    def __init__(self, rehearsals: list[Rehearsal]) -> None:
        self.rehearsals = rehearsals
        self.rehearsal = rehearsals[-1]
        # Without supplied values, a second rehearsal tries the defaults.
        self.assumes_defaults = len(rehearsals) > 1
        self.template = self.rehearsal.template
        self.bindings = self.template.bindings
        self.instances = [each for each in self.rehearsal.instances if each.deploys is not False]
        seen = {each.symbol for each in self.instances}
        for earlier in rehearsals[:-1]:
            unseen = (each for each in earlier.instances if each.symbol not in seen)
            self.instances += [each for each in unseen if each.deploys is not False]
        self.written = [
            Written(each, properties, secret_properties.leaves(each.type, properties))
            for each in self.instances
            if not each.symbol.existing and (properties := known_properties(each)) is not None
        ]

    @cached_property
    def setting_flaws(self) -> list[Flaw]:
        return find_flaws((each.instance, each.properties) for each in self.written)

    def origin(self, instance: Instance, *path: str | int) -> Origin:
        return origin_in_body(self.bindings, instance.symbol, path)


class Rule(NamedTuple):
    code: Code
    check: Callable[[Survey], Iterable[Finding]]
