"""A secure parameter has a secret as its default."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.catalog.secret_properties import is_empty, is_reference
from bicepvm.diagnostics.finding import Finding, replacement, warning
from bicepvm.model import kinds
from bicepvm.model.values import Secret, reveal_all
from bicepvm.rules.support.context import FileContext

CODE = warning(
    "secure-default",
    "Secure parameter with a literal default",
    "The default is part of the template, so it is in version control and is stored with every "
    "deployment. Leave it out, or make it empty, which keeps the stored secret.",
    "@secure()\nparam password string = 'not-a-real-password'",
    "@secure()\nparam password string = ''",
)
_LITERAL = CODE.message(
    "The default of '{name:public}' puts a secret in the template. Make it empty."
)


def check(context: FileContext) -> Iterator[Finding]:
    for symbol, value in context.template.constants.items():
        if symbol.kind != symbols.PARAMETER or not isinstance(value, Secret) or not symbol.value:
            continue
        if not is_empty(value) and not is_reference(reveal_all(value)):
            empty = "''" if value.kind == kinds.STRING else "{}"
            yield _LITERAL.at(symbol.value, name=symbol.name, fix=replacement(symbol.value, empty))
