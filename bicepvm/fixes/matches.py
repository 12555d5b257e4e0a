"""Takes each of the close matches that a finding's message suggests."""

from collections.abc import Iterator

from bicepvm.diagnostics.evaluation_codes import VM032
from bicepvm.diagnostics.finding import Edit, Finding, Fix, replacement
from bicepvm.diagnostics.spelling import close_matches, suggested_in
from bicepvm.fixes.context import FixContext
from bicepvm.model.strings import is_identifier, quote
from bicepvm.syntax import tree


def close_matches_for(finding: Finding, context: FixContext) -> Iterator[Fix]:
    matches = suggested_in(finding.message)
    if not matches:
        return
    if finding.code == VM032.id:
        free = (each for each in matches if each not in context.bindings.scope)
        yield from (replacement(finding, each) for each in free if context.is_parameter_file)
    elif step := _misspelt_step(finding, context, matches):
        yield from (_read(step, each) for each in matches)
    elif finding.fix is not None and len(finding.fix.edits) == 1:
        (edit,) = finding.fix.edits
        if (edit.start, edit.end) == (finding.start, finding.end) and matches[0] in edit.text:
            yield from (replacement(edit, edit.text.replace(matches[0], m)) for m in matches[1:])


def _misspelt_step(finding: Finding, context: FixContext, matches: list[str]) -> tree.Step | None:
    path = context.path_to(finding)
    access = next((each for each in reversed(path) if isinstance(each, tree.Access)), None)
    for step in access.steps if access else ():
        key = step.property_name
        is_named = key is not None and f"no property {quote(key)}" in finding.message
        if is_named and close_matches(str(key), matches):
            return step
    return None


def _read(step: tree.Step, key: str) -> Fix:
    assert step.key is not None
    if step.operator == "." and not is_identifier(key):
        edit = Edit(step.start, step.end, f"[{'?' * step.safe}{quote(key)}]")
        return Fix(f"Change it to {edit.text}", (edit,))
    return replacement(step.key, key if step.operator == "." else quote(key))
