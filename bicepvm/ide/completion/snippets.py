"""Ready-made declarations, which are offered only where a declaration may begin."""

from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.schema import VERSION
from bicepvm.ide.completion.item import DECLARED, FITTING, CompletionItem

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
