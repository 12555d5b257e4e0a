"""Reads JSON as Azure does: with comments, and line breaks inside strings."""

from bicepvm import limits
from bicepvm.functions.json_text import parse_json
from bicepvm.model.budget import Budget, BudgetExhaustedError, EvaluationError
from bicepvm.model.values import Object, describe_kind
from bicepvm.text import NotTextError, decode

_STEPS = 2 * limits.WORK_STEPS


def read_object(content: bytes | str) -> Object:
    """The JSON object in a file or a request.

    Raises `EvaluationError`, which never quotes the content.
    """
    try:
        value = parse_json(
            decode(content) if isinstance(content, bytes) else content, Budget(_STEPS)
        )
    except NotTextError as error:
        raise EvaluationError(f"It cannot be read as text: {error}.") from None
    except BudgetExhaustedError:
        raise EvaluationError("It has too many items to read.") from None
    if not isinstance(value, Object):
        raise EvaluationError(f"It holds {describe_kind(value)}, not a JSON object.")
    return value
