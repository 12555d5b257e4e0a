"""What we ask of git: a file as it was at a commit, and whose work is deployed."""

import getpass
import os
import subprocess
from typing import NamedTuple

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.files import read_disk

_DIRTY = "-dirty"


class Provenance(NamedTuple):
    """Who deploys, and from which commit. `is_dirty`: tracked files differ from that commit."""

    user: str | None = None
    commit: str | None = None
    is_dirty: bool = False


def provenance_of(path: str) -> Provenance:
    """For a deployment of this file. Without git or a repository, there is only the login name."""
    folder = os.path.dirname(os.path.abspath(path))
    try:
        name = _text(_git(folder, "config", "user.name"))
        options = ("--always", "--abbrev=64", "--exclude=*", f"--dirty={_DIRTY}")
        described = _text(_git(folder, "describe", *options))
    except OSError:
        return Provenance(_login())
    commit = described.removesuffix(_DIRTY)
    return Provenance(name or _login(), commit or None, commit != described)


def _login() -> str | None:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        # A container may run under an id that has no name.
        return None


class Revision:
    """A commit of the repository that holds `path`. Raises `InputError` if there is none."""

    def __init__(self, ref: str, path: str) -> None:
        self.ref = ref
        self._files: dict[str, bytes | None] = {}
        folder = os.path.dirname(os.path.abspath(path))
        try:
            top = _git(folder, "rev-parse", "--show-toplevel")
        except OSError as error:
            problem = "git is not installed" if os.path.isdir(folder) else error.strerror
            raise InputError(
                f"--since needs git, and {problem}. Mend that, or leave out --since."
            ) from None
        if top.returncode:
            said = top.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"--since needs a git repository around {path}. Git says: {said}")
        self._top = os.path.realpath(os.fsdecode(top.stdout).rstrip("\r\n"))
        options = ("--verify", "--quiet", "--end-of-options")
        self._commit = _text(_git(self._top, "rev-parse", *options, f"{ref}^{{commit}}"))
        if not self._commit:
            raise InputError(
                f"Git knows no commit '{ref}'. Check the name. In a shallow checkout, fetch it "
                "first."
            )

    def has(self, path: str) -> bool:
        return self._content(path) is not None

    def read(self, path: str, size: int) -> bytes:
        """A `Reader`. A file that the commit lacks, such as an ignored one, is read from disk."""
        content = self._content(path)
        return read_disk(path, size) if content is None else content[:size]

    def _content(self, path: str) -> bytes | None:
        if path not in self._files:
            inside = os.path.realpath(path).removeprefix(self._top + os.sep).replace(os.sep, "/")
            done = _git(self._top, "cat-file", "blob", f"{self._commit}:{inside}")
            self._files[path] = None if done.returncode else done.stdout
        return self._files[path]


def _git(folder: str, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    # Without optional locks, so that asking never gets in the way of the user's own git.
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.run(command, cwd=folder, input=b"", capture_output=True, check=False)


def _text(done: subprocess.CompletedProcess[bytes]) -> str:
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()
