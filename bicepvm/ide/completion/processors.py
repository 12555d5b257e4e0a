"""Processors, their fields and their values, inside a pipeline's YAML."""

from collections.abc import Iterator

from bicepvm.catalog.processors import processor_names
from bicepvm.embedded.pipeline_structure import kinds_text
from bicepvm.ide.completion.item import BEST, FITTING, CompletionItem
from bicepvm.ide.pipeline_yaml import YamlPlace, describe


def yaml_items(at: YamlPlace, text: str) -> Iterator[CompletionItem]:
    """A field's values, the processors, or the fields that are not written yet."""
    has_colon = text.startswith(":", at.word.end)
    if at.key:
        if field := at.holder.members.get(at.key):
            values = field.values or (["true", "false"] if field.kinds == "bool" else [])
            yield from (CompletionItem(str(each), "EnumMember", BEST) for each in values)
    elif at.takes_processor:
        dash = "- " if at.holder.kinds == "processors" and not at.has_dash else ""
        for name in processor_names():
            snippet = "" if has_colon else f"{dash}{name}:"
            yield CompletionItem(
                name, "Function", BEST, snippet, "processor", describe(at.holder, name)
            )
    else:
        for name, field in at.holder.members.items():
            if field.suggest and name not in at.siblings:
                yield CompletionItem(
                    name,
                    "Property",
                    BEST if field.required else FITTING,
                    "" if has_colon else f"{name}: ",
                    kinds_text(field),
                    describe(at.holder, name),
                    retrigger=bool(field.values) and not has_colon,
                )
