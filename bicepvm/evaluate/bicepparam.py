"""`.bicepparam` files. They are evaluated on the user's machine, so they may read from it."""

import os
from typing import NamedTuple

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.binder import bind_parameter_file
from bicepvm.binding.references import ENVIRONMENT_FUNCTIONS
from bicepvm.binding.symbols import Bindings
from bicepvm.diagnostics import evaluation_codes, syntax_codes
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.evaluate.masked_findings import without_literal_secrets, without_values
from bicepvm.evaluate.supplied import Assignment, Supplied, TypeOfParameter
from bicepvm.evaluate.unread_text import find_unread_text, without_unread_text
from bicepvm.functions import FUNCTIONS
from bicepvm.functions.json_text import parse_json
from bicepvm.functions.registry import Context, FunctionTable, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.values import BROKEN, Array, Object, Secret, Unknown, Value, conceal
from bicepvm.project.files import Reader, beside, read_disk, read_source
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_parameter_file
from bicepvm.text import Source, Span


class ParameterFile(NamedTuple):
    """A parsed and bound `.bicepparam` file. `using` is the template's path as it is written.

    Evaluating it adds to `loaded_paths` each file that it loads, or tries to.
    """

    bindings: Bindings
    using: tree.Literal | None
    loaded_paths: set[str]

    @property
    def source(self) -> Source:
        return self.bindings.file.source

    @property
    def template_path(self) -> str | None:
        return beside(self.source.path, str(self.using.value)) if self.using else None


def environment_value(name: str) -> str | Unknown:
    """Return a variable's value, or an unknown if it is not set. An error never quotes it."""
    value = os.environ.get(name)
    if value is None:
        return Unknown(types.STRING, f"the environment variable {name} is not set")
    try:
        # Python keeps a byte that it cannot decode as a lone surrogate, which does not encode.
        value.encode()
    except UnicodeEncodeError:
        raise InputError(
            f"The environment variable {name} cannot be read: it is not valid UTF-8. Set it in "
            "UTF-8, or set PYTHONUTF8=1 if it is."
        ) from None
    return value


def parameter_file_functions(
    path: str, loaded_paths: set[str] | None = None, read: Reader = read_disk
) -> FunctionTable:
    """Return the functions of the file at `path`: the template's, and three that read locally."""
    table = FunctionTable({n: f for n, f in FUNCTIONS.items() if n not in ENVIRONMENT_FUNCTIONS})
    path_parameter = Parameter("path", kinds.STRING)

    def load(context: Context, relative: str) -> str:
        if loaded_paths is not None:
            loaded_paths.add(beside(path, relative))
        return _load(context, beside(path, relative), read)

    @table.declare(
        "readEnvironmentVariable",
        Parameter("name", kinds.STRING),
        Parameter("default", optional=True),
        summary="An environment variable's value, or the default if it is not set.",
        example="readEnvironmentVariable('NO_SUCH_VARIABLE', 'dev') == 'dev'",
        returns=lambda arguments: types.union_of([types.STRING, *arguments[1:]]),
    )
    def read_environment_variable(context: Context, name: str, *default: Value) -> Value:
        try:
            value = environment_value(name)
        except InputError as error:
            raise EvaluationError(str(error)) from None
        if isinstance(value, Unknown):
            return default[0] if default else value
        # Hidden while this file is evaluated, so that no error quotes it.
        return conceal(value)

    @table.declare(
        "loadTextContent",
        path_parameter,
        summary="The text of a file. The path is relative to this file.",
        example="contains(loadTextContent('parse.yaml'), 'processors')",
        returns=types.STRING,
    )
    def load_text_content(context: Context, relative: str) -> Value:
        return conceal(load(context, relative))

    @table.declare(
        "loadJsonContent",
        path_parameter,
        summary="The value in a JSON file. The path is relative to this file.",
        example="loadJsonContent('ports.json') == [514]",
    )
    def load_json_content(context: Context, relative: str) -> Value:
        return conceal(parse_json(load(context, relative), context.budget))

    return table


def _load(context: Context, path: str, read: Reader) -> str:
    try:
        text = read_source(path, limits.STRING_BYTES, "file", read).text
    except InputError as error:
        raise EvaluationError(str(error)) from None
    except TemplateError as error:
        problem = error.diagnostics[0].message
        reason = Phrase("{path:public}: {problem:public}", path=path, problem=problem)
        raise EvaluationError(reason) from None
    context.budget.spend(100 + len(text) // limits.CHARACTERS_PER_STEP)
    return text


def load_parameter_file(source: Source, read: Reader = read_disk) -> ParameterFile:
    """Parse and bind a `.bicepparam` file."""
    file = parse_parameter_file(source)
    loaded_paths: set[str] = set()
    functions = parameter_file_functions(source.path, loaded_paths, read)
    bindings = bind_parameter_file(file, functions)
    lines = [s for s in file.statements if isinstance(s, tree.Declaration) and s.keyword == "using"]
    if not lines and not file.findings:
        bindings.report(syntax_codes.NO_USING.at(Span(0, 0)))
    using = lines[0].value if lines else None
    return ParameterFile(bindings, using if isinstance(using, tree.Literal) else None, loaded_paths)


class EvaluatedFile(NamedTuple):
    """The values that a `.bicepparam` file gives, its mistakes, and the secrets written in it."""

    supplied: dict[str, Supplied]
    findings: list[Finding]
    secrets: SourceSecrets


def find_secrets(file: ParameterFile, type_of: TypeOfParameter) -> SourceSecrets:
    """Find all that a quotation of the file must mask."""
    return _secure_literals(file, type_of) | find_unread_text(file.bindings, type_of)


def _secure_literals(file: ParameterFile, type_of: TypeOfParameter) -> SourceSecrets:
    """Find the literals from which the file makes the values of secure parameters."""
    values = [each.value for each in _secure_parameters(file, type_of) if each.value]
    return find_literal_secrets(file.bindings, values)


def _secure_parameters(file: ParameterFile, type_of: TypeOfParameter) -> set[symbols.Symbol]:
    declared = {each: type_of(each.name) for each in file.bindings.of_kind(symbols.PARAMETER)}
    # A name that the template lacks may be a secure parameter's, misspelt.
    return {each for each, found in declared.items() if found is None or types.holds_secure(found)}


def evaluate_parameter_file(file: ParameterFile, type_of: TypeOfParameter) -> EvaluatedFile:
    """Evaluate each parameter. `type_of` gives the template's types, which say what is secure."""
    bindings = file.bindings
    secure, unread = _secure_parameters(file, type_of), find_unread_text(bindings, type_of)
    secrets = _secure_literals(file, type_of) | unread
    evaluator = Evaluator(bindings, offline_context())
    findings = [*bindings.file.findings, *bindings.findings]
    findings = without_unread_text(findings, file.source.text, unread)
    supplied = {}
    drawing_on_secure: set[symbols.Symbol] = set()
    for symbol in bindings.ordered:
        if any(each in secure or each in drawing_on_secure for each in symbol.uses):
            drawing_on_secure.add(symbol)
        if symbol.kind != symbols.PARAMETER or symbol.value is None:
            continue
        value, failures = evaluator.run(symbol.value, handed_on=True)
        evaluator.values[symbol] = conceal(value) if symbol in secure else value
        for failure in failures:
            if not failure.certain:
                continue
            # The reason could quote a literal that is part of the secret.
            is_hidden = symbol in secure or unread.within(failure.node)
            reason = without_values(failure.reason) if is_hidden else failure.reason
            findings.append(evaluation_codes.DEFAULT_FAILS.at(failure.node, reason=reason))
        name = symbol.node
        place = Assignment(file.source, secrets, Span(name.start, name.end), symbol.value)
        stays_hidden = symbol in drawing_on_secure and symbol not in secure
        value = _opened(value, stays_hidden=stays_hidden)
        if symbol.name and not unread.within(name):
            supplied[symbol.name] = Supplied(value, file.source.path, place=place)
    return EvaluatedFile(supplied, without_literal_secrets(findings, bindings, secrets), secrets)


def _opened(value: Value, *, stays_hidden: bool) -> Value:
    """Reveal the value, as from here on the template's declarations say what is secret.

    What a plain parameter got from a secure one `stays_hidden`, but no longer as secure.
    """
    if isinstance(value, Secret):
        plain = _opened(value.reveal(), stays_hidden=False)
        return conceal(plain, secure=False, sealed=value.sealed) if stays_hidden else plain
    if isinstance(value, Unknown):
        return Unknown(value.type, value.cause, value.marks & BROKEN)
    if isinstance(value, Array) and value.marks:
        return Array([_opened(each, stays_hidden=stays_hidden) for each in value.items])
    if isinstance(value, Object) and value.marks:
        return Object({k: _opened(v, stays_hidden=stays_hidden) for k, v in value.entries.items()})
    return value
