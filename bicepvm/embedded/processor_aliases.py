"""What other log pipelines call our processors and their fields."""

from collections.abc import Collection

_OTHER_NAMES = {
    "convert": ("cast",),
    "date": ("timestamp",),
    "field": ("source", "source_field", "field_name", "from"),
    "geoip": ("geo", "geolocation"),
    "if": ("when", "condition", "where"),
    "ignore_failure": ("ignore_error", "ignore_errors"),
    "kv": ("key_value",),
    "lowercase": ("lower", "to_lower", "downcase"),
    "on_failure": ("on_error",),
    "override": ("overwrite",),
    "processors": ("steps", "stages"),
    "remove": ("delete", "unset", "drop_field", "drop_fields"),
    "separator": ("delimiter",),
    "set": ("add_field", "add_fields"),
    "target_field": ("to", "target", "dest", "destination", "new_field", "new_name"),
    "uppercase": ("upper", "to_upper", "upcase"),
}


def names_meant(word: str, known: Collection[str]) -> list[str]:
    """As `remove` for `delete`, and `json` for `parse_json`."""
    word = word.lower()
    core = word.removeprefix("parse_").removeprefix("decode_")
    for suffix in ("_parser", "_parse", "_fields", "_field"):
        core = core.removesuffix(suffix)
    called = [each for each, names in _OTHER_NAMES.items() if word in names and each in known]
    return called or ([core] if core != word and core in known else [])
