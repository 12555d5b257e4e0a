"""Gives each of a template's parameters its value."""

from collections.abc import Mapping
from enum import Enum, auto

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Symbol
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.evaluator import Evaluator, Failure
from bicepvm.evaluate.given_names import shown_parameter_name
from bicepvm.evaluate.masked_findings import masked_if_secure
from bicepvm.evaluate.supplied import ARGUMENT_ORIGIN, Supplied
from bicepvm.functions.json_text import parse_json
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, BudgetExhaustedError, EvaluationError
from bicepvm.model.choices import one_of
from bicepvm.model.conformance import conceal_secure_parts, expectation, find_mismatch
from bicepvm.model.masking import masker_of, secret_texts
from bicepvm.model.values import (
    BROKEN,
    BROKEN_VALUE,
    HIDDEN,
    HIDDEN_TEXT,
    SECURE,
    Unknown,
    Value,
    first_unknown,
    marks_of,
    past_limits,
)
from bicepvm.text import Span, shorten


class Missing(Enum):
    """What becomes of a parameter that is given no value."""

    UNKNOWN = auto()  # Even if it has a default.
    DEFAULT_OR_UNKNOWN = auto()
    ERROR_UNLESS_SECURE = auto()  # A commit hook and an editor have no secrets.
    READ_ONLY = auto()  # Likewise, but the variable of a plain parameter must be set.
    ERROR = auto()


class ParameterBinder:
    """`findings` lie in the template, `parameter_file_diagnostics` in parameter files."""

    def __init__(
        self,
        evaluator: Evaluator,
        constants: Mapping[Symbol, Value],
        supplied: Mapping[str, Supplied],
        missing: Missing,
    ) -> None:
        self._evaluator = evaluator
        self._constants = constants
        self.supplied = supplied
        self._missing = missing
        self.values: dict[Symbol, Value] = {}
        self.defaulted: set[Symbol] = set()
        self.findings: list[Finding] = []
        self.parameter_file_diagnostics: list[Diagnostic] = []
        self.failures: list[Failure] = []

    def run(self, earlier: Mapping[Symbol, Value] | None = None) -> None:
        """Give each parameter its value, and report what does not fit.

        `earlier` are the `values` of a like run, whose constant defaults are not checked again.
        """
        known = {s: v for s, v in (earlier or {}).items() if not marks_of(v) & BROKEN}
        ordered = self._evaluator.bindings.ordered
        parameters = [each for each in ordered if each.kind == symbols.PARAMETER]
        self._report_undeclared([each.name for each in parameters])
        given = {each: self._read(each) for each in parameters if self._is_given(each)}
        # Hidden before any value is checked, as a refusal quotes what it refuses.
        masker = masker_of(given.values())
        for symbol in parameters:
            if symbol in given:
                value = masker.conceal_copies(given[symbol])
                if problem := self._problem(value, symbol):
                    value = self._refuse(symbol, problem)
            else:
                is_known = symbol in known and symbol in self._constants
                value = known[symbol] if is_known else self._without_value(symbol)
                self.defaulted.add(symbol)
            self.values[symbol] = self._evaluator.values[symbol] = value

    def _report_undeclared(self, declared: list[str]) -> None:
        scope = self._evaluator.bindings.scope
        names = [
            name
            for name in self.supplied
            if name not in scope or scope[name].kind not in (symbols.PARAMETER, symbols.SKIPPED)
        ]
        for name in names[: limits.NAMED_UNKNOWN_PARAMETERS]:
            given = self.supplied[name]
            matches = close_matches(name, declared)
            shown = shorten(shown_parameter_name(name, given, matches))
            hint = did_you_mean([each for each in matches if each not in self.supplied])
            span = given.place.name if given.place else Span(0, 0)
            finding = codes.UNDECLARED.at(span, name=shown, origin=given.origin, hint=hint)
            self._report(finding, given)
        if (more := len(names) - limits.NAMED_UNKNOWN_PARAMETERS) > 0:
            self.findings.append(codes.MORE_UNDECLARED.at(Span(0, 0), count=more))

    def _report(self, finding: Finding, given: Supplied) -> None:
        if place := given.place:
            self.parameter_file_diagnostics.append(Diagnostic(finding, place.source, place.secrets))
        else:
            self.findings.append(finding)

    def _is_given(self, symbol: Symbol) -> bool:
        given = self.supplied.get(symbol.name)
        # In a `.bicepparam` file, null asks for the default.
        wants_default = given and given.place and given.value is None and symbol.value
        return given is not None and not wants_default

    def _read(self, symbol: Symbol) -> Value:
        """The value that is given, with its secure parts hidden."""
        given = self.supplied[symbol.name]
        span = given.place.value if given.place else symbol.node
        if given.origin == ARGUMENT_ORIGIN and types.holds_secure(symbol.type):
            self.findings.append(codes.GIVEN_AS_ARGUMENT.at(span, name=symbol.name))
        unset = first_unknown(given.value)
        if unset is not None and not unset.marks & BROKEN and self._must_be_set(symbol):
            self._report(codes.UNSET_VARIABLE.at(span, name=symbol.name, cause=unset.cause), given)
            return BROKEN_VALUE
        value, problem = read_by_type(given, symbol.type)
        if isinstance(value, Unknown) and not value.marks & BROKEN and given.is_text:
            return _unknown(symbol)
        if problem is None and (excess := past_limits(value)):
            problem = own_words(f"it {excess}")
        if problem:
            return self._refuse(symbol, problem)
        return conceal_secure_parts(value, symbol.type)

    def _must_be_set(self, symbol: Symbol) -> bool:
        if self._missing is Missing.READ_ONLY:
            return not types.holds_secure(symbol.type)
        return self._missing is Missing.ERROR

    def _problem(self, value: Value, symbol: Symbol) -> Phrase | None:
        """Return why the parameter cannot take the value, if it cannot."""
        if HIDDEN_TEXT in secret_texts(value):
            return own_words(f"{HIDDEN_TEXT} only stands in for a secret and cannot be its value")
        problem = find_mismatch(value, symbol.type, self._evaluator.budget)
        return problem.text() if problem else None

    def _refuse(self, symbol: Symbol, problem: Phrase) -> Value:
        given = self.supplied[symbol.name]
        span = given.place.value if given.place else symbol.node
        finding = codes.VALUE_REFUSED.at(
            span, name=symbol.name, origin=given.origin, problem=problem
        )
        self._report(finding, given)
        return BROKEN_VALUE

    def _without_value(self, symbol: Symbol) -> Value:
        """Return what a parameter holds if nothing is given: its default, null or an unknown."""
        if symbol.broken:
            return BROKEN_VALUE
        if symbol.value is not None:
            default = self._default(symbol)
            if self._missing is not Missing.UNKNOWN or marks_of(default) & BROKEN:
                return default
            unknown = _unknown(symbol)
            # A plain parameter holds a secure value for as long as it keeps such a default.
            may_be_secure = marks_of(default) & ~unknown.marks & SECURE
            return one_of(unknown, (default, unknown)) if may_be_secure else unknown
        if self._missing in (Missing.UNKNOWN, Missing.DEFAULT_OR_UNKNOWN):
            return _unknown(symbol)
        if symbol.type.kinds & kinds.NULL:
            return None
        is_secure = types.holds_secure(symbol.type)
        if is_secure and self._missing is not Missing.ERROR:
            return _unknown(symbol)
        how = f"--param-env {symbol.name}=VARIABLE" if is_secure else f"-p {symbol.name}=VALUE"
        self.findings.append(
            codes.MISSING_VALUE.at(symbol.node, name=symbol.name, how=f"{how} or --params FILE")
        )
        return BROKEN_VALUE

    def _default(self, symbol: Symbol) -> Value:
        assert symbol.value is not None
        if symbol in self._constants:
            value = self._constants[symbol]
        else:
            value, failures = self._evaluator.run(symbol.value, handed_on=True)
            self.failures += [masked_if_secure(each, symbol.type) for each in failures]
        value = conceal_secure_parts(value, symbol.type)
        problem = self._problem(value, symbol)
        if problem is None:
            return value
        self.findings.append(
            codes.DEFAULT_REFUSED.at(symbol.value, name=symbol.name, problem=problem)
        )
        return BROKEN_VALUE


def _unknown(symbol: Symbol) -> Unknown:
    cause = f"the parameter '{symbol.name}' has no value here"
    if types.is_secure(symbol.type):
        return Unknown(symbol.type, cause, HIDDEN | SECURE)
    return Unknown(symbol.type, cause, SECURE if types.holds_secure(symbol.type) else 0)


def read_by_type(given: Supplied, declared: types.Type) -> tuple[Value, Phrase | None]:
    """Return the value, parsed if it was given as text, and why it cannot be parsed."""
    if not given.is_text or not isinstance(given.value, str) or declared.kinds & kinds.STRING:
        return given.value, None
    try:
        return parse_json(given.value, Budget()), None
    except (EvaluationError, BudgetExhaustedError):
        return BROKEN_VALUE, own_words(f"it must be {expectation(declared)}, written as JSON")
