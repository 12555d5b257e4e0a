"""A simulation's results as text."""

import json
from collections import Counter
from collections.abc import Iterator

from bicepvm.cli.output import Line
from bicepvm.simulation.results import RunResult, Status, Step
from bicepvm.text import count_of, shorten

NOTICE = "This is a simulation from the vendor's docs, which no DataStream has confirmed."
_STYLES = {"kept": "green", "dropped": "yellow", "failed": "red", "unknown": "magenta"}
_SIGNS = {"added": ("+", "green"), "changed": ("~", "yellow"), "removed": ("-", "red")}
_LONGEST_VALUE = 200
# A loop of calls or a long list makes thousands. JSON has them all.
_MOST_STEPS = 200


def _data(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def step_lines(steps: list[Step], indent: str = "  ") -> Iterator[Line]:
    least = min((each.depth for each in steps), default=0)
    for step in steps[:_MOST_STEPS]:
        margin = indent + "  " * min(step.depth - least, 12)
        title = f"{step.processor} '{step.name}'" if step.name else step.processor
        outcome = "" if step.outcome == "done" else f" {step.outcome}"
        note = f": {step.note}" if step.note else ""
        yield margin, (title, "bold"), (outcome, _STYLES.get(step.outcome, "dim")), note
        for change in step.changes[:_MOST_STEPS]:
            sign, style = _SIGNS[change["change"]]
            value = shorten(_data(change.get("value")), _LONGEST_VALUE)
            yield (
                margin,
                (f"  {sign} {change['field']}", style),
                "" if sign == "-" else f": {value}",
            )
    if len(steps) > _MOST_STEPS:
        yield (f"{indent}… and {len(steps) - _MOST_STEPS:,} more steps",)


def result_lines(number: int, result: RunResult, *, is_journey: bool) -> Iterator[Line]:
    yield ((f"Event {number:,}", "bold"),)
    yield from step_lines(result.steps)
    verdict = (result.status.capitalize(), f"bold {_STYLES[result.status]}")
    if result.reason:
        yield verdict, f": {result.reason.removesuffix('.')}."
    elif is_journey:
        yield verdict, "."
    else:
        yield verdict, f": {_data(result.event)}"
    counts = Counter(each.target for each in result.deliveries)
    for route, target, event in result.deliveries:
        way = f", by route '{route}'" if route else ""
        twice = f" ({counts[target]} times in all)" if counts[target] > 1 else ""
        yield f"  Target '{target}' receives{way}", (twice, "bold red"), f": {_data(event)}"
    yield ()


def summary_lines(counts: Counter[Status]) -> Iterator[Line]:
    tally = ", ".join(f"{counts[each]:,} {each}" for each in Status if counts[each])
    if tally:
        yield (f"{count_of(counts.total(), 'event')}: {tally}.",)
        yield ((NOTICE, "dim"),)
