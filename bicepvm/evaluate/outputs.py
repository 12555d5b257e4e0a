"""Evaluates an output."""

from bicepvm.binding.symbols import Symbol
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.type_codes import VALUE_MISFIT
from bicepvm.evaluate.evaluator import Evaluator, Failure, Result
from bicepvm.model.conformance import conceal_secure_parts, find_mismatch
from bicepvm.model.values import BROKEN_VALUE


def evaluate_output(evaluator: Evaluator, output: Symbol) -> Result:
    """Return an output's value with its secure parts hidden, or why it does not fit its type."""
    if output.value is None:
        return Result(BROKEN_VALUE, [])
    value, failures = evaluator.run(output.value, handed_on=True)
    value = conceal_secure_parts(value, output.type)
    if problem := find_mismatch(value, output.type, evaluator.budget):
        reason = Phrase(VALUE_MISFIT.wording, name=output.name, problem=problem.text())
        return Result(BROKEN_VALUE, [*failures, Failure(output.value, reason, certain=True)])
    return Result(value, failures)
