"""Applies the safe fixes to a file's text, until none is left."""

from collections.abc import Iterable
from typing import NamedTuple

from bicepvm.analysis.template import analyse
from bicepvm.build.project import Project, root_of
from bicepvm.check.codes import CodeRegistry
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.projects import built
from bicepvm.check.suppressions import Suppressions
from bicepvm.check.templates import check_for_any_values
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError, origin_of
from bicepvm.diagnostics.finding import Edit, Fix
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.fixes import FixContext, fixes_for, may_have_safe_fix
from bicepvm.parameters.bicepparam import load_parameter_file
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


def _check_template(source: Source, config: Config) -> tuple[list[Diagnostic], FixContext]:
    project = Project(root_of(source.path, config))
    written = project.analyse(source) if config.builds else analyse(source)
    try:
        checked = check_for_any_values(built(written, project, config), config)
    except TemplateError as error:
        return error.diagnostics, FixContext(written.bindings, written.typing)
    rehearsal = None if written.bindings.needs_build else checked.rehearsal
    return checked.diagnostics, FixContext(written.bindings, written.typing, rehearsal=rehearsal)


def _find_safe_fixes(source: Source, config: Config) -> tuple[list[Fix], bool]:
    """The fixes that need no asking, and whether the backend would refuse the file as it is."""
    if is_parameter_file(source.path):
        diagnostics = check_parameter_file(source, ParameterSources(), config)
        bindings = load_parameter_file(source).bindings
        context = FixContext(bindings, Typing(bindings), is_parameter_file=True)
    else:
        diagnostics, context = _check_template(source, config)
    findings = [finding for finding, origin in map(origin_of, diagnostics) if origin is source]
    suppressions = Suppressions(source)
    fixes = []
    for finding in filter(may_have_safe_fix, findings):
        candidates = fixes_for(finding, context)
        if candidates and candidates[0].safe and not suppressions.would_shift(candidates[0]):
            fixes.append(candidates[0])
    warnings = CodeRegistry(config).warnings
    return fixes, any(each.code not in warnings for each in findings)
