"""Text around an empty secure value, which would overwrite the stored secret."""

from collections.abc import Iterator

from bicepvm.catalog.secret_names import looks_secret
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.model.paths import path_phrase
from bicepvm.model.values import GAPPED, Unknown, Value, marks_of
from bicepvm.rules.support.context import RuleContext

_TEMPLATE = (
    "@secure()\nparam password string = ''\n\n"
    "resource login 'VirtualMetric/vault/secrets@2026-09-27' = {{\n  name: 'login'\n"
    "  properties: {{ type: 'local', value: {} }}\n}}"
)
CODE = warning(
    "empty-secret-in-text",
    "Empty secure value inside other text",
    "Only a secret that is empty as a whole keeps the stored one. Text built around an empty "
    "secure value is not empty, so it replaces the stored secret with one that lacks that part.",
    _TEMPLATE.format("'Password=${password}'"),
    _TEMPLATE.format("empty(password) ? '' : 'Password=${password}'"),
)
_OVERWRITES = CODE.message(
    "{when:public}{path} is text around an empty secure value, so it would overwrite the stored "
    "secret. Give the parameter a value, or make the whole text empty when the parameter is."
)


def _is_gapped(value: Value) -> bool:
    options = value.options if isinstance(value, Unknown) else ()
    return any(marks_of(each) & GAPPED for each in (value, *options))


def check(context: RuleContext) -> Iterator[Finding]:
    when = "With the default parameter values: " if context.assumes_defaults else ""
    for instance, _, leaves in context.written:
        for path, value, is_secret, _ in leaves:
            if _is_gapped(value) and (is_secret or looks_secret(str(path[-1]))):
                node = context.origin(instance, "properties", *path).value
                yield _OVERWRITES.at(node, when=when, path=path_phrase(("properties", *path)))
