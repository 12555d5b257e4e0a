"""The ways to repair a finding."""

import re
from collections.abc import Callable, Iterator

from bicepvm.diagnostics import evaluation_codes, resource_codes, type_codes
from bicepvm.diagnostics.finding import Finding, Fix
from bicepvm.fixes import names, required, secrets, settings, strings
from bicepvm.fixes.context import FixContext

__all__ = ["FixContext", "fixes_for", "may_have_safe_fix", "with_fixes"]

# A file with more mistakes than this gets the rest of its fixes on request only.
_MOST_FIXED_AHEAD = 50

# By the id of a message, which may be a finding's own or that of its cause.
_FIXERS: dict[str, Callable[[Finding, FixContext], Iterator[Fix]]] = {
    evaluation_codes.DEFAULT_REFUSED.wording: required.missing_members,
    evaluation_codes.NOT_IN_FILE.wording: required.parameter_values,
    evaluation_codes.UNSET_VARIABLE.wording: required.parameter_values,
    evaluation_codes.VALUE_REFUSED.wording: required.missing_members,
    evaluation_codes.WRONG_OPERANDS: strings.interpolation,
    resource_codes.CANNOT_BE_CREATED: required.missing_properties,
    resource_codes.LACKS_SETTINGS: settings.missing_settings,
    resource_codes.LOOKS_SECRET: secrets.secure_parameter,
    resource_codes.NO_NAME.wording: required.missing_name,
    resource_codes.NO_PARENT.wording: required.missing_parent,
    resource_codes.PLAIN_SECRET.wording: secrets.secure_parameter,
    resource_codes.PROPERTY_MISFIT.wording: required.missing_members,
    resource_codes.REQUIRED_PROPERTY.wording: required.missing_properties,
    resource_codes.SECRET_REFERENCE.wording: secrets.secure_parameter,
    type_codes.DEFAULT_MISFIT.wording: required.missing_members,
    type_codes.VALUE_MISFIT.wording: required.missing_members,
}


def fixes_for(finding: Finding, context: FixContext) -> list[Fix]:
    """The fixes for a finding in the context's file, the likeliest first."""
    distinct = {}
    for fix in _candidates(finding, context):
        edits = tuple(
            each._replace(text=re.sub(r"\r\n?|\n", context.newline, each.text))
            for each in sorted(fix.edits)
        )
        distinct[edits] = fix._replace(edits=edits)
    return [each for each in distinct.values() if each.edits]


def may_have_safe_fix(finding: Finding) -> bool:
    """Whether a search is worth its walks of the file: only interpolation is ever found safe."""
    return finding.fix.safe if finding.fix else strings.is_about_plus(finding)


def with_fixes(findings: list[Finding], context: FixContext) -> list[Finding]:
    """Gives each finding its likeliest fix, if it came without one."""
    fixed = list(findings)
    for index, finding in enumerate(findings[:_MOST_FIXED_AHEAD]):
        if finding.fix is None and (fixes := fixes_for(finding, context)):
            fixed[index] = finding._replace(fix=fixes[0])
    return fixed


def _candidates(finding: Finding, context: FixContext) -> Iterator[Fix]:
    if finding.fix is not None:
        yield finding.fix
    if finding.end == 0:
        return
    yield from names.close_matches_for(finding, context)
    for phrase in finding.phrase.walk():
        if fixer := _FIXERS.get(phrase.wording):
            yield from fixer(finding, context)
    escapes = list(strings.escaped_hole(finding, context))
    declared = list(names.missing_declaration(finding, context))
    # Capitals are how environment variables are written, and parameters are not.
    is_text = context.text[finding.start : finding.end].isupper()
    yield from escapes + declared if is_text else declared + escapes
