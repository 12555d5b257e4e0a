"""Checks a pipeline's YAML against the catalogue of processors. No message quotes a value."""

import re
from collections.abc import Collection
from typing import NamedTuple

from bicepvm.catalog.processors import PIPELINE, processor, processor_names
from bicepvm.catalog.settings import Setting
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.embedded.yaml_nodes import LIST, MAP, OPAQUE, PLAIN, STAND_IN, YamlIssue, YamlNode
from bicepvm.text import listing

_MOST_ISSUES = 200
_BOOLEANS = frozenset(("true", "false", "yes", "no", "on", "off", "y", "n"))
_NUMBER = r"[-+]?(0[xob][\da-fA-F_]+|(\d[\d_]*(\.\d*)?|\.\d+)([eE][-+]?\d+)?)"
_KIND_WORDS = {
    "string": "text",
    "number": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a map",
    "any": "any value",
    "processor": "one processor",
    "processors": "a list of processors",
}
_NEEDING_A_PATTERN = ("grok", "dissect", "gsub", "regex_replace", "regex_extract")
# What other log pipelines call our processors and their fields.
_OTHER_NAMES = {
    "convert": ("cast",),
    "date": ("timestamp",),
    "field": ("source", "source_field", "field_name", "from"),
    "geoip": ("geo", "geolocation"),
    "if": ("when", "condition", "where"),
    "integer": ("int32", "int16", "int8"),
    "long": ("int64",),
    "ignore_failure": ("ignore_error", "ignore_errors"),
    "kv": ("key_value",),
    "lowercase": ("lower", "to_lower", "downcase"),
    "on_failure": ("on_error",),
    "override": ("overwrite",),
    "processors": ("steps", "stages"),
    "pattern": ("regex",),
    "regex": ("pattern",),
    "remove": ("delete", "unset", "drop_field", "drop_fields"),
    "separator": ("delimiter",),
    "set": ("add_field", "add_fields", "mutate"),
    "target_field": ("to", "target", "dest", "destination", "new_field", "new_name"),
    "uppercase": ("upper", "to_upper", "upcase"),
}


class Processor(NamedTuple):
    """One use of a known processor."""

    key: YamlNode
    body: YamlNode

    @property
    def name(self) -> str:
        return self.key.text


def kinds_text(field: Setting) -> str:
    """Say in words what a field takes, such as `text or a list`."""
    return listing([_KIND_WORDS.get(each, each) for each in field.kinds.split("|")], "or")


class StructureChecker:
    """Walks one document, and collects its `issues`, its `processors`, and their `lists`."""

    def __init__(self) -> None:
        self.issues: list[YamlIssue] = []
        self.processors: list[Processor] = []
        self.lists: list[list[Processor | None]] = []

    def check_pipeline(self, root: YamlNode) -> None:
        if root.kind == MAP:
            self._check_fields(root, root, PIPELINE, "a pipeline")
        elif not _may_be_anything(root):
            self._report_shape(
                root, "A pipeline is a map, with its processors listed under 'processors:'."
            )

    def check_route(self, root: YamlNode) -> None:
        """Check a route's list of processors. Its other keys are not public."""
        listed = root.get("processors")
        if listed is None or listed.kind != LIST:
            return
        for item in listed.parts:
            if item.kind == MAP:
                self._check_processor(item)

    def _report_shape(self, node: YamlNode, message: str) -> None:
        self.issues.append(YamlIssue("pipeline-shape", own_words(message), node.highlight))

    def _report_unknown(
        self,
        rule: str,
        node: YamlNode,
        problem: Phrase,
        known: Collection[str],
        given: Collection[str] = (),
    ) -> list[str]:
        """Report a name that is not among the known ones, and return those probably meant."""
        if len(self.issues) >= _MOST_ISSUES or not node.is_fixed:
            return []
        matches = close_matches(node.text, known) or _names_meant(node.text, known)
        free = [each for each in matches if each not in given]
        message = Phrase("{problem}{hint:public}", problem=problem, hint=did_you_mean(free))
        nearest = free[0] if free else ""
        self.issues.append(YamlIssue(rule, message, node.highlight, nearest, bool(matches)))
        return matches

    def _check_processor(self, item: YamlNode) -> Processor | None:
        if _may_be_anything(item) or item.get("<<"):
            return None
        if item.kind != MAP or not item.parts:
            self._report_shape(
                item, "A processor is its name and a colon, with its fields indented below."
            )
            return None
        entries = item.entries()
        key, body = next((entry for entry in entries if processor(entry[0].text)), entries[0])
        extra = next((each for each, _ in entries if each.text != key.text), None)
        fields = processor(key.text)
        if extra:
            self._report_shape(
                extra,
                "An item of the list holds one processor. Indent a field further than the "
                "processor's name, and start another processor with '- '.",
            )
        elif fields is None:
            problem = Phrase("{name} is not a known processor.", name=_named(key))
            self._report_unknown("unknown-processor", key, problem, processor_names())
        elif body.kind == MAP or body.is_null:
            self.processors.append(found := Processor(key, body))
            self._check_fields(key, body, fields, f"the {key.text} processor")
            return found
        elif not _may_be_anything(body):
            self._report_shape(
                key, f"The {key.text} processor takes a map of fields, indented below it."
            )
        return None

    def _check_fields(self, head: YamlNode, body: YamlNode, holder: Setting, owner: str) -> None:
        """Check the map `body` against `holder`. A missing field is reported at `head`."""
        written = {key.text for key in body.parts[::2]}
        given = set(written)
        for key, value in body.entries():
            if field := holder.members.get(key.text):
                self._check_value(key, value, field, owner)
            elif key.text == "<<" or not key.is_fixed:
                given.update(holder.members)
            elif value.kind == MAP and processor(key.text) and not holder.is_open:
                self._report_shape(
                    key,
                    f"'{key.text}' is a processor, not a field of {owner}. "
                    "Make it an item of a list of processors, with '- '.",
                )
            elif not holder.is_open:
                known = [k for k, each in holder.members.items() if each.suggest]
                wording = "{name} is not a known field of {owner:public}."
                problem = Phrase(wording, name=_named(key), owner=owner)
                rule = "unknown-processor-field"
                given.update(self._report_unknown(rule, key, problem, known, written))
        missing = [
            f"'{k}'" for k, each in holder.members.items() if each.required and k not in given
        ]
        if missing:
            message = f"Add {listing(missing)}, which {owner} is documented to need."
            # The docs call too much required, but these can do nothing with a field alone.
            is_likely = head.text in _NEEDING_A_PATTERN and given == {"field"}
            rule = "missing-processor-field"
            self.issues.append(YamlIssue(rule, own_words(message), head.highlight, "", is_likely))

    def _check_value(self, key: YamlNode, value: YamlNode, field: Setting, owner: str) -> None:
        if _may_be_anything(value):
            return
        if field.kinds == "processors" and value.kind != LIST:
            self._report_shape(key, f"'{key.text}' takes a list. Start each processor with '- '.")
        elif field.kinds in ("processor", "processors"):
            self.lists.append([self._check_processor(item) for item in value.as_list()])
        elif not _fits(value, field.kinds):
            # Braces around a key are an unquoted template, which is reported as such.
            if not any(each.kind == MAP for each, _ in value.entries()):
                at = key if value.is_collection else value
                message = f"'{key.text}' of {owner} takes {kinds_text(field)}."
                self.issues.append(YamlIssue("processor-value", own_words(message), at.highlight))
        elif field.members:
            for item in value.as_list():
                if item.kind == MAP:
                    self._check_fields(item, item, field, f"'{key.text}' of {owner}")
        elif field.values:
            allowed = [str(each) for each in field.values]
            for item in value.as_list():
                if item.text and item.text.lower() not in map(str.lower, allowed):
                    problem = own_words(f"'{key.text}' of {owner} takes {listing(allowed, 'or')}.")
                    self._report_unknown("processor-value", item, problem, allowed)


def _named(key: YamlNode) -> str:
    """Quote a key only if it is a plain word: any other may be a secret that lost its key."""
    return f"'{key.text}'" if re.fullmatch(r"[A-Za-z_-]{1,40}\d?", key.text) else "This"


def _may_be_anything(node: YamlNode) -> bool:
    return node.kind == OPAQUE or node.is_null or (node.kind == PLAIN and STAND_IN in node.text)


def _fits(value: YamlNode, kind: str) -> bool:
    if "|" in kind:
        return any(_fits(value, each) for each in kind.split("|"))
    if kind == "any":
        return True
    if value.is_collection or kind in ("object", "array"):
        return (value.kind, kind) in ((MAP, "object"), (LIST, "array"))
    if kind == "string" or not value.is_fixed:
        return True
    if kind == "bool":
        return value.kind == PLAIN and value.text.lower() in _BOOLEANS
    return re.fullmatch(_NUMBER, value.text) is not None


def _names_meant(word: str, known: Collection[str]) -> list[str]:
    """Return our names for another product's: `remove` for `delete`, `json` for `parse_json`."""
    word = word.lower()
    core = word.removeprefix("parse_").removeprefix("decode_")
    for suffix in ("_parser", "_parse", "_fields", "_field"):
        core = core.removesuffix(suffix)
    called = [each for each, names in _OTHER_NAMES.items() if word in names and each in known]
    return called or ([core] if core != word and core in known else [])
