"""A SQLite file: opening it, its versioned schema, and its faults as clear errors."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bicepvm.deploy.tenant import StorageError, TenantError

_SECONDS_TO_WAIT_FOR_A_LOCK = 30


class DamagedError(TenantError):
    """The file is not in the expected format, or is no longer whole."""


class Database:
    """The base of each file format, which sets the class attributes.

    No file exists until the first write; before it, every query finds nothing.
    """

    # What messages call the file.
    noun: str
    # Tells the format from any other SQLite file.
    application_id: int
    # Step n has the statements that take a file from version n to n + 1.
    migrations: tuple[tuple[str, ...], ...]
    # Whether each write waits for the disk. If not, it still survives a killed process.
    survives_power_cut = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        # Threads share the connection, and must not find themselves in each other's transaction.
        self._lock = threading.RLock()
        self._snapshot_thread: int | None = None

    def how_to_start_over(self) -> str:
        return "Move it away to start an empty one."

    def damaged(self, detail: str) -> DamagedError:
        """The error to raise for content that cannot be read."""
        problem = f"The {self.noun} {self.path} cannot be read: {detail}."
        return DamagedError(f"{problem} {self.how_to_start_over()}")

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def remove(self, aside: Path | None) -> None:
        """Delete the closed file, or move it to `aside`."""
        with self.faults():
            if aside is None:
                self.path.unlink(missing_ok=True)
            else:
                self.path.rename(aside)
            # Left behind, it would be rolled back into the next file of this name.
            self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)

    def query(self, sql: str, *arguments: object) -> list[Any]:
        if self._snapshot_thread == threading.get_ident():
            # Its faults are explained where the snapshot ends.
            return self._connection.execute(sql, arguments).fetchall() if self._connection else []
        with self._lock, self.faults():
            connection = self._connection or self._open(create=False)
            return connection.execute(sql, arguments).fetchall() if connection else []

    def execute(self, sql: str, *arguments: object) -> int:
        """Only inside `transaction`. Returns the id of the row that it inserted."""
        assert self._connection is not None and self._connection.in_transaction
        return self._connection.execute(sql, arguments).lastrowid or 0

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside it see one state, and take the file's lock once rather than each time."""
        with self._lock, self.faults():
            connection = self._connection or self._open(create=False)
            if connection is not None:
                connection.execute("BEGIN")
            self._snapshot_thread = threading.get_ident()
            try:
                yield
            finally:
                self._snapshot_thread = None
                if connection is not None:
                    connection.commit()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Other writers wait, so what is read inside it stays true until it ends."""
        with self._lock, self.faults():
            connection = self._connection or self._open(create=True)
            assert connection is not None
            with _exclusively(connection):
                yield

    def _open(self, *, create: bool) -> sqlite3.Connection | None:
        if self.path.is_dir():
            raise TenantError(f"The {self.noun} {self.path} is a folder. Name a file in it.")
        if not self.path.exists():
            if blocking := next((each for each in self.path.parents if each.is_file()), None):
                raise TenantError(
                    f"The {self.noun} {self.path} cannot be used: {blocking} is a file."
                )
            if not create:
                return None
            self._create_file()
        connection = sqlite3.connect(
            self.path,
            timeout=_SECONDS_TO_WAIT_FOR_A_LOCK,
            isolation_level=None,
            # A program may open the file in one thread and deploy from another.
            check_same_thread=False,
        )
        try:
            level = "EXTRA" if self.survives_power_cut else "OFF"
            connection.execute(f"PRAGMA synchronous = {level}")
            version = self._version(connection)
            if version == 0 and not create:
                connection.close()
                return None
            if version < len(self.migrations):
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _open_in_memory(self) -> None:
        """In place of the file, which is then never touched."""
        self._connection = sqlite3.connect(
            ":memory:", isolation_level=None, check_same_thread=False
        )
        for step in self.migrations:
            self._connection.executescript(";".join(step))

    def _create_file(self) -> None:
        folder = self.path.parent
        if folder.name == ".bicepvm" and not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / ".gitignore").write_text("*\n")
        folder.mkdir(parents=True, exist_ok=True)
        os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))

    def _version(self, connection: sqlite3.Connection) -> int:
        """0 for a file with nothing in it yet."""
        ((owner, version, tables),) = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if owner != self.application_id and (owner or version or tables):
            # Not a DamagedError, or a reset would take the file from under its program.
            raise TenantError(
                f"{self.path} is another program's database, not a {self.noun}. Name another file."
            )
        if version > len(self.migrations):
            raise TenantError(
                f"The {self.noun} {self.path} has format version {version}, and this bicepvm reads "
                f"up to {len(self.migrations)}. Upgrade bicepvm."
            )
        return int(version)

    def _migrate(self, connection: sqlite3.Connection) -> None:
        with _exclusively(connection):
            # Asked again, as another process may have got the lock first.
            version = self._version(connection)
            if version == 0:
                self.path.chmod(0o600)
            for step in self.migrations[version:]:
                for statement in step:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {self.application_id}")
            connection.execute(f"PRAGMA user_version = {len(self.migrations)}")

    @contextmanager
    def faults(self) -> Iterator[None]:
        """Turn errors of the system and of SQLite into ones that name the cause and the fix."""
        try:
            yield
        except OSError as error:
            raise StorageError(
                f"The {self.noun} {self.path} cannot be used: {error.strerror}."
            ) from None
        except sqlite3.Error as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if advice is None:
                raise self.damaged(f"it is damaged or is not a {self.noun} ({error})") from None
            raise StorageError(f"The {self.noun} {self.path} cannot be used: {advice}.") from None


_ADVICE = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and run the command again",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only. Make both writable, or use a copy",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check the permissions on it and its folder",
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Try again when that has finished",
    sqlite3.SQLITE_IOERR: "the disk reported an error, or is full. Check it and try again",
}


@contextmanager
def _exclusively(connection: sqlite3.Connection) -> Iterator[None]:
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.commit()
    except BaseException:
        connection.rollback()
        raise
