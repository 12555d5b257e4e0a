"""The mistakes of a configuration file, each at its place."""

import os
import re
from collections.abc import Iterator

from bicepvm import limits
from bicepvm.check.codes import CodeRegistry
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.project.config import OWN_FILE, SHARED_FILE, read_config
from bicepvm.project.files import check_length
from bicepvm.project.tables import ConfigError
from bicepvm.rules.policies import check_expressions
from bicepvm.text import Source, Span

_PART = r"""[\w-]++|"[^"\n]*+"|'[^'\n]*+'"""
_DOTTED = rf"(?:{_PART})(?:[ \t]*+\.[ \t]*+(?:{_PART}))*+"
_HEAD_OR_KEY = rf"(?m)^[ \t]*+(?:\[[ \t]*+({_DOTTED})[ \t]*+\]|({_DOTTED})[ \t]*+=)"


def is_config_file(source: Source) -> bool:
    name = os.path.basename(source.path)
    return name == OWN_FILE or (name == SHARED_FILE and "tool.bicepvm" in source.text)


def config_problem(source: Source, span: Span, error: InputError) -> Diagnostic:
    # In the file itself, its whole path would only push the advice out of sight.
    message = str(error).replace(source.path, os.path.basename(source.path))
    return Diagnostic(Finding("configuration", Severity.ERROR, message, *span), source)


def check_config_file(source: Source) -> list[Diagnostic]:
    """Its first mistake or, if it has none, those in its policies' expressions."""
    check_length(source, limits.CONFIG_BYTES, "configuration file")
    try:
        config = read_config(source)
        if config is None:
            return []
        CodeRegistry(config)
    except ConfigError as error:
        return [config_problem(source, _place_of(error, source), error)]
    except InputError as error:
        return [config_problem(source, Span(0, 0), error)]
    own = (each for each in config.policies if each.source is source)
    return [Diagnostic(each, source) for policy in own for each in check_expressions(policy)]


def _place_of(error: ConfigError, source: Source) -> Span:
    """The written key that has the most in common with the error's. tomllib keeps no places."""
    best, most = source.line_span(error.line), 0
    is_shared = os.path.basename(source.path) == SHARED_FILE
    wanted = ("tool", "bicepvm", *error.keys) if is_shared and error.keys else error.keys
    for keys, span in _written_keys(source.text):
        common = min(len(keys), len(wanted))
        if keys[:common] == wanted[:common] and common > most:
            best, most = span, common
    return best


def _written_keys(text: str) -> Iterator[tuple[tuple[str, ...], Span]]:
    """Each table's head, and each key that starts a line, with the keys that lead there."""
    table: tuple[str, ...] = ()
    for found in re.finditer(_HEAD_OR_KEY, text):
        parts = tuple(each.strip("\"'") for each in re.findall(_PART, found[1] or found[2]))
        if found[1]:
            table = parts
            yield table, Span(*found.span(1))
        else:
            yield (*table, *parts), Span(*found.span(2))
