"""Every function that a template may call, and whether a call is well formed."""

from typing import NamedTuple

from bicepvm.arm.language import dates, operators, scopes  # noqa: F401 (they declare functions)
from bicepvm.arm.language.expressions import Call
from bicepvm.arm.language.functions import PURE
from bicepvm.binding.references import argument_count
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.budget import EvaluationError
from bicepvm.text import shorten


class SpecialForm(NamedTuple):
    """A function that the evaluator answers itself."""

    signature: str
    fewest: int
    most: int | None
    summary: str

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]


FUNCTIONS = {name.lower(): each for name, each in PURE.items()}
_FORMS = (
    SpecialForm(
        "if(condition, then, otherwise)", 3, 3, "One of two values. Only that one is evaluated."
    ),
    SpecialForm(
        "and(condition, condition…)", 2, None, "Whether all hold. Stops at the first false one."
    ),
    SpecialForm(
        "or(condition, condition…)", 2, None, "Whether any holds. Stops at the first true one."
    ),
    SpecialForm(
        "parameters(name)", 1, 1, "A parameter of the template, or of a user-defined function."
    ),
    SpecialForm("variables(name)", 1, 1, "A variable of the template."),
    SpecialForm(
        "copyIndex([loop], [offset])",
        0,
        2,
        "The iteration of a copy loop, from 0 or the offset. "
        "The loop of a property or a variable has to be named.",
    ),
    SpecialForm(
        "reference(resource, [apiVersion], ['Full'])",
        1,
        3,
        "A resource's `properties`, or with `'Full'` all of it. "
        "Its name makes it a dependency, and its id does not.",
    ),
    SpecialForm(
        "lambda(name…, result)", 2, None, "A function to give to `map`, `filter` and the like."
    ),
    SpecialForm("lambdaVariables(name)", 1, 1, "A variable of a `lambda` around it."),
    SpecialForm("fail(message)", 1, 1, "Ends the deployment with the message."),
)
FORMS = {each.name.lower(): each for each in _FORMS}
LIST = SpecialForm(
    "list*(resource, apiVersion, [values])",
    2,
    3,
    "The answer to an action whose name starts with `list`, such as `listKeys`.",
)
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


def is_user_defined(call: Call) -> bool:
    return "." in call.key


def is_list(call: Call) -> bool:
    return call.key.startswith("list") and not is_user_defined(call)


def check_call(call: Call) -> None:
    """Refuse a call of an unknown built-in function, or one with too few or many arguments."""
    known = LIST if is_list(call) else FORMS.get(call.key) or FUNCTIONS.get(call.key)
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
