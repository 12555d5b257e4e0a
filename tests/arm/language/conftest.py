import pytest

from bicepvm.arm.errors import ArmError
from bicepvm.arm.ids import DEFAULT_TENANT, GROUPS, Scope
from bicepvm.arm.language import table
from bicepvm.arm.language.evaluator import Evaluator
from bicepvm.arm.language.expressions import calls_in
from bicepvm.arm.language.scopes import DeploymentContext
from bicepvm.arm.language.work import Work
from bicepvm.limits import reserve_stack
from bicepvm.model.plain import from_plain


class Parameters:
    """The names of a template that has only parameters, which may be any value at all."""

    def __init__(self, values):
        self.work, self.parameter = Work(), values.__getitem__
        self.context = DeploymentContext(
            Scope("sub", "rg"), DEFAULT_TENANT, None, 0, self.work.budget
        )
        self.context.group = from_plain({"type": GROUPS})


@pytest.fixture
def evaluate():
    """The value itself, secret or unknown as it may be."""
    reserve_stack()

    def evaluate(expression, **values):
        names = Parameters(values)
        parsed = names.work.expression(f"[{expression}]")
        for call in calls_in(parsed):
            table.check_call(call)
        return Evaluator(names).evaluate(parsed)

    return evaluate


@pytest.fixture
def output(azure):
    """The value as a deployment puts it out."""

    def output(expression, template=(), **options):
        outputs = {"o": {"type": "array", "value": [f"[{expression}]"]}}
        return azure.outputs({**dict(template), "outputs": outputs}, **options)["o"][0]

    return output


@pytest.fixture
def problem(output):
    def problem(*arguments, **options):
        with pytest.raises(ArmError) as refused:
            output(*arguments, **options)
        assert (refused.value.status, refused.value.code) == (400, "InvalidTemplate")
        return refused.value.message

    return problem
