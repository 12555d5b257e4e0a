"""A YAML document as data, with scalars typed by YAML 1.2: `no` and `12:30` are text."""

import re
from collections.abc import Callable
from typing import Any

from bicepvm import limits
from bicepvm.embedded.yaml_nodes import LIST, MAP, PLAIN, YamlNode
from bicepvm.embedded.yaml_reader import Unreadable, read_yaml
from bicepvm.model.budget import EvaluationError
from bicepvm.model.plain import Plain

_BOOLS = {"true": True, "false": False}
_INTEGER = r"[-+]?[0-9][0-9_]{0,30}|0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22}"
_DECIMAL = r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]{1,2})?"


def parse_yaml(text: str, scalar: Callable[[YamlNode], Any] | None = None) -> Any:
    """Raises `EvaluationError`, which quotes none of the text. `scalar` replaces `scalar_of`."""
    documents = read_yaml(text)
    if isinstance(documents, Unreadable):
        line = text.count("\n", 0, documents.span.start) + 1
        raise EvaluationError(
            f"Line {line} is not valid: {documents.reason or 'it cannot be read'}."
        )
    if len(documents) > 1:
        raise EvaluationError("It has several documents, and only one can be loaded.")
    return data_of(documents[0], scalar or scalar_of) if documents else None


def data_of(root: YamlNode, scalar: Callable[[YamlNode], Any]) -> Any:
    """With its aliases expanded, up to the limits on values. Raises `EvaluationError`."""
    left = limits.VALUE_ITEMS

    def data(node: YamlNode, depth: int) -> Any:
        nonlocal left
        left -= 1
        if left < 0 or depth > limits.VALUE_DEPTH:
            raise EvaluationError("With its aliases expanded, it is too large or too deep.")
        node = node.anchored or node
        if node.kind == LIST:
            return [data(each, depth + 1) for each in node.parts]
        if node.kind != MAP:
            return scalar(node)
        merged: dict[str, Plain] = {}
        own: dict[str, Plain] = {}
        for key, value in node.entries():
            item = data(value, depth + 1)
            if key.text != "<<" or key.kind != PLAIN:
                own[key.text] = item
                continue
            for each in item if isinstance(item, list) else [item]:
                merged = (each if isinstance(each, dict) else {}) | merged
        return merged | own

    return data(root, 0)


def scalar_of(node: YamlNode) -> Plain:
    text = node.text
    if node.kind != PLAIN:
        return text
    if node.is_null:
        return None
    if text in (text.lower(), text.upper(), text.title()) and text.lower() in _BOOLS:
        return _BOOLS[text.lower()]
    if re.fullmatch(_INTEGER, text):
        return int(text.replace("_", ""), 0 if text[:2] in ("0x", "0o") else 10)
    return float(text) if re.fullmatch(_DECIMAL, text) else text
