"""Read one dump into the staging file, from wherever the last build stopped."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from kbcoref.cache_build.dump_file import DumpFile, Section
from kbcoref.cache_build.progress import Observer, Outcome
from kbcoref.cache_build.selection import Selection
from kbcoref.cache_build.sources.dump_format import LONGEST
from kbcoref.cache_build.staging import Staging
from kbcoref.cache_build.unpacking import BROKEN, Unpacker
from kbcoref.knowledge.record import Record

# Work is saved after this many drafts, or this many unpacked bytes.
BATCH = 5000
_BATCH_BYTES = 50_000_000
_ENOUGH_TO_SEE_SITELINKS = 1000


class DumpReader:
    def __init__(
        self, dump: DumpFile, number: int, stage: Staging, selection: Selection, observer: Observer
    ) -> None:
        self._dump, self._number, self._stage = dump, number, stage
        self._selection, self._observer = selection, observer
        self.bookmark = stage.bookmark(number)
        self._drafts: list[Record] = []
        self._saved_at = self.bookmark.offset
        self._needs_popularity = bool(selection.top or selection.min_sitelinks)

    def read(self) -> None:
        bookmark = self.bookmark
        if bookmark.offset or bookmark.pieces:
            self._observer.note(f"Carrying on with {self._dump.path} where the last build stopped.")
        if not bookmark.finished:
            with self._dump.open(bookmark.offset, bookmark.entrance, bookmark.faults) as (sections, unpacker):
                for section in self._until_broken(sections):
                    self._read_section(section, unpacker)
            bookmark.finished = True
            self._stage.add(self._number, self._drafts, bookmark)
        self._warn_if_no_popularity()

    def _read_section(self, section: Section, unpacker: Unpacker) -> None:
        dump, bookmark = self._dump, self.bookmark
        task = f"Reading {'a pipe' if dump.is_pipe else dump.path.name} ({dump.format.name})"
        self._observer.progress(task, unpacker.position(), dump.size)
        for count, piece in enumerate(
            self._until_broken(dump.format.split(section.text, bookmark.faults)), 1
        ):
            if not section.size:
                self._observer.progress(task, unpacker.position(), dump.size)
            if count > bookmark.pieces:
                self._parse(piece)
                bookmark.pieces = count
                if len(self._drafts) >= BATCH or (not section.size and count % BATCH == 0):
                    self._save(unpacker)
        bookmark.offset += section.size
        bookmark.faults.lines_before += section.lines
        bookmark.pieces = 0
        if bookmark.offset - self._saved_at >= _BATCH_BYTES:
            self._save(unpacker)

    def _parse(self, piece: Any) -> None:
        bookmark = self.bookmark
        for draft in self._dump.format.parse(piece, bookmark.faults):
            bookmark.found += 1
            bookmark.has_popularity |= draft.popularity is not None
            if not self._selection.surely_drops(draft):
                self._drafts.append(draft)
        if self._needs_popularity and bookmark.found >= _ENOUGH_TO_SEE_SITELINKS:
            self._warn_if_no_popularity()

    def _save(self, unpacker: Unpacker) -> None:
        self.bookmark.entrance = unpacker.entrance_before(self.bookmark.offset)
        self._stage.add(self._number, self._drafts, self.bookmark)
        self._drafts, self._saved_at = [], self.bookmark.offset

    def _until_broken(self, parts: Iterator[Any]) -> Iterator[Any]:
        try:
            yield from parts
        except BROKEN:
            self.bookmark.broken = True

    def _warn_if_no_popularity(self) -> None:
        if self._needs_popularity and not self.bookmark.has_popularity:
            self._observer.warn(
                f"{self._dump.path} has no counts of sitelinks in its first {self.bookmark.found:,} items, "
                "and without them nothing counts as well known. Use a JSON dump, or choose with --for."
            )
        self._needs_popularity = False

    def report(self, outcome: Outcome) -> None:
        faults = self.bookmark.faults
        path = "Standard input" if str(self._dump.path) == "-" else self._dump.path
        if faults.skipped:
            lines = "1 bad line, at" if faults.skipped == 1 else f"{faults.skipped:,} bad lines, the first at"
            self._observer.warn(f"{path}: skipped {lines} line {faults.first_line:,}.")
        if faults.long_lines:
            first, *others = faults.long_lines
            more = f", and {len(others):,} more" if others else ""
            self._observer.warn(
                f"{path}: skipped what begins at line {first:,}{more}: "
                f"a line or a page is too long if it has over {LONGEST // 10**6} MB."
            )
        kept = "What came before the break was kept."
        if faults.refusal:
            outcome.errors.append(
                f"{path}: {faults.refusal}{' What came before was kept.' * bool(self.bookmark.found)}"
            )
        elif self.bookmark.broken:
            outcome.errors.append(
                f"{path} is truncated or damaged. {kept} Download it again, and run the same command."
            )
        elif not self.bookmark.succeeded:
            outcome.errors.append(
                f"Nothing in {path} could be read. It is truncated or damaged: fetch it again."
            )
        elif faults.ends_early:
            self._observer.warn(f"{path} ends abruptly, and may be truncated. {kept}")
