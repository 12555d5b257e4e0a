"""Holds a pipeline's YAML against the catalogue of processors. No message quotes a value."""

import re
from collections.abc import Collection
from typing import NamedTuple

from bicepvm.catalog.processors import PIPELINE, processor, processor_names
from bicepvm.catalog.settings import Setting
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.embedded.processor_aliases import names_meant
from bicepvm.embedded.yaml_nodes import LIST, MAP, OPAQUE, PLAIN, STAND_IN, Yaml, YamlIssue
from bicepvm.text import listing

_MOST_PROBLEMS = 200
_BOOLEANS = frozenset(("true", "false", "yes", "no", "on", "off", "y", "n"))
_NUMBER = r"[-+]?(0[xob][\da-fA-F_]+|(\d[\d_]*(\.\d*)?|\.\d+)([eE][-+]?\d+)?)"
KIND_WORDS = {
    "string": "text",
    "number": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a map",
    "any": "any value",
    "processor": "one processor",
    "processors": "a list of processors",
}


class Step(NamedTuple):
    """One use of a known processor."""

    name: str
    body: Yaml


def kinds_text(field: Setting) -> str:
    return listing([KIND_WORDS.get(each, each) for each in field.kinds.split("|")], "or")


class Structure:
    def __init__(self) -> None:
        self.problems: list[YamlIssue] = []
        self.steps: list[Step] = []

    def check_pipeline(self, root: Yaml) -> None:
        if root.kind == MAP:
            self._fields(root, root, PIPELINE, "a pipeline")
        elif not _is_open(root):
            self._shape(
                root, "A pipeline is a map, with its processors listed under 'processors:'."
            )

    def check_route(self, root: Yaml) -> None:
        """A route's keys are not public, so only a list of processors in it is checked."""
        found = root.get("processors") if root.kind == MAP else None
        for item in found.parts if found and found.kind == LIST else ():
            if item.kind == MAP:
                self._processor(item)

    def _shape(self, node: Yaml, message: str) -> None:
        self.problems.append(YamlIssue("pipeline-shape", message, node.start, node.end))

    def _unknown(self, rule: str, node: Yaml, message: str, known: Collection[str]) -> list[str]:
        if len(self.problems) >= _MOST_PROBLEMS or not node.is_fixed:
            return []
        matches = close_matches(node.text, known) or names_meant(node.text, known)
        message += did_you_mean(matches)
        better = matches[0] if matches else ""
        self.problems.append(YamlIssue(rule, message, node.start, node.end, better, bool(matches)))
        return matches

    def _processor(self, item: Yaml) -> None:
        if _is_open(item) or item.get("<<"):
            return
        if item.kind != MAP or not item.parts:
            self._shape(
                item, "A processor is its name and a colon, with its fields indented below."
            )
            return
        key, body, extra = item.parts[0], item.parts[1], None
        if len(item.parts) > 2:
            key, body = next((e for e in item.entries() if processor(e[0].text)), (key, body))
            extra = next((each for each in item.parts[::2] if each.text != key.text), None)
        fields = processor(key.text)
        if extra:
            self._shape(
                extra,
                "An item of the list holds one processor. Indent a field further than the "
                "processor's name, and start another processor with '- '.",
            )
        elif fields is None:
            message = f"{_named(key)} is not a known processor."
            self._unknown("unknown-processor", key, message, processor_names())
        elif body.kind == MAP or body.is_null:
            self.steps.append(Step(key.text, body))
            self._fields(key, body, fields, f"the {key.text} processor")
        elif not _is_open(body):
            self._shape(key, f"The {key.text} processor takes a map of fields, indented below it.")

    def _fields(self, head: Yaml, body: Yaml, holder: Setting, owner: str) -> None:
        given = {key.text for key in body.parts[::2]}
        for key, value in body.entries():
            if field := holder.members.get(key.text):
                self._value(key, value, field, owner)
            elif key.text == "<<" or not key.is_fixed:
                given.update(holder.members)
            elif value.kind == MAP and processor(key.text) and not holder.is_open:
                self._shape(
                    key,
                    f"'{key.text}' is a processor, not a field of {owner}. "
                    "Make it an item of a list of processors, with '- '.",
                )
            elif not holder.is_open:
                known = [k for k, each in holder.members.items() if each.suggest]
                message = f"{_named(key)} is not a known field of {owner}."
                given.update(self._unknown("unknown-processor-field", key, message, known))
        missing = [
            f"'{k}'" for k, each in holder.members.items() if each.required and k not in given
        ]
        if missing:
            message = f"Add {listing(missing)}, which {owner} is documented to need."
            rule = "missing-processor-field"
            self.problems.append(YamlIssue(rule, message, head.start, head.end, is_likely=False))

    def _value(self, key: Yaml, value: Yaml, field: Setting, owner: str) -> None:
        if _is_open(value):
            return
        if field.kinds == "processors" and value.kind != LIST:
            self._shape(key, f"'{key.text}' takes a list. Start each processor with '- '.")
        elif field.kinds in ("processor", "processors"):
            for item in value.parts if value.kind == LIST else [value]:
                self._processor(item)
        elif not _fits(value, field.kinds):
            # Braces around a key are an unquoted template, which is reported as such.
            if not any(each.kind == MAP for each, _ in value.entries()):
                at = key if value.kind in (MAP, LIST) else value
                message = f"'{key.text}' of {owner} takes {kinds_text(field)}."
                self.problems.append(YamlIssue("processor-value", message, at.start, at.end))
        elif field.members:
            for item in value.parts if value.kind == LIST else [value]:
                if item.kind == MAP:
                    self._fields(item, item, field, f"'{key.text}' of {owner}")
        elif field.values:
            allowed = [str(each) for each in field.values]
            for item in value.parts if value.kind == LIST else [value]:
                if item.text and item.text.lower() not in map(str.lower, allowed):
                    message = f"'{key.text}' of {owner} takes {listing(allowed, 'or')}."
                    self._unknown("processor-value", item, message, allowed)


def _named(key: Yaml) -> str:
    return f"'{key.text}'" if re.fullmatch(r"[A-Za-z_-]{1,40}\d?", key.text) else "This"


def _is_open(node: Yaml) -> bool:
    """Whether it may stand for anything."""
    return node.kind == OPAQUE or node.is_null or (node.kind == PLAIN and STAND_IN in node.text)


def _fits(value: Yaml, kind: str) -> bool:
    if "|" in kind:
        return any(_fits(value, each) for each in kind.split("|"))
    if kind == "any":
        return True
    if value.kind in (MAP, LIST) or kind in ("object", "array"):
        return (value.kind, kind) in ((MAP, "object"), (LIST, "array"))
    if kind == "string" or not value.is_fixed:
        return True
    if kind == "bool":
        return value.kind == PLAIN and value.text.lower() in _BOOLEANS
    return re.fullmatch(_NUMBER, value.text) is not None
