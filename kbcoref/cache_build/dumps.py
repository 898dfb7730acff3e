"""Build from dumps in two steps, each of which can be killed and taken up again.

First the dumps are read into a staging file. Then the drafts of each thing are merged, and those
that are wanted go into the cache, with the classes that they refer to.
"""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import islice

from kbcoref.cache_build import staging
from kbcoref.cache_build.dump_file import DumpFile
from kbcoref.cache_build.dump_reading import DumpReader
from kbcoref.cache_build.journal import Journal
from kbcoref.cache_build.progress import Observer, Outcome
from kbcoref.cache_build.selection import Selection
from kbcoref.cache_build.sources import freebase, wikidata
from kbcoref.cache_build.sources.tidying import tidy
from kbcoref.cache_build.staging import Drafts, Staging
from kbcoref.knowledge import record as kinds
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import schema
from kbcoref.knowledge.store.writer import Writer
from kbcoref.version import __version__

_FINISH: dict[str, Callable[[Record], Record | None]] = {
    "wikidata": wikidata.finish,
    "wikipedia": tidy,
    "freebase": freebase.finish,
}
# Work is saved after this many things.
BATCH = 5000
# Of the staging file's layout.
_STAGING_VERSION = "2"


def build_from_dumps(
    writer: Writer,
    dumps: list[DumpFile],
    selection: Selection,
    refresh: bool,
    observer: Observer,
    outcome: Outcome,
) -> None:
    journal = Journal(writer, "dump")
    jobs = {f"{dump.fingerprint} {selection.digest()}": dump for dump in dumps}
    for job, dump in list(jobs.items()):
        if journal.get(job) and not refresh:
            observer.note(f"{dump.path} has been read before. To read it again, add --refresh.")
            del jobs[job]
    if not jobs:
        return
    run = hashlib.sha256(" ".join([__version__, _STAGING_VERSION, *jobs]).encode()).hexdigest()[:12]
    path = schema.staging_file(writer.path, run)
    try:
        with closing(Staging(path)) as stage:
            readers = [
                DumpReader(dump, n, stage, selection, observer) for n, dump in enumerate(jobs.values())
            ]
            for reader in readers:
                reader.read()
            _Transfer(writer, stage, list(jobs.values()), selection, observer, outcome).run(run)
    except sqlite3.Error as error:
        raise schema.explain(error, path) from error
    with writer.transaction():
        journal.forget(run)
        for (job, dump), reader in zip(jobs.items(), readers, strict=True):
            reader.report(outcome)
            # Two pipes that start alike may go on differently.
            if reader.bookmark.succeeded and not dump.is_pipe:
                journal.put(job, dump.path.name.encode(errors="replace").decode())
    path.unlink()


class _Transfer:
    """From the staging file into the cache."""

    def __init__(
        self,
        writer: Writer,
        stage: Staging,
        dumps: list[DumpFile],
        selection: Selection,
        observer: Observer,
        outcome: Outcome,
    ) -> None:
        self.writer, self.stage, self.dumps = writer, stage, dumps
        self.selection, self.observer, self.outcome = selection, observer, outcome
        self.journal = Journal(writer, "dump")
        self.last_of_best = {source: self._last_of_best(source) for source in _FINISH if selection.top}
        self.followed: set[str] = set()

    def run(self, name: str) -> None:
        after = self.journal.get(name) or ""
        things = self.stage.things(after)
        done, total = 0, self.stage.count(after)
        while batch := list(islice(things, BATCH)):
            with self.writer.transaction():
                for thing in batch:
                    self._consider(thing)
                self.journal.put(name, batch[-1].id)
            done += sum(len(thing.all) for thing in batch)
            self.observer.progress("Storing", done, total)

    def _consider(self, thing: Drafts) -> None:
        if thing.id.startswith("wikidata:") and not any(map(self.selection.may_keep, thing.all)):
            return
        record = self._record(thing)
        if not record:
            return
        if not record.values(kinds.LABEL) and record.source == "wikipedia":
            if self.selection.keeps(record):
                self.writer.hold_redirects(record)
        elif self.selection.keeps(record) or self._is_among_best(record):
            self._store(record)
            if not self.selection.keeps_all:
                self._follow(record)

    def _last_of_best(self, source: str) -> tuple[int, str] | None:
        """The rank of the last thing that `top` lets in. Categories and templates do not count."""
        entities = (
            (-popularity, thing_id)
            for popularity, thing_id in self.stage.by_popularity(source)
            if (thing := self.stage.thing(thing_id)) and self._record(thing)
        )
        return max(islice(entities, self.selection.top), default=None)

    def _is_among_best(self, record: Record) -> bool:
        last = self.last_of_best.get(record.source)
        return last is not None and (-(record.popularity or 0), record.id) <= last

    def _follow(self, record: Record) -> None:
        """Keep what a record refers to, and all their superclasses."""
        waiting = wikidata.references(record, *kinds.REFERENCE_KINDS)
        while waiting:
            other_id = waiting.pop()
            if other_id not in self.followed:
                self.followed.add(other_id)
                thing = self.stage.thing(other_id)
                if thing and (other := self._record(thing)):
                    self._store(other)
                    waiting += wikidata.references(other, kinds.SUPERCLASS)
                elif thing:
                    waiting += [new for draft in thing.all for new in draft.values(wikidata.MERGED_INTO)]

    def _record(self, thing: Drafts) -> Record | None:
        """As if each dump had been built from in turn."""
        source = thing.id.partition(":")[0]
        record = self.writer.held_redirects(thing.id) if source == "wikipedia" else None
        for number, drafts in thing.drafts.items():
            if newer := _FINISH[source](staging.merge(drafts)):
                newer.date = newer.date or self.dumps[number].date
                record = _updated(record, newer)
        if record and source == "wikipedia" and not record.values(kinds.LABEL):
            return _updated(self.writer.get(record.id), record)
        return record

    def _store(self, record: Record) -> None:
        self.outcome.changed[record.source] += self.writer.put([_updated(self.writer.get(record.id), record)])


def _updated(old: Record | None, new: Record) -> Record:
    """The later word on a thing replaces the earlier, unless it is only a passing mention."""
    if not old:
        return new
    if new.source == "wikipedia":
        # A dump has no Wikidata ids, and a page's redirects may be in any of its parts.
        page = new if new.values(kinds.LABEL) else old
        facts = [fact for fact in page.facts if fact.kind != kinds.REDIRECT]
        facts += sorted(fact for fact in old.facts + new.facts if fact.kind == kinds.REDIRECT)
        return tidy(replace(page, facts=facts, same_as=old.same_as + new.same_as)) or page
    return old if _is_stub(new) and not _is_stub(old) else new


def _is_stub(record: Record) -> bool:
    """The Turtle of one item also names and describes every item that it refers to."""
    bare = all(fact.kind in (kinds.LABEL, kinds.DESCRIPTION) for fact in record.facts)
    return bare and record.popularity is None
