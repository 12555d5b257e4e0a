"""Tests of one key or value against what the catalogue says of it."""

import re
from collections.abc import Collection, Iterable
from functools import cache

from bicepvm.catalog.settings import Setting
from bicepvm.diagnostics.spelling import close_matches
from bicepvm.model import kinds
from bicepvm.model.values import HIDDEN, Value, kind_of, marks_of

_NUMBER = kinds.INT | kinds.DECIMAL
_KINDS = {
    # A director reads a number as text where it wants text.
    "string": kinds.STRING | _NUMBER,
    "number": _NUMBER,
    "bool": kinds.BOOL,
    "array": kinds.ARRAY,
    "object": kinds.OBJECT,
}
PLACEHOLDER_STARTS = ("$secret{", "$env{", "${", "{{")

# What other products call the same thing.
_OTHER_KEYS = {
    "account": ("storageaccount", "storageaccountname"),
    "address": (
        "host",
        "hostname",
        "server",
        "ip",
        "bind",
        "listen",
        "bindaddress",
        "listenaddress",
    ),
    "cert_name": ("cert", "certificate", "certfile", "certpath"),
    "endpoint": ("url", "uri"),
    "key_name": ("keyfile", "keypath", "privatekey"),
    "location": ("path", "directory", "folder"),
    "port": ("listenport", "portnumber"),
    "protocol": ("transport", "proto"),
    "status": ("enabled", "enable"),
    "tls": ("ssl",),
    "url": ("endpoint", "uri"),
    "username": ("user",),
}
_OTHER_VALUES = {
    "active": ("enabled", "on", "true"),
    "passive": ("disabled", "inactive", "off", "false", "paused"),
    "delimiter": ("newline",),
}
_OTHER_TYPES = {
    "azblob": ("blobstorage", "storage"),
    "azdx": ("adx", "dataexplorer", "kusto"),
    "azmon": ("monitor", "loganalytics"),
    "elastic": ("elasticsearch",),
    "eventhubs": ("eventhub",),
    "gcs": ("cloudstorage",),
    "http": ("webhook",),
    "otel": ("otlp", "opentelemetry"),
    "otlp": ("otel", "opentelemetry"),
    "snmptrap": ("snmp",),
    "splunk": ("splunkhec", "hec"),
}
# The catalogue has no list for these settings, so only a near miss of a usual value tells.
USUAL_VALUES = {
    "format": ("json", "jsonl", "multijson", "avro", "parquet"),
    "compression": ("gzip", "snappy", "zstd", "brotli"),
}
_VENDOR = r"^(?:amazon|aws|azure|az|google|gcp|microsoft|ms|apache)"

_NEVER_NEGATIVE = frozenset(
    ("workers", "batch_size", "buffer_size", "max_message_size", "timeout", "interval")
)


def is_placeholder(value: Value) -> bool:
    """Text that a director fills in, and that may then be anything."""
    return isinstance(value, str) and any(each in value for each in PLACEHOLDER_STARTS)


@cache
def _admitted(words: str) -> int:
    admitted = 0
    for word in words.split("|"):
        admitted |= _KINDS.get(word, kinds.ANY)
    return admitted


def fits_kind(setting: Setting, value: Value) -> bool:
    found = kind_of(value)
    if value is None or found & _admitted(setting.kinds):
        return True
    # Hidden text may be a placeholder, and to say whether it is would tell something about it.
    return bool(found & kinds.STRING and marks_of(value) & HIDDEN) or is_placeholder(value)


def is_listed(value: Value, known: Iterable[object]) -> bool:
    """Whether it is a known value, in any case. Empty text asks for the default."""
    text = str(value).lower()
    return not text or any(text == str(each).lower() for each in known) or is_placeholder(value)


def broken_range(path: tuple[str, ...], number: int | float) -> str | None:
    """What the number should be, if it is plainly impossible."""
    if path[-1] == "port":
        return None if 1 <= number <= 65535 else "from 1 to 65535"
    if path == ("response", "code"):
        return None if 100 <= number <= 599 else "from 100 to 599"
    is_measure = path[-1] in _NEVER_NEGATIVE or path[-1].endswith(("_timeout", "_interval"))
    return "0 or more" if number < 0 and is_measure else None


def bare(word: str) -> str:
    return re.sub(r"[-_. /]", "", word.lower())


def _called(word: str, known: Collection[str], others: dict[str, tuple[str, ...]]) -> list[str]:
    return [each for each, names in others.items() if word in names and each in known]


def keys_meant(key: str, known: Collection[str]) -> list[str]:
    word = bare(key)
    return (
        [each for each in known if bare(each) == word]
        or _called(word, known, _OTHER_KEYS)
        or close_matches(key, known)
        or [each for each in known if word == bare(each) + "name" or bare(each) == word + "name"]
    )


def values_meant(value: str, known: Collection[str]) -> list[str]:
    return _called(bare(value), known, _OTHER_VALUES) or close_matches(value, known)


def usual_values_meant(name: str, value: str) -> list[str]:
    usual = USUAL_VALUES.get(name, ())
    if is_listed(value, usual):
        return []
    # `ndjson` and `zlib` are close to these, and are real elsewhere.
    return [e for e in close_matches(value, usual) if e[0] == value[0].lower() and value.isalpha()]


def values_overlapping(value: str, known: Iterable[str]) -> list[str]:
    """The known values that overlap this one, as `octet` does `octet-counting`."""
    words = re.split(r"[-_ ]", value.lower())
    ending = value.lower()
    return [
        e for e in known if e.lower() in words or (len(ending) > 2 and e.lower().endswith(ending))
    ]


def types_meant(name: str, known: Collection[str]) -> list[str]:
    word = bare(name)
    product = re.sub(_VENDOR, "", word)
    return (
        [each for each in known if bare(each) == word]
        or [each for each in known if re.sub(_VENDOR, "", each) == product]
        or _called(product, known, _OTHER_TYPES)
        or close_matches(name, known)
    )
