"""`bicepvm explain`: explain a diagnostic code, or list them all."""

import os
import textwrap
from collections.abc import Iterator

from bicepvm.arm.local.codes import ARM_CODES
from bicepvm.check.codes import CODES, CodeRegistry
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Line, Output
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.finding import Code
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.project.config import ConfigFinder


def run(options: Options, output: Output) -> int:
    codes = CODES | ARM_CODES
    if (options.code or "").lower() not in map(str.lower, codes):
        codes |= CodeRegistry(ConfigFinder().for_folder(os.getcwd())).policies
    code = {name.lower(): each for name, each in codes.items()}.get((options.code or "").lower())
    if options.code and code is None:
        hint = did_you_mean(close_matches(options.code, codes))
        raise InputError(
            f"There is no code '{options.code}'.{hint} To list them all, run: bicepvm explain"
        )
    if options.format == "json":
        described = _json(code) if code else {"codes": [_json(each) for each in codes.values()]}
        output.json({"version": 1, **described})
    elif code is None:
        width = max(map(len, codes))
        output.lines(((each.id.ljust(width), "bold"), "  ", each.title) for each in codes.values())
    else:
        output.lines(_explanation(code))
    return exit_codes.OK


def _json(code: Code) -> dict[str, object]:
    return {
        "code": code.id,
        "severity": code.severity.value,
        "title": code.title,
        "explanation": code.explanation,
        "wrong": code.wrong or None,
        "right": code.right or None,
    }


def _explanation(code: Code) -> Iterator[Line]:
    yield (f"{code.id}: {code.title}", "bold"), f" ({code.severity})"
    yield ()
    yield from ((line,) for line in textwrap.wrap(code.explanation, 88))
    for title, example, colour in (("Wrong:", code.wrong, "red"), ("Right:", code.right, "green")):
        if example:
            yield ()
            yield ((title, f"bold {colour}"),)
            yield from ((f"    {line}".rstrip(),) for line in example.rstrip("\n").split("\n"))
