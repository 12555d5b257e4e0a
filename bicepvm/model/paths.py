"""The way from a value to one of its parts."""

from typing import TypeAlias

from bicepvm.model.strings import is_identifier, quote

Path: TypeAlias = tuple[str | int, ...]


def step_text(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if is_identifier(step) else f"[{quote(step)}]"


def path_text(path: Path) -> str:
    """As a template would write it: `properties.ports[0]['a.b']`."""
    return "".join(map(step_text, path)).removeprefix(".")
