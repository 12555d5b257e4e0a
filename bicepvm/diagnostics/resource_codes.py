"""What is reported about resources."""

from bicepvm.diagnostics.finding import Code

_HUB = "resource hub 'VirtualMetric/directors@2026-09-27' existing ="
_HUBS = f"{_HUB} [for n in ['east', 'west']: {{ name: n }}]"
_FLOW = "resource flow 'VirtualMetric/pipelines@2026-09-27'"
_OLD_FLOW = f"{_FLOW} existing = {{ name: 'flow' }}"
_CHILD = "resource step 'VirtualMetric/pipelines/children@2026-09-27' ="
_CHILD_OF_FLOW = f"{_OLD_FLOW}\n{_CHILD} {{ parent: flow, name: 'step' }}"
_NESTED = f"{_FLOW} = {{\n  name: 'flow'\n  resource step 'children' = {{ name: 'step' }}\n}}"

BCP029 = Code(
    "BCP029",
    "Malformed resource type",
    "A resource's type is a string with the type, an @ and the version. Parameters and outputs "
    "cannot have a resource type: pass a name or an id.",
    "resource hub 'VirtualMetric/directors' existing = { name: 'hub' }",
    f"{_HUB} {{ name: 'hub' }}",
)
MALFORMED_TYPE = BCP029.message(
    "Expected a resource type and its version, such as 'VirtualMetric/devices@2026-09-27'."
)
RESOURCE_TYPED = BCP029.message(
    "Only a resource can have a resource type. Pass its name or id as a string."
)

BCP035 = Code(
    "BCP035",
    "Resource without a name",
    "A deployment finds each resource by its name, so every body needs one.",
    f"{_HUB} {{}}",
    f"{_HUB} {{ name: 'hub' }}",
)
NO_NAME = BCP035.message("The resource '{name:public}' needs a 'name' property.")

BCP036 = Code(
    "BCP036",
    "Body property of the wrong kind",
    "name is a string, properties an object, parent a resource's symbol and dependsOn an array "
    "of resources' symbols. A symbol is written without quotes and without .id.",
    f"{_OLD_FLOW}\n{_CHILD} {{ parent: flow.id, name: 'step' }}",
    _CHILD_OF_FLOW,
)
BODY_KIND = BCP036.message("'{key:public}' takes {expected:public}, but this is {found:public}.")

BCP037 = Code(
    "BCP037",
    "Unknown body property",
    "A resource's body has name, properties, parent and dependsOn, and nothing else. There is "
    "no location, and what describes the resource goes inside properties.",
    f"{_FLOW} = {{ name: 'flow', title: 'Flow' }}",
    f"{_FLOW} = {{ name: 'flow', properties: {{ title: 'Flow' }} }}",
)
UNKNOWN_BODY_KEY = BCP037.message(
    "A resource's body takes only name, properties, parent and dependsOn, not "
    "{key:public}.{hint:public}"
)

BCP073 = Code(
    "BCP073",
    "Properties on an existing resource",
    "An existing resource is looked up and never written. Remove its properties, or remove "
    "existing to let the template manage it.",
    f"{_HUB} {{ name: 'hub', properties: {{ status: 'active' }} }}",
    f"{_HUB} {{ name: 'hub' }}",
)
EXISTING_WITH_PROPERTIES = BCP073.message(
    "An existing resource is only read, so it takes no properties. Remove them, or 'existing'."
)

BCP144 = Code(
    "BCP144",
    "Resource loop without an index",
    "A loop's symbol stands for several resources. Pick one with an index. Only dependsOn takes "
    "the loop as a whole.",
    f"{_HUBS}\noutput id string = hub.id",
    f"{_HUBS}\noutput id string = hub[0].id",
)
LOOP_WITHOUT_INDEX = BCP144.message(
    "'{name:public}' is a loop of resources. Pick one, as in {name:public}[0]."
)

BCP156 = Code(
    "BCP156",
    "Nested type is not one segment",
    "Inside its parent's body, a child's type is only the last segment.",
    _NESTED.replace("'children'", "'pipelines/children'"),
    _NESTED,
)
NESTED_TYPE_SEGMENTS = BCP156.message(
    "A nested resource's type is one segment, such as 'children', without its parent's type."
)

BCP160 = Code(
    "BCP160",
    "Resource nested in a loop",
    "Declare the children of a resource loop as a top-level loop, with parent: and an index.",
    f"{_FLOW} = [for n in ['a']: {{\n  name: n\n  resource step 'children' = {{ name: n }}\n}}]",
    f"{_FLOW} = [for n in ['a']: {{ name: n }}]\n"
    f"{_CHILD} [for (n, i) in ['a']: {{ parent: flow[i], name: n }}]",
)
NESTED_IN_LOOP = BCP160.message(
    "A resource cannot be nested in a loop. Declare it at the top level, with parent: "
    "{parent:public}[i]."
)

BCP171 = Code(
    "BCP171",
    "Parent of the wrong type",
    "A child's type is its parent's type with one more segment.",
    f"{_HUB} {{ name: 'hub' }}\n{_CHILD} {{ parent: hub, name: 'step' }}",
    _CHILD_OF_FLOW,
)
WRONG_PARENT = BCP171.message(
    "The parent of {type:public} must be of type {expected:public}, not {found:public}."
)

BCP178 = Code(
    "BCP178",
    "Loop over a run-time value",
    "The list of resources is fixed before the deployment starts, so a resource loop runs over "
    "parameters and variables, never over what another resource holds.",
    f"{_HUB} {{ name: 'hub' }}\n{_FLOW} = [for id in hub.properties.credentialIds: {{ name: id }}]",
    f"param ids string[]\n{_FLOW} = [for id in ids: {{ name: id }}]",
)
RUNTIME_LOOP = BCP178.message(
    "A resource loop's array must be known before the deployment starts, but this reads the "
    "resource '{resource:public}'."
)

VM007 = Code(
    "VM007",
    "Parent given twice",
    "A nested resource's parent is the resource around it.",
    _NESTED.replace("{ name: 'step'", "{ parent: flow, name: 'step'"),
    _NESTED,
)
NESTED_WITH_PARENT = VM007.message("A nested resource has its parent already. Remove 'parent'.")

VM011 = Code(
    "VM011",
    "Too many resources",
    "One template deploys at most 800 resources, each item of a loop counted. Split it.",
    f"{_FLOW} = [for i in range(0, 800): {{ name: 'flow_${{i}}' }}]\n"
    f"{_CHILD} {{ parent: flow[0], name: 'step' }}",
    f"{_FLOW} = [for i in range(0, 800): {{ name: 'flow_${{i}}' }}]",
)
TOO_MANY_RESOURCES = VM011.message(
    "With this, the template deploys more than {limit:public} resources. Split it into several."
)

VM020 = Code(
    "VM020",
    "Unknown resource type",
    "DataStream deploys its own 21 resource types and no Azure ones.",
    "resource hub 'VirtualMetric/director@2026-09-27' existing = { name: 'hub' }",
    f"{_HUB} {{ name: 'hub' }}",
)
UNKNOWN_RESOURCE_TYPE = VM020.message(
    "There is no resource type {type:public}.{hint:public} The types under {prefix:public} are: "
    "{known:public}."
)

VM021 = Code(
    "VM021",
    "Unknown version",
    "Every resource type has one version, 2026-09-27.",
    "resource hub 'VirtualMetric/directors@2026-01-01' existing = { name: 'hub' }",
    f"{_HUB} {{ name: 'hub' }}",
)
UNKNOWN_VERSION = VM021.message(
    "{type:public} has no version {version:public}. Its only version is '{known:public}'."
)

VM022 = Code(
    "VM022",
    "Child without a parent",
    "A child is found within its parent. Nest it in the parent's body, or give it parent:.",
    f"{_CHILD} {{ name: 'step' }}",
    _CHILD_OF_FLOW,
)
NO_PARENT = VM022.message(
    "{type:public} needs a parent of type {expected:public}. Add 'parent:', or nest it in its "
    "parent."
)

VM023 = Code(
    "VM023",
    "Parent on a top-level type",
    "Only child pipelines, stagings and syncs have a parent. Other resources are tied together "
    "by ids in their properties.",
    f"{_HUB} {{ name: 'hub' }}\n{_FLOW} = {{ parent: hub, name: 'flow' }}",
    f"{_FLOW} = {{ name: 'flow' }}",
)
NEEDLESS_PARENT = VM023.message("{type:public} takes no parent. Remove 'parent'.")

_SYNC = (
    f"{_FLOW} existing = {{\n  name: 'flow'\n  resource clone 'stagings' = {{\n"
    "    name: 'staging'\n    resource publish 'syncs' = { name: 'sync' }\n  }\n}"
)
VM024 = Code(
    "VM024",
    "Existing action",
    "An action runs on each deployment and leaves nothing behind to look up.",
    _SYNC.replace("'syncs' =", "'syncs' existing ="),
    _SYNC,
)
EXISTING_ACTION = VM024.message("{type:public} is an action, so it cannot be 'existing'.")

VM025 = Code(
    "VM025",
    "Resource declared twice",
    "Two resources of one type, under one parent and with one name are the same resource, and "
    "the second would overwrite the first.",
    f"{_FLOW} = [for site in ['east', 'west']: {{ name: 'flow' }}]",
    f"{_FLOW} = [for site in ['east', 'west']: {{ name: 'flow_${{site}}' }}]",
)
SAME_RESOURCE = VM025.message(
    "'{first:public}' and '{second:public}' would both deploy the {noun:public} {name}."
)

VM040 = Code(
    "VM040",
    "Refused by the resource type",
    "Each type takes a set list of properties, each of one kind, and some types restrict their "
    "name. The settings of a device or a target go in the inner properties object.",
    f"{_FLOW} = {{ name: 'flow', properties: {{ titel: 'Flow' }} }}",
    f"{_FLOW} = {{ name: 'flow', properties: {{ title: 'Flow' }} }}",
)
UNKNOWN_PROPERTY = VM040.message("{noun:public} has no property {key}.{hint:public}")
PROPERTY_MISFIT = VM040.message("{noun:public} refuses this: {problem}.")
REQUIRED_PROPERTY = VM040.message("{noun:public} needs the property '{key:public}'.")
NEEDED_TO_CREATE = VM040.message(
    "This {noun:public} does not exist yet, and creating it needs '{key:public}'."
)
# The wording of the rule missing-property, which has the same fix.
CANNOT_BE_CREATED = "{noun:public} cannot be created without {keys:public}."
# Likewise for the rule missing-setting.
LACKS_SETTINGS = "This {noun:public} lacks what its documentation requires: {names:public}."
REFUSED_NAME = VM040.message("The name {name} is refused: {rule:public}.")

_TARGET = (
    "resource hec 'VirtualMetric/targets@2026-09-27' = {{\n  name: 'hec'\n  properties: {{\n"
    "    type: 'splunk'\n"
    "    properties: {{ endpoints: [{{ endpoint: 'https://hec.example.com', token: {} }}] }}\n"
    "  }}\n}}"
)
VM042 = Code(
    "VM042",
    "Secret outside a secure parameter",
    "The template and its plain parameters are stored with the deployment, where all its "
    "readers see them. A secret must come from a @secure() parameter, whole or as part of a "
    "string. An empty value is allowed, and keeps the stored secret.",
    _TARGET.format("'not-a-real-token'"),
    "@secure()\nparam hecToken string\n\n" + _TARGET.format("hecToken"),
)
PLAIN_SECRET = VM042.message("{path} is a secret, so it must come from a @secure() parameter.")
# The wording of the rule possible-secret, which has the same fix.
LOOKS_SECRET = "{path} looks like a secret. Pass it through a @secure() parameter."
SECRET_REFERENCE = VM042.message(
    "{path} is a secret, so it must come from a @secure() parameter, even as a reference to a "
    "vault or the environment. If your backend accepts references, set "
    "allow-secret-references = true in bicepvm.toml."
)

VM043 = Code(
    "VM043",
    "Change the resource cannot take",
    "Some properties, such as a director's mode and a device's type, are fixed when the "
    "resource is created. Only a what-if can see this, as it needs the tenant; a deployment "
    "refuses before its first write. Keep the old value, or create a resource of another name.",
)
REFUSED_CHANGE = VM043.message("{reason}")
FIXED_PROPERTY = VM043.message(
    "'{key:public}' is fixed once a {noun:public} exists: it cannot change from {before} to "
    "{after}."
)
