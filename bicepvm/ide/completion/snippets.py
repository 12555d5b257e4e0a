"""Ready-made declarations, which are offered only where a declaration may begin."""

from collections.abc import Iterator

from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.descriptions import describe_type
from bicepvm.catalog.resource_types import DEVICES, DIRECTORS, TARGETS
from bicepvm.catalog.schema import VERSION
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.ide.completion.item import DECLARED, FITTING, CompletionItem, escaped
from bicepvm.model.bicep_text import Expression
from bicepvm.scaffold.resources import new_endpoint

# Where a device and a target have one name, the target is listed first, but for these.
_USUALLY_DEVICES = ("syslog", "tcp", "http")
# These two follow their decorator's name.
_DESCRIBED = "('${1:What it is for}')\nparam ${2:site} ${3:string}"
_SECURE = "()\nparam ${1:password} string"
_OUTPUT = "output ${1:directorId} string = ${2:director}.id"
_LISTENER = """resource ${1:listener} 'VirtualMetric/devices@VERSION' = {
\tname: '${2:syslog}'
\tproperties: {
\t\ttype: 'syslog'
\t\trelations: [{ id: ${3:director}.id, type: 'director' }]
\t\tproperties: {
\t\t\tprotocol: '${4:udp}'
\t\t\tport: ${5:1514}
\t\t}
\t}
}""".replace("VERSION", VERSION)
_PIPELINE = """resource ${1:pipeline} 'VirtualMetric/pipelines@VERSION' = {
\tname: '${2:tag_events}'
\tproperties: {
\t\tcontent: '''
processors:
  - set:
      field: ${3:site}
      value: ${4:lab}
'''
\t}
}""".replace("VERSION", VERSION)


def snippet_items(bindings: Bindings) -> list[CompletionItem]:
    secure = "@" + bindings.built_in("secure") + _SECURE
    described = "@" + bindings.built_in("description") + _DESCRIBED
    return [
        CompletionItem("secure param", "Snippet", FITTING, secure, "a parameter for a secret"),
        CompletionItem("described param", "Snippet", DECLARED, described, "with a description"),
        CompletionItem("syslog listener", "Snippet", DECLARED, _LISTENER, "a device on a director"),
        CompletionItem("pipeline with YAML", "Snippet", DECLARED, _PIPELINE, "with one processor"),
        CompletionItem("output id", "Snippet", DECLARED, _OUTPUT, "a resource's id"),
    ]


def endpoint_items(bindings: Bindings) -> Iterator[CompletionItem]:
    """A whole device or target of each type, with the parameters that it needs."""
    directors = [r for r in bindings.resources if r.resource_type is DIRECTORS and not r.loop]
    declared = {DIRECTORS: directors[0].label} if directors else {}
    # Only these can clash, and a large file has thousands of others.
    stems = (DEVICES.noun, TARGETS.noun, DIRECTORS.noun)
    taken = [each for each in bindings.scope if each.lower().startswith(stems)]
    for resource_type in (DEVICES, TARGETS):
        section, noun = resource_type.settings, resource_type.noun
        for kind in BUILT_IN.type_names(section):
            # A NUL marks the place of the tab stop, which must not be escaped.
            text = new_endpoint(resource_type, kind, Expression("'\0'"), taken, declared)
            snippet = escaped(text).replace("\0", f"${{1:{kind}}}")
            about = describe_type(section, kind)
            is_usual = resource_type is TARGETS or kind in _USUALLY_DEVICES
            rank = DECLARED if is_usual else DECLARED + 1
            yield CompletionItem(f"{kind} {noun}", "Snippet", rank, snippet, noun, about)
