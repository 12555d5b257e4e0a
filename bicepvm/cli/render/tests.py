"""The results of tests as text and as JUnit's XML."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from xml.etree import ElementTree

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.cli.output import Line, plain_text, printable
from bicepvm.cli.render.deltas import delta_lines
from bicepvm.cli.render.runs import NOTICE, result_lines
from bicepvm.deploy.reports import DeltaKind
from bicepvm.testing.results import Report, Result, Verdict
from bicepvm.text import count_of

_STYLES = {Verdict.PASSED: "green", Verdict.FAILED: "bold red", Verdict.UNKNOWN: "bold magenta"}
_CHANGES = {
    DeltaKind.ADD: ("+", "green", "is new"),
    DeltaKind.REMOVE: ("-", "red", "is gone"),
    DeltaKind.CHANGE: ("~", "yellow", "differs"),
}
_MOST_RUNS = 3


def _explanation(result: Result) -> Iterator[Line]:
    yield from ((each,) for each in result.message.splitlines())
    for written, value in result.operands:
        yield f"  {written}", (" = ", "dim"), value
    for number, run in enumerate(result.runs[:_MOST_RUNS], 1):
        yield from filter(None, result_lines(number, run, is_journey=bool(run.deliveries)))
    for kind, type_name, name, deltas in result.changes:
        sign, style, verb = _CHANGES[kind]
        known = RESOURCE_TYPES.get(type_name)
        yield (f"  {sign} ", style), f"{known.noun} '{name}' {verb}" if known else f"{name} differ"
        yield from delta_lines(deltas, type_name)


def full_message(result: Result) -> str:
    return "\n".join(map(plain_text, _explanation(result)))


def report_lines(report: Report) -> Iterator[Line]:
    for each in report.results:
        place = (f"  {each.file}:{each.line}", "dim")
        yield (f"{each.status:8}", _STYLES[each.status]), each.name, place
        yield from (("    ", *line) for line in _explanation(each))
    if report.unreached:
        yield ()
        yield (f"No test has run {count_of(len(report.unreached), 'processor')}:",)
    for (template, pipeline), steps in groupby(report.unreached, lambda each: each[:2]):
        listed = ", ".join(f"{each.processor} (step {each.position})" for each in steps)
        yield f"  {pipeline} ", (f"in {template}", "dim"), f": {listed}"
    counts = Counter(each.status for each in report.results)
    yield ()
    yield (", ".join(f"{counts[each]:,} {each}" for each in Verdict if counts[each]) + ".",)
    if any(each.runs for each in report.results):
        yield ((NOTICE, "dim"),)


def junit_xml(report: Report) -> str:
    """A result that is unknown is an error, as a skipped one would not fail the job."""
    root = ElementTree.Element("testsuites", _counts(report.results))
    for file, group in groupby(report.results, lambda each: each.file):
        results, name = list(group), _xml_text(file)
        suite = ElementTree.SubElement(root, "testsuite", {"name": name, **_counts(results)})
        for each in results:
            about = {
                "name": _xml_text(each.name),
                "classname": name,
                "file": name,
                "line": str(each.line),
            }
            case = ElementTree.SubElement(suite, "testcase", about)
            if each.status is not Verdict.PASSED:
                tag = "failure" if each.status is Verdict.FAILED else "error"
                message = _xml_text(each.message.partition("\n")[0])
                ElementTree.SubElement(case, tag, message=message).text = _xml_text(
                    full_message(each)
                )
    ElementTree.indent(root)
    return str(ElementTree.tostring(root, "us-ascii", xml_declaration=True), "ascii") + "\n"


def _counts(results: list[Result]) -> dict[str, str]:
    counts = Counter(each.status for each in results)
    failures, errors = str(counts[Verdict.FAILED]), str(counts[Verdict.UNKNOWN])
    return {"tests": str(len(results)), "failures": failures, "errors": errors}


def _xml_text(text: str) -> str:
    """Without the characters that XML cannot hold."""
    lines = text.replace("\ufffe", "?").replace("\uffff", "?").split("\n")
    return "\n".join(map(printable, lines))
