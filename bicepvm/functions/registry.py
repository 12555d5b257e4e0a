"""The table of functions, and the decorator that declares one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, Cancellation
from bicepvm.model.types import Type
from bicepvm.model.values import Value


class Context:
    """What a function may know of the world outside its arguments."""

    def __init__(
        self,
        *,
        deployment: Value,
        tenant: Value,
        now: float | None = None,
        new_guid: Callable[[], str] | None = None,
        cancellation: Cancellation | None = None,
    ) -> None:
        """Without `now` (seconds since 1970) and `new_guid`, time and chance are unknown."""
        self.budget = Budget(cancellation=cancellation)
        self.deployment = deployment
        self.tenant = tenant
        self.now = now
        self.new_guid = new_guid


class Closure(NamedTuple):
    """A lambda as a function's body receives it. `call` drops arguments it does not name."""

    call: Callable[..., Value]
    # Calls it for items that may not exist, so a failure in it is not certain.
    try_call: Callable[..., Value]


class LambdaShape(NamedTuple):
    """How many parameters a lambda may name, and their types."""

    fewest: int
    most: int
    # The types of its parameters, given the types of the arguments before it.
    parameters: Callable[[Sequence[Type]], list[Type]]


class Parameter(NamedTuple):
    name: str
    kinds: int = kinds.ANY
    optional: bool = False
    repeated: bool = False
    shape: LambdaShape | None = None


TEXT = Parameter("text", kinds.STRING)


class Function(NamedTuple):
    """A built-in function: its signature, documentation and body.

    The body is called as `body(context, *arguments)`, with arguments of the declared kinds. It sees
    no secrets or unknowns, unless the function is `structural`: see `calls.py`.
    """

    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    returns: Type | Callable[[Sequence[Type]], Type]
    body: Callable[..., Value]
    example: str
    structural: bool
    # Whether a result made from a secure value still counts as coming from it; a count does not.
    carries_text: bool
    # Adds detail to an unknown result. It is called with that result, then the arguments.
    refine_unknown: Callable[..., Value] | None

    @property
    def fewest(self) -> int:
        return sum(not each.optional for each in self.parameters)

    @property
    def most(self) -> int | None:
        return None if self.parameters and self.parameters[-1].repeated else len(self.parameters)

    def parameter_at(self, index: int) -> Parameter:
        parameters = self.parameters
        return parameters[index] if index < len(parameters) else parameters[-1]

    @property
    def signature(self) -> str:
        """Such as `substring(text, start, [length])`."""
        parts = []
        for each in self.parameters:
            name = f"{each.name}…" if each.repeated else each.name
            parts.append(f"[{name}]" if each.optional else name)
        return f"{self.name}({', '.join(parts)})"

    def result_type(self, arguments: Sequence[Type]) -> Type:
        return self.returns if isinstance(self.returns, Type) else self.returns(arguments)


Body = TypeVar("Body", bound=Callable[..., Value])


class FunctionTable(dict[str, Function]):
    """Functions by name."""

    def declare(
        self,
        name: str,
        *parameters: Parameter,
        summary: str,
        example: str,
        returns: Type | Callable[[Sequence[Type]], Type] = types.ANY,
        structural: bool = False,
        carries_text: bool = True,
        refine_unknown: Callable[..., Value] | None = None,
    ) -> Callable[[Body], Body]:
        """A decorator that adds a function. `example` is a true expression, which tests run."""

        def register(body: Body) -> Body:
            self[name] = Function(
                name,
                summary,
                parameters,
                returns,
                body,
                example,
                structural,
                carries_text,
                refine_unknown,
            )
            return body

        return register


FUNCTIONS = FunctionTable()
function = FUNCTIONS.declare
structural_function = partial(FUNCTIONS.declare, structural=True)
