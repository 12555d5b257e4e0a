from collections.abc import Iterator

from bicepvm.check.rules.rule import Rule, Survey
from bicepvm.check.rules.setting_reports import example, key_of
from bicepvm.check.setting_flaws import Problem
from bicepvm.diagnostics.finding import Code, Finding, Severity
from bicepvm.text import listing

CODE = Code(
    "missing-setting",
    "Required setting left out",
    "The product's documentation calls this setting required. Some working configurations do "
    "without such a setting, so this is only a note.",
    example("port: 9092, address: '192.0.2.7'", "kafka"),
    example("port: 9092, address: '192.0.2.7', topic: 'logs'", "kafka"),
    Severity.INFO,
)
_MISSING = CODE.message("This {noun} lacks what its documentation requires: {names}.")


def check(survey: Survey) -> Iterator[Finding]:
    # A setting that is there, misspelt or misplaced, is reported already.
    meant = {
        (flaw.instance.symbol, each.rpartition(".")[2])
        for flaw in survey.setting_flaws
        for each in flaw.meant
    }
    lacking: dict[object, list[str]] = {}
    places = {}
    for flaw in survey.setting_flaws:
        if (
            flaw.problem is Problem.MISSING_KEY
            and (flaw.instance.symbol, flaw.path[-1]) not in meant
        ):
            node = key_of(survey.origin(flaw.instance, "properties", *flaw.path[:-1]))
            places[node] = flaw.instance.type.noun
            lacking.setdefault(node, []).append(flaw.name)
    for node, noun in places.items():
        yield _MISSING.at(node, noun=noun, names=listing(list(dict.fromkeys(lacking[node]))))


RULE = Rule(CODE, check)
