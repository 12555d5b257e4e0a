"""A pipeline's YAML gives another name than its resource."""

import re
from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext

CODE = warning(
    "pipeline-name",
    "The YAML names another pipeline",
    "The 'name:' in a pipeline's YAML is the pipeline's own. One that differs from the resource's "
    "name is usually left over from a copy or a renaming.",
    examples.pipeline("name: cleanup\nprocessors: []"),
    examples.pipeline("name: tidy\nprocessors: []"),
)


def check(context: RuleContext) -> Iterator[Finding]:
    for document in context.documents:
        root, name = document.yaml.root, document.instance.name
        written = root.get("name") if root and document.key == "content" else None
        if written is None or not written.is_fixed or written.is_null or not isinstance(name, str):
            continue
        if written.text != name and re.fullmatch(r"[\w-]{1,200}", name):
            wording = "The resource is named {name}, but its YAML gives another name."
            message = Phrase(wording, name=f"'{name}'")
            replacement = "" if document.instance.symbol.loop else name
            issue = YamlIssue(CODE.id, message, written.highlight, replacement)
            yield context.yaml_finding(document, issue)
