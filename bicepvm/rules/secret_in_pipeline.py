"""A credential that is written into a processor's field."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.embedded.yaml_secrets import YamlSecret, find_secrets
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.yaml_documents import finding_of, place_of

_FIELDS = ("field: source.ip", "query_type: ip")
CODE = warning(
    "secret-in-pipeline",
    "A credential in a pipeline",
    "A pipeline's text is stored in your repository and in the tenant, where all its readers see "
    "it. Refer to a vault secret or to a variable of the director's environment instead, or fill "
    "the value in from a @secure() parameter. bicepvm shows it as ***.",
    examples.step("virustotal", *_FIELDS, "api_key: not-a-real-key"),
    examples.step("virustotal", *_FIELDS, "api_key: $env{VIRUSTOTAL_KEY}"),
)


def issue_of(secret: YamlSecret) -> YamlIssue:
    message = f"{secret.field} is a credential. Write $secret{{…}} or $env{{…}} instead."
    return YamlIssue(CODE.id, own_words(message), secret.span)


def check(context: RuleContext) -> Iterator[Finding]:
    for document in context.documents:
        for span, field in find_secrets(document.text):
            placed = place_of(document.origins, document.text, span)
            if placed is None:
                context.document_expressions.append(document.expression)
            elif placed[0].file is None:
                context.document_secrets.append(placed[1])
            if field:
                issue = issue_of(YamlSecret(span, field))
                yield finding_of(context.template.source, document, issue)
