"""Make a cache file, and put records in it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

import sqlite_utils

from kbcoref.drafts import drafted
from kbcoref.errors import CacheError
from kbcoref.knowledge.record import REDIRECT, Fact, Record
from kbcoref.knowledge.store import schema
from kbcoref.knowledge.store.disks import is_on_network_disk
from kbcoref.knowledge.store.names import name_keys, surname_keys
from kbcoref.options import StrPath

_BUSY_SECONDS = 30
_PAGE_CACHE_KB = 64_000


class Writer:
    """Creates or updates the file as needed. The same calls on a new file give the same bytes."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        # The log's index is shared memory, which other machines cannot see.
        self._is_to_log_ahead = not is_on_network_disk(self.path)
        with self._explained():
            if not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size):
                _create(self.path)
            self._connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
            try:
                self._migrate(schema.checked_version(self._connection, self.path))
            except BaseException:
                self._connection.close()
                raise
            self._connection.execute(f"PRAGMA cache_size = -{_PAGE_CACHE_KB}")
            self.db = sqlite_utils.Database(self._connection, execute_plugins=False)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block is stored, or none of it. An inner block is part of the outer one."""
        if self._connection.in_transaction:
            yield
            return
        with self._explained():
            if self._is_to_log_ahead:
                # Readers and the writer never wait for each other, and a killed build loses no commit.
                self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                self._is_to_log_ahead = False
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            except BaseException:
                self._connection.rollback()
                raise

    def put(self, records: Iterable[Record]) -> int:
        """Store each record in place of any with its id, and count those that were new or different."""
        with self.transaction():
            return sum(map(self._put, records))

    def list_words(self, words: Iterable[str]) -> None:
        """Note the words of names that a lexicon lists."""
        with self.transaction():
            self._connection.execute(schema.LISTED_WORDS)
            self._connection.executemany("INSERT OR IGNORE INTO listed_words VALUES (?)", zip(sorted(words)))

    def get(self, record_id: str) -> Record | None:
        """As stored so far, in this transaction too."""
        found = self._find(record_id)
        return schema.unpack_record(*found[1:]) if found else None

    def hold_redirects(self, record: Record) -> None:
        """Keep the names that lead to a page which is not in the cache, in case it comes later."""
        with self.transaction():
            rows = [(record.id, name) for name in record.values(REDIRECT)]
            self._connection.executemany("INSERT OR IGNORE INTO redirects VALUES (?, ?)", rows)

    def held_redirects(self, record_id: str) -> Record | None:
        rows = self._connection.execute("SELECT name FROM redirects WHERE id = ?", (record_id,)).fetchall()
        return Record(record_id, [Fact(REDIRECT, name) for (name,) in rows]) if rows else None

    def compact(self) -> None:
        """Make the file as small as it can be. Worth the time for one that is to be shipped."""
        with self._explained():
            self.db.vacuum()

    def close(self) -> None:
        # One self-contained file can be copied, or put in a read-only folder. An open reader
        # prevents the change, and no harm is done.
        with suppress(sqlite3.Error):
            self._connection.execute("PRAGMA busy_timeout = 0")
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._connection.execute("PRAGMA journal_mode = DELETE")
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, sqlite3.Error):
            raise schema.explain(error, self.path) from error

    def _put(self, record: Record) -> bool:
        row = (record.id, record.popularity, record.date, schema.pack_facts(record))
        key = None
        if found := self._find(record.id):
            key = found[0]
            if found[1:] == row:
                return False
            self._unindex(key, schema.unpack_record(*found[1:]))
        key = self._connection.execute("REPLACE INTO records VALUES (?, ?, ?, ?, ?)", (key, *row)).lastrowid
        for table, entry in _index_entries(record):
            self._connection.execute(f"INSERT INTO {table} VALUES ({'?, ' * len(entry)}?)", (*entry, key))
        return True

    def _unindex(self, key: int, record: Record) -> None:
        for table, entry in _index_entries(record):
            match = "id = ?" if table == "same_as" else "name = ? AND popularity = ?"
            self._connection.execute(f"DELETE FROM {table} WHERE {match} AND record = ?", (*entry, key))

    def _find(self, record_id: str) -> tuple | None:
        sql = f"SELECT key, {schema.RECORD_COLUMNS} FROM records WHERE id = ?"
        return self._connection.execute(sql, (record_id,)).fetchone()

    def _migrate(self, version: int) -> None:
        for old in range(version, schema.FORMAT_VERSION):
            if old not in schema.MIGRATIONS:
                raise CacheError(f"{self.path} has the unknown format {old}. Delete it and build it again.")
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {schema.MIGRATIONS[old]}; PRAGMA user_version = {old + 1}; COMMIT"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise schema.explain(error, self.path) from error


def _index_entries(record: Record) -> Iterator[tuple[str, tuple]]:
    popularity = record.popularity or 0
    yield from (("names", (name, popularity)) for name in name_keys(record))
    yield from (("surnames", (name, popularity)) for name in surname_keys(record))
    yield from (("same_as", (other,)) for other in sorted(set(record.same_as)))


def _create(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted(path) as draft:
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript(
                    f"BEGIN; PRAGMA application_id = {schema.APPLICATION_ID}; "
                    f"PRAGMA user_version = {schema.FORMAT_VERSION}; {schema.SCHEMA} COMMIT"
                )
            # The log of a cache that was deleted after a killed build would corrupt the new one.
            for suffix in ("-wal", "-shm", "-journal"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
    except OSError as error:
        raise CacheError(
            f"Cannot create {path}: {error.strerror}. Choose another file with --cache."
        ) from error
