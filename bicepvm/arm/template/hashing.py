"""A template's hash, which ignores its spacing and its case."""

import json

from bicepvm.functions.hashes import murmur64
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import upper
from bicepvm.model.values import Object


def minified(template: Object) -> str:
    return upper(json.dumps(to_plain(template), ensure_ascii=False, separators=(",", ":")))


def template_hash(text: str) -> str:
    """The hash of a `minified` template."""
    return str(murmur64(text.encode()))
