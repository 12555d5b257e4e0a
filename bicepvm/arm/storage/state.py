"""The emulator's state: a SQLite file, or the same tables in memory."""

from pathlib import Path

from bicepvm.model.strings import lower, well_formed
from bicepvm.storage.database import Database

# Step n takes a file from version n to n + 1. Steps are only ever appended.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "INSERT INTO settings VALUES ('salt', lower(hex(randomblob(32))))",
        """CREATE TABLE resources (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL UNIQUE,  -- its id in lower case
            type TEXT NOT NULL,        -- in lower case
            document TEXT NOT NULL,    -- JSON, with null for each secret
            secrets TEXT NOT NULL,     -- JSON: [[path, digest], ...]
            ready_at REAL NOT NULL     -- when its provisioning ends, in seconds since 1970
        )""",
        """CREATE TABLE deployments (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL UNIQUE,  -- its id in lower case
            state TEXT NOT NULL,
            run TEXT NOT NULL,         -- the lock that is held while it runs
            is_canceled INTEGER NOT NULL,
            document TEXT NOT NULL,    -- JSON, with no secret in it
            template TEXT NOT NULL     -- likewise
        )""",
        """CREATE TABLE operations (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            deployment INTEGER NOT NULL,
            document TEXT NOT NULL
        )""",
        "CREATE INDEX operations_by_deployment ON operations (deployment)",
    ),
)


class State(Database):
    """The database of the emulator."""

    noun = "state file"
    # "bcva"
    application_id = 0x62637661
    migrations = MIGRATIONS

    def __init__(self, path: str | None) -> None:
        super().__init__(Path(path or ""))
        self.is_in_memory = path is None
        if self.is_in_memory:
            self._open_in_memory()

    @property
    def salt(self) -> str:
        """The salt of digests and tokens. Empty until the file exists."""
        rows = self.query("SELECT value FROM settings WHERE name = 'salt'")
        return str(rows[0][0]) if rows else ""


def key_of(text: str) -> str:
    return lower(well_formed(text))


def keys_below(key: str) -> tuple[str, str]:
    """The bounds of the keys that start with this one and a slash."""
    return f"{key}/", f"{key}0"
