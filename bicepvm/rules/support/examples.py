"""Builds the small templates that show each rule's mistake and its correction."""

from bicepvm.catalog.schema import PROVIDER, VERSION


def resource(symbol: str, short_type: str, *lines: str) -> str:
    body = "".join(f"  {each}\n" for each in lines)
    return f"resource {symbol} '{PROVIDER}{short_type}@{VERSION}' = {{\n{body}}}\n\n"


def existing(symbol: str, short_type: str) -> str:
    declared = f"resource {symbol} '{PROVIDER}{short_type}@{VERSION}' existing"
    return f"{declared} = {{ name: '{symbol}' }}\n\n"


def route_to(target_id: str, *more: str, lake_type: str = "targets") -> str:
    """An existing resource `lake`, and a route with this expression as its target's id."""
    lines = ("name: 'everything'", f"properties: {{ defaultTargetId: {target_id} }}", *more)
    return existing("lake", lake_type) + resource("all", "advancedRoutes", *lines)


def target(settings: str, type_name: str = "syslog") -> str:
    lines = ("properties: {", f"  type: '{type_name}'", f"  properties: {{ {settings} }}", "}")
    return resource("sink", "targets", "name: 'sink'", *lines).rstrip()


def pipeline(content: str, rest: str = "") -> str:
    return (
        "resource tidy 'VirtualMetric/pipelines@2026-09-27' = {\n  name: 'tidy'\n"
        f"  properties: {{\n    content: '''\n{content}\n'''\n  }}\n{rest}}}"
    )


def step(name: str, *fields: str, rest: str = "") -> str:
    """A pipeline with one processor."""
    return pipeline("\n      ".join((f"processors:\n  - {name}:", *fields)), rest)


def using_pattern(name: str, *, waits: bool) -> str:
    """The grok pattern TICKET_ID, and a pipeline that uses a pattern of this name."""
    return (
        "resource ticket 'VirtualMetric/library/grokPatterns@2026-09-27' = {\n"
        "  name: 'TICKET_ID'\n  properties: { pattern: 'T-[0-9]+' }\n}\n\n"
    ) + step(
        "grok",
        "field: message",
        f'patterns: ["%{{{name}:ticket}}"]',
        rest="  dependsOn: [ticket]\n" if waits else "",
    )
