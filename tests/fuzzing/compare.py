"""Compares values with Bicep's: python -m tests.fuzzing.compare BICEP COUNT [SEED]

Prints each difference as a line of JSON, then the totals.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import bicepvm
from tests.fuzzing.expressions import Expressions

# Bicep takes at most 256 parameters, so each holds an array of expressions.
PARAMETERS_PER_FILE = 250
EXPRESSIONS_PER_PARAMETER = 8


class Refusal(NamedTuple):
    reason: str


def our_answer(expression):
    try:
        return bicepvm.evaluate_expression(expression)
    except bicepvm.TemplateError as error:
        return Refusal(str(error))


def build(bicep, groups, folder):
    """Each group's values, or else the refusals of some groups: one is enough to get no values."""
    template, values, built = (folder / name for name in ("t.bicep", "t.bicepparam", "t.json"))
    template.write_text("".join(f"param p{n} array\n" for n in range(len(groups))))
    lines = [f"param p{n} = [{', '.join(group)}]\n" for n, group in enumerate(groups)]
    values.write_text("".join(["using 't.bicep'\n", *lines]), encoding="utf-8")
    command = [bicep, "build-params", values, "--outfile", built]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode == 0:
        parameters = json.loads(built.read_text(encoding="utf-8"))["parameters"]
        return {n: parameters[f"p{n}"]["value"] for n in range(len(groups))}
    errors = re.findall(r"t\.bicepparam\((\d+),\d+\) : Error (.*)", done.stderr)
    if errors:
        return {int(line) - 2: Refusal(reason) for line, reason in errors}
    if "Unhandled exception" not in done.stderr:
        sys.exit(f"Bicep failed without naming a line:\n{done.stderr[:2000]}")
    if len(groups) == 1:
        return {0: Refusal(done.stderr[:200])}
    print(f"Bicep crashed, so the batch is halved: {done.stderr[:400]}", file=sys.stderr)
    half = len(groups) // 2
    second = build(bicep, groups[half:], folder)
    return build(bicep, groups[:half], folder) | {half + n: each for n, each in second.items()}


def their_answers(bicep, groups, folder):
    answers = {}
    while groups:
        batch, groups = groups[:PARAMETERS_PER_FILE], groups[PARAMETERS_PER_FILE:]
        results = build(bicep, batch, folder)
        again = []
        for number, group in enumerate(batch):
            result = results.get(number)
            if result is None:
                again.append(group)
            elif not isinstance(result, Refusal):
                answers.update(zip(group, result, strict=True))
            elif len(group) == 1:
                answers[group[0]] = result
            else:
                groups += [[each] for each in group]
        # These are likely to pass now, so they stay apart from the groups that may not.
        answers |= their_answers(bicep, again, folder)
    return answers


def verdict(ours, theirs):
    if isinstance(ours, Refusal):
        return "both refuse" if isinstance(theirs, Refusal) else "only we refuse"
    if isinstance(theirs, Refusal):
        return "only Bicep refuses"
    # Compared as JSON, because True == 1 in Python.
    same = json.dumps(ours, sort_keys=True) == json.dumps(theirs, sort_keys=True)
    return "equal" if same else "values differ"


def compare(bicep, count, seed):
    expressions, ours = Expressions(seed), {}
    while len(ours) < count:
        expression = expressions.next()
        ours[expression] = our_answer(expression)
    valued = [each for each in ours if not isinstance(ours[each], Refusal)]
    size = EXPRESSIONS_PER_PARAMETER
    groups = [valued[start : start + size] for start in range(0, len(valued), size)]
    groups += [[each] for each in ours if isinstance(ours[each], Refusal)]
    with tempfile.TemporaryDirectory() as folder:
        theirs = their_answers(bicep, groups, Path(folder))
    totals = Counter()
    for expression, answer in ours.items():
        found = verdict(answer, theirs[expression])
        totals[found] += 1
        if found not in ("equal", "both refuse"):
            row = {"expr": expression, "ours": answer, "bicep": theirs[expression]}
            print(json.dumps({"verdict": found, **row}))
    print(json.dumps(totals))


if __name__ == "__main__":
    compare(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0)
