"""Short ways to write templates and to read what is found in them."""

from bicepvm import check_source
from bicepvm.diagnostics.diagnostic import origin_of, secrets_of
from bicepvm.diagnostics.excerpt import excerpt
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.library.check import evaluate_lone_expression
from bicepvm.project.config import Config
from bicepvm.text import Source

SECRET = "made-up-4711"
SECURE = "@secure()\nparam pw string\n"
# Tiny templates declare what they never use. These rules have tests of their own.
UNTIDY = ("unused-parameter", "unused-variable", "unused-existing", "needless-interpolation")


def resource(tail, body, symbol="r"):
    return f"resource {symbol} 'VirtualMetric/{tail}@2026-09-27' = {body}\n"


def existing(tail, body, symbol):
    return resource(tail, body, symbol).replace("' = ", "' existing = ", 1)


def target(settings):
    properties = f"{{ type: 'elastic', properties: {settings} }}"
    return resource("targets", f"{{ name: 't', properties: {properties} }}")


def needing(expression):
    """A resource that cannot deploy without this expression."""
    return resource("pipelines", f"{{ name: 'p', properties: {{ title: string({expression}) }} }}")


def without_untidiness(diagnostics):
    return [each for each in diagnostics if each.code not in UNTIDY]


def codes(text, **parameters):
    found = check_source(text, parameters=parameters or None)
    return [each.code for each in without_untidiness(found)]


def errors(text, **parameters):
    found = check_source(text, parameters=parameters or None)
    return [each.code for each in found if each.severity == "error"]


def value_of(expression, declarations="", **parameters):
    """The evaluator's own value, with its marks."""
    sources = ParameterSources(values=parameters)
    return evaluate_lone_expression(expression, Source(declarations), sources, Config())


def all_that_is_shown(diagnostics):
    parts = []
    for each in diagnostics:
        finding, source = origin_of(each)
        parts += [
            each.message,
            each.help or "",
            "".join(excerpt(source, secrets_of(each), finding)[1:]),
        ]
    return "\n".join(parts)
