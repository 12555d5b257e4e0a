"""`bicepvm test`: run the tests and assertions of `*.test.bicep` files."""

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import diagnostic_lines
from bicepvm.cli.render.tests import full_message, junit_xml, report_lines
from bicepvm.library.testing import run_tests


def run(options: Options, output: Output) -> int:
    report = run_tests(options.paths, only=options.only, update=options.update)
    if options.format == "json":
        results = [
            {
                "file": e.file,
                "line": e.line,
                "name": e.name,
                "status": e.status.value,
                "message": full_message(e),
            }
            for e in report.results
        ]
        output.json(
            {
                "version": 1,
                "diagnostics": [each.to_json() for each in report.diagnostics],
                "results": results,
                "unreached": [each._asdict() for each in report.unreached],
            }
        )
    else:
        output.errors.lines(diagnostic_lines(report.diagnostics))
        if options.format == "junit":
            output.raw(junit_xml(report))
        else:
            output.lines(report_lines(report))
    return exit_codes.OK if report.passed else exit_codes.FAILED
