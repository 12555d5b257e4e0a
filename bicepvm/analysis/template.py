"""Everything that can be known of a template without giving its parameters values."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from bicepvm import limits
from bicepvm.analysis.built import BuildFacts
from bicepvm.binding import symbols
from bicepvm.binding.binder import bind_again, bind_template
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.catalog.resource_types import VAULT_SECRETS
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.constants import Constants, evaluate_constants
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.model import types
from bicepvm.model.values import Value
from bicepvm.project.files import check_length
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_template
from bicepvm.text import Source
from bicepvm.typecheck.inference import Typing
from bicepvm.typecheck.type_checks import check_types


class Template(NamedTuple):
    """A template that is parsed, bound and type-checked, with its constants evaluated."""

    source: Source
    bindings: Bindings
    typing: Typing
    evaluated: Constants
    findings: list[Finding]
    # Those that the declarations show. A rehearsal and the rules find more.
    secrets: SourceSecrets
    # Of one that was built: the files that it was made from, its own last, and what else is known.
    parts: tuple["Template", ...] = ()
    facts: BuildFacts | None = None

    @property
    def constants(self) -> dict[Symbol, Value]:
        return self.evaluated.values


def analyse(source: Source) -> Template:
    """Parse, bind and type-check a text. Raises `TemplateError` only if it is too large."""
    limits.reserve_stack()
    check_length(source)
    return analyse_bound(bind_template(parse_template(source)))


def analyse_again(file: tree.File, earlier: Template, stale: Set[tree.Node]) -> Template:
    """Analyse a file that shares statements with `earlier`, which is used up: see `bind_again`."""
    return analyse_bound(bind_again(file, earlier.bindings, stale), earlier, stale)


def analyse_bound(
    bindings: Bindings, earlier: Template | None = None, stale: Set[tree.Node] = frozenset()
) -> Template:
    file = bindings.file
    secure = [s for s in bindings.of_kind(symbols.PARAMETER) if types.holds_secure(s.type)]
    defaults = [each.value for each in secure if each.value]
    secrets = find_literal_secrets(bindings, [*defaults, *_literal_secret_values(bindings)])
    constants = evaluate_constants(bindings, earlier.evaluated if earlier else None)
    typing = Typing(bindings, earlier.typing if earlier else None, stale)
    findings = [*file.findings, *bindings.findings, *constants.findings]
    findings += check_types(bindings, typing, constants.values)
    return Template(file.source, bindings, typing, constants, findings, secrets)


def _literal_secret_values(bindings: Bindings) -> Iterator[tree.Node]:
    """A vault secret's `value`, also where it is never evaluated. No name gives that one away."""
    for resource in bindings.resources:
        properties, declared = resource.field("properties"), resource.resource_type
        if not isinstance(properties, tree.ObjectLiteral):
            continue
        for each in properties.properties:
            found = (declared or VAULT_SECRETS).find(each.name or "")
            if found and found.secret and isinstance(each.value, tree.Literal):
                yield each.value
