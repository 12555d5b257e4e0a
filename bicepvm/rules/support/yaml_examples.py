"""Templates for the examples of the rules on YAML."""


def pipeline(content: str, rest: str = "") -> str:
    return (
        "resource tidy 'VirtualMetric/pipelines@2026-09-27' = {\n  name: 'tidy'\n"
        f"  properties: {{\n    content: '''\n{content}\n'''\n  }}\n{rest}}}"
    )


def step(name: str, *fields: str, rest: str = "") -> str:
    return pipeline("\n      ".join((f"processors:\n  - {name}:", *fields)), rest)


def using_pattern(name: str, *, waits: bool) -> str:
    return (
        "resource ticket 'VirtualMetric/library/grokPatterns@2026-09-27' = {\n"
        "  name: 'TICKET_ID'\n  properties: { pattern: 'T-[0-9]+' }\n}\n\n"
    ) + step(
        "grok",
        "field: message",
        f'patterns: ["%{{{name}:ticket}}"]',
        rest="  dependsOn: [ticket]\n" if waits else "",
    )
