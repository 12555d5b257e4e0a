"""Checks the YAML of a pipeline or a route: text in, its tree and issues out."""

from functools import lru_cache
from typing import NamedTuple

from bicepvm.embedded.pipeline_structure import Processor, StructureChecker
from bicepvm.embedded.yaml_nodes import YamlIssue, YamlNode
from bicepvm.embedded.yaml_reader import Cause, Unreadable, read_yaml
from bicepvm.embedded.yaml_syntax import explain, misreadings

LONGEST_TEXT = 1 << 20
_LONGEST_SHORT_TEXT = 16_384


class CheckedYaml(NamedTuple):
    """A text's first document. `root` is None if it is empty, not YAML, too long or too deep."""

    root: YamlNode | None
    issues: list[YamlIssue]
    processors: list[Processor]


def check_yaml(text: str, is_pipeline: bool) -> CheckedYaml:
    if len(text) > LONGEST_TEXT or not text.strip():
        return CheckedYaml(None, [], [])
    if len(text) > _LONGEST_SHORT_TEXT:
        return _check_long(text, is_pipeline)
    return _check_short(text, is_pipeline)


def _check(text: str, is_pipeline: bool) -> CheckedYaml:
    roots = read_yaml(text)
    if isinstance(roots, Unreadable):
        issues = [] if roots.cause is Cause.TOO_DEEP else [explain(roots, text)]
        return CheckedYaml(None, issues, [])
    if not roots:
        return CheckedYaml(None, [], [])
    root, structure = roots[0], StructureChecker()
    if is_pipeline:
        structure.check_pipeline(root)
    else:
        structure.check_route(root)
    return CheckedYaml(root, [*misreadings(root), *structure.issues], structure.processors)


# The editor checks a template on each keystroke, and most of its YAML has not changed.
# Few long texts are kept, to bound the memory.
_check_short = lru_cache(maxsize=1024)(_check)
_check_long = lru_cache(maxsize=16)(_check)
