"""The expression cases, as Bicep compiles them, give the values that they give as Bicep."""

import json
import re

import pytest

from tests.arm.compiled.regenerate import COMPILED_CASES, arm_answer, cases
from tests.fuzzing.compare import Refusal, verdict

CASES = cases()
COMPILED = json.loads(COMPILED_CASES.read_bytes())
# Errors only because DataStream lacks the function.
ONLY_IN_ARM = {
    "call-009": "data:text/plain;charset=utf-8;base64,YQ==",
    "call-010": {"k": [1]},
    "call-011": {"a": 1},
}
# Bicep's type checker refuses a key in another case.
BY_ANOTHER_CASE = {"access-019", "json-023"}
VALUED = {name for name, case in CASES.items() if "value" in case}


@pytest.mark.parametrize("name", COMPILED)
def test_both_front_ends_agree(azure, name):
    wanted = CASES[name].get("value", ONLY_IN_ARM.get(name, Refusal("the case is an error")))
    answer = arm_answer(azure, COMPILED[name])
    assert verdict(answer, wanted) in ("equal", "both refuse"), (COMPILED[name], answer, wanted)


@pytest.mark.parametrize("name", sorted(VALUED - set(COMPILED) - BY_ANOTHER_CASE))
def test_the_other_cases_call_functions_that_bicep_leaves_to_arm(azure, name):
    assert re.match("(not|coalesce|createObject)-", name), "Run regenerate.py."
    expression = re.sub(r"\b(true|false|null)\b", r"\1()", CASES[name]["expr"])
    assert verdict(arm_answer(azure, f"[{expression}]"), CASES[name]["value"]) == "equal"


def test_bicep_left_the_work_to_the_deployment():
    assert all(each.startswith("[createArray(") for each in COMPILED.values())
