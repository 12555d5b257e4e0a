"""Refusals, under Azure's status and error codes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from bicepvm.check.templates import internal_error
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.model.budget import EvaluationError
from bicepvm.model.paths import Path, path_text

Json: TypeAlias = dict[str, Any]

INVALID_TEMPLATE = "InvalidTemplate"
# The code of a `TemplateWarning`.
REFUSED_BY_AZURE = "RefusedByAzure"
STAND_IN = "StandIn"


class ArmError(Exception):
    """A refusal, with its HTTP status and the code that Azure would give.

    `place` is the way to the fault in the template that the request sent.
    """

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        place: Path = (),
        details: "tuple[ArmError, ...]" = (),
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message
        self.place, self.details = place, details
        # What is wrong, without and with its place. For most errors, both are the message.
        self.problem = self.placed_problem = message

    @property
    def cause(self) -> "ArmError":
        """The innermost error."""
        return self.details[0].cause if self.details else self

    def reword(self, change: Callable[[str], str]) -> None:
        """Rewrite its text, as to mask a secret in it."""
        self.message = change(self.message)
        self.problem, self.placed_problem = change(self.problem), change(self.placed_problem)

    def to_json(self) -> Json:
        error: Json = {"code": self.code, "message": self.message}
        if self.details:
            error["details"] = [each.to_json() for each in self.details]
        return error


class InvalidTemplateError(ArmError):
    """A template cannot be read or evaluated."""

    def __init__(self, problem: Phrase | str, place: Path = ()) -> None:
        self.reason = problem if isinstance(problem, Phrase) else own_words(problem)
        where = f"At {path_text(place)}: " if place else ""
        message = f"Deployment template validation failed: {where}{problem}"
        super().__init__(400, INVALID_TEMPLATE, message, place=place)
        self.problem, self.placed_problem = str(problem), f"{where}{problem}"


class UndecidedError(InvalidTemplateError):
    """A value that is needed before the deployment starts is not known by then."""


@contextmanager
def at(place: Path) -> Iterator[None]:
    """Gives a failed evaluation its place."""
    try:
        yield
    except EvaluationError as error:
        raise InvalidTemplateError(error.reason, place) from None


class TemplateWarning(NamedTuple):
    """Something that runs here, but that Azure refuses."""

    message: str
    place: Path


def bad_request(message: str) -> ArmError:
    return ArmError(400, "InvalidRequestContent", message)


def own_fault(fault: Exception) -> ArmError:
    """The refusal for a state file that cannot be used, or for a mistake of ours."""
    if isinstance(fault, BicepvmError):
        return ArmError(503, "ServiceUnavailable", str(fault))
    return ArmError(500, "InternalServerError", internal_error("", fault).message)
