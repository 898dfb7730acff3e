"""Put the user's lexicons, and the answer to their own query, into a cache."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from kbcoref.cache_build.progress import Observer
from kbcoref.cache_build.request import Request
from kbcoref.knowledge.lexicon_files.entries import SOURCE, Entry, Row, as_record, from_record
from kbcoref.knowledge.lexicon_files.formats import file_rows
from kbcoref.knowledge.lexicon_files.gathering import Gatherer, check_one_thing, gathered
from kbcoref.knowledge.record import LISTED_IN, Record
from kbcoref.knowledge.store.names import words_of
from kbcoref.knowledge.store.writer import Writer

# The garbage collector walks all that a batch holds, again and again.
_BATCH = 200
_WORDS_HELD = 500_000


@dataclass
class OwnEntries:
    gatherer: Gatherer
    # The name of each source's file.
    files: list[str]

    def store(self, writer: Writer, observer: Observer) -> dict[str, int]:
        """All of them or none. Gives the number that were new or different."""
        if not self.files:
            return {}
        entries, changed, done = self.gatherer(), 0, 0
        words: set[str] = set()
        with writer.transaction():
            while batch := list(islice(entries, _BATCH)):
                observer.progress("Storing your entries", done, self.gatherer.count)
                records = [self._record(writer, *one) for one in batch]
                changed += writer.put(records)
                for entry, _, _ in batch:
                    words.update(*map(words_of, (entry.name, *entry.aliases)))
                done += len(batch)
                if len(words) > _WORDS_HELD or done == self.gatherer.count:
                    writer.list_words(words)
                    words.clear()
        return {SOURCE: changed}

    def _record(self, writer: Writer, entry: Entry, place: str, sources: list[int]) -> Record:
        """An entry replaces what its own files said before, and adds to what others did."""
        files = [self.files[number] for number in sources]
        record = as_record(entry, files)
        old = writer.get(record.id)
        if old is None or set(old_files := old.values(LISTED_IN)) <= set(files):
            return record
        check_one_thing(entry, place, from_record(old), f"in the cache, from {old_files[0]}")
        return as_record(entry.plus(from_record(old)), [*old_files, *files])


@contextmanager
def own_entries(request: Request, observer: Observer) -> Iterator[OwnEntries]:
    sources: list[Iterable[Row]] = [file_rows(path) for path in request.lexicons]
    files = [path.name for path in request.lexicons]
    if request.query and (endpoint := request.own_endpoint()):
        from kbcoref.cache_build.sources.own_query import query_rows

        sources.append(query_rows(endpoint, request.query, observer.note))
        files.append(request.query.name)
    if files:
        observer.progress("Reading your entries", 0, 0)
    with gathered(sources) as gatherer:
        yield OwnEntries(gatherer, [name.encode(errors="replace").decode() for name in files])
