"""Writes data as YAML that a person can review."""

import yaml

from bicepvm.model.plain import Plain
from bicepvm.text import with_lf


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    # As in a what-if, a document's line endings do not count.
    is_document = "\n" in text.strip("\r\n")
    style = "|" if is_document else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", with_lf(text) if style else text, style)


_Dumper.add_representer(str, _text)


def yaml_text(data: Plain) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
