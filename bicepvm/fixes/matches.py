"""Takes each of the close matches that a finding's message suggests."""

from collections.abc import Iterator

from bicepvm.diagnostics.evaluation_codes import NO_PROPERTY, VM032
from bicepvm.diagnostics.finding import Finding, Fix, replacement
from bicepvm.diagnostics.spelling import suggested_matches
from bicepvm.fixes.context import FixContext
from bicepvm.model.strings import is_identifier, quote
from bicepvm.syntax import tree


def close_matches_for(finding: Finding, context: FixContext) -> Iterator[Fix]:
    matches = suggested_matches(finding.phrase)
    if not matches:
        return
    if finding.code == VM032.id:
        if context.is_parameter_file:
            yield from (replacement(finding, m) for m in matches if m not in context.bindings.scope)
    elif step := _misspelt_step(finding, context):
        yield from (_read(step, each) for each in matches)
    elif finding.fix is not None and len(finding.fix.edits) == 1:
        (edit,) = finding.fix.edits
        if (edit.start, edit.end) == (finding.start, finding.end) and matches[0] in edit.text:
            yield from (replacement(edit, edit.text.replace(matches[0], m)) for m in matches[1:])


def _misspelt_step(finding: Finding, context: FixContext) -> tree.Step | None:
    """The step of an access that reads the property which the finding says is missing."""
    cause = finding.phrase.find(NO_PROPERTY)
    if cause is None:
        return None
    path = context.path_to(finding)
    access = next((each for each in reversed(path) if isinstance(each, tree.Access)), None)
    if access is None:
        return None
    for step in access.steps:
        key = step.property_name
        if key is not None and quote(key) == cause.fields["key"]:
            return step
    return None


def _read(step: tree.Step, key: str) -> Fix:
    """The fix that makes a step read this key."""
    assert step.key is not None
    if step.operator == "." and not is_identifier(key):
        return replacement(step, f"[?{quote(key)}]" if step.safe else f"[{quote(key)}]")
    return replacement(step.key, key if step.operator == "." else quote(key))
