"""The project's own rules: Bicep expressions in its configuration, over each resource's view."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bicepvm.analysis.view import View
from bicepvm.binding.binder import bind_with_names
from bicepvm.binding.symbols import Bindings
from bicepvm.diagnostics.finding import Code, Elsewhere, Finding, Severity, warning
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_secrets import NO_SECRETS
from bicepvm.evaluate.contexts import fresh
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.evaluate.instances import Instance
from bicepvm.evaluate.parameters import Missing
from bicepvm.model.values import BROKEN, Unknown, Value, describe_kind
from bicepvm.project.policies import Expression, Policy
from bicepvm.rules.support.context import RuleContext
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_expression
from bicepvm.text import Source, Span, Spanned, listing

POLICY_INVALID = Code(
    "POLICY_INVALID",
    "Broken policy",
    "A policy's expression does not parse, fails on a resource, or is neither true nor false. It "
    "can read name, type, properties, symbol and resources. Read what may be missing with .?",
)
_BROKEN = POLICY_INVALID.message("The policy '{name:public}' is broken{where:public}: {reason}")
UNDECIDED = warning(
    "policy-undecided",
    "Policy that cannot be decided",
    "With all the parameter values given, a policy still depends on a secret or on what only the "
    "tenant knows. So it has not been held.",
    "",
    "",
)
_NAMES = ("name", "type", "properties", "symbol", "resources")
_MOST_NAMED = 3


class _Verdict(NamedTuple):
    """`value` is true, false or unknown. `node` is the part of the expression that decided it."""

    value: Value
    node: tree.Node


class _BrokenError(Exception):
    def __init__(self, expression: Expression, place: Spanned, reason: Phrase | str) -> None:
        self.reason, self.place = reason, expression.place
        if expression.is_verbatim:
            start = expression.place.start
            self.place = Span(start + place.start, start + max(place.end, place.start + 1))


@lru_cache(maxsize=256)
def _bound(expression: Expression) -> tuple[Bindings, tree.Node]:
    file = parse_expression(Source(expression.text))
    bindings = bind_with_names(file, _NAMES)
    for each in (*file.findings, *bindings.findings):
        if each.severity is Severity.ERROR:
            raise _BrokenError(expression, each, each.text)
    (declaration,) = file.statements
    assert isinstance(declaration, tree.Declaration) and declaration.value is not None
    return bindings, declaration.value


def check_expressions(policy: Policy) -> Iterator[Finding]:
    """What is wrong with a policy whatever the resources, at its place in its own file."""
    try:
        for each in filter(None, (policy.when, policy.assertion)):
            _bound(each)
    except _BrokenError as error:
        yield _BROKEN.at(error.place, name=policy.name, where="", reason=error.reason)


def check_policies(context: RuleContext) -> Iterator[Finding]:
    """Without parameter values, only what holds for all of them is reported."""
    rehearsal = context.rehearsals[0]
    view, levels = View(rehearsal), dict(rehearsal.config.rules)
    for policy in rehearsal.config.policies:
        if levels.get(policy.name, policy.level) != "off":
            yield from _Check(policy, context, view).findings()


class _Check:
    """Holds one policy to one rehearsal."""

    def __init__(self, policy: Policy, context: RuleContext, view: View) -> None:
        self._policy, self._context, self._view = policy, context, view
        rehearsal = context.rehearsals[0]
        self._has_values = rehearsal.missing not in (Missing.UNKNOWN, Missing.DEFAULT_OR_UNKNOWN)
        self._world = fresh(rehearsal.evaluator.context)
        texts = policy.assertion.text + (policy.when.text if policy.when else "")
        self._resources = view.resources if "resources" in texts else None

    def findings(self) -> Iterator[Finding]:
        policy, where = self._policy, ""
        # The items of a loop share their places, so one finding names them all.
        found: dict[tuple[Span, str | None], list[Instance]] = {}
        try:
            for each in filter(None, (policy.when, policy.assertion)):
                _bound(each)
            for instance in self._view.instances:
                if instance.type is policy.type and not instance.symbol.existing:
                    where = f" for {self._view.label_of(instance)}"
                    if fault := self._fault_of(instance):
                        found.setdefault(fault, []).append(instance)
        except _BrokenError as error:
            finding = _BROKEN.at(error.place, name=policy.name, where=where, reason=error.reason)
            yield finding._replace(elsewhere=Elsewhere(policy.source, NO_SECRETS))
        for (place, cause), instances in found.items():
            names = [self._named(each) for each in instances[:_MOST_NAMED]]
            more = [f"{len(instances) - len(names)} more"] if instances[_MOST_NAMED:] else []
            code, wording = policy.name, "{message:public} It does not hold for {names}."
            if cause is not None:
                code = UNDECIDED.id
                wording = "The policy '{name:public}' cannot be decided for {names}, as {cause}."
            fields = {"name": policy.name, "message": policy.message, "cause": cause}
            text = Phrase(wording, names=listing(names + more), **fields)
            yield Finding(code, Severity.WARNING, text, *place)

    def _named(self, instance: Instance) -> str:
        name = f" '{instance.name}'" if isinstance(instance.name, str) else ""
        return f"{instance.type.noun}{name} ({self._view.label_of(instance)})"

    def _fault_of(self, instance: Instance) -> tuple[Span, str | None] | None:
        """Where the policy does not hold or, with the cause, where that cannot be told."""
        policy = self._policy
        applies = self._verdict(policy.when, instance).value if policy.when else True
        if applies is False:
            return None
        doubts = [each for each in (instance.deploys, applies) if isinstance(each, Unknown)]
        holds, node = self._verdict(policy.assertion, instance, doubts[0] if doubts else None)
        doubts += [holds] if isinstance(holds, Unknown) else []
        if holds is True or any(not self._has_values or each.marks & BROKEN for each in doubts):
            return None
        return self._place(node, instance), doubts[0].cause if doubts else None

    def _verdict(
        self, expression: Expression, instance: Instance, doubt: Unknown | None = None
    ) -> _Verdict:
        """With a `doubt`, the expression may not be meant for this resource, and so may fail."""
        bindings, root = _bound(expression)
        evaluator, resource = Evaluator(bindings, self._world), self._view.resource(instance)
        for name in _NAMES:
            value = self._resources if name == "resources" else resource.get(name)
            evaluator.values[bindings.scope[name]] = value
        value, failures = evaluator.run(root)
        for each in failures:
            if doubt is not None:
                return _Verdict(doubt, root)
            if each.certain:
                raise _BrokenError(expression, each.node, each.reason)
        if not isinstance(value, bool | Unknown):
            reason = f"It gives {describe_kind(value)}, not true or false."
            raise _BrokenError(expression, root, reason)
        is_chain = isinstance(root, tree.Binary) and root.operators[0] == "&&"
        parts = root.children() if is_chain and value is not True else ()
        return _Verdict(value, next((e for e in parts if evaluator.run(e).value is not True), root))

    def _place(self, node: tree.Node, instance: Instance) -> Span:
        """That of the first property that the node reads, as far as it is written."""
        path: tuple[str, ...] = ("name",)
        for each in sorted(node.walk(), key=lambda each: each.start):
            if isinstance(each, tree.Access) and getattr(each.base, "text", "") == "properties":
                names = [step.property_name for step in each.steps] + [None]
                path = ("properties", *filter(None, names[: names.index(None)]))
                break
        origin = self._context.origin(instance, *path)
        place = origin.value if origin.is_exact and not origin.value.parts else origin.key
        return Span(place.start, place.end)
