"""Random templates that have every resource type, and values that are hard to write down."""

from hypothesis import strategies as st

from bicepvm import limits
from bicepvm.model.strings import upper
from tests.deploy.helpers import resource

PIECES = ["'", "''", "'''", "${", "${a}", "}", "\\", "\r", "\r\n", "\n", "\n", "\t", " ", '"', "//"]
PIECES += [
    "/*",
    "a: 1",
    "true",
    "007",
    "данные",
    "日本語",
    "😀",
    "\u2028",
    "\ufeff",
    "\x00",
    "\\u{41}",
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=6).map("".join)
keys = texts | st.sampled_from(["for", "if", "null", "resource", "a.b", "1514", "id", "_"])
scalars = st.one_of(
    texts,
    st.none(),
    st.booleans(),
    st.integers(limits.INT_MIN, limits.INT_MAX),
    st.sampled_from([limits.INT_MIN, limits.INT_MAX]),
    st.floats(allow_nan=False, allow_infinity=False),
)


def objects_of(items):
    pairs = st.lists(st.tuples(keys, items), max_size=3, unique_by=lambda pair: upper(pair[0]))
    return pairs.map(dict)


data = st.recursive(
    scalars, lambda items: st.lists(items, max_size=3) | objects_of(items), max_leaves=6
)

HEADER = """\
param text string
param note object
param label string
@secure()
param pw string
resource hubs 'VirtualMetric/directors@2026-09-27' = [for n in ['a', 'b', 'c', 'd']: {
  name: n
  properties: { mode: 'managed', properties: { note: note } }
}]
"""
ON_HUB = "relations: [{ id: hubs[3].id, type: 'director' }]"
ON_RING = "relations: [{ id: ring.id, type: 'cluster' }]"
DESCRIBED = "description: text"
FLOW = "pipelineId: flow.id"
NOTED = "properties: { note: note }"
YAML = "content: 'name: NAME\\n# ${base64(text)}\\nprocessors: []\\n'"

# Symbol: the type, the properties that it always has, and those that it may have.
RESOURCES = {
    "key": ("vault/secrets", ["value: pw"], [DESCRIBED, "status: 'active'"]),
    "flow": ("pipelines", [YAML], [DESCRIBED, "longDescription: text"]),
    "step": ("pipelines/children", [YAML], [DESCRIBED, "title: text"]),
    "trial": ("pipelines", ["content: 'name: trial\\nprocessors: []\\n'"], []),
    "clone": ("pipelines/stagings", [], []),
    "push": ("pipelines/stagings/syncs", [], []),
    "ring": (
        "clusters",
        ["directors: [{ id: hubs[0].id }, { id: hubs[1].id, port: 9000 }, { id: hubs[2].id }]"],
        [NOTED, "port: 8090"],
    ),
    "feed": (
        "devices",
        ["type: 'udp'", ON_HUB],
        [DESCRIBED, FLOW, "tags: [text]", "credentialIds: [key.id]", "properties: { port: 514 }"],
    ),
    "pull": (
        "devices",
        ["type: 'kafka'", ON_RING],
        ["properties: { password: pw, note: note, topic: '$secret{id=${key.id}}' }"],
    ),
    "sink": (
        "targets",
        ["type: 'splunk'"],
        [
            *(FLOW, ON_HUB, "filter: text", "credentialIds: [key.id]", "description: 'by ${pw}'"),
            "properties: { endpoints: [{ endpoint: text, token: pw }, { token: pw }], note: note }",
        ],
    ),
    "quick": (
        "quickRoutes",
        ["deviceId: feed.id", "targetId: sink.id"],
        [FLOW, "configuration: { note: note }"],
    ),
    "route": (
        "advancedRoutes",
        ["defaultTargetId: sink.id"],
        ["filter: text", FLOW, ON_HUB, NOTED],
    ),
    "pack": ("contentHub/packs", [], []),
    "packed": ("contentHub/routes", ["pack: pack.name"], [DESCRIBED, "defaultTargetId: sink.id"]),
    "grok": ("library/grokPatterns", ["pattern: text"], [DESCRIBED]),
    "shape": ("library/schemas", ["schemaText: text"], [DESCRIBED, "version: 2"]),
    "table": ("library/lookups", ["text: text"], [DESCRIBED, "format: 'csv'"]),
    "code": ("library/scripts", ["content: text"], [DESCRIBED]),
    "sample": ("library/samples", ["kind: 'log'"], ["template: text", "pipelineIds: [flow.id]"]),
    "maker": ("library/snmpVendors", ["vendor: text"], ["hidden: true"]),
    "logs": ("datasets", ["type: 'linux'"], [FLOW, "deviceIds: [feed.id]", "unlisted: note"]),
    "group": ("profiles", ["datasetIds: [logs.id]"], [DESCRIBED, "deviceIds: [pull.id]"]),
}
PARENTS = {"step": "flow", "clone": "trial", "push": "clone"}
NAMES = {
    "clone": "'staging'",
    "push": "'sync'",
    "quick": "'feed/sink'",
    "maker": "'.1.3.6.1.4.1.77'",
    **dict.fromkeys(["key", "ring", "pull", "route", "grok", "table", "logs"], "label"),
}


@st.composite
def deployments(draw):
    """A template, with its resources in any order, and the values of its plain parameters."""
    parts = []
    for symbol, (tail, fixed, optional) in RESOURCES.items():
        chosen = [*fixed, *(each for each in optional if not draw(st.booleans()))]
        body = "{ " + ", ".join(chosen).replace("NAME", symbol) + " }"
        parts.append(
            resource(symbol, tail, body, name=NAMES.get(symbol), parent=PARENTS.get(symbol))
        )
    values = {"text": draw(texts), "note": draw(objects_of(data))}
    return HEADER + "".join(draw(st.permutations(parts))), values


labels = texts.map(lambda text: f"n{text}")
