"""Finds the files that are not open, and that a change may have broken or mended."""

import os
from collections.abc import Callable, Iterable
from threading import Timer

from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.ide.disk_state import identity_of
from bicepvm_server.files import Files

# Nobody is looking at these files, so they wait until the typing stops.
_PAUSE_SECONDS = 0.7
_LOADED = (".bicepparam", ".yml", ".yaml", ".json", ".jsonc", ".csv", ".txt")


class ClosedFiles:
    """Collects changed paths. After a pause it calls `when_due`, on another thread."""

    def __init__(self, when_due: Callable[[], object]) -> None:
        self._when_due = when_due
        self._changed: dict[str, None] = {}
        self._just_closed: list[str] = []
        self._timer: Timer | None = None

    def note(self, paths: Iterable[str]) -> None:
        self._changed.update(dict.fromkeys(paths))
        self._restart_pause()

    def note_closed(self, path: str) -> None:
        """Have this file itself checked, as it is saved."""
        self._just_closed.append(path)
        self._restart_pause()

    def _restart_pause(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = Timer(_PAUSE_SECONDS, self._when_due)
        self._timer.daemon = True
        self._timer.start()

    def take(self, files: Files, with_findings: list[str]) -> list[str]:
        """The closed files to check now. Those `with_findings` may be mended, or gone."""
        changed, self._changed = self._changed, {}
        just_closed, self._just_closed = self._just_closed, []
        ours = (each for each in changed if _is_ours(files, each))
        users = [user for each in ours for user in files.workspace.users_on_disk(each)]
        is_open = set(map(identity_of, files.by_path))
        due = dict.fromkeys([*users, *with_findings, *just_closed])
        return [each for each in due if identity_of(each) not in is_open]


def _is_ours(files: Files, path: str) -> bool:
    """A change on disk may be one of an Azure template, whose parameter files are not for us."""
    workspace = files.workspace
    if path in files.by_path:
        return workspace.serves(path)
    is_in_project = workspace.config(path)[0].path is not None
    if os.path.splitext(path)[1].lower() != ".bicep":
        return is_in_project and os.path.splitext(path)[1].lower() in _LOADED
    try:
        text = workspace.source(path).text
    except BicepvmError:
        return is_in_project
    return "'VirtualMetric/" in text or (is_in_project and "'Microsoft." not in text)
