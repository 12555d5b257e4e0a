"""A placeholder such as `__SITE__` that is still in a pipeline as it is deployed."""

import re
from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.yaml_nodes import PLACEHOLDER, YamlIssue, YamlNode
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.text import Span

CODE = warning(
    "unreplaced-placeholder",
    "Placeholder that is never replaced",
    "A word in capitals between double underscores is by custom a placeholder for replace(). This "
    "one would be deployed as it stands.",
    examples.step("set", "field: site", "value: __SITE__"),
    examples.step("set", "field: site", "value: amsterdam"),
)
_MESSAGE = own_words("This looks like a placeholder, but no replace() fills it in.")


def check(context: RuleContext) -> Iterator[Finding]:
    for document in context.documents:
        if document.yaml.root is None or "__" not in document.text:
            continue
        for node in _scalars(document.yaml.root):
            for found in re.compile(PLACEHOLDER).finditer(document.text, node.start, node.end):
                issue = YamlIssue(CODE.id, _MESSAGE, Span(*found.span()))
                yield context.yaml_finding(document, issue)


def _scalars(node: YamlNode) -> Iterator[YamlNode]:
    """Those with a meaning: not a comment, a description, or a script's own constants."""
    if not node.is_collection:
        yield node
    described = [node.get("description"), node.get("script")]
    for each in node.parts:
        if each not in described:
            yield from _scalars(each)
