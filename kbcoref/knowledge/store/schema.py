"""The layout of a cache file, its version, and how a record becomes a row."""

from __future__ import annotations

import glob
import json
import sqlite3
from pathlib import Path

from kbcoref.errors import CacheError
from kbcoref.knowledge.record import Fact, Record

APPLICATION_ID = int.from_bytes(b"kbcf")
FORMAT_VERSION = 1

# MIGRATIONS[n] is the SQL that turns format n into format n + 1.
MIGRATIONS: dict[int, str] = {}

SCHEMA = """
-- What one source says of one thing. `facts` is JSON: {kind: [value, ...]}.
CREATE TABLE records (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, popularity INTEGER, date TEXT NOT NULL,
    facts TEXT NOT NULL
);
-- Popularity is in the key, so that the best-known of 50,000 Smiths are found without sorting.
CREATE TABLE names (
    name TEXT, popularity INTEGER, record INTEGER, PRIMARY KEY (name, popularity DESC, record)
) WITHOUT ROWID;
CREATE TABLE surnames (
    name TEXT, popularity INTEGER, record INTEGER, PRIMARY KEY (name, popularity DESC, record)
) WITHOUT ROWID;
-- The records that claim to be the same as `id`, which need not be in the cache.
CREATE TABLE same_as (id TEXT, record INTEGER, PRIMARY KEY (id, record)) WITHOUT ROWID;

-- The rest lets a build carry on. Redirects wait here, as their pages may come in another dump.
CREATE TABLE redirects (id TEXT, name TEXT, PRIMARY KEY (id, name)) WITHOUT ROWID;
CREATE TABLE answers (
    service TEXT, question TEXT, answer TEXT NOT NULL, date TEXT NOT NULL, PRIMARY KEY (service, question)
) WITHOUT ROWID;
"""

# The words in the names of lexicons' entries. Only a cache that has entries has this table.
LISTED_WORDS = "CREATE TABLE IF NOT EXISTS listed_words (word TEXT PRIMARY KEY) WITHOUT ROWID"

RECORD_COLUMNS = "records.id, records.popularity, records.date, records.facts"
_SAME_AS = "same-as"
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def pack_facts(record: Record) -> str:
    """Repeats are dropped. The values of one kind keep their order, which may be a ranking."""
    by_kind: dict[str, list[str]] = {}
    for kind, value in dict.fromkeys(record.facts):
        by_kind.setdefault(kind, []).append(value)
    if record.same_as:
        by_kind[_SAME_AS] = sorted(set(record.same_as))
    return _encode(by_kind)


def unpack_record(record_id: str, popularity: int | None, date: str, packed: str) -> Record:
    by_kind = json.loads(packed)
    same_as = by_kind.pop(_SAME_AS, [])
    facts = [Fact(kind, value) for kind, values in by_kind.items() for value in values]
    return Record(record_id, facts, same_as, popularity, date)


def staging_file(cache: Path, run: str) -> Path:
    """Where a build from dumps keeps its work."""
    return Path(f"{cache}.{run}.partial")


def staging_files(cache: Path) -> list[Path]:
    return sorted(cache.parent.glob(staging_file(Path(glob.escape(cache.name)), "*").name))


def checked_version(connection: sqlite3.Connection, path: Path) -> int:
    """The file's format version, if it is a cache that this release understands."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _no_cache(path)
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise CacheError(
            f"{path} was built by a newer kbcoref (format {version}; this one reads {FORMAT_VERSION}). "
            "Upgrade kbcoref, or choose another file with --cache."
        )
    return version


def explain(error: sqlite3.Error, path: Path) -> CacheError:
    """SQLite's complaint, with the file and the remedy."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_NOTADB:
        return _no_cache(path)
    if code == sqlite3.SQLITE_CORRUPT:
        return CacheError(f"The cache {path} is damaged. Delete it and build it again.")
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return CacheError(
            f"The disk that holds {path} is full or failing ({error}). What was stored is safe: "
            "free some space and run the same command again."
        )
    if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_ROLLBACK":
        return CacheError(f"A build of the cache {path} was cut off. Run it again, and it carries on.")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return CacheError(f"Another program has locked the cache {path}. Try again when it has finished.")
    return CacheError(f"Cannot use the cache {path}: {error}. Check the path and its permissions.")


def _no_cache(path: Path) -> CacheError:
    return CacheError(f"{path} is not a kbcoref cache, and was left alone. Choose another file with --cache.")
