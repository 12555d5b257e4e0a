from collections.abc import Iterator

from bicepvm.check.rules.rule import Rule, Survey
from bicepvm.check.rules.setting_reports import example, key_of, located
from bicepvm.check.setting_flaws import Problem
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.evaluate.literal_secrets import mask_literals
from bicepvm.model.conformance import brief
from bicepvm.text import listing

CODE = warning(
    "misplaced-setting",
    "Setting at the wrong depth",
    "This key is known, but in another object, so it has no effect where it stands.",
    example("address: '192.0.2.7', cert_name: 'sink.crt'"),
    example("address: '192.0.2.7', tls: { cert_name: 'sink.crt' }"),
)
_MISPLACED = CODE.message("{key} has no effect here. It belongs at {places}.")


def check(survey: Survey) -> Iterator[Finding]:
    for flaw, origin in located(survey, Problem.MISPLACED_KEY):
        if flaw.is_secret:
            mask_literals(survey.bindings, [origin.value])
        places = listing(list(flaw.meant), "or")
        yield _MISPLACED.at(key_of(origin), key=brief(flaw.path[-1]), places=places)


RULE = Rule(CODE, check)
