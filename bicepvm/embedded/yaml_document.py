"""Reads a text of YAML once, and finds what is wrong with it whatever resource it belongs to."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bicepvm.embedded.pipeline_structure import Step, Structure
from bicepvm.embedded.plain_yaml import read_plain
from bicepvm.embedded.yaml_nodes import LIST, MAP, PLAIN, Yaml, YamlIssue, misread_plain_scalar

LONGEST_TEXT = 1 << 20


class Reading(NamedTuple):
    root: Yaml | None
    problems: list[YamlIssue]
    steps: list[Step]


def read(text: str, is_pipeline: bool) -> Reading:
    if len(text) > LONGEST_TEXT:
        return Reading(None, [], [])
    return (_read_long if len(text) > 16_384 else _read_short)(text, is_pipeline)


def _read(text: str, is_pipeline: bool) -> Reading:
    root: Yaml | YamlIssue | None = read_plain(text)
    if root is None and text.strip():
        from bicepvm.embedded.yaml_reader import read_any

        root = read_any(text)
    if not isinstance(root, Yaml):
        return Reading(None, [root] if root else [], [])
    structure = Structure()
    if is_pipeline:
        structure.check_pipeline(root)
    else:
        structure.check_route(root)
    lookalikes = () if text.isascii() else _lookalikes(root)
    return Reading(root, [*_key_problems(root), *lookalikes, *structure.problems], structure.steps)


# The editor checks a template on each keystroke, and most of its YAML has not changed.
_read_short = lru_cache(maxsize=1024)(_read)
_read_long = lru_cache(maxsize=16)(_read)


def _lookalikes(root: Yaml) -> Iterator[YamlIssue]:
    pending = [root]
    while pending:
        node = pending.pop()
        pending += node.parts
        if node.kind == PLAIN and (message := misread_plain_scalar(node.text)):
            yield YamlIssue("yaml-syntax", message, node.start, node.end)


def _key_problems(root: Yaml) -> Iterator[YamlIssue]:
    pending = [root]
    while pending:
        node = pending.pop()
        parts = node.parts
        if len(parts) == 2 and parts[0].kind == PLAIN:
            pending.append(parts[1])
            continue
        pending += [each for each in parts if each.parts]
        seen = set()
        for key in node.parts[::2] if node.kind == MAP else ():
            if key.kind in (MAP, LIST):
                message = "YAML reads this as a map inside a key, not as text. Put it in quotes."
                yield YamlIssue("yaml-syntax", message, node.start, key.end)
            elif key.text in seen and key.is_fixed and key.text != "<<":
                message = "This key is given twice in one map. Remove one, or start a new item."
                yield YamlIssue("yaml-duplicate-key", message, key.start, key.end)
            seen.add(key.text)
