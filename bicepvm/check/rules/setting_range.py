from collections.abc import Iterator

from bicepvm.check.rules.rule import Rule, Survey
from bicepvm.check.rules.setting_reports import example, located, source_of
from bicepvm.check.setting_flaws import Problem
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.text import listing

CODE = warning(
    "setting-range",
    "Impossible number",
    "No director can use this number: a port outside 1 to 65535, an HTTP status outside 100 to "
    "599, or a negative size, count or time.",
    example("address: '192.0.2.7', port: 65536"),
    example("address: '192.0.2.7', port: 6514"),
)
_IMPOSSIBLE = CODE.message("{name} must be {wanted}.")


def check(survey: Survey) -> Iterator[Finding]:
    for flaw, origin in located(survey, Problem.OUT_OF_RANGE):
        yield _IMPOSSIBLE.at(
            source_of(survey, flaw, origin), name=flaw.name, wanted=listing(list(flaw.wanted), "or")
        )


RULE = Rule(CODE, check)
