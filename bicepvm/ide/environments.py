"""What a project's environments give one template, and what is wrong with the chosen one's."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template
from bicepvm.check.templates import check_with_values, gather_for
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import (
    BicepvmError,
    Diagnostic,
    InputError,
    origin_of,
    secrets_of,
)
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.evaluate.parameters import Missing, ParameterBinder
from bicepvm.evaluate.supplied import ParameterSources, Supplied
from bicepvm.ide.config_file import config_problem
from bicepvm.model import types
from bicepvm.model.budget import Cancellation
from bicepvm.model.values import Unknown, Value
from bicepvm.project.config import Config
from bicepvm.project.environments import Environment
from bicepvm.project.files import Reader, file_identity, is_parameter_file
from bicepvm.project.template_files import template_of
from bicepvm.text import Span

_FOR_ANOTHER = Unknown(types.ANY, "its value is written for another template")


class Outcome(NamedTuple):
    """A check with an environment's values. It has no rehearsal if they cannot be read."""

    diagnostics: list[Diagnostic]
    rehearsal: Rehearsal | None = None


class Environments:
    """The environments of one version of a template. Nothing is read until it is asked for.

    A module gets its values from its caller, so only a template that `is_root` has environments.
    """

    def __init__(
        self,
        template: Template,
        config: Config,
        chosen_name: str,
        read: Reader,
        is_root: Callable[[], bool],
        cancellation: Cancellation | None,
    ) -> None:
        self._template, self._config, self._chosen_name = template, config, chosen_name
        self._read, self._is_root, self._cancellation = read, is_root, cancellation
        # Each answer costs the parsing of a file, and several questions need it.
        self._template_named_by = cache(_template_named_by)
        self._values: dict[str, dict[str, Value]] = {}

    @cached_property
    def _identity(self) -> str:
        return file_identity(self._template.source.path)

    @cached_property
    def all(self) -> list[Environment]:
        return [each for each in self._config.environments if self._applies(each)]

    @cached_property
    def chosen(self) -> Environment | None:
        named = (each for each in self._config.environments if each.name == self._chosen_name)
        return next(filter(self._applies, named), None)

    def values_in(self, environment: Environment) -> dict[str, Value]:
        """The parameters that it gives a value, with secure ones hidden."""
        if environment.name not in self._values:
            self._values[environment.name] = {}
            with suppress(InputError):
                template, (supplied, _) = self._template, self._gather(environment)
                evaluator = Evaluator(template.bindings, offline_context())
                binder = ParameterBinder(evaluator, template.constants, supplied, Missing.UNKNOWN)
                binder.run()
                self._values[environment.name] = {
                    symbol.name: value
                    for symbol, value in binder.values.items()
                    if symbol not in binder.defaulted
                }
        return self._values[environment.name]

    @cached_property
    def outcome(self) -> Outcome:
        """That of the chosen environment."""
        if self.chosen is None:
            return Outcome([])
        template = self._template
        try:
            supplied, in_files = self._gather(self.chosen)
        except InputError as error:
            return Outcome([config_problem(template.source, Span(0, 0), error)])
        # Any other template may be meant to get more values than the environment has.
        is_own = self._is_for_this_template(self.chosen)
        missing = Missing.ERROR_UNLESS_SECURE if is_own else Missing.DEFAULT_OR_UNKNOWN
        context = offline_context(self._cancellation)
        checked = check_with_values(template, self._config, supplied, in_files, context, missing)
        named = [_naming(self.chosen, each) for each in checked.diagnostics]
        return Outcome(named, checked.rehearsal)

    def _applies(self, environment: Environment) -> bool:
        return self._is_for_this_template(environment) or self._is_root()

    def _is_for_this_template(self, environment: Environment) -> bool:
        return self._identity in map(self._template_named_by, environment.parameter_files)

    def _gather(self, environment: Environment) -> tuple[dict[str, Supplied], list[Diagnostic]]:
        supplied: dict[str, Supplied] = {}
        diagnostics: list[Diagnostic] = []
        for path in environment.parameter_files:
            values, found = gather_for(self._template, ParameterSources([path], read=self._read))
            if self._template_named_by(path) in (None, self._identity):
                supplied |= values
                diagnostics += found
            else:
                # That template may have them as secrets, or with other types.
                supplied |= dict.fromkeys(values, Supplied(_FOR_ANOTHER, path))
        if self._is_for_this_template(environment):
            return supplied, diagnostics
        type_of = self._template.bindings.parameter_type
        return {name: each for name, each in supplied.items() if type_of(name)}, diagnostics


def _template_named_by(path: str) -> str | None:
    """The identity of the template that a parameter file is `using`, if it names one."""
    if is_parameter_file(path):
        with suppress(BicepvmError):
            return file_identity(template_of(path))
    return None


def _naming(environment: Environment, diagnostic: Diagnostic) -> Diagnostic:
    finding, source = origin_of(diagnostic)
    text = finding.text
    if finding.phrase.wording == codes.MISSING_VALUE.wording:
        text = Phrase(codes.NOT_IN_ENVIRONMENT, name=finding.phrase.fields["name"])
    origin = f"the environment '{environment.name}'"
    named = finding._replace(text=Phrase(codes.WITH_VALUES_OF, path=origin, reason=text))
    return Diagnostic(named, source, secrets_of(diagnostic))
