"""The resource types.

A property's type is as narrow as the specification makes it and no narrower, since a value
that does not fit is an error.
"""

from bicepvm.catalog.schema import PROVIDER, NameRule, Property, ResourceType
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.types import (
    ANY,
    ARRAY,
    BOOL,
    INT,
    OBJECT,
    STRING,
    ArrayType,
    Declared,
    LiteralType,
    ObjectType,
    UnionType,
    nullable,
)


def _text(name: str, description: str, *suggestions: str) -> Property:
    return Property(name, STRING, description, suggestions=suggestions)


def _fixed(name: str, description: str, *suggestions: str) -> Property:
    return Property(name, STRING, description, create_only=True, suggestions=suggestions)


def _document(name: str, description: str) -> Property:
    return Property(name, STRING, description, document=True)


def _id(name: str, description: str, *short_names: str) -> Property:
    return Property(name, STRING, description, refers_to=short_names)


def _set(name: str, description: str, *short_names: str) -> Property:
    return Property(name, ARRAY, description, is_set=True, refers_to=short_names)


def _cleared(*properties: Property) -> list[Property]:
    return [each._replace(cleared=True) for each in properties]


def _needed(needed: Property) -> Property:
    return needed._replace(needed_to_create=True)


_DESCRIPTION = _text("description", "What it is for.")
_STATUS = _text("status", "Whether it is switched on.", "active", "passive")
_SETTINGS = Property("properties", OBJECT, "Its own settings. They are replaced as a whole.")
_CREDENTIALS = _set("credentialIds", "The ids of the vault secrets that it uses.", "vault/secrets")
_PIPELINE = _id("pipelineId", "The id of the pipeline that processes its events.", "pipelines")
_FILTER = _text("filter", "Only events for which this expression is true pass.")
_DEFAULT_TARGET = _id("defaultTargetId", "The id of the target that gets the events.", "targets")
_RELATIONS = _set("relations", "Where it runs, each as { id, type }.", "directors", "clusters")
_DEVICES = _set("deviceIds", "The ids of the devices that it is assigned to.", "devices")

RELATION = ObjectType(
    {
        "id": Declared(STRING, description="The id of a director or a cluster."),
        "type": Declared(STRING, description="What the id is of: 'director' or 'cluster'."),
    }
)
_MEMBER = ObjectType(
    {
        "id": Declared(STRING, description="The id of a director."),
        "ipAddress": Declared(nullable(STRING), description="Where the other members reach it."),
        "port": Declared(nullable(INT), description="Its port in the cluster, 8081 by default."),
    }
)
_MEMBERS = Declared(ArrayType(_MEMBER))
_MEMBERS.min_length = 3

_PIPELINE_PROPERTIES = (
    _document("content", "The pipeline's YAML."),
    _text("title", "Its name in the console."),
    _DESCRIPTION,
    _document("longDescription", "Its documentation."),
    _text("deviceFamily", "The product family whose logs it reads."),
    _text("deviceVendor", "The vendor whose logs it reads."),
    Property("deviceType", UnionType((STRING, ARRAY)), "The kind of device that it is for."),
)

DIRECTORS = ResourceType(
    "directors",
    "director",
    "Receives, processes and forwards telemetry.",
    _fixed("mode", "How it is hosted.", "managed", "serverless", "self-managed"),
    _fixed("containerType", "What a serverless director runs on.", "azure-container-apps"),
    _fixed("processingMode", "Whether events in flight are kept on disk.", "persistent"),
    _fixed("stage", "Which version of each pipeline it runs.", "main", "staging"),
    _STATUS,
    _SETTINGS,
    Property("tokenEnabled", BOOL, "Whether it asks for an access token."),
    _CREDENTIALS,
    settings="directors",
)
CLUSTERS = ResourceType(
    "clusters",
    "cluster",
    "Three or more directors that stand in for each other.",
    _needed(_set("directors", "Its members, at least three.", "directors"))._replace(type=_MEMBERS),
    Property("port", INT, "The port on which the members talk to each other."),
    _SETTINGS,
    _STATUS,
    _fixed("type", "How its members are hosted.", "managed", "self-managed"),
)
DEVICES = ResourceType(
    "devices",
    "device",
    "A source of telemetry: a listener, or something that a director reads from.",
    _needed(_fixed("type", "The kind of source, which decides its settings.")),
    _DESCRIPTION,
    _set("tags", "Labels to find it by."),
    _PIPELINE,
    _RELATIONS._replace(type=ArrayType(RELATION), required=True),
    _id("managerId", "The id of what manages it."),
    _id("parentId", "The id of what it belongs to."),
    _text("parentType", "What parentId is the id of."),
    _id("tokenId", "The id of its access token."),
    _SETTINGS,
    _STATUS,
    _CREDENTIALS,
    settings="devices",
)
TARGETS = ResourceType(
    "targets",
    "target",
    "Where telemetry is delivered. A list that the template leaves out is cleared.",
    _needed(_text("type", "The kind of destination, which decides its settings.")),
    _DESCRIPTION,
    _FILTER,
    _PIPELINE,
    _SETTINGS,
    _STATUS,
    Property("proxyOptions", ANY, "The proxy through which it is reached."),
    *_cleared(
        _CREDENTIALS,
        _set("libraries", "The library items that it uses."),
        _RELATIONS,
        _set("detectionRuleIds", "The ids of its detection rules."),
    ),
    settings="targets",
)
PIPELINES = ResourceType(
    "pipelines",
    "pipeline",
    "Processors that parse, enrich or drop events. Each change is a commit.",
    *_PIPELINE_PROPERTIES,
    Property(
        "stage",
        UnionType((LiteralType("main"), LiteralType("staging"))),
        "Whether to write the pipeline itself or its staging clone.",
        directive=True,
    ),
    Property("review", BOOL, "Leave the commit pending instead of merging it.", directive=True),
    name_rule=NameRule(r"[a-z0-9_]+", "a pipeline's name has only a-z, 0-9 and _"),
)
CHILD_PIPELINES = ResourceType(
    "pipelines/children",
    "child pipeline",
    "A pipeline that its parent calls. A property that the template leaves out is cleared.",
    *_cleared(*_PIPELINE_PROPERTIES),
    is_child=True,
)
STAGINGS = ResourceType(
    "pipelines/stagings",
    "staging",
    "A pipeline's clone, on which a change can be tried first.",
    name_rule=NameRule("staging", "a staging is always named 'staging'"),
    is_child=True,
)
SYNCS = ResourceType(
    "pipelines/stagings/syncs",
    "sync",
    "An action: copies the staging clone onto its pipeline, on every deployment.",
    Property("endStaging", BOOL, "Delete the clone afterwards, which unlocks the pipeline."),
    name_rule=NameRule("sync", "a sync is always named 'sync'"),
    is_child=True,
    is_action=True,
)
QUICK_ROUTES = ResourceType(
    "quickRoutes",
    "quick route",
    "Sends one device's events to one target. Name it '<device name>/<target name>'.",
    _needed(_id("deviceId", "The id of the device.", "devices"))._replace(create_only=True),
    _needed(_id("targetId", "The id of the target.", "targets"))._replace(create_only=True),
    _PIPELINE,
    Property(
        "configuration",
        UnionType((OBJECT, STRING)),
        "More options: an object or YAML.",
        document=True,
    ),
)
ADVANCED_ROUTES = ResourceType(
    "advancedRoutes",
    "advanced route",
    "Routes the events that match a filter. It is replaced as a whole.",
    *_cleared(_STATUS, _DESCRIPTION, _FILTER, _PIPELINE, _DEFAULT_TARGET, _SETTINGS, _RELATIONS),
)
PACKS = ResourceType(
    "contentHub/packs",
    "Content Hub pack",
    "Installs the pack of this key, or adds optional packs to it.",
    _set("optionalPipelines", "The keys of optional packs to install with it."),
)
PACK_ROUTES = ResourceType(
    "contentHub/routes",
    "Content Hub route",
    "The route that comes with a pack.",
    _needed(_fixed("pack", "The key of the pack.")),
    _STATUS,
    _DESCRIPTION,
    _FILTER,
    _DEFAULT_TARGET,
    _SETTINGS,
    _RELATIONS,
)
GROK_PATTERNS = ResourceType(
    "library/grokPatterns",
    "grok pattern",
    "A named pattern for the grok processor.",
    _text("pattern", "The regular expression, which may use other patterns."),
    _DESCRIPTION,
)
SCHEMAS = ResourceType(
    "library/schemas",
    "schema",
    "The shape of the records that a target writes.",
    Property("version", UnionType((STRING, INT)), "Its version."),
    _DESCRIPTION,
    _text("schemaFormat", "The language of the schema.", "avro", "parquet"),
    _document("schemaText", "The schema itself."),
)
LOOKUPS = ResourceType(
    "library/lookups",
    "lookup",
    "A table for the lookup processor.",
    _DESCRIPTION,
    _text("storageType", "Where the table is kept."),
    _text("format", "The format of the text.", "csv"),
    _document("text", "The table itself."),
)
SCRIPTS = ResourceType(
    "library/scripts",
    "script",
    "Code for the script processor.",
    _DESCRIPTION,
    _text("language", "The language of the code."),
    _document("content", "The code itself."),
)
SAMPLES = ResourceType(
    "library/samples",
    "sample",
    "Example events to try pipelines with.",
    _DESCRIPTION,
    _text("vendor", "Whose product makes these events."),
    _text("format", "The format of the events."),
    _fixed("kind", "The kind of sample."),
    _set("useCases", "What it is good for."),
    _set("deviceTypes", "The kinds of device that send such events."),
    Property("definitionId", UnionType((STRING, INT)), "The id of its definition."),
    _set("pipelineIds", "The ids of the pipelines that it is for.", "pipelines"),
    Property("template", ANY, "The text of an event.", document=True),
    Property("placeholders", ANY, "What fills the gaps in the template."),
)
SNMP_VENDORS = ResourceType(
    "library/snmpVendors",
    "SNMP vendor",
    "Says whose hardware answers with the sysObjectID that is its name.",
    _text("vendor", "The vendor's name."),
    _text("deviceClass", "The kind of hardware."),
    _text("model", "The model's name."),
    Property("hidden", BOOL, "Whether the console leaves it out."),
    name_rule=NameRule(
        r"\.?[0-9]+(\.[0-9]+)+", "it must be a sysObjectID, such as '.1.3.6.1.4.1.9'"
    ),
)
DATASETS = ResourceType(
    "datasets",
    "dataset",
    "What agents collect. A device that joins one leaves its profiles.",
    _fixed("type", "The platform that it collects from.", "windows", "wec", "linux"),
    _fixed(
        "definitionType",
        "The collector that it uses.",
        "windows_security_log_collector",
        "windows_file_log_collector",
        "linux_file_log_collector",
    ),
    _DESCRIPTION,
    _STATUS,
    _PIPELINE,
    _DEVICES,
    open_body=True,
)
PROFILES = ResourceType(
    "profiles",
    "profile",
    "A group of datasets. A device that joins one leaves its datasets.",
    _DESCRIPTION,
    _STATUS,
    _set("datasetIds", "The ids of its datasets.", "datasets"),
    _DEVICES,
    open_body=True,
)
VAULT_SECRETS = ResourceType(
    "vault/secrets",
    "vault secret",
    "A credential, kept in the VirtualMetric vault or referred to in another.",
    Property("value", ANY, "The secret, from a @secure() parameter.", secret=True),
    _text("type", "The kind of vault.", "local", "azurevault", "cyberark", "hashicorpvault"),
    _id("providerId", "The id of the vault provider that holds it."),
    _DESCRIPTION,
    Property("status", LiteralType("active"), "Can only be 'active'."),
    open_body=True,
)

# Every type above, so that declaring one is all it takes to add it.
RESOURCE_TYPES = {
    each.name: each for each in list(globals().values()) if isinstance(each, ResourceType)
}
_BY_LOWER_NAME = {name.lower(): each for name, each in RESOURCE_TYPES.items()}


def find_type(name: str) -> ResourceType | None:
    """Ignores case, as ARM does."""
    return _BY_LOWER_NAME.get(name.lower())


def require_type(name: str) -> ResourceType:
    """For a type that a user names on the command line, in full or by its short name."""
    found = find_type(name.partition("@")[0]) or find_type(PROVIDER + name)
    if found is None:
        short_names = [each.short_name for each in RESOURCE_TYPES.values()]
        hint = did_you_mean(close_matches(name.removeprefix(PROVIDER), short_names))
        known = f" The types are {', '.join(short_names)}."
        raise InputError(f"There is no resource type '{name}'.{hint or known}")
    return found
