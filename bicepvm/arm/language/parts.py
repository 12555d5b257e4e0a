"""Reads a property or an item, for `.name`, `[key]` and `tryGet()`."""

from bicepvm.arm.language.stand_ins import Provided
from bicepvm.evaluate import access
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.values import Secret, Value

# The messages of `access` are worded for Bicep.
_IN_ARM_TERMS = (
    ("Use .? or [? where", "Use tryGet() where"),
    ("Use .? where", "Use tryGet() where"),
)


def read_part(value: Value, key: Value, budget: Budget, *, safe: bool) -> Value:
    if isinstance(key, str):
        budget.fold([key])
        if isinstance(value, Provided):
            return value.read(key, budget, safe=safe)
        if isinstance(value, Secret) and isinstance(provided := value.reveal(), Provided):
            return value.part(provided.read(key, budget, safe=safe))
    try:
        return access.read(value, key, safe=safe)
    except EvaluationError as error:
        problem = str(error)
        for bicep, arm in _IN_ARM_TERMS:
            problem = problem.replace(bicep, arm)
        error.args = (problem,)
        raise
