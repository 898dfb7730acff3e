"""A working file beside the cache, where drafts wait until the dumps have been read.

It keeps memory flat however a dump is ordered: a redirect may come gigabytes before its page, and
a class long before the item that makes it worth keeping.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field, replace
from itertools import groupby
from pathlib import Path

from kbcoref.cache_build.sources.dump_format import Faults
from kbcoref.cache_build.unpacking import Entrance
from kbcoref.knowledge.record import Fact, Record

_SCHEMA = """
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -32000;
CREATE TABLE IF NOT EXISTS drafts (
    id TEXT, dump INTEGER, serial INTEGER, popularity INTEGER, draft TEXT, PRIMARY KEY (id, dump, serial)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS bookmarks (dump INTEGER PRIMARY KEY, bookmark TEXT);
"""


@dataclass
class Bookmark:
    """How far one dump has been read."""

    # Where the current section starts in the unpacked bytes, and how many of its pieces have been parsed.
    offset: int = 0
    pieces: int = 0
    found: int = 0
    staged: int = 0
    has_popularity: bool = False
    finished: bool = False
    broken: bool = False
    entrance: Entrance = field(default_factory=Entrance)
    faults: Faults = field(default_factory=Faults)

    @property
    def succeeded(self) -> bool:
        return not self.broken and (self.found > 0 or not (self.faults.skipped or self.faults.long_lines))


class Staging:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection = sqlite3.connect(path)
        self._connection.executescript(_SCHEMA)

    def bookmark(self, dump: int) -> Bookmark:
        row = self._connection.execute("SELECT bookmark FROM bookmarks WHERE dump = ?", [dump]).fetchone()
        if not row:
            return Bookmark()
        *counts, entrance, faults = json.loads(row[0])
        return replace(Bookmark(*counts), entrance=Entrance(*entrance), faults=Faults(*faults))

    def add(self, dump: int, drafts: list[Record], bookmark: Bookmark) -> None:
        """The drafts and the bookmark are saved together or not at all."""
        rows = [
            (draft.id, dump, serial, draft.popularity, json.dumps([draft.facts, draft.same_as, draft.date]))
            for serial, draft in enumerate(drafts, bookmark.staged)
        ]
        bookmark.staged += len(rows)
        with self._connection:
            self._connection.executemany("INSERT INTO drafts VALUES (?, ?, ?, ?, ?)", rows)
            self._connection.execute(
                "REPLACE INTO bookmarks VALUES (?, ?)", [dump, json.dumps(astuple(bookmark))]
            )

    def things(self, after: str) -> Iterator[Drafts]:
        """In the order of their ids."""
        return self._things("id > ?", after)

    def thing(self, record_id: str) -> Drafts | None:
        return next(self._things("id = ?", record_id), None)

    def count(self, after: str) -> int:
        return self._connection.execute("SELECT count(*) FROM drafts WHERE id > ?", [after]).fetchone()[0]

    def by_popularity(self, source: str) -> Iterator[tuple[int, str]]:
        """The popularity and id of a source's things, the best-known first."""
        yield from self._connection.execute(
            "SELECT max(popularity) AS most, id FROM drafts WHERE id GLOB ? AND popularity > 0 "
            "GROUP BY id ORDER BY most DESC, id",
            [f"{source}:*"],
        )

    def close(self) -> None:
        self._connection.close()

    def _things(self, condition: str, value: str) -> Iterator[Drafts]:
        rows = self._connection.execute(
            f"SELECT id, dump, popularity, draft FROM drafts WHERE {condition} ORDER BY id, dump, serial",
            [value],
        )
        for record_id, its_rows in groupby(rows, lambda row: row[0]):
            thing = Drafts(record_id, {})
            for _, dump, popularity, packed in its_rows:
                facts, same_as, date = json.loads(packed)
                draft = Record(record_id, [Fact(*fact) for fact in facts], same_as, popularity, date)
                thing.drafts.setdefault(dump, []).append(draft)
            yield thing


@dataclass
class Drafts:
    id: str
    # By the number of their dump.
    drafts: dict[int, list[Record]]

    @property
    def all(self) -> list[Record]:
        return [draft for drafts in self.drafts.values() for draft in drafts]


def merge(drafts: Iterable[Record]) -> Record:
    merged, *others = drafts
    for other in others:
        merged.facts += other.facts
        merged.same_as += other.same_as
        merged.date = max(merged.date, other.date)
        if other.popularity is not None:
            merged.popularity = max(merged.popularity or 0, other.popularity)
    return merged
