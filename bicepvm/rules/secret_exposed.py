"""A secure value in a name, an ordinary property or a plain output."""

import re
from collections.abc import Iterator

from bicepvm.catalog.secret_names import looks_secret
from bicepvm.diagnostics.finding import Edit, Finding, Fix, warning
from bicepvm.diagnostics.phrase import own_words
from bicepvm.model import kinds, types
from bicepvm.model.paths import Path, path_phrase
from bicepvm.model.values import HIDDEN, SECURE, Unknown, Value, marks_of
from bicepvm.rules.support.context import RuleContext

CODE = warning(
    "secret-exposed",
    "Secure value in a place that is not secret",
    "bicepvm shows the value as ***, but the tenant keeps a name or an ordinary property in the "
    "clear, and hands a plain output to whoever reads the deployment.",
    "@secure()\nparam password string\n\noutput login string = 'admin:${password}'",
    "@secure()\nparam password string\n\n@secure()\noutput login string = 'admin:${password}'",
)
_IN_PROPERTY = CODE.message("{path} holds a secure value, but is not a secret to the tenant.")
_IN_OUTPUT = CODE.message("The output '{name:public}' holds a secure value, but is not @secure().")

# A credential's other half, and settings that are credentials in practice.
_PART_OF_CREDENTIAL = r"(?i)(?:key|key_?id|user(?:_?name)?|(?:client|tenant|app)_?id|webhook_url)$"


def _is_secure(value: Value) -> bool:
    return marks_of(value) & (HIDDEN | SECURE) == HIDDEN | SECURE


def _is_expected(path: Path, value: Value) -> bool:
    # What an unknown secure object holds may all be secrets.
    if isinstance(value, Unknown) and value.type.kinds & kinds.CONTAINER:
        return True
    key = next(each for each in reversed(path) if isinstance(each, str))
    return looks_secret(key) or re.search(_PART_OF_CREDENTIAL, key) is not None


def check(context: RuleContext) -> Iterator[Finding]:
    for instance in context.instances:
        if _is_secure(instance.name):
            node = context.origin(instance, "name").value
            yield _IN_PROPERTY.at(node, path=own_words("The name"))
    for instance, _, leaves in context.written:
        for path, value, is_secret, _ in leaves:
            if not is_secret and _is_secure(value) and not _is_expected(path, value):
                node = context.origin(instance, "properties", *path).value
                yield _IN_PROPERTY.at(node, path=path_phrase(("properties", *path)))
    for output, value in context.rehearsal.outputs.items():
        if _is_secure(value) and not types.holds_secure(output.type) and output.declaration:
            start = output.declaration.start
            secure = context.bindings.built_in("secure")
            fix = Fix("Add @secure()", (Edit(start, start, f"@{secure}()\n"),))
            can_be_secure = output.type.kinds & (kinds.STRING | kinds.OBJECT)
            yield _IN_OUTPUT.at(output.node, name=output.name, fix=fix if can_be_secure else None)
