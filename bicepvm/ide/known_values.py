"""The values that an editor may show.

A rehearsal's values will not do: it learns only afterwards which literals are secrets. Here such a
literal is a `Secret` from the start, so all that is computed from it is hidden too. Only what a
question needs is evaluated, which also tells whether its answer rests on a default.
"""

from collections.abc import Callable
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Imported, Resource, Symbol
from bicepvm.catalog.secret_names import looks_secret
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.resource_codes import VM042
from bicepvm.embedded.yaml_secrets import find_secrets
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.evaluator import loop_items, truth
from bicepvm.evaluate.extended import OnDemandEvaluator
from bicepvm.evaluate.instances import Instance
from bicepvm.ide.across_files import home_of
from bicepvm.ide.document import Document, ParameterDocument, TemplateDocument
from bicepvm.model import kinds, types
from bicepvm.model.budget import BudgetExhaustedError, EvaluationError
from bicepvm.model.conformance import conceal_secure_parts
from bicepvm.model.masking import SecretMasker
from bicepvm.model.values import (
    BROKEN_VALUE,
    HIDDEN,
    Array,
    Object,
    Unknown,
    Value,
    conceal,
    kind_of,
    marks_of,
)
from bicepvm.project.environments import Environment
from bicepvm.rules.possible_secret import CODE as POSSIBLE_SECRET
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import SpanIndex

# An answer is wanted at once, so a costly value counts as unknown.
_STEPS_PER_QUESTION = 100_000
_STEPS_IN_ALL = 600_000


class KnownValue(NamedTuple):
    """A value, whether a parameter's default went into it, and the environment that it is for."""

    value: Value
    rests_on_defaults: bool
    environment: str = ""


def hidden_if_named_so(name: str, value: Value) -> Value:
    """The value, concealed if its name suggests a secret.

    Where nothing is evaluated, as in a half-typed resource, only its name betrays one.
    """
    return conceal(value) if kind_of(value) & kinds.STRING and looks_secret(name) else value


def _screened(name: str, value: Value) -> Value:
    """A value from a parameter file, with each part hidden that looks like a secret."""
    if isinstance(value, Object):
        return Object({key: _screened(key, each) for key, each in value.entries.items()})
    if isinstance(value, Array):
        return Array([_screened(name, each) for each in value.items])
    if isinstance(value, str) and find_secrets(value):
        return conceal(value)
    return hidden_if_named_so(name, value)


def _has_plain_secret(diagnostics: list[Diagnostic]) -> bool:
    """These lie in the template, and do not say which of the given values they are about."""
    return any(each.code in (VM042.id, POSSIBLE_SECRET.id) for each in diagnostics)


class KnownValues:
    """Answers the questions about values of one request, which share a budget.

    A parameter has its value in the chosen environment, unless we are to go by `defaults_only`.
    """

    def __init__(self, document: Document, *, defaults_only: bool = False) -> None:
        self._document = document
        self.environments = (
            document.environments if isinstance(document, TemplateDocument) else None
        )
        self._chosen = self.environments.chosen if self.environments and not defaults_only else None
        self._steps_left = _STEPS_IN_ALL
        self._secret_spans = SpanIndex(document.secrets.spans)
        self._masker = SecretMasker(document.secrets.texts(document.source))
        self._hides_every_literal = isinstance(document, ParameterDocument) and (
            document.template is None
            or document.template.rehearsal is None
            or _has_plain_secret(document.diagnostics)
        )

    def given_in(self, environment: Environment, name: str) -> KnownValue | None:
        """The value that an environment gives a parameter, if it gives it one."""
        given = self.environments.values_in(environment) if self.environments else {}
        if name not in given:
            return None
        value = self._masker.conceal_copies(_screened(name, given[name]))
        if _has_plain_secret(self._document.shown_diagnostics):
            value = conceal(value, sealed=True)
        return KnownValue(value, False, environment.name)

    def of(self, node: Node) -> KnownValue:
        return self._ask(lambda: self._evaluator.run(node).value)

    def of_symbol(self, symbol: Symbol) -> KnownValue:
        return self._ask(lambda: self._evaluator.value_of_symbol(symbol))

    def names_of(self, resource: Resource) -> KnownValue:
        """An array with the name of each resource that the declaration deploys."""
        known = self._ask(lambda: self._slots(resource))
        if not isinstance(known.value, Array):
            return known
        return known._replace(value=Array([each for each in known.value.items if each is not None]))

    def _ask(self, answer: Callable[[], Value]) -> KnownValue:
        """Answer with a new evaluator: a remembered value would not tell that it read a default."""
        self._evaluator = OnDemandEvaluator(
            self._document.bindings, offline_context(), resolve=self._resolve, screen=self._masked
        )
        self._read_a_parameter = False
        budget = self._evaluator.budget
        granted = budget.left = min(_STEPS_PER_QUESTION, self._steps_left)
        try:
            value = answer()
        except (BudgetExhaustedError, EvaluationError):
            value = BROKEN_VALUE
        self._steps_left -= granted - budget.left
        if self._chosen and self._read_a_parameter:
            return KnownValue(value, False, self._chosen.name)
        return KnownValue(value, self._read_a_parameter)

    def _masked(self, node: Node, value: Value) -> Value:
        bindings = self._document.bindings
        named = node.name if isinstance(node, tree.Call) else node
        if node in bindings.loaded or isinstance(bindings.targets.get(named), Imported):
            # Only this file's secrets are known here.
            return Unknown(types.ANY, "it comes from another file")
        if isinstance(node, tree.Literal | tree.Interpolation):
            is_masked = self._hides_every_literal or self._secret_spans.overlap(node)
            return conceal(value) if is_masked else self._masker.conceal_copies(value)
        if isinstance(value, str) and find_secrets(value):
            return conceal(value)
        if isinstance(node, tree.ObjectLiteral) and isinstance(value, Object):
            return Object({k: hidden_if_named_so(k, v) for k, v in value.entries.items()})
        return value

    def _resolve(self, symbol: Symbol) -> Value:
        if isinstance(symbol, Resource):
            return self._view(symbol)
        home, declared = home_of(self._document, symbol)
        is_parameter = symbol.kind == symbols.PARAMETER
        if self._chosen and is_parameter and (given := self.given_in(self._chosen, symbol.name)):
            self._read_a_parameter = True
            return given.value
        if symbol.value is None:
            marks = HIDDEN if types.is_secure(symbol.type) else 0
            return Unknown(symbol.type, "it has no value here", marks)
        value = self._evaluator.value_of(symbol.value)
        if is_parameter:
            if isinstance(home, ParameterDocument):
                # A name that the template lacks may be a secure one misspelt.
                return conceal(value, sealed=True)
            self._read_a_parameter |= home is self._document
        return hidden_if_named_so(symbol.name, conceal_secure_parts(value, declared.type))

    def _view(self, resource: Resource) -> Value:
        """What the resource's symbol reads as: all but its name comes from the tenant."""
        names = self._slots(resource)
        if not isinstance(names, Array) or resource.resource_type is None:
            return names
        views: list[Value] = []
        for name in names.items:
            instance = Instance(resource, resource.resource_type, resource.label)
            instance.name = name
            instance.leave_unknown("it comes from the tenant")
            views.append(None if name is None else instance.view)
        return Array(views) if resource.loop else views[0]

    def _slots(self, resource: Resource) -> Value:
        """A name for each item, null where it does not deploy; or what keeps us from knowing."""
        loop, name = resource.loop, resource.field("name")
        source = self._evaluator.value_of(loop.source) if loop else Array([None])
        if not isinstance(source, Array):
            return _withheld(source)
        items = loop_items(source)
        assert isinstance(items, Array)
        slots: list[Value] = []
        for index, item in enumerate(items.items):
            self._evaluator.budget.spend(2)
            if loop:
                self._evaluator.bind_item(loop, item, index)
            deploys = self._deploys(resource)
            if not isinstance(deploys, bool):
                return _withheld(deploys)
            if deploys:
                slots.append(self._evaluator.value_of(name) if name else BROKEN_VALUE)
            else:
                slots.append(None)
        return Array(slots)

    def _deploys(self, resource: Resource) -> Value:
        """Whether its condition and its parent's hold; or what keeps us from knowing."""
        if resource.condition is not None:
            condition = self._evaluator.value_of(resource.condition)
            if marks_of(condition) or truth(condition) is not True:
                return condition
        parent = resource.parent
        if parent is None or not (parent.condition or parent.parent):
            return True
        written = resource.field("parent")
        evaluator = self._evaluator
        view = evaluator.value_of(written) if written else evaluator.value_of_symbol(parent)
        if view is None:
            return False
        return True if isinstance(view, Object) else view


def _withheld(cause: Value) -> Value:
    """Stands in for an answer that `cause` prevents. Even a count can tell of a secret."""
    return conceal("") if marks_of(cause) & HIDDEN else BROKEN_VALUE
