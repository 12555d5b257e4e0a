"""`bicepvm check`: report the mistakes in templates and parameter files.

It runs on every commit, so the modules of `--fix` and SARIF load only when they are asked for.
"""

import gc
import os

from bicepvm.check.codes import CODES, config_finder
from bicepvm.check.environments import check_file_owners, check_in_environment
from bicepvm.check.files import FileChecker
from bicepvm.check.roots import FileGraph
from bicepvm.check.templates import check_template, guarded
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources, read_standard_input
from bicepvm.cli.output import Output
from bicepvm.cli.render.annotations import annotation_lines
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of, tally
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.diagnostics.finding import Severity
from bicepvm.project.config import ConfigFinder
from bicepvm.project.discovery import STANDARD_INPUT, SUFFIXES, find_files, walk
from bicepvm.project.files import is_parameter_file, is_pipeline_file, read_source
from bicepvm.project.template_files import TemplateFiles
from bicepvm.syntax.parser import holds_tests
from bicepvm.text import count_of


def run(options: Options, output: Output) -> int:
    parameters, configs = parameter_sources(options), config_finder(show_info=options.info)
    paths = _files(options, configs)
    fix_failed = False
    if options.fix:
        from bicepvm.cli.autofix import fix_files

        fix_failed = not fix_files(paths, configs, output.errors)
    # A template is also checked with each of its parameter files, which may find the same.
    distinct: dict[object, Diagnostic] = {}
    checker = FileChecker(parameters, configs)
    for index, path in enumerate(FileGraph(paths, configs).roots() if len(paths) > 1 else paths):
        if index:
            # A file's symbols refer to each other, so only the collector frees them.
            gc.collect(0)
        for each in _check(path, options, checker):
            distinct.setdefault((os.path.abspath(each.file), each.range, each.message), each)
    diagnostics = list(distinct.values())
    if options.format == "json":
        output.json({"version": 1, "diagnostics": [each.to_json() for each in diagnostics]})
    elif options.format == "sarif":
        from bicepvm.cli.render.sarif import sarif_log

        own = {e.name: e.code for path in paths for e in configs.for_file(path).policies}
        output.json(sarif_log(diagnostics, CODES | own))
    else:
        render = annotation_lines if options.format == "github" else diagnostic_lines
        output.lines(render(diagnostics))
        output.line(f"Checked {count_of(len(paths), 'file')}: {tally(diagnostics)}.")
    fails_strict = options.strict and any(d.severity is Severity.WARNING for d in diagnostics)
    failed = fails_strict or fix_failed
    return exit_code_of(diagnostics) or (exit_codes.FAILED if failed else exit_codes.OK)


def _files(options: Options, configs: ConfigFinder) -> list[str]:
    if not (options.changed or options.with_parameter_files):
        return find_files(options.paths, configs)
    given = options.paths
    if options.changed:
        given = [each for each in given if each.lower().endswith(SUFFIXES) and os.path.exists(each)]
    paths = find_files(given, configs) if given or not options.changed else []
    changed = options.paths if options.changed else paths
    users = list(walk(os.curdir, configs))
    # A configuration's policies and levels bear on every file.
    if not any(os.path.basename(each) == "bicepvm.toml" for each in changed):
        users = FileGraph(users, configs).users_of(changed)
    named = set(map(os.path.abspath, paths))
    return paths + [each for each in users if os.path.abspath(each) not in named]


def _check(path: str, options: Options, checker: FileChecker) -> list[Diagnostic]:
    if options.envs and not is_pipeline_file(path):
        return guarded(path, lambda: _check_in_environments(path, options, checker))
    if path != STANDARD_INPUT:
        return checker.check(path)
    parameters, config = checker.parameters, checker.configs.for_folder(os.getcwd())
    return guarded("<stdin>", lambda: check_template(read_standard_input(), parameters, config))


def _check_in_environments(path: str, options: Options, checker: FileChecker) -> list[Diagnostic]:
    parameters, configs = checker.parameters, checker.configs
    if is_parameter_file(path):
        # It has its own values. One that a folder brought was given to no environment.
        found = checker.check(path)
        given = [path] if path in options.paths else []
        config = configs.for_file(path)
        for environment in map(config.environment, options.envs):
            found += check_file_owners(given, environment, config)
        return found
    files, found = TemplateFiles(path, configs), []
    source = read_standard_input() if path == STANDARD_INPUT else read_source(path)
    if holds_tests(source):
        return check_template(source, parameters, files.config)
    config = files.tenant_config()
    for environment in map(config.environment, options.envs):
        found += check_file_owners(options.params, environment, config)
        found += check_in_environment(source, environment, parameters, files.config)
    return found
