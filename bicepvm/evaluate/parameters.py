"""Gives each of a template's parameters its value."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Symbol
from bicepvm.diagnostics import evaluation_codes as say
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.evaluator import Evaluator, Failure
from bicepvm.evaluate.supplied import ARGUMENT_ORIGIN, Supplied
from bicepvm.functions.json_text import parse_json
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, BudgetExhaustedError, EvaluationError
from bicepvm.model.conformance import conceal_secure_parts, expectation, misfit
from bicepvm.model.values import (
    BROKEN,
    BROKEN_VALUE,
    HIDDEN,
    HIDDEN_TEXT,
    SECURE,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    check_size,
    conceal,
    first_unknown,
    marks_of,
    reveal_all,
)
from bicepvm.text import Span, shorten

# A shorter secret would turn up by chance in plain values.
_SHORTEST_TRACKED_SECRET = 4


class Missing(Enum):
    """What becomes of a parameter that is given no value."""

    UNKNOWN = auto()  # Even if it has a default.
    DEFAULT_OR_UNKNOWN = auto()
    ERROR_UNLESS_SECURE = auto()  # A commit hook and an editor have no secrets.
    ERROR = auto()


class ParameterBinder:
    """`findings` lie in the template, `elsewhere` in parameter files."""

    def __init__(
        self,
        evaluator: Evaluator,
        constants: Mapping[Symbol, Value],
        supplied: Mapping[str, Supplied],
        missing: Missing,
    ) -> None:
        self._evaluator = evaluator
        self._constants = constants
        self._supplied = supplied
        self._missing = missing
        self._given: dict[Symbol, Value] = {}
        self.values: dict[Symbol, Value] = {}
        self.findings: list[Finding] = []
        self.elsewhere: list[Diagnostic] = []
        self.failures: list[Failure] = []

    def run(self) -> None:
        ordered = self._evaluator.bindings.ordered
        parameters = [each for each in ordered if each.kind == symbols.PARAMETER]
        self._report_undeclared([each.name for each in parameters])
        for symbol in parameters:
            if symbol.name in self._supplied:
                self._given[symbol] = self._accept(symbol, self._supplied[symbol.name])
        secrets = {text for each in self._given.values() for text in _secret_texts(each)}
        secrets = {each for each in secrets if len(each) >= _SHORTEST_TRACKED_SECRET}
        for symbol in parameters:
            if symbol in self._given:
                value = (
                    _conceal_copies(self._given[symbol], secrets)
                    if secrets
                    else self._given[symbol]
                )
            else:
                value = self._without_value(symbol)
            self.values[symbol] = self._evaluator.values[symbol] = value

    def _report_undeclared(self, declared: list[str]) -> None:
        scope = self._evaluator.bindings.scope
        names = [
            name
            for name in self._supplied
            if name not in scope or scope[name].kind not in (symbols.PARAMETER, symbols.SKIPPED)
        ]
        for name in names[: limits.NAMED_UNKNOWN_PARAMETERS]:
            given = self._supplied[name]
            hint = did_you_mean(close_matches(name, declared))
            span = given.place[1] if given.place else Span(0, 0)
            finding = say.UNDECLARED.at(span, name=shorten(name), origin=given.origin, hint=hint)
            self._report(finding, given)
        if (more := len(names) - limits.NAMED_UNKNOWN_PARAMETERS) > 0:
            self.findings.append(say.MORE_UNDECLARED.at(Span(0, 0), count=more))

    def _report(self, finding: Finding, given: Supplied) -> None:
        if given.place is None:
            self.findings.append(finding)
        else:
            self.elsewhere.append(Diagnostic(finding, given.place[0]))

    def _accept(self, symbol: Symbol, given: Supplied) -> Value:
        span = given.place[2] if given.place else symbol.node
        if given.origin == ARGUMENT_ORIGIN and types.holds_secure(symbol.type):
            self.findings.append(say.GIVEN_AS_ARGUMENT.at(span, name=symbol.name))
        unset = first_unknown(given.value)
        if unset is not None and not unset.marks & BROKEN and self._missing is Missing.ERROR:
            self._report(say.UNSET_VARIABLE.at(span, name=symbol.name, cause=unset.cause), given)
            return BROKEN_VALUE
        value, problem = _read_by_type(given, symbol.type)
        if isinstance(value, Unknown) and not value.marks & BROKEN and given.is_text:
            return _unknown(symbol)
        if problem is None:
            value, problem = _checked(value, symbol)
        if problem is None:
            return value
        finding = say.VALUE_REFUSED.at(span, name=symbol.name, origin=given.origin, problem=problem)
        self._report(finding, given)
        return BROKEN_VALUE

    def _without_value(self, symbol: Symbol) -> Value:
        if symbol.broken:
            return BROKEN_VALUE
        if symbol.value is not None:
            default = self._default(symbol)
            keep = self._missing is not Missing.UNKNOWN or marks_of(default) & BROKEN
            return default if keep else _unknown(symbol)
        if self._missing in (Missing.UNKNOWN, Missing.DEFAULT_OR_UNKNOWN):
            return _unknown(symbol)
        if symbol.type.kinds & kinds.NULL:
            return None
        is_secure = types.holds_secure(symbol.type)
        if is_secure and self._missing is Missing.ERROR_UNLESS_SECURE:
            return _unknown(symbol)
        how = f"--param-env {symbol.name}=VARIABLE" if is_secure else f"-p {symbol.name}=VALUE"
        self.findings.append(
            say.MISSING_VALUE.at(symbol.node, name=symbol.name, how=f"{how} or --params FILE")
        )
        return BROKEN_VALUE

    def _default(self, symbol: Symbol) -> Value:
        assert symbol.value is not None
        if symbol in self._constants:
            value = self._constants[symbol]
        else:
            value, failures = self._evaluator.run(symbol.value, handed_on=True)
            self.failures += failures
        value, problem = _checked(value, symbol)
        if problem is None:
            return value
        self.findings.append(
            say.DEFAULT_REFUSED.at(symbol.value, name=symbol.name, problem=problem)
        )
        return BROKEN_VALUE


def _unknown(symbol: Symbol) -> Value:
    cause = f"the parameter '{symbol.name}' has no value here"
    if types.is_secure(symbol.type):
        return Unknown(symbol.type, cause, HIDDEN | SECURE)
    return Unknown(symbol.type, cause, SECURE if types.holds_secure(symbol.type) else 0)


def _read_by_type(given: Supplied, declared: types.Type) -> tuple[Value, str | None]:
    if not given.is_text or not isinstance(given.value, str) or declared.kinds & kinds.STRING:
        return given.value, None
    try:
        return parse_json(given.value, Budget()), None
    except (EvaluationError, BudgetExhaustedError):
        return BROKEN_VALUE, f"it must be {expectation(declared)}, written as JSON"


def _checked(value: Value, symbol: Symbol) -> tuple[Value, str | None]:
    """The value with its secure parts hidden, and why it is refused if it is."""
    try:
        check_size(value)
    except EvaluationError as error:
        return value, str(error).replace("The value", "it").rstrip(".")
    value = conceal_secure_parts(value, symbol.type)
    if HIDDEN_TEXT in _secret_texts(value):
        return value, f"{HIDDEN_TEXT} only stands in for a secret and cannot be its value"
    problem = misfit(value, symbol.type)
    return value, problem.text() if problem else None


def _secret_texts(value: Value, *, inside: bool = False) -> Iterator[str]:
    if isinstance(value, str) and inside:
        yield value
    elif isinstance(value, Secret):
        yield from _secret_texts(reveal_all(value), inside=True)
    elif isinstance(value, Array | Object) and (inside or value.marks & HIDDEN):
        for part in value.items if isinstance(value, Array) else value.entries.values():
            yield from _secret_texts(part, inside=inside)


def _conceal_copies(value: Value, secrets: set[str]) -> Value:
    """Hide plain text that holds a secure parameter's value."""
    if isinstance(value, str) and any(each in value for each in secrets):
        return conceal(value, secure=False)
    if isinstance(value, Array):
        return Array([_conceal_copies(each, secrets) for each in value.items])
    if isinstance(value, Object):
        return Object({key: _conceal_copies(item, secrets) for key, item in value.entries.items()})
    return value
