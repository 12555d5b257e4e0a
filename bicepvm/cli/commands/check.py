"""`bicepvm check`: report the mistakes in templates and parameter files, and fix some."""

import os
import sys

from bicepvm import limits
from bicepvm.check.autofix import fix_source
from bicepvm.check.codes import config_finder
from bicepvm.check.files import check_path
from bicepvm.check.templates import check_template, faults_as_diagnostics, guarded
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources, read_standard_input
from bicepvm.cli.output import Output
from bicepvm.cli.render.annotations import annotation_lines
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of, tally
from bicepvm.cli.render.sarif import sarif_log
from bicepvm.cli.rewriting import encode_like, read_original, rewrite
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.discovery import STANDARD_INPUT, find_files, parameter_files_for
from bicepvm.project.files import is_parameter_file, source_of
from bicepvm.text import count_of


def run(options: Options, output: Output) -> int:
    parameters, configs = parameter_sources(options), config_finder(show_info=options.info)
    paths = find_files(options.paths, configs)
    if options.with_parameter_files:
        named = set(map(os.path.abspath, paths))
        using = parameter_files_for(paths, os.curdir, configs)
        paths += [each for each in using if os.path.abspath(each) not in named]
    fix_failed = options.fix and not _fix_files(paths, configs)
    # A template is also checked with each of its parameter files, which may find the same.
    distinct: dict[object, Diagnostic] = {}
    for path in paths:
        for each in _check(path, parameters, configs):
            distinct.setdefault((os.path.abspath(each.file), each.range, each.message), each)
    diagnostics = list(distinct.values())
    _report(diagnostics, len(paths), options.format, output)
    fails_strict = options.strict and any(d.severity is Severity.WARNING for d in diagnostics)
    failed = fails_strict or fix_failed
    return exit_code_of(diagnostics) or (exit_codes.FAILED if failed else exit_codes.OK)


def _fix_files(paths: list[str], configs: ConfigFinder) -> bool:
    """Apply the safe fixes in place, and return whether every file could be fixed."""
    if STANDARD_INPUT in paths:
        raise InputError("--fix rewrites files, so it cannot take -. Name the file.")
    errors, went_well = Output(sys.stderr), True
    # Templates first, as a parameter file is checked against its own.
    for path in sorted(paths, key=is_parameter_file):
        config = configs.for_file(path)
        try:
            _fix_file(path, config, errors)
        except InputError as error:
            errors.error(str(error))
            went_well = False
    return went_well


def _fix_file(path: str, config: Config, errors: Output) -> None:
    limit = limits.PARAMETER_FILE_BYTES if is_parameter_file(path) else limits.TEMPLATE_BYTES
    data = read_original(path, limit)
    try:
        with faults_as_diagnostics(path):
            text, applied = fix_source(source_of(data, path, limit), config)
    except TemplateError as error:
        raise InputError(f"{path} is left as it is. {error.diagnostics[0].message}") from None
    if applied:
        if read_original(path, limit) != data:
            raise InputError(f"{path} changed meanwhile, and is left as it is. Try again.")
        rewrite(path, encode_like(data, text))
        errors.line(f"Fixed {count_of(applied, 'problem')} in {path}.")


def _report(diagnostics: list[Diagnostic], files: int, form: str, output: Output) -> None:
    if form == "json":
        output.json({"version": 1, "diagnostics": [each.to_json() for each in diagnostics]})
    elif form == "sarif":
        output.json(sarif_log(diagnostics))
    else:
        render = annotation_lines if form == "github" else diagnostic_lines
        output.lines(render(diagnostics))
        output.line(f"Checked {count_of(files, 'file')}: {tally(diagnostics)}.")


def _check(path: str, parameters: ParameterSources, configs: ConfigFinder) -> list[Diagnostic]:
    if path != STANDARD_INPUT:
        return check_path(path, parameters, configs)
    config = configs.for_folder(os.getcwd())
    return guarded("<stdin>", lambda: check_template(read_standard_input(), parameters, config))
