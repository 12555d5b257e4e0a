"""Runs files of tests."""

from collections.abc import Callable
from itertools import count
from pathlib import PurePath
from typing import Any

from bicepvm import graphs
from bicepvm.analysis.template import Template
from bicepvm.analysis.view import View
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Symbol, TemplateTest
from bicepvm.build.project import Project
from bicepvm.check.codes import config_finder
from bicepvm.check.environments import sources_of_files
from bicepvm.check.projects import check_test_file, load_template
from bicepvm.check.templates import Checked, check_with_sources, faults_as_diagnostics
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError, has_errors
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.extended import ExtendedEvaluator
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.functions.registry import Context
from bicepvm.model import types
from bicepvm.model.plain import to_plain
from bicepvm.model.values import Object, Unknown, Value, marks_of
from bicepvm.project.files import beside, file_identity, read_source
from bicepvm.project.template_files import TemplateFiles
from bicepvm.testing.assertions import decide, operands_of
from bicepvm.testing.results import Report, Result, Verdict
from bicepvm.testing.simulator import Simulator
from bicepvm.testing.snapshots import changes_from, snapshot_text

# 2026-01-01, at midnight in UTC.
_FIXED_TIME = 1_767_225_600
_NO_RESULT = Unknown(types.OBJECT, "its test has no result")


def _fixed_context(template_path: str) -> Context:
    numbers = count(1)
    return Context(
        deployment=Object({"name": PurePath(template_path).stem}),
        tenant=offline_context().tenant,
        now=_FIXED_TIME,
        new_guid=lambda: f"00000000-0000-4000-8000-{next(numbers):012}",
    )


class Runner:
    """Adds each file's results to `report`.

    `only` chooses by name or file. `write` is given each snapshot to update, if any may be.
    """

    def __init__(self, only: str, write: Callable[[str, str], None] | None) -> None:
        self.report = Report()
        self.configs = config_finder()
        self.simulator = Simulator()
        self._only, self._write = only.lower(), write
        self._templates: dict[str, Template] = {}
        self._snapshots: dict[str, str] = {}

    def run(self, path: str) -> None:
        try:
            with faults_as_diagnostics(path):
                project = Project(None, simulate=self.simulator.simulate)
                file = project.analyse(read_source(path, what="file of tests"))
                found = check_test_file(file, project, self.configs.for_file(path))
                if has_errors(found):
                    raise TemplateError(found)
                self.report.diagnostics += found
                self._run_all(file)
        except TemplateError as error:
            self.report.diagnostics += error.diagnostics
            message = f"The file has errors, so none of its tests has run.\n{error}"
            self.report.results.append(
                Result(path, 1, PurePath(path).name, Verdict.FAILED, message)
            )

    def _run_all(self, file: Template) -> None:
        bindings, source = file.bindings, file.source
        runnable = [e for e in bindings.ordered if e.kind in (symbols.TEST, symbols.ASSERTION)]
        chosen = [
            each
            for each in runnable
            if self._only in each.name.lower() or self._only in source.path.lower()
        ]
        needed = set(graphs.reachable(chosen, lambda each: each.uses))
        direct = (each for symbol in runnable for each in symbol.uses)
        used = set(graphs.reachable(direct, lambda each: each.uses))
        values: dict[Symbol, Value] = {}
        results = []
        for symbol in runnable:
            if symbol not in needed:
                continue
            line = source.line_of(symbol.node.start) + 1
            result = Result(source.path, line, symbol.name, Verdict.PASSED)
            # A new one for each, so that it runs just the events that this one needs.
            evaluator = ExtendedEvaluator(bindings, offline_context())
            evaluator.values.update(values)
            if isinstance(symbol, TemplateTest):
                values[symbol] = self._test(symbol, evaluator, result, is_chosen=symbol in chosen)
                expects = symbol.fields.keys() & {"snapshot", "refused"} or symbol not in used
                if result.status is Verdict.PASSED and not (expects and symbol in chosen):
                    continue
            elif symbol.value is not None:
                self.simulator.runs = []
                result.status, result.message = decide(symbol.value, evaluator)
                if result.status is not Verdict.PASSED:
                    result.runs, self.simulator.runs = self.simulator.runs, []
                    result.operands = operands_of(symbol.value, file, evaluator)
            results.append(result)
        self.report.results += sorted(results, key=lambda each: each.line)

    def _test(
        self, test: TemplateTest, evaluator: ExtendedEvaluator, result: Result, *, is_chosen: bool
    ) -> Value:
        """Render the test's template, and fill in its `result`. Returns its symbol's value."""
        errors: list[Diagnostic] = []
        try:
            given = _settings_of(test, evaluator)
            try:
                checked = self._rehearse(test, given, result.file)
                errors = [each for each in checked.diagnostics if has_errors([each])]
            except TemplateError as error:
                errors = [each for each in error.diagnostics if has_errors([each])]
            if errors or "refused" in given:
                _judge_refusal(given.get("refused"), errors, result)
                return _NO_RESULT
            view = View(checked.rehearsal)
            if "snapshot" in given and is_chosen:
                self._compare(beside(result.file, given["snapshot"]), view, result)
        except (InputError, TemplateError) as error:
            result.status, result.message = Verdict.FAILED, str(error)
            return _NO_RESULT
        value = Object({"resources": view.resources, "outputs": view.outputs})
        self.simulator.add(value, checked.rehearsal)
        return value

    def _rehearse(self, test: TemplateTest, given: dict[str, Any], anchor: str) -> Checked:
        written = getattr(test.declaration and test.declaration.type, "value", "")
        files = TemplateFiles(beside(anchor, written), self.configs)
        path, config = files.template_path, files.config
        if path not in self._templates:
            self._templates[path] = load_template(read_source(path), config)
        sources = sources_of_files(
            files, given.get("env"), ParameterSources(values=given.get("params"))
        )
        missing, context = Missing.ERROR_UNLESS_SECURE, _fixed_context(path)
        return check_with_sources(self._templates[path], config, sources, missing, context)

    def _compare(self, path: str, view: View, result: Result) -> None:
        if isinstance(view.resources, Unknown):
            result.status = Verdict.UNKNOWN
            result.message = f"Cannot tell which resources deploy: {view.resources.cause}."
            return
        text = snapshot_text(view)
        if self._snapshots.setdefault(file_identity(path), text) != text:
            raise InputError(f"Another test has the snapshot {path}. Give each its own.")
        changes = changes_from(path, text)
        if changes == []:
            return
        if self._write is not None:
            self._write(path, text)
            result.message = f"Wrote {path}."
            return
        problem = f"There is no snapshot {path}" if changes is None else f"It differs from {path}"
        result.status, result.changes = Verdict.FAILED, changes or []
        result.message = f"{problem}. To accept what it deploys now, run: bicepvm test --update"


def _settings_of(test: TemplateTest, evaluator: ExtendedEvaluator) -> dict[str, Any]:
    """Raises `InputError`."""
    given = {}
    for key, written in test.fields.items():
        value, failures = evaluator.run(written.value)
        kind, wording = (Object, "an object") if key == "params" else (str, "text")
        if failures or marks_of(value) or not isinstance(value, kind):
            raise InputError(f"Its '{key}' must be {wording} that is known without a tenant.")
        given[key] = to_plain(value)
    return given


def _judge_refusal(wanted: str | None, errors: list[Diagnostic], result: Result) -> None:
    if wanted is not None and wanted.lower() in {each.code.lower() for each in errors}:
        return
    expected = f", but is expected to be refused with {wanted}" if wanted is not None else ""
    found = f"is refused{' with another code' if expected else ''}" if errors else "is accepted"
    result.status = Verdict.FAILED
    result.message = "\n".join([f"The template {found}{expected}.", *map(str, errors)])
