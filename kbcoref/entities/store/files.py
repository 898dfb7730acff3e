"""Open a store's file, and change it whole or not at all."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kbcoref.entities.store import schema
from kbcoref.entities.store.migrations import MIGRATIONS, is_first_export
from kbcoref.errors import KbcorefError, StoreError, cannot_write
from kbcoref.overwriting import STORE_APPLICATION_ID

_CACHE_KILOBYTES = 64_000


def connect(path: Path | None, wait: float) -> sqlite3.Connection:
    """A missing or empty file becomes a store. None is one that lasts until it is closed."""
    database = sqlite3.connect(path.absolute() if path else "", timeout=wait, isolation_level=None)
    try:
        database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        if _version(database, path) != schema.FORMAT_VERSION:
            with transaction(database):
                # Asked again, since another run may have done this meanwhile.
                while (version := _version(database, path)) != schema.FORMAT_VERSION:
                    (schema.create if version is None else MIGRATIONS[version])(database)
    except BaseException:
        database.close()
        raise
    return database


def _version(database: sqlite3.Connection, path: Path | None) -> int | None:
    """None for an empty file."""
    query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    application, version, tables = database.execute(query).fetchone()
    if not (application or version or tables):
        return None
    if application != STORE_APPLICATION_ID and (application or version or not is_first_export(database)):
        raise StoreError(
            f"{path} is a database, but no store of entities. Choose another name for the store."
        )
    if version != schema.FORMAT_VERSION and version not in MIGRATIONS:
        raise StoreError(f"{path} has format {version}, which is newer than this kbcoref. Upgrade kbcoref.")
    return int(version)


@contextmanager
def transaction(database: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    """Within another, it is undone alone if it fails."""
    is_inner = database.in_transaction
    database.execute("SAVEPOINT inner" if is_inner else f"BEGIN {mode}")
    try:
        yield
        database.execute("RELEASE inner" if is_inner else "COMMIT")
    except BaseException:
        if database.in_transaction:  # a full disk ends it by itself
            for statement in ("ROLLBACK TO inner", "RELEASE inner") if is_inner else ("ROLLBACK",):
                database.execute(statement)
        raise


@contextmanager
def explained(path: object) -> Iterator[None]:
    """Turn SQLite's errors into ones with a remedy."""
    try:
        yield
    except sqlite3.ProgrammingError as error:
        raise KbcorefError(f"{path} is closed, or is open in another thread. Open it again.") from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise StoreError(f"{path} is being written by another run. Wait for it, or stop it.") from None
        if code.startswith("SQLITE_NOTADB"):
            raise StoreError(f"{path} is no store of entities. Choose another name for the store.") from None
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_ERROR", "SQLITE_CONSTRAINT")):
            raise StoreError(f"{path} is damaged ({error}). Restore it from a copy.") from error
        raise StoreError(cannot_write(path, error)) from error
