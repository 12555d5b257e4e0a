"""Every function that a template may call, and whether a call is well formed."""

from typing import NamedTuple

from bicepvm.arm.language import dates, scopes  # noqa: F401 (importing declares their functions)
from bicepvm.arm.language.expressions import Call
from bicepvm.arm.language.functions import PURE
from bicepvm.binding.references import argument_count
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.budget import EvaluationError
from bicepvm.text import shorten


class Form(NamedTuple):
    """A function that the evaluator answers itself."""

    name: str
    fewest: int
    most: int | None


FUNCTIONS = {name.lower(): each for name, each in PURE.items()}
FORMS = {
    each.name.lower(): each
    for each in (
        Form("if", 3, 3),
        Form("and", 2, None),
        Form("or", 2, None),
        Form("parameters", 1, 1),
        Form("variables", 1, 1),
        Form("copyIndex", 0, 2),
        Form("reference", 1, 3),
        Form("lambda", 2, None),
        Form("lambdaVariables", 1, 1),
        Form("fail", 1, 1),
    )
}
UNSUPPORTED = (
    "cidrHost",
    "cidrSubnet",
    "deployer",
    "managementGroup",
    "managementGroupResourceId",
    "parseCidr",
    "pickZones",
    "providers",
    "references",
    "resourceInfo",
    "roleDefinitions",
)
_LIST = Form("list", 2, 3)


def is_user_defined(call: Call) -> bool:
    return "." in call.key


def is_list(call: Call) -> bool:
    return call.key.startswith("list") and not is_user_defined(call)


def check_call(call: Call) -> None:
    """For a function that is not user-defined."""
    known = _LIST if is_list(call) else FORMS.get(call.key) or FUNCTIONS.get(call.key)
    if known is None:
        if call.key in map(str.lower, UNSUPPORTED):
            raise EvaluationError(f"The function {call.name}() is not supported by bicepvm.")
        names = [*PURE, *(each.name for each in FORMS.values())]
        hint = did_you_mean(close_matches(call.name, names))
        raise EvaluationError(f"There is no function {shorten(call.name)}().{hint}")
    check_count(call, known.fewest, known.most)


def check_count(call: Call, fewest: int, most: int | None) -> None:
    count = len(call.arguments)
    if count < fewest or (most is not None and count > most):
        expected = argument_count(fewest, most)
        raise EvaluationError(f"{call.name}() takes {expected}, but is given {count}.")
