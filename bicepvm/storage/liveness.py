"""Which deployments are running, as locks that the system drops when their process ends.

Each is an empty file beside the database, locked through SQLite, which works on every platform
and between threads too. A cancel is a second file, so it never waits for the database.
"""

import glob
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

_CANCEL = ".cancel"


class Liveness:
    """The locks beside one database."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._held: dict[str, tuple[sqlite3.Connection, Path]] = {}

    def hold(self, deployment_id: str) -> None:
        path = self._path(deployment_id)
        lock = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._held[deployment_id] = lock, path
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")

    def release(self, deployment_id: str) -> None:
        if deployment_id in self._held:
            lock, path = self._held.pop(deployment_id)
            lock.close()
            _remove(path)

    def is_held(self, deployment_id: str) -> bool:
        return _is_locked(self._path(deployment_id))

    def request_cancel(self, deployment_id: str) -> None:
        Path(f"{self._path(deployment_id)}{_CANCEL}").touch()

    def is_cancel_requested(self, deployment_id: str) -> bool:
        """Only for one that is held here."""
        return Path(f"{self._held[deployment_id][1]}{_CANCEL}").exists()

    def sweep(self) -> None:
        """Remove what killed processes left. No `hold` may run meanwhile."""
        prefix = self._path("")
        for path in prefix.parent.glob(f"{glob.escape(prefix.name)}{'[0-9a-f-]' * 36}*"):
            lock = Path(str(path).removesuffix(_CANCEL))
            if len(lock.name) == len(prefix.name) + 36 and not _is_locked(lock):
                _remove(lock)

    def _path(self, deployment_id: str) -> Path:
        # Resolved, so that those who reach the database through a link see the same locks.
        return Path(f"{self._database.resolve()}-run-{deployment_id}")


def _is_locked(path: Path) -> bool:
    # SQLite refuses a URI with a host, so a network share's host goes into the path.
    uri = re.sub("^file://(?!/)", "file:////", path.as_uri())
    try:
        with closing(sqlite3.connect(f"{uri}?mode=ro", uri=True, timeout=0)) as probe:
            probe.execute("SELECT count(*) FROM sqlite_master")
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def _remove(lock: Path) -> None:
    for path in (lock, Path(f"{lock}{_CANCEL}")):
        with suppress(OSError):
            path.unlink()
