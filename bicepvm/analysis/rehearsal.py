"""A rehearsal is one evaluation of a whole template, without a tenant.

Parameters have the values that are given, their defaults, or unknown values. What only the tenant
can tell, such as a resource's id, is unknown. Each resource is checked as the backend would check
it, and nothing is written.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from bicepvm import limits
from bicepvm.analysis.arguments import check_arguments
from bicepvm.analysis.labels import written_label
from bicepvm.analysis.resource_checks import ResourceChecker
from bicepvm.analysis.template import Template
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Resource, Symbol
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.finding import Finding, Message
from bicepvm.evaluate.evaluator import Evaluator, Failure
from bicepvm.evaluate.instances import Expanded, Expansion, Instance
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.evaluate.outputs import evaluate_output
from bicepvm.evaluate.parameters import Missing, ParameterBinder
from bicepvm.evaluate.supplied import Supplied
from bicepvm.functions.registry import Context
from bicepvm.model.masking import secret_keys
from bicepvm.model.values import Value
from bicepvm.project.config import Config
from bicepvm.syntax.tree import Node

_STEPS_PER_REFUSAL = 100


class Rehearsal:
    """Runs a rehearsal, and holds its `instances`, `outputs` and `findings`.

    `faults_of_defaults` are the findings that a parameter's default causes on its own.
    `reads_written`: a resource's properties read as they are written, which a tenant may not keep.

    `earlier` rehearsed another version of the template in the same way. The resources whose symbols
    this one still has are not evaluated again. It hands on its budget too, so what is spent is
    never less than a fresh rehearsal would spend.
    """

    def __init__(
        self,
        template: Template,
        config: Config,
        context: Context,
        missing: Missing,
        supplied: Mapping[str, Supplied] | None = None,
        earlier: Rehearsal | None = None,
        *,
        reads_written: bool = False,
    ) -> None:
        self.missing, self._reads_written = missing, reads_written
        self.template = template
        self.config = config
        self.evaluator = Evaluator(template.bindings, context)
        self.parameters = ParameterBinder(
            self.evaluator, template.constants, supplied or {}, missing
        )
        self.instances: list[Instance] = []
        self.outputs: dict[Symbol, Value] = {}
        self.findings: list[Finding] = []
        self.faults_of_defaults: list[Finding] = []
        self._failed: set[Node] = set()
        self._expanded: dict[Resource, Expanded] = {}
        self._faultless: set[Instance] = set()
        if earlier is not None:
            self.evaluator.budget.left = earlier.evaluator.budget.left
        self._bind_parameters(earlier)
        self._expand_resources(earlier)
        if template.facts is not None:
            # Not before: an argument may read a resource, and its value is remembered.
            self.findings[:0] = check_arguments(template.facts, self.evaluator)
        self._evaluate_the_rest()

    @cached_property
    def secure_keys(self) -> set[str]:
        """The keys of the secure objects among the parameters that are not known to be plain."""
        keys = {key for value in self.parameters.values.values() for key in secret_keys(value)}
        if not keys:
            return keys
        keys -= set(re.findall(r"[\w-]+", self.template.source.text))
        keys -= {name for each in self.instances for name in each.type.properties}
        return {key for key in keys if not self.config.catalog.has_setting(key)}

    @cached_property
    def written_labels(self) -> dict[str, str]:
        """For each instance of a module's resource, by its label, what a user would call it."""
        paths = self.template.facts.paths if self.template.facts else {}
        return {
            each.label: written_label(paths[each.symbol.name], each.index, self.evaluator)
            for each in self.instances
            if each.symbol.name in paths and each.symbol.enclosing is None
        }

    def _report(self, failures: Iterable[Failure], message: Message) -> Iterator[Finding]:
        for failure in failures:
            if not failure.certain:
                yield codes.FAILS_IF_REACHED.at(failure.node, reason=failure.reason)
            elif failure.node not in self._failed:
                self._failed.add(failure.node)
                yield message.at(failure.node, reason=failure.reason)

    def _bind_parameters(self, earlier: Rehearsal | None) -> None:
        self.parameters.run(earlier.parameters.values if earlier else None)
        past_limit = [each for each in self.parameters.failures if each.past_limit]
        self.faults_of_defaults = [
            *self.parameters.findings,
            *self._report(past_limit, codes.DEFAULT_FAILS),
        ]
        self.findings += self.faults_of_defaults
        self.findings += self._report(self.parameters.failures, codes.DEFAULT_FAILS)

    def _expand_resources(self, earlier: Rehearsal | None) -> None:
        allow_references = self.config.allow_secret_references
        checker = ResourceChecker(
            self.template.bindings, self.config.catalog, allow_secret_references=allow_references
        )
        expansion = Expansion(self.evaluator, known=earlier._expanded if earlier else None)
        self._expanded, self.leaves = expansion.finished, checker.leaves
        for instance in expansion:
            self.instances.append(instance)
            if self._reads_written:
                instance.read_as_written()
            self.findings += self._report(instance.failures, codes.EXPRESSION_FAILS)
            if earlier is not None and instance in earlier._faultless:
                refusals = list(checker.check_among_others(instance))
            else:
                refusals = checker.check(instance)
            if not refusals:
                self._faultless.add(instance)
            self.findings += refusals
            self.evaluator.budget.left -= _STEPS_PER_REFUSAL * len(refusals)
            if checker.count > limits.RESOURCES or self.evaluator.exhausted:
                break
        self.secrets = find_literal_secrets(self.template.bindings, checker.secret_expressions)

    def _evaluate_the_rest(self) -> None:
        """Evaluate the outputs and the unused variables. The backend refuses neither."""
        evaluator, bindings = self.evaluator, self.template.bindings
        for output in bindings.of_kind(symbols.OUTPUT):
            self.outputs[output], failures = evaluate_output(evaluator, output)
            self.findings += self._report(failures, codes.UNNEEDED_FAILS)
        made = self.template.facts.made if self.template.facts else frozenset()
        for variable in bindings.unused(symbols.VARIABLE):
            # One that is used only where nothing is evaluated may well fail there.
            if not variable.broken and variable.name not in made:
                failures = evaluator.run(variable.node).failures
                self.findings += self._report(failures, codes.UNNEEDED_FAILS)
