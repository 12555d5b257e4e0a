"""Where a declaration hides a function or a decorator, what the editor writes has `sys.`."""

import pytest

from bicepvm.ide.completion import complete
from bicepvm.ide.quick_fixes import quick_fixes
from bicepvm.text import Span
from tests.ide.fixtures import USING, document_of, opened, resource


@pytest.mark.parametrize(
    ("template", "parameters", "text"),
    [
        ("param description string\n\n@$0\nparam p string", None, "sys.description('$0')"),
        ("@min$0\nparam p string\nvar minLength = 1", None, "sys.minLength($0)"),
        ("param description string\ntype t = {\n  @$0\n  a: int\n}", None, "sys.description('$0')"),
        ("param description string\n\n@sys.$0\nparam p string", None, "description('$0')"),
        ("output description int = 1\n\n@$0\nparam p string", None, "description('$0')"),
        ("param secure bool\n$0", None, "@sys.secure()\nparam ${1:password} string"),
        (
            "param description string\n$0",
            None,
            "@sys.description('${1:What it is for}')\nparam ${2:site} ${3:string}",
        ),
        ("var v = map([], length => $0)", None, "sys.length($0)"),
        ("var v = [for range in []: $0]", None, "sys.range($0)"),
        (
            "@secure()\nparam key string",
            USING + "var readEnvironmentVariable = 1\nparam $0",
            "key = sys.readEnvironmentVariable('${1:KEY}')",
        ),
    ],
)
def test_completion(template, parameters, text):
    assert text in [each.text for each in complete(*opened(template, parameters))]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("@sys.secure()\nparam p string\noutput o string = p", "@sys.secure()"),
        (resource("name: 'a'\nproperties: { properties: { password: 'x' } }"), "@sys.secure()"),
        (
            "param p string\n" + resource("properties: { properties: { token: p } }"),
            "@sys.secure()",
        ),
        ("param p string\noutput o string = '''${p}'''", "sys.replace("),
        ("param p string\noutput o string = '''${p}'''", "sys.string(p)"),
    ],
)
def test_quick_fixes(text, written):
    text = "param secure bool\nvar replace = 1\nvar string = 1\n" + text
    fixes = quick_fixes(document_of(text), Span(0, len(text)))
    assert written in "".join(edit.text for fix in fixes for edit in fix.edits)
