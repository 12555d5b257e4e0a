"""Checks a list of processors as a whole: steps that never run, and fields that are gone."""

from collections.abc import Iterator

from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.pipeline_structure import Processor
from bicepvm.embedded.yaml_nodes import YamlIssue, YamlNode

_ONLY_DESCRIBING = ("description", "tag")
# These fail without their `field`.
_READING = (
    *("convert", "csv", "date", "dissect", "grok", "gsub", "join", "json", "kv", "lowercase"),
    *("regex_extract", "regex_filter", "regex_replace", "rename", "split", "syslog", "trim"),
    "uppercase",
)
# These write no field but one that their settings name.
_PREDICTABLE = (
    *("append", "convert", "drop", "gsub", "join", "lowercase", "regex_replace", "remove"),
    *("rename", "set", "split", "trim", "uppercase"),
)
_FORGIVING = ("if", "ignore_missing", "ignore_failure", "on_failure", "<<")


def flow_issues(steps: list[Processor | None]) -> Iterator[YamlIssue]:
    """A step is None if it cannot be read."""
    removed: set[str] = set()
    for at, step in enumerate(steps):
        if step is None:
            removed.clear()
            continue
        keys = {key.text for key, _ in step.body.entries()}
        if step.name == "drop" and keys <= set(_ONLY_DESCRIBING) and steps[at + 1 :]:
            message = (
                "This drop has no 'if', so every event is lost and the steps after it never run."
            )
            yield YamlIssue("unreachable-step", own_words(message), step.key.highlight)
            return
        field = step.body.get("field")
        is_needed = step.name in _READING and keys.isdisjoint(_FORGIVING)
        if field and is_needed and not removed.isdisjoint(_with_parents(field.text)):
            message = "An earlier step removes this field, so this one fails and the event is lost."
            yield YamlIssue("removed-field", own_words(message), field.highlight)
        removed = _still_removed(removed, step)
        if (
            step.name == "remove"
            and field
            and keys <= {"field", "ignore_missing", *_ONLY_DESCRIBING}
        ):
            removed.update(each.text for each in field.as_list() if each.is_fixed)


def _with_parents(path: str) -> list[str]:
    parts = path.split(".")[:100]
    return [".".join(parts[: at + 1]) for at in range(len(parts))]


def _still_removed(removed: set[str], step: Processor) -> set[str]:
    """Without each field that the step may write again."""
    if not removed or step.name == "remove":
        return removed
    scalars = list(_scalars(step.body))
    has_handler = step.body.get("on_failure") or step.body.get("on_success")
    if step.name not in _PREDICTABLE or has_handler or not all(e.is_fixed for e in scalars):
        return set()
    roots = {each.text.partition(".")[0] for each in scalars}
    return {each for each in removed if each.partition(".")[0] not in roots}


def _scalars(node: YamlNode) -> Iterator[YamlNode]:
    if not node.is_collection:
        yield node
    for each in node.parts:
        yield from _scalars(each)
