"""Reads and analyses the files of a project, each once and by itself."""

import os
import re
from collections.abc import Iterator
from functools import partial

from bicepvm import limits
from bicepvm.analysis.arguments import argument_mistake
from bicepvm.analysis.template import Template, analyse_bound
from bicepvm.binding import symbols
from bicepvm.binding.binder import bind_template
from bicepvm.binding.references import FILE_FUNCTIONS
from bicepvm.binding.reuse import arguments_for
from bicepvm.binding.symbols import Bindings, Linked, Module
from bicepvm.build.loads import FileError, Files, load_functions
from bicepvm.diagnostics import build_codes as codes
from bicepvm.diagnostics.finding import Finding
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.extended import ExtendedEvaluator
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.functions import FUNCTIONS
from bicepvm.functions.registry import Function
from bicepvm.functions.testing import Simulate, not_simulated, simulating_functions
from bicepvm.model import types
from bicepvm.model.budget import BudgetExhaustedError
from bicepvm.model.values import marks_of
from bicepvm.project.config import Config
from bicepvm.project.files import Reader, check_length, file_identity, read_disk
from bicepvm.syntax import tree
from bicepvm.syntax.parser import is_test_file, parse_template
from bicepvm.text import Source, SpanIndex

_REGISTRY = r"(?i)(br|ts)(/[^:]*)?:"


def root_of(path: str, config: Config) -> str:
    """The folder that no path may leave: the configuration's, or the nearest thing to it."""
    if config.path is not None:
        return os.path.dirname(config.path)
    folder, current = os.path.dirname(os.path.abspath(path)), os.getcwd()
    return current if os.path.join(folder, "").startswith(os.path.join(current, "")) else folder


class Project:
    """The files that one template or parameter file leads to.

    `parts` has each analysed file, after those that it uses.
    """

    def __init__(
        self, root: str | None, read: Reader = read_disk, simulate: Simulate = not_simulated
    ) -> None:
        self._simulate = simulate
        self.files = Files(read, root)
        self.parts: dict[Bindings, Template] = {}
        self._by_identity: dict[str, Template] = {}
        self._depths: dict[Bindings, int] = {}
        # The files that are being analysed, outermost first, by identity.
        self._open: dict[str, str] = {}

    def functions_of(self, path: str) -> dict[str, Function]:
        functions = FUNCTIONS | load_functions(self.files, path, lambda value: value)
        return functions | simulating_functions(self._simulate) if is_test_file(path) else functions

    def analyse(self, source: Source) -> Template:
        """Analyse a file and all that it leads to. Raises `TemplateError` if it is too large."""
        limits.reserve_stack()
        check_length(source)
        identity = file_identity(source.path)
        self._open[identity] = source.path
        file = parse_template(source, is_extended=True)
        bindings = bind_template(file, self.functions_of(source.path), partial(self.link, source))
        del self._open[identity]
        if bindings.needs_build:
            self._load_files(bindings)
        template = _with_arguments_checked(analyse_bound(bindings))
        below = (self._depths[each.bindings] for each in bindings.links.values())
        self._depths[bindings] = 1 + max(below, default=-1)
        self.parts[bindings] = self._by_identity[identity] = template
        return template

    def link(self, source: Source, written: tree.Literal) -> Linked | Finding:
        """The file that a module or an import names, or why it cannot be used."""
        try:
            template = self._linked(source, str(written.value))
        except FileError as error:
            return error.at(written)
        return Linked(template.bindings, template.typing.of_symbol)

    def _linked(self, source: Source, written: str) -> Template:
        if re.match(_REGISTRY, written):
            raise FileError(codes.NOT_LOCAL)
        path = self.files.resolve(source.path, written)
        if not path.lower().endswith(".bicep"):
            raise FileError(codes.NOT_BICEP, suffix=".bicep")
        identity = file_identity(path)
        if identity in self._open:
            circle = [*list(self._open.values())[list(self._open).index(identity) :], path]
            raise FileError(codes.FILE_CYCLE, cycle=" → ".join(circle))
        known = self._by_identity.get(identity)
        if len(self._open) + (self._depths[known.bindings] if known else 0) > limits.FILE_NESTING:
            raise FileError(codes.TOO_DEEP, what="Modules and imports", limit=limits.FILE_NESTING)
        return known or self.analyse(Source(self.files.decoded(path), path))

    def _load_files(self, bindings: Bindings) -> None:
        """Read what the file loads, also in a branch that is never taken."""
        evaluator = ExtendedEvaluator(bindings, offline_context())
        for call, function in list(bindings.calls.items()):
            if function.name not in FILE_FUNCTIONS or not isinstance(call, tree.Call):
                continue
            given = [evaluator.run(each).value for each in call.arguments]
            texts = [each for each in given if isinstance(each, str)]
            try:
                if len(texts) < len(given):
                    raise FileError(codes.NOT_CONSTANT, name=function.name)
                bindings.loaded[call] = function.body(evaluator.context, *texts)
                if function.name == "loadTextContent":
                    path = self.files.resolve(bindings.file.source.path, texts[0])
                    bindings.loaded[call] = self.files.text(path, *texts[1:])
            except FileError as error:
                bindings.report(error.at(call.arguments[0]))
                del bindings.calls[call]
            except BudgetExhaustedError:
                bindings.report(codes.TOO_LARGE.at(call, limit="1 MiB"))
                del bindings.calls[call]


def _with_arguments_checked(template: Template) -> Template:
    """Check the constant arguments of modules, which are wrong even where none is deployed."""
    bindings = template.bindings
    evaluator = ExtendedEvaluator(bindings, offline_context())
    reported, findings, secure = SpanIndex(template.findings), [], []
    for module, parameter, node in _exact_arguments(bindings):
        if types.holds_secure(parameter.type):
            secure.append(node)
        # A test's values are checked when it runs, and a literal is fine for a secure one.
        value = None if module.kind == symbols.TEST else evaluator.run(node).value
        if value is not None and not marks_of(value) and not reported.overlap(node):
            findings += argument_mistake(value, parameter.name, parameter.type, node)
    secrets = template.secrets | find_literal_secrets(bindings, secure)
    return template._replace(findings=[*template.findings, *findings], secrets=secrets)


def _exact_arguments(bindings: Bindings) -> Iterator[tuple[Module, symbols.Symbol, tree.Node]]:
    for module in bindings.symbols:
        if isinstance(module, Module):
            for name, parameter in module.declared(symbols.PARAMETER).items():
                given = arguments_for(bindings, module, name)
                if len(given) == 1 and given[0].is_exact:
                    yield module, parameter, given[0].node
