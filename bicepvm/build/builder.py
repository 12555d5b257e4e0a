"""From a project's analysed files to the one template that is checked and deployed."""

from collections.abc import Iterable

from bicepvm.analysis.template import Template, analyse
from bicepvm.build.lowering import lower
from bicepvm.build.spliced import BuildError
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError


def parts_of(root: Template, known: Iterable[Template]) -> list[Template]:
    """The files that a root leads to, itself last."""
    reached = set(root.bindings.with_those_it_uses())
    return [*(each for each in known if each.bindings in reached and each is not root), root]


def build(parts: list[Template]) -> Template:
    """The parts must have no errors. Raises `TemplateError` if the result is too large."""
    root = parts[-1]
    if not root.bindings.needs_build:
        return root
    try:
        source, facts = lower(root, parts)
    except BuildError as error:
        secrets = {each.source: each.secrets for each in parts}.get(error.source)
        raise TemplateError([Diagnostic(error.finding, error.source, secrets)]) from None
    return analyse(source)._replace(parts=tuple(parts), facts=facts)
