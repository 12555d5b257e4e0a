from collections.abc import Iterator

from bicepvm.catalog.secret_names import looks_secret
from bicepvm.catalog.secret_properties import is_reference
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.model.paths import path_text
from bicepvm.rules.support.rule import Rule, RuleContext

_TARGET = (
    "resource sink 'VirtualMetric/targets@2026-09-27' = {{\n  name: 'sink'\n  properties: {{\n"
    "    type: 'http'\n"
    "    properties: {{ url: 'https://example.com', headers: {{ Authorization: {} }} }}\n  }}\n}}"
)
CODE = warning(
    "possible-secret",
    "Looks like a secret",
    "This setting is not known to be a secret, but its name says so, and its value is stored "
    "with the deployment for all its readers to see. Pass it through a @secure() parameter.",
    _TARGET.format("'Bearer not-a-real-token'"),
    "@secure()\nparam apiToken string\n\n" + _TARGET.format("'Bearer ${apiToken}'"),
)
_LOOKS_SECRET = CODE.message("{path} looks like a secret. Pass it through a @secure() parameter.")


def check(context: RuleContext) -> Iterator[Finding]:
    for instance, _, leaves in context.written:
        for path, value, is_secret, _ in leaves:
            key = path[-1]
            if is_secret or not isinstance(key, str) or not isinstance(value, str) or not value:
                continue
            if looks_secret(key) and not _holds_reference(value):
                node = context.origin(instance, "properties", *path).value
                context.secret_expressions.append(node)
                yield _LOOKS_SECRET.at(node, path=path_text(("properties", *path)))


def _holds_reference(value: str) -> bool:
    """As in `Bearer ${API_TOKEN}`."""
    return is_reference(value.rpartition(" ")[2])


RULE = Rule(CODE, check)
