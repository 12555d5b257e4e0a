"""`.bicepparam` files. They are evaluated on the user's machine, so they may read from it."""

import os
from functools import partial
from typing import NamedTuple

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.binder import BASE, bind_parameter_file, declarations_with
from bicepvm.binding.references import ENVIRONMENT_FUNCTIONS
from bicepvm.binding.symbols import Bindings
from bicepvm.build.loads import FileError, Files, load_functions
from bicepvm.build.project import Project
from bicepvm.diagnostics import build_codes, evaluation_codes, name_codes, syntax_codes
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, locate
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.extended import ExtendedEvaluator
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.evaluate.masked_findings import without_literal_secrets, without_values
from bicepvm.evaluate.supplied import Assignment, Supplied, TypeOfParameter
from bicepvm.functions import FUNCTIONS
from bicepvm.functions.registry import Context, FunctionTable, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.values import BROKEN, Array, Object, Secret, Unknown, Value, conceal
from bicepvm.parameters.unread_text import find_unread_text, without_unread_text
from bicepvm.project.files import (
    Reader,
    beside,
    file_identity,
    is_parameter_file,
    read_disk,
)
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_parameter_file
from bicepvm.text import LoadedSource, Source, Span


class ParameterFile(NamedTuple):
    """A parsed and bound `.bicepparam` file. `using` and `extends` are paths as they are written.

    `files` reads what it loads, and `project` has what it imports.
    """

    bindings: Bindings
    using: tree.Literal | None
    extends: tree.Literal | None
    files: Files
    project: Project

    @property
    def source(self) -> Source:
        return self.bindings.file.source

    @property
    def template_path(self) -> str | None:
        return beside(self.source.path, str(self.using.value)) if self.using else None

    @property
    def inputs(self) -> set[str]:
        """Once it is evaluated: each file that it has asked for, but for its template."""
        return self.files.paths | self.project.files.paths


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


def parameter_file_functions(path: str, files: Files) -> FunctionTable:
    """Return the functions of the file at `path`: the template's, and those that read locally."""
    table = FunctionTable({n: f for n, f in FUNCTIONS.items() if n not in ENVIRONMENT_FUNCTIONS})
    # Hidden while this file is evaluated, so that no error quotes them.
    table |= load_functions(files, path, conceal)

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

    return table


def load_parameter_file(source: Source, read: Reader = read_disk) -> ParameterFile:
    """Parse and bind a `.bicepparam` file."""
    files, project = Files(read, None, limits.STRING_BYTES), Project(None, read)
    return _load(source, files, project)


def _load(source: Source, files: Files, project: Project) -> ParameterFile:
    file = parse_parameter_file(source)
    functions = parameter_file_functions(source.path, files)
    bindings = bind_parameter_file(file, functions, partial(project.link, source))
    using, extends = (declarations_with(file, each) for each in ("using", "extends"))
    if not using and not file.findings:
        bindings.report(syntax_codes.NO_USING.at(Span(0, 0)))
    for each in extends[1:]:
        bindings.report(name_codes.DUPLICATE_NAME.at(each, name="extends"))
    return ParameterFile(bindings, _path_of(using), _path_of(extends), files, project)


def _path_of(lines: list[tree.Declaration]) -> tree.Literal | None:
    return lines[0].value if lines and isinstance(lines[0].value, tree.Literal) else None


class EvaluatedFile(NamedTuple):
    """The values that a `.bicepparam` file gives, its mistakes, and the secrets written in it.

    `elsewhere` are the mistakes of the files that it extends or imports from.
    """

    supplied: dict[str, Supplied]
    findings: list[Finding]
    secrets: SourceSecrets
    elsewhere: list[Diagnostic]


def find_secrets(file: ParameterFile, type_of: TypeOfParameter) -> SourceSecrets:
    """Find all that a quotation of the file must mask."""
    return _secure_literals(file, type_of) | find_unread_text(file.bindings, type_of)


def _secure_literals(file: ParameterFile, type_of: TypeOfParameter) -> SourceSecrets:
    """Find the literals from which the file makes the values of secure parameters."""
    values = [each.value for each in _secure_parameters(file, type_of) if each.value]
    return find_literal_secrets(file.bindings, values)


def _secure_parameters(file: ParameterFile, type_of: TypeOfParameter) -> set[symbols.Symbol]:
    return {
        each for each in file.bindings.of_kind(symbols.PARAMETER) if _is_secure(type_of(each.name))
    }


def _is_secure(declared: types.Type | None) -> bool:
    # A name that the template lacks may be a secure parameter's, misspelt.
    return declared is None or types.holds_secure(declared)


def evaluate_parameter_file(file: ParameterFile, type_of: TypeOfParameter) -> EvaluatedFile:
    """Evaluate each parameter. `type_of` gives the template's types, which say what is secure."""
    evaluated = _with_its_base(file, type_of, ())
    imported = [
        Diagnostic(finding, part.source, part.secrets)
        for part in file.project.parts.values()
        for finding in part.findings
        if finding.severity is Severity.ERROR
    ]
    return evaluated._replace(elsewhere=[*evaluated.elsewhere, *imported])


def _with_its_base(
    file: ParameterFile, type_of: TypeOfParameter, below: tuple[str, ...]
) -> EvaluatedFile:
    """`below` are the paths of the files that extend this one."""
    if file.extends is None:
        return _evaluate(file, type_of, {})
    chain = (*below, file.source.path)
    try:
        base = _load(_base_source(file, str(file.extends.value), chain), file.files, file.project)
    except FileError as error:
        own = _evaluate(file, type_of, None)
        return own._replace(findings=[*own.findings, error.at(file.extends)])
    inherited = _with_its_base(base, type_of, chain)
    own = _evaluate(file, type_of, inherited.supplied)
    elsewhere = [*inherited.elsewhere, *locate(inherited.findings, base.source, inherited.secrets)]
    return own._replace(supplied=inherited.supplied | own.supplied, elsewhere=elsewhere)


def _base_source(file: ParameterFile, written: str, chain: tuple[str, ...]) -> Source:
    path = file.files.resolve(file.source.path, written)
    if not is_parameter_file(path):
        raise FileError(build_codes.NOT_BICEP, suffix=".bicepparam")
    if file_identity(path) in map(file_identity, chain):
        raise FileError(build_codes.FILE_CYCLE, cycle=" → ".join([*chain, path]))
    if len(chain) > limits.FILE_NESTING:
        raise FileError(build_codes.TOO_DEEP, what="Parameter files", limit=limits.FILE_NESTING)
    return Source(file.files.decoded(path), path)


def _evaluate(
    file: ParameterFile, type_of: TypeOfParameter, base: dict[str, Supplied] | None
) -> EvaluatedFile:
    """`base` has the values that it inherits, and is None if they cannot be read."""
    bindings = file.bindings
    secure, unread = _secure_parameters(file, type_of), find_unread_text(bindings, type_of)
    secrets = _secure_literals(file, type_of) | unread
    evaluator = ExtendedEvaluator(bindings, offline_context())
    secure_base = {name for name in base or () if _is_secure(type_of(name))}
    if (
        (inherited := bindings.scope.get(BASE))
        and inherited.declaration is None
        and base is not None
    ):
        # As what is read from outside the file, it is hidden until it is handed on.
        evaluator.values[inherited] = Object({name: conceal(e.value) for name, e in base.items()})
    findings = [*bindings.file.findings, *bindings.findings]
    findings = without_unread_text(findings, file.source.text, unread)
    supplied = {}
    drawing_on_secure: set[symbols.Symbol] = set()
    for symbol in bindings.ordered:
        draws = any(each in secure or each in drawing_on_secure for each in symbol.uses)
        if draws or (secure_base and _reads_of_base(symbol, inherited, bindings, secure_base)):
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
            loaded = None if symbol in secure else _loaded_file(file, symbol.value, value)
            supplied[symbol.name] = Supplied(value, file.source.path, place=place, loaded=loaded)
    return EvaluatedFile(
        supplied, without_literal_secrets(findings, bindings, secrets), secrets, []
    )


def _reads_of_base(
    symbol: symbols.Symbol, base: symbols.Symbol | None, bindings: Bindings, names: set[str]
) -> bool:
    """Whether a declaration may read one of these values of `base`."""
    nodes = list(symbol.value.walk()) if symbol.value and base else []
    picked = {
        each.base: each.steps[0].property_name for each in nodes if isinstance(each, tree.Access)
    }
    reads = (picked.get(each) for each in nodes if bindings.targets.get(each) is base)
    return any(each is None or each in names for each in reads)


def _loaded_file(file: ParameterFile, written: tree.Node, value: Value) -> LoadedSource | None:
    """The file whose text a value is."""
    if (
        isinstance(written, tree.Call)
        and written.name.text == "loadTextContent"
        and isinstance(value, str)
    ):
        path = written.arguments[0]
        if isinstance(path, tree.Literal):
            return LoadedSource(value, beside(file.source.path, str(path.value)))
    return None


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
