"""Every key of the configuration. The reader, the JSON schema and the reference come from these."""

from bicepvm.project.tables import KeyType
from bicepvm.text import listing

ENGINES = ("client", "server")
SETTING_KINDS = ["string", "number", "bool", "array", "object", "any"]
_TEXT = KeyType(str, "text in quotes")


def _switch(about: str) -> KeyType:
    return KeyType(bool, "true or false", about)


def _path(about: str) -> KeyType:
    return KeyType(str, "a path, in quotes", about)


def _choice(about: str, *choices: str) -> KeyType:
    return KeyType(str, listing([f'"{each}"' for each in choices], "or"), about, choices)


def _expression(about: str) -> KeyType:
    return KeyType(str, "a Bicep expression in quotes", about)


_LEVELS = ("error", "warning", "info", "off")

BUILD_KEYS = {
    "enabled": _switch("Lets templates use modules, functions, imports, spread and loaded files."),
}
ENVIRONMENT_KEYS = {
    "url": KeyType(str, "the console's address, in quotes", "The address of a real tenant."),
    "sandbox": _path("The file of a sandbox, in place of a `url`."),
    "token-variable": KeyType(
        str,
        "the name of the environment variable that holds the token",
        "The environment variable that holds the API token. Required with a `url`.",
    ),
    "tenant-id": KeyType(
        str, "the tenant's id, in quotes", "The tenant that must answer, or nothing is sent."
    ),
    "params": KeyType(
        list,
        'a list of paths, such as ["prod.bicepparam"]',
        "Its parameter files. Later ones win.",
        each=_TEXT,
    ),
    "engine": _choice("Who works out the changes: bicepvm (the default) or the tenant.", *ENGINES),
    "ca-bundle": _path("A file of certificates to trust."),
}
POLICY_KEYS = {
    "for": KeyType(str, 'a resource type, such as "devices"', "The resource type. Required."),
    "when": _expression("Which resources of that type it is for. By default, all."),
    "assert": _expression("What must be true of each. Required."),
    "message": _TEXT._replace(about="What a finding says."),
    "level": _choice("The level of its findings. By default, error.", *_LEVELS),
}
SETTING_KEYS = {
    "type": KeyType(
        str,
        f"{listing(SETTING_KINDS, 'or')}, or several of them joined by |",
        "The kind of value that the setting takes.",
    ),
    "values": KeyType(list, "a list of strings, or of whole numbers", "The values that it takes."),
    "secret": _switch("It must come from a secure parameter, and is never shown."),
    "required": _switch("It must be given."),
    "open": _switch("It is an object that takes any keys."),
}
# A setting may also be written as just its `type`.
SETTING = KeyType(dict, 'a kind, such as "string", or a table', keys=SETTING_KEYS)
_SETTINGS = KeyType(dict, "a table of settings", each=SETTING)
CATALOG_KEYS = {
    "devices": KeyType(
        dict, "tables, each headed [catalog.devices.TYPE]", "By device type.", each=_SETTINGS
    ),
    "targets": KeyType(
        dict, "tables, each headed [catalog.targets.TYPE]", "By target type.", each=_SETTINGS
    ),
    "directors": KeyType(
        dict, "a table, headed [catalog.directors]", "Those of every director.", each=SETTING
    ),
}
KEYS = {
    "version": KeyType(int, "a whole number", "The file's format. A newer one is refused."),
    "allow-secret-references": _switch(
        "Accepts `$secret{…}`, `$env{…}` and `${NAME}` as the whole value of a secret."
    ),
    "exclude": KeyType(
        list,
        'a list of patterns, such as ["azure/"]',
        "Files to leave alone, written as in .gitignore.",
        each=_TEXT,
    ),
    "rules": KeyType(
        dict,
        "a table, headed [rules]",
        "A level for each warning or policy, by its name.",
        each=_choice("", *_LEVELS),
    ),
    "env": KeyType(
        dict,
        "tables, each headed [env.NAME]",
        "The tenants, by name.",
        each=KeyType(dict, "a table, headed [env.NAME]", keys=ENVIRONMENT_KEYS),
    ),
    "catalog": KeyType(
        dict,
        "tables, such as [catalog.devices.syslog]",
        "Types and settings that the built-in catalogue lacks.",
        keys=CATALOG_KEYS,
    ),
    "wire": KeyType(dict, "a table, headed [wire]", "Overrides of the API's routes and fields."),
    "build": KeyType(dict, "a table, headed [build]", "Projects of many files.", keys=BUILD_KEYS),
    "policy": KeyType(
        dict,
        "tables, each headed [policy.NAME]",
        "Rules of your own, by name.",
        each=KeyType(dict, "a table, headed [policy.NAME]", keys=POLICY_KEYS),
    ),
    "extend": KeyType(
        str,
        "the path of another configuration file",
        "A configuration whose policies and levels this one takes.",
    ),
}
