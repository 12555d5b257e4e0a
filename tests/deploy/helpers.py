"""Builds small templates."""

SECURE = "@secure()\nparam pw string = ''\n"


def resource(symbol, tail, properties="{}", *, name=None, parent=None, when=None):
    """`name` and `when` are expressions. The name defaults to the symbol."""
    return (
        f"resource {symbol} 'VirtualMetric/{tail}@2026-09-27' = "
        + (f"if ({when}) " if when else "")
        + f"{{\n  name: {name or repr(symbol)}\n"
        + (f"  parent: {parent}\n" if parent else "")
        + f"  properties: {properties}\n}}\n"
    )


def existing(symbol, tail, name=None):
    body = f"{{ name: {name or repr(symbol)} }}"
    return f"resource {symbol} 'VirtualMetric/{tail}@2026-09-27' existing = {body}\n"


def target(settings):
    return resource("sink", "targets", f"{{ type: 'splunk', properties: {settings} }}")


def kinds(whatif):
    return {each.symbol: each.change for each in whatif.changes}


def statuses(deployment):
    return {each.symbol: each.status for each in deployment.operations}


def deltas(whatif):
    return [(d.path, d.kind, d.before, d.after) for each in whatif.changes for d in each.delta]


def errors(report):
    return [each for each in report.diagnostics if each.severity == "error"]


def warnings(whatif):
    return {each.symbol: each.warnings for each in whatif.changes if each.warnings}


def after(symbol, text):
    return text.removesuffix("}\n") + f"  dependsOn: [{symbol}]\n}}\n"


def codes(record):
    return [each.error and each.error.code for each in record.operations]
