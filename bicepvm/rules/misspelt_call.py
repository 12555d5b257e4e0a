"""A pipeline calls a name that is close to a declared one."""

import re
from collections.abc import Iterator
from itertools import islice

from bicepvm.catalog.resource_types import GROK_PATTERNS
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.embedded.languages.grok import standard_patterns
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.pipeline_calls import Call, calls

CODE = warning(
    "misspelt-call",
    "Call to a name that is nearly a declared one",
    "The pipeline names a pipeline, lookup, grok pattern or target that the template does not "
    "declare, though it declares one of nearly that name. If the tenant has both, declare this one "
    "as 'existing'.",
    examples.using_pattern("TIKCET_ID", waits=True),
    examples.using_pattern("TICKET_ID", waits=True),
)
_MOST_SEARCHES = 200


def _is_undeclared(call: Call) -> bool:
    if call.name in call.declared:
        return False
    return not (call.type is GROK_PATTERNS and call.name in standard_patterns())


def check(context: RuleContext) -> Iterator[Finding]:
    for call in islice(filter(_is_undeclared, calls(context)), _MOST_SEARCHES):
        others = (k for k, each in call.declared.items() if each is not call.document.instance)
        # Names that differ in a number are a series, not a slip.
        stem = re.sub(r"\d", "", call.name)
        matches = [k for k in close_matches(call.name, others) if re.sub(r"\d", "", k) != stem]
        if matches:
            wording = "The template declares no {noun:public} of this name.{hint}"
            message = Phrase(wording, noun=call.type.noun, hint=did_you_mean(matches))
            issue = YamlIssue(CODE.id, message, call.span, matches[0])
            yield context.yaml_finding(call.document, issue)
