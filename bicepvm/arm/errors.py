"""Refusals, under Azure's status and error codes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.model.budget import EvaluationError
from bicepvm.model.paths import Path, path_text

Json: TypeAlias = dict[str, Any]

INVALID_TEMPLATE = "InvalidTemplate"
# The code of a `Caution`.
REFUSED_BY_AZURE = "RefusedByAzure"


class ArmError(Exception):
    """`place` is the way to the fault in the template that the request sent."""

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

    @property
    def cause(self) -> "ArmError":
        """The innermost error."""
        return self.details[0].cause if self.details else self

    def reword(self, change: Callable[[str], str]) -> None:
        self.message = change(self.message)

    def to_json(self) -> Json:
        error: Json = {"code": self.code, "message": self.message}
        return (
            error | {"details": [each.to_json() for each in self.details]}
            if self.details
            else error
        )


class InvalidTemplateError(ArmError):
    def __init__(self, problem: str, place: Path = ()) -> None:
        where = f"At {path_text(place)}: " if place else ""
        self.problem, self.placed_problem = problem, f"{where}{problem}"
        message = f"Deployment template validation failed: {self.placed_problem}"
        super().__init__(400, INVALID_TEMPLATE, message, place=place)

    def reword(self, change: Callable[[str], str]) -> None:
        super().reword(change)
        self.problem, self.placed_problem = change(self.problem), change(self.placed_problem)


class UndecidedError(InvalidTemplateError):
    """A value that is needed before the deployment starts is not known by then."""


@contextmanager
def at(place: Path) -> Iterator[None]:
    """Gives a failed evaluation its place."""
    try:
        yield
    except EvaluationError as error:
        raise InvalidTemplateError(str(error), place) from None


class Caution(NamedTuple):
    """Something that runs here, but that Azure refuses."""

    message: str
    place: Path


def bad_request(message: str) -> ArmError:
    return ArmError(400, "InvalidRequestContent", message)


def own_fault(fault: Exception) -> ArmError:
    """For a state file that cannot be used, or a mistake of ours."""
    from bicepvm.check.templates import internal_error

    if isinstance(fault, BicepvmError):
        return ArmError(503, "ServiceUnavailable", str(fault))
    return ArmError(500, "InternalServerError", internal_error("", fault).message)
