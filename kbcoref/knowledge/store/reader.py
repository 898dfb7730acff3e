"""Look things up in a cache file."""

from __future__ import annotations

import os
import re
import sqlite3
import threading
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import Any, Self

from kbcoref.errors import CacheError
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import schema
from kbcoref.knowledge.store.joining import join, join_stated
from kbcoref.knowledge.store.names import fold
from kbcoref.options import StrPath

_BUSY_SECONDS = 30


class Store:
    """A read-only cache. It can be shared by threads, forked, pickled, and used while a build writes."""

    def __init__(self, path: StrPath, immutable: bool = False) -> None:
        """`immutable` promises that nobody writes to the file, and so spares the locks."""
        self.path = Path(path).absolute()
        self.immutable = immutable
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        _stores.add(self)
        self.query("SELECT 1")  # complain now, not at the first look-up

    def get(self, record_id: str) -> Record | None:
        found = self._records("records WHERE id = ?", record_id)
        return found[0] if found else None

    def named(self, name: str, limit: int = 20) -> list[Record]:
        """The records with a name that folds as this one does, the best-known first."""
        return self._indexed("names", name, limit)

    def with_surname(self, surname: str, limit: int = 20) -> list[Record]:
        """The people whose label ends in this word, the best-known first."""
        return self._indexed("surnames", surname, limit)

    def listed(self, key: str, limit: int) -> list[Record]:
        """The lexicons' entries with this folded name."""
        condition = "name = ? AND names.popularity = 0 AND +id GLOB 'lexicon:*'"
        return self._records(f"names JOIN records ON key = record WHERE {condition} LIMIT ?", key, limit)

    def lists_word(self, word: str) -> bool:
        """Whether a folded word is in the name of some lexicon's entry."""
        return bool(self.query("SELECT 1 FROM listed_words WHERE word = ?", [word]))

    def claiming(self, record_id: str) -> list[Record]:
        """The records that give this id as one of theirs."""
        return self._records("same_as JOIN records ON key = record WHERE same_as.id = ?", record_id)

    def joined(self, record: Record) -> list[Record]:
        """The record and what other sources say of the same thing, Wikidata's first."""
        # The starter's records were joined when it was built.
        return join_stated(self, record) if self.immutable else join(self, record)

    def has_source(self, source: str) -> bool:
        return bool(self.query("SELECT 1 FROM records WHERE id > ? AND id < ? LIMIT 1", _id_range(source)))

    def has_only(self, source: str) -> bool:
        first, last = _id_range(source)
        others = "SELECT 1 FROM records WHERE id < ? UNION ALL SELECT 1 FROM records WHERE id > ? LIMIT 1"
        return not self.query(others, [first, last])

    def counts(self) -> dict[str, int]:
        """The number of records from each source."""
        counts: dict[str, int] = {}
        after = ""
        while found := self.query("SELECT id FROM records WHERE id > ? ORDER BY id LIMIT 1", [after]):
            source = found[0][0].partition(":")[0]
            before, after = _id_range(source)
            [(counts[source],)] = self.query(
                "SELECT count(*) FROM records WHERE id > ? AND id < ?", [before, after]
            )
        return counts

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """The rows of any query, for tables beside the records."""
        with self._lock:
            try:
                self._connection = self._connection or _connect(self.path, self.immutable)
                return self._connection.execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                raise schema.explain(error, self.path) from error

    def close(self) -> None:
        """Let go of the file. A later look-up opens it again."""
        with self._lock:
            self._disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Store], tuple[Path, bool]]:
        return Store, (self.path, self.immutable)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _indexed(self, index: str, name: str, limit: int) -> list[Record]:
        return self._records(
            f"{index} JOIN records ON key = record WHERE name = ? "
            f"ORDER BY {index}.popularity DESC, record LIMIT ?",
            fold(name),
            limit,
        )

    def _records(self, source: str, *parameters: object) -> list[Record]:
        rows = self.query(f"SELECT {schema.RECORD_COLUMNS} FROM {source}", parameters)
        return [schema.unpack_record(*row) for row in rows]


def _id_range(source: str) -> tuple[str, str]:
    return f"{source}:", f"{source};"


def _connect(path: Path, immutable: bool) -> sqlite3.Connection:
    if not path.is_file():
        raise CacheError(f"There is no cache at {path}. Check the path, or run: kbcoref cache build")
    try:
        return _open(path, "immutable=1" if immutable else "mode=ro")
    except sqlite3.OperationalError as error:
        # A file left in write-ahead mode wants to make an index beside itself, which a read-only
        # folder forbids. With no log there, the file alone is the whole cache.
        log = Path(f"{path}-wal")
        refused = error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
        if not refused or (log.exists() and log.stat().st_size):
            raise
        return _open(path, "immutable=1")


def sqlite_address(path: PurePath) -> str:
    """SQLite refuses an address with a host, so a Windows share's server goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _open(path: Path, mode: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{sqlite_address(path)}?{mode}", timeout=_BUSY_SECONDS, uri=True, check_same_thread=False
    )
    with ExitStack() as on_failure:
        on_failure.callback(connection.close)
        if schema.checked_version(connection, path) < schema.FORMAT_VERSION:
            raise CacheError(f"{path} has an older format. To update it: kbcoref cache build --cache {path}")
        on_failure.pop_all()
    return connection


# SQLite's connections must not cross a fork, so each is closed before one, and reopened on demand.
_stores: weakref.WeakSet[Store] = weakref.WeakSet()
_forking = threading.local()


def _before_fork() -> None:
    _forking.stores = sorted(_stores, key=id)
    for store in _forking.stores:
        store._lock.acquire()
        store._disconnect()


def _after_fork() -> None:
    while _forking.stores:
        _forking.stores.pop()._lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
