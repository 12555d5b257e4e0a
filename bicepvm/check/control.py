"""Decides which findings are shown: the ignore comments first, then the levels."""

from collections.abc import Callable

from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Finding
from bicepvm.project.levels import Levels
from bicepvm.text import Source


def may_have_suppressions(source: Source) -> bool:
    """Most files have none, and are spared a second pass of the lexer."""
    return "bicepvm" in source.text and "ignore" in source.text


def shown(
    findings: list[Finding],
    source: Source,
    levels: Levels,
    may_arise: Callable[[str, int], bool] | None = None,
) -> list[Finding]:
    """Idle comments are reported only with `may_arise`: see `unused_suppressions`."""
    if may_have_suppressions(source):
        from bicepvm.check.suppressions import Suppressions
        from bicepvm.check.unused_suppressions import unused_suppressions

        excuses = Suppressions(source)
        idle = list(unused_suppressions(excuses, findings, may_arise)) if may_arise else []
        findings = [each for each in findings if not excuses.cover(each)] + idle
    return levels.apply(findings)


def shown_in_their_files(
    diagnostics: list[Diagnostic], levels: Levels, audited: Source | None, is_complete: bool
) -> list[Diagnostic]:
    """`audited` is a parameter file of which idle comments are reported too."""
    by_source: dict[Source, list[Finding]] = {audited: []} if audited else {}
    for finding, source in map(origin_of, diagnostics):
        by_source.setdefault(source, []).append(finding)
    # What the environment holds differs from run to run.
    may_differ = not is_complete or bool(audited and "readEnvironmentVariable" in audited.text)
    return [
        Diagnostic(each, source)
        for source, findings in by_source.items()
        for each in shown(
            findings, source, levels, (lambda *_: may_differ) if source is audited else None
        )
    ]
