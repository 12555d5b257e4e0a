"""Arguments beyond ASCII, in a locale that may not be the one in which they were typed."""

from bicepvm.cli.arguments import Options
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.text import NotTextError, from_system

# Paths are not among these: they go back to the system as the bytes that they came as.
_TEXT_OPTIONS = {
    "expression": "The expression",
    "name": "The name",
    "env": "--env",
    "parent": "--parent",
    "properties": "--properties",
    "caller": "--caller",
}


def decode_options(options: Options) -> None:
    for key, subject in _TEXT_OPTIONS.items():
        value = getattr(options, key, None)
        is_folder = key == "name" and options.command == "new" and options.type == "project"
        if isinstance(value, str) and not is_folder:
            setattr(options, key, _decoded(value, subject))
    if hasattr(options, "texts"):
        options.texts = [(n, _decoded(text, f"The value of -p {n}")) for n, text in options.texts]


def _decoded(text: str, subject: str) -> str:
    try:
        return from_system(text)
    except NotTextError as error:
        raise InputError(f"{subject} cannot be read: {error}.") from None
