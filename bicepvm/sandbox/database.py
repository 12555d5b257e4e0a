"""The file format of a sandbox, and of the local history of a REST tenant."""

from bicepvm.shell import command_line
from bicepvm.storage.database import Database

# Step n takes a file from version n to n + 1. Steps are only ever appended.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "INSERT INTO settings VALUES ('salt', lower(hex(randomblob(32))))",
        """CREATE TABLE resources (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            type TEXT NOT NULL,
            parent_id INTEGER NOT NULL,  -- 0 at the top level
            name TEXT NOT NULL,          -- or its digest, if it is secret
            name_is_secret INTEGER NOT NULL,
            properties TEXT NOT NULL,    -- JSON, with null for each secret
            secrets TEXT NOT NULL        -- JSON: [[path, digest], ...]
        )""",
        "CREATE INDEX resources_by_name ON resources (type, parent_id, name)",
    ),
    (
        "ALTER TABLE resources ADD COLUMN facts TEXT NOT NULL DEFAULT '{}'",
        """CREATE TABLE records (
            kind TEXT NOT NULL,  -- what no template can make: commits, providers, packs
            key TEXT NOT NULL,
            data TEXT NOT NULL,  -- JSON, with no secret in it
            PRIMARY KEY (kind, key)
        )""",
    ),
    (
        """CREATE TABLE claims (
            claim TEXT NOT NULL,  -- a port, a route's ends, or a device in a group
            resource_id INTEGER NOT NULL,
            PRIMARY KEY (claim, resource_id)
        ) WITHOUT ROWID""",
        "CREATE INDEX claims_by_resource ON claims (resource_id)",
        # The store works out the claims of the resources that are there already.
        "INSERT INTO settings SELECT 'claims', 'missing' FROM resources LIMIT 1",
    ),
    (
        """CREATE TABLE deployments (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            data TEXT NOT NULL,   -- JSON: its name, status, times, error and outputs
            inputs TEXT NOT NULL  -- JSON: its template, parameters and metadata
        )""",
        """CREATE TABLE operations (
            deployment_id TEXT NOT NULL,
            position INTEGER NOT NULL,
            data TEXT NOT NULL,  -- JSON
            PRIMARY KEY (deployment_id, position)
        )""",
    ),
    (
        """CREATE TABLE modifications (
            deployment_id TEXT NOT NULL,
            position INTEGER NOT NULL,  -- that of its operation
            data TEXT NOT NULL,         -- JSON: the properties before and after, without secrets
            PRIMARY KEY (deployment_id, position)
        )""",
        """CREATE TABLE owners (
            type TEXT NOT NULL,
            resource_id TEXT NOT NULL,
            deployment TEXT NOT NULL,  -- the name of the last deployment that had the resource
            symbol TEXT NOT NULL,
            PRIMARY KEY (type, resource_id)
        )""",
        # A damaged row is passed over here, and is reported to whoever asks for it.
        """INSERT OR REPLACE INTO owners
        SELECT json_extract(o.data, '$.type'), json_extract(o.data, '$.id'),
            json_extract(d.data, '$.name'), json_extract(o.data, '$.symbol')
        FROM deployments AS d JOIN operations AS o ON o.deployment_id = d.id
        WHERE CASE WHEN json_valid(d.data) AND json_valid(o.data) THEN
            json_extract(o.data, '$.status') = 'succeeded'
            AND json_extract(o.data, '$.change') IN ('create', 'modify', 'noChange')
            AND json_extract(o.data, '$.id') IS NOT NULL
        END
        ORDER BY d.position""",
    ),
)


class HistoryDatabase(Database):
    """The history of a REST tenant: a sandbox's format, of which only the deployments are used."""

    noun = "deployment history"
    application_id = 0x6263766D  # "bcvm"
    migrations = MIGRATIONS
    survives_power_cut = True


class SandboxDatabase(HistoryDatabase):
    """A sandbox's file, which has its history too."""

    noun = "sandbox"
    # Waiting for the disk would be nine tenths of a deployment, and this is only a rehearsal.
    survives_power_cut = False

    def how_to_start_over(self) -> str:
        command = f"bicepvm sandbox reset --sandbox {command_line(str(self.path))}"
        return f"To set it aside and start an empty one, run: {command}"
