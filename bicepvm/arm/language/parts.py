"""Reads a property or an item, for `.name`, `[key]` and `tryGet()`."""

from bicepvm.arm.language.stand_ins import ReferencedObject
from bicepvm.diagnostics.evaluation_codes import NO_PROPERTY, NOT_READABLE
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import suggested_matches
from bicepvm.evaluate import access
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.values import Secret, Value


def read_part(value: Value, key: Value, budget: Budget, *, safe: bool) -> Value:
    if isinstance(key, str):
        budget.fold([key])
        if isinstance(value, ReferencedObject):
            return value.read(key, budget, safe=safe)
        if isinstance(value, Secret) and isinstance(provided := value.reveal(), ReferencedObject):
            return value.part(provided.read(key, budget, safe=safe))
    try:
        return access.read(value, key, safe=safe)
    except EvaluationError as error:
        # The advice of `access` is for Bicep.
        reason = error.reason
        if reason.wording == NO_PROPERTY and not suggested_matches(reason):
            hint = " Use tryGet() where it may be missing."
        elif reason.wording == NOT_READABLE and reason.fields["hint"]:
            hint = " Use tryGet() where it may be null."
        else:
            raise
        reworded = EvaluationError(Phrase(reason.wording, **reason.fields | {"hint": hint}))
        reworded.steps = error.steps
        raise reworded from None
