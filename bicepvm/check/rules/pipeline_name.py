import re
from collections.abc import Iterator

from bicepvm.check.pipelines.documents import documents, finding
from bicepvm.check.pipelines.examples import pipeline
from bicepvm.check.pipelines.nodes import Problem
from bicepvm.check.rules.rule import Rule, Survey
from bicepvm.diagnostics.finding import Finding, warning

CODE = warning(
    "pipeline-name",
    "The YAML names another pipeline",
    "The 'name:' in a pipeline's YAML is the pipeline's own. One that differs from the resource's "
    "name is usually left over from a copy or a renaming.",
    pipeline("name: cleanup\nprocessors: []"),
    pipeline("name: tidy\nprocessors: []"),
)


def check(survey: Survey) -> Iterator[Finding]:
    for document in documents(survey):
        root, name = document.reading.root, document.instance.name
        written = root.get("name") if root and document.key == "content" else None
        if written is None or not written.is_fixed or written.is_null or not isinstance(name, str):
            continue
        if written.text != name and re.fullmatch(r"[\w-]{1,200}", name):
            message = f"The resource is named '{name}', but its YAML gives another name."
            better = "" if document.instance.symbol.loop else name
            problem = Problem(CODE.id, message, written.start, written.end, better)
            yield finding(survey, document, problem)


RULE = Rule(CODE, check)
