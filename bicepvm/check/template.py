"""Everything that can be known of a template without giving its parameters values."""

from collections.abc import Iterator
from typing import NamedTuple

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.binder import bind_template
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.catalog.resource_types import VAULT_SECRETS
from bicepvm.check.inference import Typing
from bicepvm.check.type_checks import check_types
from bicepvm.diagnostics.finding import Finding
from bicepvm.evaluate.constants import evaluate_constants
from bicepvm.evaluate.files import check_length
from bicepvm.evaluate.literal_secrets import mask_literals
from bicepvm.model import types
from bicepvm.model.values import Value
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_template
from bicepvm.text import Source


class Template(NamedTuple):
    source: Source
    bindings: Bindings
    typing: Typing
    constants: dict[Symbol, Value]
    findings: list[Finding]


def analyse(source: Source) -> Template:
    """Raises `TemplateError` only if the text is too large to read."""
    limits.reserve_stack()
    check_length(source)
    file = parse_template(source)
    bindings = bind_template(file)
    secure = [s for s in bindings.of_kind(symbols.PARAMETER) if types.holds_secure(s.type)]
    mask_literals(bindings, [each.value for each in secure if each.value])
    mask_literals(bindings, _literal_secret_values(bindings))
    constants = evaluate_constants(bindings)
    typing = Typing(bindings)
    findings = [*file.findings, *bindings.findings, *constants.findings]
    findings += check_types(bindings, typing, constants.values)
    return Template(source, bindings, typing, constants.values, findings)


def _literal_secret_values(bindings: Bindings) -> Iterator[tree.Node]:
    """A vault secret's `value`, also where it is never evaluated. No name gives that one away."""
    for resource in bindings.resources:
        properties, declared = resource.field("properties"), resource.resource_type
        for each in properties.properties if isinstance(properties, tree.ObjectLiteral) else ():
            found = (declared or VAULT_SECRETS).find(each.name or "")
            if found and found.secret and isinstance(each.value, tree.Literal):
                yield each.value
