"""Pipelines that call each other, or themselves, without a condition."""

from collections.abc import Iterator

from bicepvm import graphs
from bicepvm.catalog.resource_types import PIPELINES
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.evaluate.instances import Instance
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.pipeline_calls import Call, calls

CODE = warning(
    "call-cycle",
    "Pipelines call each other without end",
    "The call leads back to this pipeline, and no step on the way has an 'if' or could leave it. "
    "The product does not detect that.",
    examples.step("pipeline", "name: tidy"),
    examples.step("pipeline", "name: tidy", "if: nested != nil"),
)
_MESSAGE = own_words("This call leads back to this pipeline, with no condition to end that.")
_LEAVING = ("drop", "final", "return", "continue", "go_to", "regex_filter", "fail")


def check(context: RuleContext) -> Iterator[Finding]:
    certain: dict[Instance, list[Call]] = {}
    for call in calls(context):
        if call.type is PIPELINES and call.name in call.declared and _is_always_made(call):
            certain.setdefault(call.document.instance, []).append(call)

    def called_by(caller: Instance) -> list[Instance]:
        return [each.declared[each.name] for each in certain.get(caller, ())]

    for members in map(set, graphs.components(certain, called_by)):
        for call in (each for member in members for each in certain.get(member, ())):
            if call.declared[call.name] in members:
                yield context.yaml_finding(call.document, YamlIssue(CODE.id, _MESSAGE, call.span))


def _is_always_made(call: Call) -> bool:
    yaml, step = call.document.yaml, call.processor
    listed = yaml.root.get("processors") if yaml.root and not yaml.root.get("if") else None
    is_at_top = listed is not None and any(step.key in each.parts for each in listed.parts)
    earlier = (each for each in yaml.processors if each.key.start < step.key.start)
    return is_at_top and not step.body.get("if") and all(e.name not in _LEAVING for e in earlier)
