"""`bicepvm run`: simulate what a pipeline, or all from a device on, does to events."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePath

from bicepvm.catalog.resource_types import DEVICES, PIPELINES
from bicepvm.check.codes import config_finder
from bicepvm.check.environments import check_as_deployed
from bicepvm.check.pipeline_files import check_pipeline_file
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.event_input import events_of
from bicepvm.cli.inputs import parameter_sources
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of
from bicepvm.cli.render.runs import NOTICE, result_lines, summary_lines
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError, has_errors
from bicepvm.library.run import lone_pipeline
from bicepvm.project.files import is_pipeline_file, read_source
from bicepvm.project.template_files import TemplateFiles
from bicepvm.simulation.endings import CannotRunError
from bicepvm.simulation.engine import Stubs
from bicepvm.simulation.estate import Estate
from bicepvm.simulation.events import event_of_json
from bicepvm.simulation.journey import send_event
from bicepvm.simulation.masking import masked
from bicepvm.simulation.results import Event, RunResult, Status
from bicepvm.simulation.runs import refused, run_event

_Runner = Callable[[Event], RunResult]


def run(options: Options, output: Output) -> int:
    events, stubs = events_of(options), _stubs(options.stubs)
    try:
        prepare = _of_pipeline_file if is_pipeline_file(options.file) else _of_template
        runner, diagnostics = prepare(options, stubs)
    except TemplateError as error:
        if options.format != "json":
            raise
        _write_json(output, error.diagnostics, [])
        return exit_code_of(error.diagnostics)
    counts: Counter[Status] = Counter()
    is_sound = True

    def result_of(event: Event | CannotRunError) -> RunResult:
        nonlocal is_sound
        result = refused(event) if isinstance(event, CannotRunError) else runner(event)
        counts[result.status] += 1
        is_sound &= result.status in (Status.KEPT, Status.DROPPED) and not result.has_failure
        return result

    if options.format == "json":
        _write_json(output, diagnostics, map(result_of, events))
    else:
        output.errors.lines(diagnostic_lines(diagnostics))
        for number, result in enumerate(map(result_of, events), 1):
            output.lines(result_lines(number, result, is_journey=options.device is not None))
        output.lines(summary_lines(counts))
    if not counts:
        raise InputError("The input has no event. Give a message or a JSON object on each line.")
    return exit_codes.OK if is_sound and not has_errors(diagnostics) else exit_codes.FAILED


def _write_json(
    output: Output, diagnostics: list[Diagnostic], results: Iterable[RunResult]
) -> None:
    """A result on each line, as it comes, so that memory does not grow with the input."""
    head = {"version": 1, "notice": NOTICE, "diagnostics": [e.to_json() for e in diagnostics]}
    output.raw(json.dumps(head).removesuffix("}") + ', "results": [')
    encode = json.JSONEncoder(check_circular=False).encode
    for number, each in enumerate(results):
        output.raw(("\n" if number == 0 else ",\n") + encode(each.to_json()))
    output.raw("\n]}\n")


def _stubs(given: list[str]) -> Stubs:
    try:
        return {name: event_of_json(text) for name, _, text in (e.partition("=") for e in given)}
    except CannotRunError:
        raise InputError(
            'A stub is a tag or a processor, = and a JSON object: geoip={"geo.country": "NL"}'
        ) from None


def _of_pipeline_file(options: Options, stubs: Stubs) -> tuple[_Runner, list[Diagnostic]]:
    if options.pipeline or options.device or options.env or not parameter_sources(options).is_empty:
        raise InputError(
            "--pipeline, --device, --env and parameters are for a template. Leave them out, or "
            "name the template that has this pipeline."
        )
    source = read_source(options.file, what="pipeline")
    diagnostics = check_pipeline_file(source, config_finder().for_file(options.file))
    return lone_pipeline(PurePath(options.file).stem, source.text, stubs), diagnostics


def _of_template(options: Options, stubs: Stubs) -> tuple[_Runner, list[Diagnostic]]:
    if options.pipeline is None and options.device is None:
        raise InputError("Say where the event starts: --pipeline NAME or --device NAME.")
    files = TemplateFiles(options.file, config_finder())
    checked = check_as_deployed(files, options.env, parameter_sources(options))
    estate = Estate(checked.rehearsal, stubs)
    if options.device is not None:
        start = partial(send_event, estate, estate.require(DEVICES, options.device))
    else:
        start = partial(run_event, estate.pipeline(estate.require(PIPELINES, options.pipeline)))
    masker = estate.masker
    return lambda event: masked(start(event), masker), checked.diagnostics
