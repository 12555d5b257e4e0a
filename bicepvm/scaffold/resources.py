"""A template of one new resource, with what that resource refers to."""

import re
from collections.abc import Iterable, Mapping

from bicepvm.catalog import resource_types as catalogue
from bicepvm.catalog.listeners import listener_of
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.secret_names import looks_secret
from bicepvm.catalog.settings import BUILT_IN, Setting
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.model.values import Object

_CONTENT = "processors:\n  - set:\n      field: event.kind\n      value: event\n"
_NAMES = {
    catalogue.STAGINGS: "staging",
    catalogue.SYNCS: "sync",
    catalogue.QUICK_ROUTES: "my_device/my_target",
    catalogue.SNMP_VENDORS: ".1.3.6.1.4.1.32473",
    catalogue.GROK_PATTERNS: "TICKET_ID",
}
_DEFAULT_KINDS = {catalogue.DEVICES: "syslog", catalogue.TARGETS: "console"}
_PROPERTIES: dict[ResourceType, dict[str, Data]] = {
    catalogue.DIRECTORS: {"mode": "managed"},
    catalogue.PIPELINES: {"content": _CONTENT},
    catalogue.CHILD_PIPELINES: {"content": _CONTENT},
    catalogue.SYNCS: {"endStaging": True},
    catalogue.GROK_PATTERNS: {"pattern": "[A-Z]+-[0-9]+"},
    catalogue.SCHEMAS: {
        "schemaFormat": "avro",
        "schemaText": '{"type": "record", "name": "Event", "fields": []}',
    },
    catalogue.LOOKUPS: {"format": "csv", "text": "host,owner\nfw1,network\n"},
    catalogue.SCRIPTS: {"language": "golang", "content": "package main\n\nfunc main() {}\n"},
    catalogue.SAMPLES: {"format": "json", "template": '{"message": "hello"}'},
    catalogue.SNMP_VENDORS: {"vendor": "Example", "deviceClass": "switch"},
    catalogue.DATASETS: {"type": "windows", "definitionType": "windows_security_log_collector"},
}
_FIRST_PORT = 5140


def new_resource(resource_type: ResourceType, name: str | None, kind: str | None) -> str:
    """The text of a template with one new resource. `kind` is a device's or target's `type`."""
    if kind is not None:
        kind = _known_kind(resource_type, kind)
    rule = resource_type.name_rule
    if name is not None and not name.strip():
        raise InputError("The name is empty. Give one, or leave it out.")
    if name is not None and rule and not re.fullmatch(rule.pattern, name):
        raise InputError(f"'{name}' cannot be the name: {rule.wording}.")
    builder = TemplateBuilder(f"A new {resource_type.noun}.")
    _Scaffold(builder, resource_type, name, {}).write(kind)
    return builder.text()


def new_endpoint(
    resource_type: ResourceType,
    kind: str,
    name: Data,
    taken: Iterable[str],
    declared: Mapping[ResourceType, str],
) -> str:
    """The declarations of a new device or target, for a file that has the symbols `taken`.

    They refer to the resources that it has `declared`, rather than declare others.
    """
    builder = TemplateBuilder("", taken)
    _Scaffold(builder, resource_type, None, declared).write(kind, name)
    return builder.declarations()


def _known_kind(resource_type: ResourceType, kind: str) -> str:
    if resource_type not in _DEFAULT_KINDS:
        raise InputError("--type is only for devices and targets. Leave it out.")
    known = BUILT_IN.type_names(resource_type.settings)
    if kind.lower() not in known:
        hint = did_you_mean(close_matches(kind, known)) or f" They are {', '.join(known)}."
        raise InputError(f"The catalogue has no {resource_type.noun} type '{kind}'.{hint}")
    return kind.lower()


class _Scaffold:
    """Declares one new resource, and what it needs."""

    def __init__(
        self,
        builder: TemplateBuilder,
        resource_type: ResourceType,
        name: str | None,
        declared: Mapping[ResourceType, str],
    ) -> None:
        self._builder, self._type, self._declared = builder, resource_type, declared
        default = "my_" + resource_type.noun.lower().replace(" ", "_")
        self._name = name or _NAMES.get(resource_type, default)
        self._symbol = self._builder.symbol(name if name and name[0].isalpha() else self._type.noun)

    def write(self, kind: str | None, name: Data = None) -> None:
        parent = self._parent(self._type)
        properties = self._properties(kind)
        self._builder.resource(
            self._symbol, self._type, name or self._name, properties, parent=parent
        )

    def _parent(self, child: ResourceType) -> str | None:
        """Declare the parent that a type needs, and return its symbol."""
        if child.parent_name is None:
            return None
        parent = catalogue.RESOURCE_TYPES[child.parent_name]
        if parent.parent_name is None:
            return self._existing(parent)
        symbol = self._builder.symbol(parent.noun)
        self._builder.resource(symbol, parent, _NAMES[parent], {}, parent=self._parent(parent))
        return symbol

    def _existing(self, resource_type: ResourceType, name: str | None = None) -> str:
        if resource_type in self._declared:
            return self._declared[resource_type]
        symbol = self._builder.symbol(resource_type.noun)
        self._builder.existing(symbol, resource_type, name or self._text_parameter(symbol, "name"))
        return symbol

    def _id(self, resource_type: ResourceType, name: str | None = None) -> Expression:
        return Expression(f"{self._existing(resource_type, name)}.id")

    def _text_parameter(self, owner: str, key: str, *, secure: bool = False) -> Expression:
        symbol = self._builder.symbol(owner, key)
        return self._builder.parameter(symbol, f"The {key} of {owner}.", None, secure=secure)

    def _relations(self) -> Data:
        return [{"id": self._id(catalogue.DIRECTORS), "type": "director"}]

    def _properties(self, kind: str | None) -> dict[str, Data]:
        if self._type in _DEFAULT_KINDS:
            return self._endpoint(kind or _DEFAULT_KINDS[self._type])
        match self._type:
            case catalogue.QUICK_ROUTES:
                device, _, target = self._name.partition("/")
                if not device or not target:
                    raise InputError("Name a quick route '<device name>/<target name>'.")
                return {
                    "deviceId": self._id(catalogue.DEVICES, device),
                    "targetId": self._id(catalogue.TARGETS, target),
                }
            case catalogue.CLUSTERS:
                return {"directors": [{"id": self._id(catalogue.DIRECTORS)} for _ in range(3)]}
            case catalogue.ADVANCED_ROUTES:
                return {
                    "status": "active",
                    "filter": "event.kind == 'alert'",
                    "pipelineId": self._id(catalogue.PIPELINES),
                    "defaultTargetId": self._id(catalogue.TARGETS),
                    "relations": self._relations(),
                }
            case catalogue.PACK_ROUTES:
                pack = self._text_parameter(self._symbol, "pack")
                return {"pack": pack, "defaultTargetId": self._id(catalogue.TARGETS)}
            case catalogue.PROFILES:
                return {"datasetIds": [self._id(catalogue.DATASETS)]}
            case catalogue.VAULT_SECRETS:
                return {"value": self._text_parameter(self._symbol, "value", secure=True)}
        return _PROPERTIES.get(self._type, {})

    def _endpoint(self, kind: str) -> dict[str, Data]:
        """The properties of a device or a target."""
        properties: dict[str, Data] = {"type": kind, "status": "active"}
        inner = self._required(BUILT_IN.settings_of(self._type.settings, kind))
        if self._type is catalogue.DEVICES:
            properties["relations"] = self._relations()
            probe = Object({"type": kind, "properties": Object({"port": _FIRST_PORT})})
            if listener := listener_of(Object({"type": kind})) or listener_of(probe):
                inner["port"] = listener.port
        return properties | {"properties": inner}

    def _required(self, holder: Setting) -> dict[str, Data]:
        members = holder.members.items()
        return {key: self._value(key, each) for key, each in members if each.required}

    def _value(self, key: str, setting: Setting) -> Data:
        """A first value for a required setting. Text becomes a parameter."""
        kind = setting.kinds.split("|")[0]
        if setting.members:
            item = self._required(setting)
            return [item] if kind == "array" else item
        if setting.values:
            return [setting.values[0]] if kind == "array" else setting.values[0]
        if kind == "number":
            return _FIRST_PORT if key == "port" else 1
        if kind in ("bool", "object"):
            return False if kind == "bool" else {}
        is_secret = setting.secret or looks_secret(key)
        parameter = self._text_parameter(self._symbol, key, secure=is_secret)
        return [parameter] if kind == "array" else parameter
