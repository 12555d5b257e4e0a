"""A device is assigned to both a dataset and a profile."""

from collections.abc import Hashable, Iterator

from bicepvm.analysis.links import links_of, pointee
from bicepvm.catalog.resource_types import DATASETS, PROFILES
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.evaluate.instances import Instance
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext


def _example(of_dataset: str) -> str:
    profile = "properties: { datasetIds: [logons.id], deviceIds: [dc1.id] }"
    return (
        examples.existing("dc1", "devices")
        + examples.resource(
            "logons", "datasets", "name: 'logons'", f"properties: {{ {of_dataset} }}"
        )
        + examples.resource("servers", "profiles", "name: 'servers'", profile)
    )


CODE = warning(
    "dataset-and-profile",
    "Device in both a dataset and a profile",
    "Assigning a device to a profile takes it out of its datasets, and the other way round. Each "
    "deployment would undo one of the two assignments. Put the dataset in the profile instead.",
    _example("type: 'windows', deviceIds: [dc1.id]"),
    _example("type: 'windows'"),
)
_BOTH = CODE.message(
    "{when:public}This device is also in the {noun:public} '{other:public}', and can be in "
    "datasets or in profiles, not both. Remove it from one."
)


def check(context: RuleContext) -> Iterator[Finding]:
    for when, groups in context.deployments(DATASETS, PROFILES):
        assigned: dict[Hashable, Instance] = {}
        for group in groups:
            for link in links_of(group, "deviceIds"):
                device = pointee(link.value)
                first = group if device is None else assigned.setdefault(device, group)
                if first.type is not group.type and context.deploy_together(first, group):
                    node = context.value_node(group, link.path)
                    yield _BOTH.at(node, when=when, noun=first.type.noun, other=first.label)
