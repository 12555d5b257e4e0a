"""A plain value in a setting that is named like a secret."""

from collections.abc import Iterator

from bicepvm.catalog.secret_names import looks_secret
from bicepvm.catalog.secret_properties import is_reference
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.resource_codes import LOOKS_SECRET
from bicepvm.model.paths import path_phrase
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext

_SETTINGS = "url: 'https://example.com', headers: {{ Authorization: {} }}"
CODE = warning(
    "possible-secret",
    "Looks like a secret",
    "This setting is not known to be a secret, but its name says so, and its value is stored "
    "with the deployment for all its readers to see. Pass it through a @secure() parameter.",
    examples.target(_SETTINGS.format("'Bearer not-a-real-token'"), "http"),
    "@secure()\nparam apiToken string\n\n"
    + examples.target(_SETTINGS.format("'Bearer ${apiToken}'"), "http"),
)
_LOOKS_SECRET = CODE.message(LOOKS_SECRET)


def check(context: RuleContext) -> Iterator[Finding]:
    for instance, _, leaves in context.written:
        for path, value, is_secret, _ in leaves:
            key = path[-1]
            if is_secret or not isinstance(key, str) or not isinstance(value, str) or not value:
                continue
            # A reference may follow a word, as in `Bearer ${API_TOKEN}`.
            if looks_secret(key) and not is_reference(value.rpartition(" ")[2]):
                node = context.origin(instance, "properties", *path).value
                context.secret_expressions.append(node)
                yield _LOOKS_SECRET.at(node, path=path_phrase(("properties", *path)))
