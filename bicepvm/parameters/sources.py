"""Gathers parameter values from files, Python values, the environment and arguments."""

import os
import re
from collections.abc import Callable, Iterable, Mapping

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError, locate
from bicepvm.diagnostics.finding import Finding
from bicepvm.evaluate.given_names import is_variable_name, shown_parameter_name
from bicepvm.evaluate.supplied import ARGUMENT_ORIGIN, ParameterSources, Supplied, TypeOfParameter
from bicepvm.functions.json_text import parse_json
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, BudgetExhaustedError, EvaluationError
from bicepvm.model.plain import from_plain
from bicepvm.model.strings import well_formed
from bicepvm.model.values import Object, Unknown, Value, describe_kind
from bicepvm.parameters import bicepparam
from bicepvm.parameters.unread_text import is_plain
from bicepvm.project.files import file_identity, is_parameter_file, read_source, refusal
from bicepvm.text import Source, Span, shorten

_ARM_KEYS = {"$schema", "contentversion", "metadata", "parameters"}
_STRING_OR_COMMENT = (
    r"""(?s)"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|//[^\r\n]*+|/\*.*?(?:\*/|\Z)"""
)


def gather(
    sources: ParameterSources,
    type_of: TypeOfParameter,
    rule: Callable[[Bindings], Iterable[Finding]] = lambda _: (),
    template_path: str | None = None,
) -> tuple[dict[str, Supplied], list[Diagnostic]]:
    """Return the values of all the sources, and the mistakes in their files.

    `rule` sees each `.bicepparam` file. Raises `InputError` for a file that cannot be opened.
    A file that uses another template than `template_path` may have names that this one lacks.
    """
    supplied: dict[str, Supplied] = {}
    diagnostics: list[Diagnostic] = []
    for path in [os.fspath(each) for each in sources.files]:
        try:
            source = read_source(path, limits.PARAMETER_FILE_BYTES, "parameter file", sources.read)
            if is_parameter_file(path):
                file = bicepparam.load_parameter_file(source, sources.read)
                values, findings, secrets, elsewhere = bicepparam.evaluate_parameter_file(
                    file, type_of
                )
                diagnostics += elsewhere + locate(
                    [*findings, *rule(file.bindings)], source, secrets
                )
                if template_path and _is_for_another(file, template_path):
                    values = {name: each for name, each in values.items() if type_of(name)}
            else:
                values = {n: Supplied(v, path) for n, v in _json_values(source, type_of).items()}
        except TemplateError as error:
            diagnostics += error.diagnostics
        else:
            supplied |= values
    for name, data in (sources.values or {}).items():
        try:
            supplied[name] = Supplied(from_plain(data), "the call")
        except EvaluationError as error:
            raise InputError(f"The value of '{name}' cannot be used. {error}") from None
    for name, variable in (sources.variables or {}).items():
        supplied[name] = _from_variable(variable, type_of(name))
    for name, text in (sources.texts or {}).items():
        supplied[name] = Supplied(well_formed(text), ARGUMENT_ORIGIN, is_text=True)
    for name in sources.for_others:
        if type_of(name) is None:
            supplied.pop(name, None)
    return supplied, diagnostics


def _is_for_another(file: bicepparam.ParameterFile, template_path: str) -> bool:
    """Whether the file is `using` another template, against which its names are checked."""
    used = file.template_path
    if used is None or not os.path.isfile(used):
        return False
    return file_identity(used) != file_identity(template_path)


def _from_variable(variable: str, declared: types.Type | None) -> Supplied:
    """Read an environment variable. Its name is not repeated if it may be the secret itself."""
    if is_plain(declared) or is_variable_name(variable):
        value = bicepparam.environment_value(variable)
        return Supplied(value, f"the environment variable {variable}", is_text=True)
    cause = "the environment variable that --param-env names (write it without a $) is not set"
    return Supplied(Unknown(types.STRING, cause), "--param-env", is_text=True)


def _has_too_many_items(text: str) -> bool:
    """Count the items before parsing, which costs by the item and not by the byte."""

    def is_crowded(part: str) -> bool:
        return sum(map(part.count, ",[{")) > limits.PARAMETER_FILE_ITEMS

    return is_crowded(text) and is_crowded(re.sub(_STRING_OR_COMMENT, "", text))


def _refuse(source: Source, problem: str) -> TemplateError:
    return refusal(source.path, codes.BAD_PARAMETER_FILE.at(Span(0, 0), problem=problem))


def _json_values(source: Source, type_of: TypeOfParameter) -> dict[str, Value]:
    """Read an ARM parameters file, or a flat object of names and values."""
    if _has_too_many_items(source.text):
        raise _refuse(
            source,
            f"it has more than {limits.PARAMETER_FILE_ITEMS:,} items and brackets. Split it into "
            f"several files; one value may have {limits.VALUE_ITEMS:,} items.",
        )
    try:
        document = parse_json(source.text, Budget(16 * limits.WORK_STEPS))
    except EvaluationError as error:
        raise _refuse(source, str(error)) from None
    except BudgetExhaustedError:
        raise _refuse(source, "it is too large to read.") from None
    if not isinstance(document, Object):
        problem = f"it holds {describe_kind(document)}, not an object of names and values."
        raise _refuse(source, problem)
    keys = {key.lower() for key in document.entries}
    looks_like_arm = "parameters" in keys and keys <= _ARM_KEYS and type_of("parameters") is None
    if "contentversion" not in keys and "$schema" not in keys and not looks_like_arm:
        return document.entries
    if not keys <= _ARM_KEYS:
        return {name: value for name, value in document.entries.items() if name != "$schema"}
    entries = document.get("parameters")
    if not isinstance(entries, Object):
        raise _refuse(source, "an ARM parameters file needs a 'parameters' object.")
    return {
        name: _arm_value(source, name, entry, type_of(name))
        for name, entry in entries.entries.items()
    }


def _arm_value(source: Source, name: str, entry: Value, declared: types.Type | None) -> Value:
    if isinstance(entry, Object) and entry.spelling("value") is not None:
        return entry.get("value")
    if isinstance(entry, Object) and entry.spelling("reference") is not None:
        problem = "refers to an Azure key vault, which bicepvm cannot read. Use --param-env."
    else:
        problem = 'must be written as { "value": … } in an ARM parameters file.'
    shown = name if declared else shown_parameter_name(name, Supplied(entry, source.path), [])
    raise _refuse(source, f"'{shorten(shown)}' {problem}")


def missing_parameters(bindings: Bindings, given: Mapping[str, Supplied]) -> list[Symbol]:
    """The parameters that need a value, and are given none."""
    return [
        each
        for each in bindings.of_kind(symbols.PARAMETER)
        if each.name not in given and each.value is None and not each.type.kinds & kinds.NULL
    ]
