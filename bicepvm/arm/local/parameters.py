"""The command's parameter values, read by the types that an ARM template declares."""

from collections.abc import Mapping

from bicepvm.arm.errors import INVALID_TEMPLATE, ArmError
from bicepvm.arm.local.places import Places
from bicepvm.arm.template.reader import TypedName
from bicepvm.diagnostics import evaluation_codes
from bicepvm.diagnostics.diagnostic import Diagnostic, has_errors
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.parameter_sources import gather
from bicepvm.evaluate.parameters import read_by_type
from bicepvm.evaluate.supplied import ARGUMENT_ORIGIN, Assignment, ParameterSources, Supplied
from bicepvm.limits import NAMED_UNKNOWN_PARAMETERS
from bicepvm.model import types
from bicepvm.model.conformance import brief
from bicepvm.model.strings import lower
from bicepvm.model.values import Value, first_unknown
from bicepvm.text import Span


class Parameters:
    """The values that the user gives for the parameters.

    `declared` is keyed in lower case. The `values` are of no use if `diagnostics` has errors.
    """

    def __init__(
        self, declared: Mapping[str, TypedName], sources: ParameterSources, places: Places
    ) -> None:
        self._declared, self._places = declared, places
        self._supplied: dict[str, Supplied] = {}
        self.values: dict[str, Value] = {}
        self.diagnostics: list[Diagnostic] = []
        # One at a time, so that a later source wins however it spells a name.
        singly = [ParameterSources([each]) for each in sources.files]
        singly += [ParameterSources(variables=sources.variables)]
        singly += [ParameterSources(texts=sources.texts)]
        undeclared: dict[str, Supplied] = {}
        for supplied, diagnostics in (gather(each, self._type_of) for each in singly):
            self.diagnostics += diagnostics
            self._supplied |= {lower(n): each for n, each in supplied.items()}
            undeclared |= {n: each for n, each in supplied.items() if lower(n) not in declared}
        if has_errors(self.diagnostics):
            return
        for name in list(undeclared)[:NAMED_UNKNOWN_PARAMETERS]:
            self._report_undeclared(name, undeclared[name])
        for key in (each for each in declared if each in self._supplied):
            self._read(declared[key], self._supplied[key])

    def blame(self, error: ArmError) -> Diagnostic:
        """Names the source of a value, if it is the value that the template refuses."""
        for key, given in self._supplied.items():
            if given.value is not None and error.place == self._declared[key].place:
                message = f"{error.problem} It comes from {given.origin}."
                return self._at_value(self._declared[key], given, message)
        return self._places.of_error(error)

    def _report_undeclared(self, name: str, given: Supplied) -> None:
        hint = did_you_mean(close_matches(name, (each.name for each in self._declared.values())))
        message = f"The template has no parameter {brief(name)}, which {given.origin} sets.{hint}"
        if given.place:
            self.diagnostics.append(_error(message, given.place, given.place.name))
        else:
            self.diagnostics.append(self._places.diagnostic(INVALID_TEMPLATE, message, ()))

    def _read(self, declared: TypedName, given: Supplied) -> None:
        name = declared.name
        value, problem = read_by_type(given, declared.type)
        unset = first_unknown(value)
        if cause := problem or (unset and unset.cause):
            message = f"The value of the parameter {brief(name)} cannot be used: {cause}."
            self.diagnostics.append(self._at_value(declared, given, message))
        if given.origin == ARGUMENT_ORIGIN and types.holds_secure(declared.type):
            exposed = evaluation_codes.GIVEN_AS_ARGUMENT.at(Span(0, 0), name=name)
            self.diagnostics.append(
                self._places.diagnostic(
                    exposed.code, exposed.message, declared.place, exposed.severity
                )
            )
        self.values[name] = value

    def _type_of(self, name: str) -> types.Type | None:
        declared = self._declared.get(lower(name))
        return declared.type if declared else None

    def _at_value(self, declared: TypedName, given: Supplied, message: str) -> Diagnostic:
        if given.place:
            return _error(message, given.place, given.place.value)
        return self._places.diagnostic(INVALID_TEMPLATE, message, declared.place)


def _error(message: str, place: Assignment, span: Span) -> Diagnostic:
    return Diagnostic(
        Finding(INVALID_TEMPLATE, Severity.ERROR, message, *span), place.source, place.secrets
    )
