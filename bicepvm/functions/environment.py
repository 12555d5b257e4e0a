"""Functions whose answer comes from outside the template."""

from bicepvm.functions.date_format import format_utc
from bicepvm.functions.registry import Context, Parameter, function
from bicepvm.model import kinds, types
from bicepvm.model.values import Unknown, Value


@function(
    "newGuid",
    summary="A random UUID, new for each deployment. Only a parameter's default may call it.",
    example="length(newGuid()) == 36",
    returns=types.STRING,
)
def _new_guid(context: Context) -> Value:
    if context.new_guid is None:
        return Unknown(types.STRING, "newGuid() is drawn when the deployment starts")
    context.budget.spend(5)
    return context.new_guid()


@function(
    "utcNow",
    Parameter("format", kinds.STRING, optional=True),
    summary="The deployment's time in a .NET date format. Only a parameter's default may call it.",
    example="length(utcNow('yyyy-MM-dd')) == 10",
    returns=types.STRING,
)
def _utc_now(context: Context, date_format: str = "yyyyMMddTHHmmssZ") -> Value:
    # A wrong format is wrong at any time, so it is tried even when the time is not known.
    text = format_utc(context.now or 0, date_format, context.budget)
    if context.now is None:
        return Unknown(types.STRING, "utcNow() is read when the deployment starts")
    return text


@function(
    "deployment",
    summary="The running deployment: { name }. A parameter's default may not call it.",
    example="contains(deployment(), 'name')",
    returns=types.ObjectType({"name": types.STRING}, None),
)
def _deployment(context: Context) -> Value:
    return context.deployment


@function(
    "tenant",
    summary="The tenant that is deployed to: { id, name }.",
    example="contains(tenant(), 'id')",
    returns=types.ObjectType({"id": types.STRING, "name": types.STRING}, None),
)
def _tenant(context: Context) -> Value:
    return context.tenant
