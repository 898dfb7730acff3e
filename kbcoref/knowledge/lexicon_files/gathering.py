"""Add up the rows that are about one thing, from any number of lexicons."""

from __future__ import annotations

import marshal
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter

from kbcoref.errors import InputError, UsageError
from kbcoref.knowledge.lexicon_files import records
from kbcoref.knowledge.lexicon_files.entries import Entry, Row, entry_of, full_id
from kbcoref.knowledge.lexicon_files.formats import file_rows
from kbcoref.options import LexiconSource, is_path, lexicon_parts

# An entry, where it first stands, and the numbers of the sources that list it.
Gathered = tuple[Entry, str, list[int]]

_IN_MEMORY = "The lexicon"


def read_lexicon(lexicon: LexiconSource) -> list[Entry]:
    """In the order of their first rows."""
    with gathered(_sources(lexicon), in_order=True) as entries:
        return [entry for entry, _, _ in entries()]


def _sources(lexicon: LexiconSource) -> Iterator[Iterable[Row]]:
    listed = []
    for number, part in enumerate(lexicon_parts(lexicon), 1):
        if is_path(part):
            yield file_rows(part)
        elif not isinstance(part, Mapping):
            raise UsageError(f"{part!r:.80} is no lexicon. Give a file, a mapping, or a list of records.")
        elif part is not lexicon and (records.is_record(part) or any(map(is_path, part.values()))):
            listed.append(records.record_row(f"{_IN_MEMORY}, record {number}", part))
        else:
            yield records.mapping_rows(_IN_MEMORY, part.items())
    yield listed


@contextmanager
def gathered(sources: Iterable[Iterable[Row]], in_order: bool = False) -> Iterator[Gatherer]:
    """The rows wait in a temporary database, which keeps memory flat for a catalogue of millions."""
    with closing(sqlite3.connect("")) as database:
        try:
            gatherer = Gatherer(database, sources, in_order)
        except sqlite3.OperationalError as error:
            raise InputError(
                f"The lexicon cannot be sorted in the temporary folder ({error}). "
                "Free some space there, or set TMPDIR to another."
            ) from error
        yield gatherer


class Gatherer:
    """Rows with one id add up. A row without an id belongs to the one entry that has its name."""

    def __init__(
        self, database: sqlite3.Connection, sources: Iterable[Iterable[Row]], in_order: bool
    ) -> None:
        self._database, self._in_order = database, in_order
        database.execute("CREATE TABLE rows (id TEXT, name TEXT, source INTEGER, row BLOB)")
        for number, rows in enumerate(sources):
            entries = ((place, entry_of(place, row)) for place, row in rows)
            packed = ((e.id, e.name, number, marshal.dumps((place, *e[2:]))) for place, e in entries)
            database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", packed)
        self._give_ids()
        database.execute("CREATE INDEX by_id ON rows (id)")
        [self.count] = database.execute("SELECT count(DISTINCT id) FROM rows").fetchone()
        # Every fault comes to light now, before anything is made of the entries.
        for _ in self._entries(
            "WHERE id IN (SELECT id FROM rows GROUP BY id HAVING count(*) > 1) ORDER BY id,"
        ):
            pass

    def __call__(self) -> Iterator[Gathered]:
        first_row = "(SELECT min(rowid) FROM rows AS its WHERE its.id = rows.id)"
        return self._entries(f"ORDER BY {first_row if self._in_order else 'id'},")

    def _give_ids(self) -> None:
        database = self._database
        database.create_function("full_id", 1, full_id)
        database.execute("CREATE INDEX by_name ON rows (name) WHERE id = ''")
        database.execute("CREATE TABLE bearers (name TEXT PRIMARY KEY, id TEXT, count INTEGER)")
        database.execute(
            "INSERT INTO bearers SELECT name, id, count(DISTINCT id) FROM rows "
            "WHERE id != '' AND name IN (SELECT name FROM rows WHERE id = '') GROUP BY name"
        )
        unclear = "SELECT name, row FROM bearers JOIN rows USING (name) WHERE count > 1 AND rows.id = ''"
        for name, row in database.execute(unclear):
            raise InputError(
                f"{marshal.loads(row)[0]}: several entries are named {name!r}. Give this row an id."
            )
        database.execute("DROP INDEX by_name")
        bearer = "(SELECT id FROM bearers WHERE bearers.name = rows.name)"
        database.execute(f"UPDATE rows SET id = coalesce({bearer}, full_id(name)) WHERE id = ''")

    def _entries(self, clauses: str) -> Iterator[Gathered]:
        rows = self._database.execute(f"SELECT id, name, source, row FROM rows {clauses} rowid")
        for _, its_rows in groupby(rows, itemgetter(0)):
            found: Gathered | None = None
            for entry_id, name, source, row in its_rows:
                place, *others = marshal.loads(row)
                entry = Entry(entry_id, name, *others)
                found = _added(found, entry, place, source) if found else (entry, place, [source])
            assert found
            yield found


def _added(found: Gathered, entry: Entry, place: str, source: int) -> Gathered:
    earlier, first_place, sources = found
    if source not in sources:
        check_one_thing(entry, place, earlier, first_place)
        sources = [*sources, source]
    if earlier.gender and entry.gender and earlier.gender != entry.gender:
        raise InputError(
            f"{place}: {entry.name!r} already has another gender. "
            "Keep one of the two, or if these are two people, give each an id of their own."
        )
    return earlier.plus(entry), first_place, sources


def check_one_thing(entry: Entry, place: str, earlier: Entry, earlier_place: str) -> None:
    if not entry.may_be(earlier):
        bare = entry.id.partition(":")[2]
        raise InputError(
            f"{place}: {entry.name!r} has the id {bare!r}, as {earlier.name!r} has ({earlier_place}). "
            f"Give each file's ids a prefix of their own, as in 'staff:{bare}'."
        )
