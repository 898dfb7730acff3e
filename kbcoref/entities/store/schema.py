"""The store's tables. A change to them, or to the JSON in them, needs a new version and a migration."""

from __future__ import annotations

import sqlite3

from kbcoref.overwriting import STORE_APPLICATION_ID

# The SQLite export of kbcoref 0.2.0 counts as version 0.
FORMAT_VERSION = 1

# What the manual promises. Each row of them follows from the inner tables, which are the truth.
_PUBLIC = """
CREATE TABLE documents (id TEXT PRIMARY KEY, digest TEXT, text TEXT);
CREATE INDEX documents_digest ON documents (digest);
CREATE TABLE entities (
    id TEXT PRIMARY KEY, name TEXT, other_names TEXT, type TEXT,
    mentions INTEGER, documents INTEGER, gender TEXT, quotations INTEGER
);
CREATE INDEX entities_mentions ON entities (mentions DESC, id);
CREATE TABLE mentions (
    id INTEGER PRIMARY KEY, entity TEXT REFERENCES entities (id), document TEXT REFERENCES documents (id),
    start INTEGER, "end" INTEGER, text TEXT, chain INTEGER
);
CREATE TABLE merges (
    id INTEGER PRIMARY KEY, entity TEXT REFERENCES entities (id), document TEXT REFERENCES documents (id),
    start INTEGER, name TEXT, reason TEXT, chain INTEGER
);
CREATE TABLE quotations (
    id INTEGER PRIMARY KEY, entity TEXT REFERENCES entities (id), document TEXT REFERENCES documents (id),
    start INTEGER, "end" INTEGER, text TEXT, addressee TEXT REFERENCES entities (id),
    chain INTEGER, addressee_chain INTEGER
);
CREATE INDEX quotations_addressee ON quotations (addressee);
CREATE INDEX quotations_addressee_chain ON quotations (addressee_chain);
CREATE TABLE decisions (number INTEGER PRIMARY KEY, decision TEXT NOT NULL);
CREATE VIEW redirects (id, entity) AS
    SELECT old.id, new.id FROM _things AS old JOIN _things AS new ON new.number = old.merged_into
"""
# _things     every id that was ever given. No row is ever deleted. `merged_into` leads straight to a thing
#             that is not merged, and `name` is the user's.
# _chains     a document's named chains. `first_thing` is where one was before any merge, so a split can give
#             an id back. A thing's first chain has no `reason`.
# _keys       the index by which like names find each other. It can be made again from the profiles.
# _sources    what a document's chains were made from, and the names that they all share.
# _departed   where the chains of a removed text were, so that the same text gets the same ids again.
# _apart      pairs of things that the user has parted, the lesser number first.
# _about      has an `identity` once the file is kept as a store, and is then never replaced by an output.
_INNER = """
CREATE TABLE _things (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, merged_into INTEGER, name TEXT,
    is_dropped INTEGER NOT NULL DEFAULT 0, is_decided INTEGER NOT NULL DEFAULT 0,
    tally TEXT NOT NULL, profile TEXT NOT NULL
);
CREATE INDEX _things_merged_into ON _things (merged_into) WHERE merged_into IS NOT NULL;
CREATE TABLE _chains (
    number INTEGER PRIMARY KEY AUTOINCREMENT, document TEXT NOT NULL, start INTEGER NOT NULL,
    "end" INTEGER NOT NULL, thing INTEGER NOT NULL, first_thing INTEGER NOT NULL,
    mentions INTEGER NOT NULL, quotations INTEGER NOT NULL, reason TEXT, confidence REAL,
    missed_thing INTEGER, missed_confidence REAL, evidence TEXT, missed_evidence TEXT, sighting TEXT NOT NULL
);
CREATE INDEX _chains_document ON _chains (document, start);
CREATE INDEX _chains_thing ON _chains (thing, document, mentions, quotations);
CREATE INDEX _chains_first ON _chains (thing) WHERE reason IS NULL;
CREATE TABLE _keys (key TEXT, thing INTEGER, PRIMARY KEY (key, thing)) WITHOUT ROWID;
CREATE INDEX _keys_thing ON _keys (thing);
CREATE TABLE _sources (document TEXT PRIMARY KEY, source TEXT, findings TEXT, neighbours TEXT NOT NULL);
CREATE TABLE _departed (
    digest TEXT, start INTEGER, "end" INTEGER, known_id TEXT, thing INTEGER NOT NULL,
    first_thing INTEGER NOT NULL, PRIMARY KEY (digest, start, "end")
) WITHOUT ROWID;
CREATE TABLE _apart (one INTEGER, other INTEGER, PRIMARY KEY (one, other)) WITHOUT ROWID;
CREATE TABLE _about (key TEXT PRIMARY KEY, value TEXT)
"""
ROWS_OF_A_CHAIN = ("mentions", "merges", "quotations")
SEARCHED = {"entities": ("name", "other_names"), "mentions": ("text",), "quotations": ("text",)}


def create(database: sqlite3.Connection) -> None:
    """Within the caller's transaction, which `executescript` would end."""
    statements = [*_PUBLIC.split(";"), *_INNER.split(";")]
    statements += (
        f"CREATE INDEX {table}_{column} ON {table} ({column})"
        for table in ROWS_OF_A_CHAIN
        for column in ("entity", "document", "chain")
    )
    for table, columns in SEARCHED.items():
        statements += _search(table, columns)
    for statement in statements:
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {STORE_APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _search(table: str, columns: tuple[str, ...]) -> list[str]:
    """A full-text index that follows its table, named as sqlite-utils and Datasette expect."""
    index, listed = f"{table}_fts", ", ".join(columns)
    new, old = (", ".join(f"{row}.{column}" for column in columns) for row in ("new", "old"))
    add = f"INSERT INTO {index} (rowid, {listed}) VALUES (new.rowid, {new});"
    take = f"INSERT INTO {index} ({index}, rowid, {listed}) VALUES ('delete', old.rowid, {old});"
    return [
        f"CREATE VIRTUAL TABLE [{index}] USING FTS5 ({listed}, content=[{table}])",
        f"CREATE TRIGGER {table}_inserted AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER {table}_deleted AFTER DELETE ON {table} BEGIN {take} END",
        f"CREATE TRIGGER {table}_updated AFTER UPDATE OF {listed} ON {table} "
        f"WHEN ({old}) IS NOT ({new}) BEGIN {take} {add} END",
    ]
