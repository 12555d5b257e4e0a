"""Writes files that must not be there yet."""

from collections.abc import Mapping
from pathlib import Path

from bicepvm.diagnostics.diagnostic import InputError


def write_new_files(folder: Path, texts: Mapping[str, str]) -> list[Path]:
    """Write every text to its path below the folder, or none. Returns the paths."""
    written: list[Path] = []
    try:
        files = {folder / name: text for name, text in texts.items()}
        if taken := [str(each) for each in files if each.exists() or each.is_symlink()]:
            raise InputError(
                f"Nothing is written, as that would overwrite {', '.join(taken)}. "
                "Name another folder."
            )
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                written.append(path)
                file.write(text)
    except OSError as error:
        for path in written:
            path.unlink()
        raise InputError(
            f"The files cannot be written to {folder}: {error.strerror}. Name another folder."
        ) from None
    return written
