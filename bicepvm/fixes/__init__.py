"""The ways to repair a finding. Imported only once there is something to repair."""

import re
from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, Fix
from bicepvm.fixes import declarations, matches, required, secrets, strings
from bicepvm.fixes.context import FixContext

__all__ = ["FixContext", "fixes_for", "may_have_safe_fix", "with_fixes"]

# A file with more mistakes than this gets the rest of its fixes on request only.
_MOST_FIXED_AHEAD = 50


def fixes_for(finding: Finding, context: FixContext) -> list[Fix]:
    """The likeliest first. The finding must lie in the context's file."""
    distinct = {}
    for fix in _candidates(finding, context):
        edits = tuple(
            each._replace(text=re.sub(r"\r\n?|\n", context.newline, each.text))
            for each in sorted(fix.edits)
        )
        distinct[edits] = fix._replace(edits=edits)
    return [each for each in distinct.values() if each.edits]


def may_have_safe_fix(finding: Finding) -> bool:
    """Spares the search, in which only interpolation can be safe and each guess walks the file."""
    return finding.fix.safe if finding.fix else strings.is_about_plus(finding)


def with_fixes(findings: list[Finding], context: FixContext) -> list[Finding]:
    """Gives each finding its likeliest fix, if it came without one."""
    first = [
        each if each.fix else each._replace(fix=next(iter(fixes_for(each, context)), None))
        for each in findings[:_MOST_FIXED_AHEAD]
    ]
    return first + findings[_MOST_FIXED_AHEAD:]


def _candidates(finding: Finding, context: FixContext) -> Iterator[Fix]:
    if finding.fix is not None:
        yield finding.fix
    if finding.end == 0:
        return
    yield from matches.close_matches_for(finding, context)
    yield from secrets.secure_parameter(finding, context)
    yield from required.missing_parts(finding, context)
    yield from strings.interpolation(finding, context)
    escapes = list(strings.escaped_hole(finding, context))
    declared = list(declarations.missing_declaration(finding, context))
    # Capitals are how environment variables are written, and parameters are not.
    is_text = context.text[finding.start : finding.end].isupper()
    yield from escapes + declared if is_text else declared + escapes
