"""Makes the `check` of rules that differ only in their code and message."""

from collections.abc import Callable, Iterator

from bicepvm.binding.symbols import Resource
from bicepvm.diagnostics.finding import Code, Finding, Fix, Message
from bicepvm.rules.support.context import FileContext, RuleContext
from bicepvm.rules.support.edits import removal

Check = Callable[[RuleContext], Iterator[Finding]]


def unused(kind: str, message: Message) -> Callable[[FileContext], Iterator[Finding]]:
    """Return a `check` for unused declarations of this kind. Of resources, only existing ones."""

    def check(context: FileContext) -> Iterator[Finding]:
        if not context.is_well_formed:
            return
        for symbol in context.bindings.unused(kind):
            is_deployed = isinstance(symbol, Resource) and not symbol.existing
            if not is_deployed and symbol.declaration is not None:
                fix = Fix("Remove it", (removal(context.text, symbol.declaration),))
                yield message.at(symbol.node, name=symbol.name, fix=fix)

    return check


def yaml_issues(code: Code) -> Check:
    """Return the `check` of a rule whose issues `embedded/` finds as it reads a document."""

    def check(context: RuleContext) -> Iterator[Finding]:
        seen = set()
        for document in context.documents:
            identity = (document.instance.symbol, document.text)
            if document.yaml.issues and identity not in seen:
                seen.add(identity)
                for issue in document.yaml.issues:
                    if issue.rule == code.id and issue.unless_declared not in context.grok_patterns:
                        yield context.yaml_finding(document, issue)

    return check


def language_issues(code: Code) -> Check:
    """Return the `check` of a language that stands both in pipelines and in properties."""
    in_pipelines = yaml_issues(code)

    def check(context: RuleContext) -> Iterator[Finding]:
        yield from in_pipelines(context)
        yield from (each for each in context.string_findings if each.code == code.id)

    return check
