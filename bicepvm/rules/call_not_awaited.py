"""A pipeline calls a resource by name, but does not wait for it to be deployed."""

from collections.abc import Iterator
from functools import lru_cache

from bicepvm.binding.symbols import Symbol
from bicepvm.catalog.resource_types import TARGETS
from bicepvm.diagnostics.finding import Finding, Fix, warning
from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.edits import depends_on_addition
from bicepvm.rules.support.guards import reached_from
from bicepvm.rules.support.pipeline_calls import calls

CODE = warning(
    "call-not-awaited",
    "Pipeline may go live before what it calls",
    "A name inside YAML makes the deployment wait for nothing, so the pipeline can go live before "
    "the pipeline, lookup or grok pattern that it calls exists. A parent need not wait for its own "
    "children, which always deploy after it.",
    examples.using_pattern("TICKET_ID", waits=False),
    examples.using_pattern("TICKET_ID", waits=True),
)


def check(context: RuleContext) -> Iterator[Finding]:
    @lru_cache(maxsize=64)
    def awaited_by(symbol: Symbol) -> set[Symbol]:
        return reached_from([symbol])

    seen = set()
    for call in calls(context):
        target, caller = call.declared.get(call.name), call.document.instance.symbol
        tolerant = call.processor.body.get("ignore_missing_pipeline")
        if target is None or target.symbol.existing or (tolerant and tolerant.text == "true"):
            continue
        if call.type is TARGETS:
            # A target often waits for the pipeline, as its own or through a route.
            continue
        called = target.symbol
        if (caller, called) in seen:
            continue
        seen.add((caller, called))
        # One that waits for the caller, as its children do, cannot be waited for in turn.
        if called not in awaited_by(caller) and caller not in awaited_by(called):
            message = (
                f"This calls the {target.type.noun} {called.label}, but does not wait for it to "
                f"be deployed. Add {called.label} to dependsOn."
            )
            issue = YamlIssue(CODE.id, own_words(message), call.span)
            after = caller.fields.get("properties")
            edit = depends_on_addition(context.text, caller, called, after)
            fix = Fix(f"Add {called.label} to dependsOn", (edit,)) if edit else None
            yield context.yaml_finding(call.document, issue)._replace(fix=fix)
