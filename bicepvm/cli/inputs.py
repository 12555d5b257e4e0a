"""Turns the options that several commands share into what the layers below take."""

import sys

from bicepvm.cli.arguments import Options
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.files import most_bytes, source_of
from bicepvm.text import Source


def parameter_sources(options: Options) -> ParameterSources:
    return ParameterSources(
        files=options.params, variables=dict(options.param_env), texts=dict(options.texts)
    )


def read_standard_input(what: str = "template") -> Source:
    return source_of(sys.stdin.buffer.read(most_bytes()), "<stdin>", what=what)
