"""Finds and masks the credentials that are written into a pipeline's YAML."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.catalog.processors import processor, secret_fields
from bicepvm.catalog.secret_names import looks_secret
from bicepvm.embedded.yaml_nodes import LIST, YamlNode
from bicepvm.embedded.yaml_reader import Unreadable, read_yaml
from bicepvm.model.plain import Plain
from bicepvm.model.values import HIDDEN_TEXT
from bicepvm.text import Span

# Saves reading the many texts that cannot hold one.
_LIKE_A_SECRET = r"(?i)(?:key|token|secret|passw\w+|phrase|authorization|credentials)[\"']?[ \t]*:"
_ENTRY = r"(?<![\w-])([\w-]{1,40})[\"']?[ \t]*:[ \t]*([^\r\n]*)"


class YamlSecret(NamedTuple):
    """A credential's place. `field` is set where the catalogue is sure that it is one."""

    span: Span
    field: str = ""


def secrets_in_tree(root: YamlNode) -> Iterator[YamlSecret]:
    """The values of processors' secret fields, and of other keys that are named like a secret."""
    pending = [("", root)]
    while pending:
        owner, node = pending.pop()
        if node.kind == LIST:
            pending += [("", item) for item in node.parts]
        holder = processor(owner)
        for key, written in node.entries():
            value = written.anchored or written
            field = holder.members.get(key.text) if holder else None
            if written.is_collection:
                pending.append((key.text, written))
            elif not value.is_fixed or value.is_null or value.text in ("", HIDDEN_TEXT):
                continue
            elif field is not None and field.secret:
                yield YamlSecret(Span(value.start, value.end), f"'{key.text}' of {owner}")
            elif field is None and _is_secret_name(key.text):
                yield YamlSecret(Span(value.start, value.end))


def _is_secret_name(key: str) -> bool:
    return key in secret_fields() or looks_secret(key)


def find_secrets(text: str) -> list[YamlSecret]:
    """The credentials in a text, in order. One without processors has none."""
    if "processors" not in text or not re.search(_LIKE_A_SECRET, text):
        return []
    roots = read_yaml(text)
    if isinstance(roots, Unreadable):
        return list(_secrets_by_line(text))
    return sorted({each for root in roots for each in secrets_in_tree(root)})


def _secrets_by_line(text: str) -> Iterator[YamlSecret]:
    """In text that is not YAML, the rest of the line after each key that is named like a secret."""
    position, entries = 0, re.compile(_ENTRY)
    while entry := entries.search(text, position):
        position = entry.start(2)
        if _is_secret_name(entry[1]) and entry[2]:
            position = entry.end()
            yield YamlSecret(Span(*entry.span(2)))


def without_yaml_secrets(data: Plain) -> Plain:
    """The data with *** for the credentials in each pipeline that it holds as text."""
    if isinstance(data, list):
        return [without_yaml_secrets(each) for each in data]
    if isinstance(data, dict):
        return {key: without_yaml_secrets(each) for key, each in data.items()}
    if not isinstance(data, str):
        return data
    pieces, position = [], 0
    for (start, end), _ in find_secrets(data):
        if start >= position:
            # The anchor and the quotes keep it valid YAML.
            anchor = re.compile(r"&\S+ ").match(data, start, end)
            pieces += [data[position : anchor.end() if anchor else start], f"'{HIDDEN_TEXT}'"]
            position = start + len(data[start:end].rstrip())
    return "".join([*pieces, data[position:]])
