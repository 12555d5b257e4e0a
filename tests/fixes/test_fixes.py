"""A finding's fix, once applied, leaves no error."""

import pytest

from tests.check.helpers import without_untidiness
from tests.syntax.helpers import apply_fix, errors_in, expand, findings_in


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ('var a = "it\'s"', "var a = 'it\\'s'"),
        ("var a = ‘oslo’", "var a = 'oslo'"),
        ("var a =\u00a01", "var a = 1"),
        ("var a = '\\d'", "var a = '\\\\d'"),
        ("var a = 1;", "var a = 1"),
        ("var a = -0.5", "json('-0.5')"),
        ("var a = 10.0.0.1", "'10.0.0.1'"),
        ("var a = { 514: 1 }", "{ '514': 1 }"),
        ("var a = [\n  1,\n]", "  1\n"),
        ("parm p int", "param p"),
        ("param p boolean", "p bool"),
        ("param p strng", "p string"),
        ("var port = 1\nvar a = prot", "a = port"),
        ("var a = True", "a = true"),
        ("var a = tolower('A')", "toLower("),
        ("@minvalue(1)\nparam p int", "@minValue"),
        ("param metadata int\n@metadata({})\nparam p int", "@sys.metadata"),
        ("targetScope = 'subscription'", "'tenant'"),
        ("resource p 'pipelines' existing = { name: 'p' }", "PIPELINE"),
        ("resource p 'VirtualMetric/pipeline@2026-09-27' existing = { name: 'p' }", "PIPELINE"),
        ("resource p 'VirtualMetric/pipelines@1' existing = { name: 'p' }", "PIPELINE"),
        ("resource p PIPELINE existing = { nmae: 'p' }", "name:"),
    ],
)
def test_fix(text, fixed):
    found = without_untidiness(findings_in(text))
    (fix,) = [each.fix for each in found if each.fix and each.fix.edits]
    result = apply_fix(expand(text), fix)
    assert expand(fixed) in result
    assert errors_in(result) == []
