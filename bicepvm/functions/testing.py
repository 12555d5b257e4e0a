"""The functions that only a file of tests has."""

from collections.abc import Callable

from bicepvm.functions.registry import Context, FunctionTable, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.values import EMPTY_OBJECT, Unknown, Value

# Is given `pipeline` or `device`, a test, a name, an event and stubs.
Simulate = Callable[[str, Value, Value, Value, Value], Value]

_DELIVERY = types.ObjectType(
    {"route": types.ANY, "target": types.STRING, "event": types.OBJECT}, None
)
_RESULT = types.ObjectType(
    {
        "status": types.STRING,
        "reason": types.nullable(types.STRING),
        "event": types.OBJECT,
        "steps": types.ARRAY,
        "deliveries": types.ArrayType(_DELIVERY),
    },
    None,
)


def not_simulated(*arguments: Value) -> Value:
    return Unknown(_RESULT, "only bicepvm test runs an event")


def simulating_functions(simulate: Simulate) -> FunctionTable:
    table = FunctionTable()

    def declare(name: str, start: str, summary: str, example: str) -> None:
        @table.declare(
            name,
            Parameter("test", kinds.OBJECT),
            Parameter(start, kinds.STRING),
            Parameter("event", kinds.OBJECT),
            Parameter("stubs", kinds.OBJECT, optional=True),
            summary=summary,
            example=example,
            returns=_RESULT,
            structural=True,
        )
        def run(context: Context, test: Value, at: Value, event: Value, *stubs: Value) -> Value:
            return simulate(start, test, at, event, stubs[0] if stubs else EMPTY_OBJECT)

    declare(
        "runPipeline",
        "pipeline",
        "What a pipeline of a test's template does to an event, in a simulation.",
        "runPipeline(prod, 'parse', { message: 'x' }).status == 'kept'",
    )
    declare(
        "sendEvent",
        "device",
        "What each target receives of an event from a device, in a simulation.",
        "length(sendEvent(prod, 'fw', { message: 'x' }).deliveries) == 1",
    )
    return table
