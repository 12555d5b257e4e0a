"""Applies the safe fixes to a file's text, until none is left."""

from collections.abc import Iterable
from typing import NamedTuple

from bicepvm.analysis.template import analyse
from bicepvm.check.codes import CodeRegistry
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.suppressions import Suppressions
from bicepvm.check.templates import check_for_any_values
from bicepvm.diagnostics.diagnostic import origin_of
from bicepvm.diagnostics.finding import Edit, Fix
from bicepvm.evaluate.bicepparam import load_parameter_file
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.fixes import FixContext, fixes_for, may_have_safe_fix
from bicepvm.project.config import Config
from bicepvm.project.files import is_parameter_file
from bicepvm.text import Source
from bicepvm.typecheck.inference import Typing

# Each round checks the file anew. One that needs more keeps the rest for the next run.
_MOST_ROUNDS = 100


class Fixed(NamedTuple):
    """A text after fixing, and how many fixes were applied to it."""

    text: str
    applied: int


def fix_source(source: Source, config: Config) -> Fixed:
    """Apply the safe fixes in rounds, but none that would make the backend refuse the file."""
    done, seen = Fixed(source.text, 0), {source.text}
    fixes, was_refused = _find_safe_fixes(source, config)
    for _ in range(_MOST_ROUNDS):
        text, applied = apply_fixes(done.text, fixes)
        if text in seen:
            break
        seen.add(text)
        fixes, is_refused = _find_safe_fixes(Source(text, source.path), config)
        if is_refused and not was_refused:
            break
        done, was_refused = Fixed(text, done.applied + applied), is_refused
    return done


def apply_fixes(text: str, fixes: Iterable[Fix]) -> Fixed:
    """Apply each fix whole or not at all. One that touches an earlier one is left out."""
    taken = bytearray(len(text) + 1)
    edits: list[Edit] = []
    applied = 0
    for fix in fixes:
        if all(taken.find(1, start, end + 1) < 0 for start, end, _ in fix.edits):
            for start, end, _ in fix.edits:
                # Its end is free, so that neighbouring lines can go in one round.
                width = max(end - start, 1)
                taken[start : start + width] = b"\1" * width
            edits += fix.edits
            applied += 1
    pieces, position = [], 0
    for edit in sorted(edits):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return Fixed("".join(pieces) + text[position:], applied)


def _find_safe_fixes(source: Source, config: Config) -> tuple[list[Fix], bool]:
    """The fixes that need no asking, and whether the backend would refuse the file as it is."""
    if is_parameter_file(source.path):
        diagnostics = check_parameter_file(source, ParameterSources(), config)
        bindings = load_parameter_file(source).bindings
        context = FixContext(bindings, Typing(bindings), is_parameter_file=True)
    else:
        template = analyse(source)
        checked = check_for_any_values(template, config)
        diagnostics, rehearsal = checked.diagnostics, checked.rehearsal
        context = FixContext(template.bindings, template.typing, rehearsal=rehearsal)
    findings = [finding for finding, origin in map(origin_of, diagnostics) if origin is source]
    suppressions = Suppressions(source)
    fixes = []
    for finding in filter(may_have_safe_fix, findings):
        candidates = fixes_for(finding, context)
        if candidates and candidates[0].safe and not suppressions.would_shift(candidates[0]):
            fixes.append(candidates[0])
    warnings = CodeRegistry(config).warnings
    return fixes, any(each.code not in warnings for each in findings)
