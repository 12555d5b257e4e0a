"""The steps of staging a pipeline do not wait for each other."""

from collections.abc import Hashable, Iterator

from bicepvm.analysis.links import name_key
from bicepvm.analysis.resource_checks import known_properties
from bicepvm.binding.symbols import Resource
from bicepvm.catalog.resource_types import PIPELINES, STAGINGS, SYNCS
from bicepvm.diagnostics.finding import Finding, Fix, warning
from bicepvm.evaluate.instances import Instance
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.edits import depends_on_addition
from bicepvm.rules.support.guards import reached_from


def _example(*more: str) -> str:
    trial = ("name: 'web'", "properties: { stage: 'staging', title: 'Web logs' }", *more)
    return (
        examples.existing("web", "pipelines")
        + examples.resource("clone", "pipelines/stagings", "parent: web", "name: 'staging'")
        + examples.resource("trial", "pipelines", *trial)
    )


CODE = warning(
    "staging-order",
    "Staging steps in no fixed order",
    "The clone must be there before it is written, and written before it is synced. These steps "
    "share only the pipeline's name, which makes none of them wait: that takes `dependsOn`.",
    _example(),
    _example("dependsOn: [clone]"),
)
_EARLY_WRITE = CODE.message(
    "'{waiting:public}' may write the staging clone before '{awaited:public}' has made it. "
    "Add '{awaited:public}' to its dependsOn."
)
_EARLY_SYNC = CODE.message(
    "'{waiting:public}' may sync the staging clone before '{awaited:public}' has written it. "
    "Add '{awaited:public}' to its dependsOn."
)


def check(context: RuleContext) -> Iterator[Finding]:
    if not any(each.resource_type is STAGINGS for each in context.bindings.resources):
        return
    pairs: dict[tuple[Resource, Resource], Instance] = {}
    for _, instances in context.deployments(PIPELINES, STAGINGS, SYNCS):
        writes = {_pipeline_of(each): each for each in instances if _writes_clone(each)}
        for step in instances:
            pipeline = None if step.type is PIPELINES else _pipeline_of(step)
            write = None if pipeline is None else writes.get(pipeline)
            if write is not None and context.deploy_together(write, step):
                waiting, awaited = (write, step) if step.type is STAGINGS else (step, write)
                pairs.setdefault((waiting.symbol, awaited.symbol), waiting)
    for (late, early), instance in pairs.items():
        if early not in reached_from([late]):
            yield (_EARLY_SYNC if instance.type is SYNCS else _EARLY_WRITE).at(
                context.origin(instance, "name").value,
                waiting=late.label,
                awaited=early.label,
                fix=_waiting_for(context.text, late, early),
            )


def _writes_clone(instance: Instance) -> bool:
    properties = known_properties(instance) if instance.type is PIPELINES else None
    return properties is not None and properties.get("stage") == "staging"


def _pipeline_of(instance: Instance) -> Hashable | None:
    while isinstance(instance.parent, Instance):
        instance = instance.parent
    return name_key(instance) if instance.type is PIPELINES else None


def _waiting_for(text: str, late: Resource, early: Resource) -> Fix | None:
    if late.body is None or not late.body.properties or late in reached_from([early]):
        return None
    edit = depends_on_addition(text, late, early, late.body.properties[-1])
    return Fix(f"Wait for {early.label}", (edit,)) if edit else None
