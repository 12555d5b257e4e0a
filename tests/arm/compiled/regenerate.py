"""Compiles with Bicep what the tests here deploy.

python -m tests.arm.compiled.regenerate BICEP             writes the files beside this one
python -m tests.arm.compiled.regenerate BICEP COUNT SEED  compares generated expressions
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from bicepvm.arm.errors import ArmError
from bicepvm.syntax.parser import parse_expression
from bicepvm.text import Source
from tests.arm.conftest import Azure
from tests.fuzzing.compare import Refusal, our_answer, verdict
from tests.fuzzing.expressions import Expressions

FOLDER = Path(__file__).parent
COMPILED_CASES = FOLDER / "expressions.json"
_EXPRESSIONS_PER_FILE = 250


def cases():
    lines = (FOLDER.parents[1] / "cases" / "expressions.jsonl").read_bytes().splitlines()
    return {case["id"]: case for case in map(json.loads, lines)}


def arm_answer(azure, compiled):
    """The value of what `compile_expressions` gave, once deployed."""
    try:
        return azure.outputs({"outputs": {"o": {"type": "array", "value": [compiled]}}})["o"][0]
    except ArmError as error:
        return Refusal(error.message)


def compile_expressions(bicep, expressions):
    """The ARM expression for each one that Bicep takes."""
    if len(expressions) > _EXPRESSIONS_PER_FILE:
        return _in_halves(bicep, expressions)
    # As an item of an array that is indexed, even a literal is compiled to an expression.
    statements = [f"var v{n} = any([\n{each}\n])[0]\n" for n, each in enumerate(expressions)]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "t.bicep"
        source.write_bytes("".join(statements).encode())
        source.with_name("bicepconfig.json").write_text('{"analyzers":{"core":{"enabled":false}}}')
        done = subprocess.run(
            [bicep, "build", source, "--stdout"], capture_output=True, encoding="utf-8"
        )
    if done.returncode == 0:
        variables = json.loads(done.stdout).get("variables", {})
        return {each: variables[f"v{n}"] for n, each in enumerate(expressions)}
    if len(expressions) == 1:
        return {}
    owners = [n for n, each in enumerate(statements) for _ in re.findall(r"\r\n?|\n", each)]
    lines = re.findall(r"t\.bicep\((\d+),\d+\) : Error", done.stderr)
    refused = {owners[min(int(line), len(owners)) - 1] for line in lines}
    if not refused:
        return _in_halves(bicep, expressions)
    return compile_expressions(bicep, [e for n, e in enumerate(expressions) if n not in refused])


def _in_halves(bicep, expressions):
    half = len(expressions) // 2
    first = compile_expressions(bicep, expressions[:half])
    return first | compile_expressions(bicep, expressions[half:])


def regenerate(bicep):
    for source in FOLDER.glob("*.bicep"):
        subprocess.run([bicep, "build", source], check=True)
    written = {name: case["expr"] for name, case in cases().items()}
    # One that does not parse would take its neighbours down with it.
    parsed = [each for each in written.values() if not parse_expression(Source(each)).findings]
    compiled = compile_expressions(bicep, parsed)
    by_id = {name: compiled[each] for name, each in written.items() if each in compiled}
    COMPILED_CASES.write_bytes(f"{json.dumps(by_id, indent=0)}\n".encode())
    print(f"{len(by_id)} of {len(written)} cases compile.")


def compare(bicep, count, seed):
    """Prints each difference between our two front ends as a line of JSON, then the totals."""
    generator, azure = Expressions(seed), Azure()
    expressions = list(dict.fromkeys(generator.next() for _ in range(count)))
    compiled = compile_expressions(bicep, expressions)
    totals = Counter({"not compiled": len(expressions) - len(compiled)})
    for expression, text in compiled.items():
        answers = {"arm": arm_answer(azure, text), "bicep": our_answer(expression)}
        found = verdict(*answers.values())
        totals[found] += 1
        if found not in ("equal", "both refuse"):
            print(json.dumps({"expr": expression, "compiled": text, **answers}))
    print(json.dumps(totals))


if __name__ == "__main__":
    if sys.argv[2:]:
        compare(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    else:
        regenerate(sys.argv[1])
