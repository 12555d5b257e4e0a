"""`bicepvm fmt`: format templates and parameter files."""

import sys
from collections import Counter
from enum import Enum

from bicepvm import limits
from bicepvm.check.codes import config_finder
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.templates import check_template, internal_error
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import diagnostic_lines
from bicepvm.cli.user_files import encode_like, read_start, rewrite
from bicepvm.diagnostics.diagnostic import (
    Diagnostic,
    InputError,
    TemplateError,
    locate,
    secrets_by_source,
)
from bicepvm.diagnostics.finding import Severity
from bicepvm.diagnostics.source_secrets import all_secret
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.parameters.unread_text import without_unread_text
from bicepvm.project.config import Config
from bicepvm.project.discovery import STANDARD_INPUT, find_files
from bicepvm.project.files import is_parameter_file, most_bytes, source_of
from bicepvm.syntax.formatter import MeaningChangedError, TooLongError, format_text
from bicepvm.syntax.lexer import tokenize
from bicepvm.syntax.parser import parse_parameter_file, parse_template
from bicepvm.syntax.tokens import NAME, NEWLINE, STRING
from bicepvm.text import Source, count_of


class _Outcome(Enum):
    """What became of a file, in the words of the summary."""

    UNCHANGED = "already formatted"
    WRITTEN = "formatted"
    WOULD_CHANGE = "to format"
    REFUSED = "left with errors"
    OUR_FAULT = "left because of a fault in bicepvm"


def run(options: Options, output: Output) -> int:
    paths = find_files(options.paths, config_finder())
    is_filter = STANDARD_INPUT in paths and not options.check
    if is_filter and len(paths) > 1:
        raise InputError("- writes to standard output, so give it without other paths.")
    outcomes: Counter[_Outcome] = Counter()
    for path in paths:
        outcome = _attempt(path, options.check, output)
        outcomes[outcome] += 1
        if outcome is _Outcome.WOULD_CHANGE:
            output.line(f"Would format {_name(path)}")
        elif outcome is _Outcome.WRITTEN and not is_filter:
            output.line(f"Formatted {path}")
    if not is_filter:
        counts = [f"{outcomes[each]:,} {each.value}" for each in _Outcome if outcomes[each]]
        summary = ", ".join(counts) or "nothing to do"
        output.errors.line(f"{count_of(len(paths), 'file')}: {summary}.")
    if outcomes[_Outcome.OUR_FAULT]:
        return exit_codes.INTERNAL
    failed = outcomes[_Outcome.REFUSED] or outcomes[_Outcome.WOULD_CHANGE]
    return exit_codes.FAILED if failed else exit_codes.OK


def _name(path: str) -> str:
    return "<stdin>" if path == STANDARD_INPUT else path


def _attempt(path: str, only_check: bool, output: Output) -> _Outcome:
    """Format a file and report its trouble, so that it does not stop the others."""
    errors = output.errors
    try:
        return _format_file(path, only_check, output)
    except TemplateError as error:
        errors.lines(diagnostic_lines(error.diagnostics))
    except InputError as error:
        errors.error(str(error))
    except MeaningChangedError as fault:
        errors.lines(diagnostic_lines([internal_error(_name(path), fault)]))
        return _Outcome.OUR_FAULT
    return _Outcome.REFUSED


def _format_file(path: str, only_check: bool, output: Output) -> _Outcome:
    if path == STANDARD_INPUT:
        data = sys.stdin.buffer.read(most_bytes(limits.PARAMETER_FILE_BYTES))
        for_parameters = _has_using(data)
    else:
        data = read_start(path, most_bytes(limits.PARAMETER_FILE_BYTES))
        for_parameters = is_parameter_file(path)
    limit = limits.PARAMETER_FILE_BYTES if for_parameters else limits.TEMPLATE_BYTES
    source = source_of(data, _name(path), limit, "parameter file" if for_parameters else "template")
    config = config_finder().for_file(path)
    try:
        text = format_text(
            source, is_parameter_file=for_parameters, is_extended=config.builds, most_bytes=limit
        )
    except TooLongError:
        raise InputError(
            f"{source.path} would be over the limit of {limit // limits.MIB} MiB once formatted, "
            "so it is left as it is. Split it."
        ) from None
    if text is None:
        raise TemplateError(_syntax_errors(source, for_parameters, config))
    is_changed = text != source.text
    if only_check:
        return _Outcome.WOULD_CHANGE if is_changed else _Outcome.UNCHANGED
    if path == STANDARD_INPUT:
        output.encoded(encode_like(data, text))
    elif is_changed:
        rewrite(path, encode_like(data, text))
    return _Outcome.WRITTEN if is_changed else _Outcome.UNCHANGED


def _has_using(data: bytes) -> bool:
    """Whether standard input, which has no suffix, is a parameter file."""
    text = source_of(data, _name(STANDARD_INPUT), limits.PARAMETER_FILE_BYTES, "input").text
    if "using" not in text:
        return False
    lexed = tokenize(text)
    triples = zip([NEWLINE, *lexed.kinds], lexed.values, lexed.kinds[1:], strict=False)
    return not {(NEWLINE, "using", STRING), (NEWLINE, "using", NAME)}.isdisjoint(triples)


def _syntax_errors(source: Source, for_parameters: bool, config: Config) -> list[Diagnostic]:
    # Only a check finds the literal secrets, which the quoted lines must hide.
    check = check_parameter_file if for_parameters else check_template
    checked = check(source, ParameterSources(), config)
    secrets = secrets_by_source(checked).get(source) or all_secret(source)
    if for_parameters:
        findings = without_unread_text(parse_parameter_file(source).findings, source.text, secrets)
    else:
        findings = parse_template(source, is_extended=config.builds).findings
    return locate([each for each in findings if each.severity is Severity.ERROR], source, secrets)
