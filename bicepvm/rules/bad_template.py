"""A `{{ }}` tag that is malformed."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import language_issues

CODE = warning(
    "bad-template",
    "Mistake in a {{ }} template",
    "A tag or a block is not closed, a tag is empty, a path has an empty part, or a target's "
    "variable or IngestPipeline is misspelt.",
    examples.step("set", "field: note", "value: 'from {{source.ip}'"),
    examples.step("set", "field: note", "value: 'from {{source.ip}}'"),
)
check = language_issues(CODE)
