"""Where results go. A file appears whole or not at all, and a killed run can be taken up again."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from kbcoref.batch.locks import claimed
from kbcoref.drafts import put_in_place
from kbcoref.errors import UsageError, writing
from kbcoref.formats.writing import Writer

JOURNAL_VERSION = 2
_CARRY_ON = "carry on with --resume"


class Entry(NamedTuple):
    """A document that has been dealt with: its digest, the file's size after it, and why it failed."""

    digest: str
    size: int
    problem: str | None


class Output(Protocol):
    def recall(self, digest: str, readable: bool) -> Entry | None:
        """Whether an earlier run dealt with the next document. Call it for each, in order."""

    def add(self, digest: str, piece: str, problem: str | None = None, readable: bool = True) -> None: ...

    def finish(self) -> None: ...

    def abandon(self) -> None: ...


class StreamOutput:
    """Standard output, or a device or named pipe, which cannot be replaced."""

    def __init__(self, writer: Writer, device: Path | None = None) -> None:
        self._writer, self._open = writer, ExitStack()
        self._stream: IO[str] = sys.stdout
        self._name = device or "standard output"
        if device is not None:
            self._stream = self._open.enter_context(
                device.open("w", encoding="utf-8", errors="replace", newline="")
            )
        self._last: str | None = None
        self._failed = False

    def recall(self, digest: str, readable: bool) -> Entry | None:
        return None

    def add(self, digest: str, piece: str, problem: str | None = None, readable: bool = True) -> None:
        if problem is None:
            self._write(piece)
        else:
            self._failed = True

    def finish(self) -> None:
        if self._last is not None or not self._failed:
            self._write(self._writer.closing())
        if self._last not in (None, "", "\n") and self._stream.isatty():
            self._write("\n")  # leave the prompt on a line of its own
        self._open.close()

    def abandon(self) -> None:
        with suppress(OSError):  # closing tries the failed write again
            self._open.close()

    def _write(self, piece: str) -> None:
        if self._writer.format != "pretty" and self._stream.isatty():  # that one has its own colours
            from kbcoref.rendering.terminal import harmless

            piece = harmless(piece)
        with writing(self._name):
            self._stream.write(self._writer.opening() + piece if self._last is None else piece)
            self._stream.flush()
        self._last = piece[-1:] or self._last or ""


class FileOutput:
    """Grows as a hidden file beside its target, with a journal of the documents that it holds."""

    def __init__(self, writer: Writer, target: Path, settings: str, resume: bool) -> None:
        self._writer, self._settings = writer, settings
        self._target = target.resolve()  # a symbolic link stays one
        self._partial_path = hidden_beside(self._target, "partial")
        self._journal_path = hidden_beside(self._target, "journal")
        self._earlier = self._read_journal() if resume else iter(())
        # What is kept of the earlier run: the sizes of the two files.
        self._kept = self._kept_journal = 0
        # From the first failure on, its results are set aside, and copied back around the new ones.
        self._aside: IO[bytes] | None = None
        # Then each document that is still to be written has its entry and its size, or None if it is new.
        self._waiting: deque[tuple[Entry, int] | None] = deque()
        self._recalled_size = 0
        self._succeeded = self._failed = False
        self._open = ExitStack()
        self._files: tuple[IO[bytes], IO[bytes]] | None = None
        self._claimed = False

    def claim(self) -> None:
        """Keep other runs away, until this one finishes or abandons the file."""
        if not self._claimed:
            self._target.parent.mkdir(parents=True, exist_ok=True)
            self._open.enter_context(claimed(self._target, hidden_beside(self._target, "lock")))
            self._claimed = True

    def recall(self, digest: str, readable: bool) -> Entry | None:
        entry, position = next(self._earlier, (None, 0))
        if entry is None or entry.digest != digest:
            self._earlier = iter(())  # all is done again from here on
            self._waiting += [None] if self._aside else []
            return None
        size, self._recalled_size = entry.size - self._recalled_size, entry.size
        if entry.problem is not None and readable:  # it is tried again
            self._aside = self._aside or self._set_aside()
            self._waiting.append(None)
            return None
        if self._aside:
            self._waiting.append((entry, size))
        else:
            self._kept, self._kept_journal = entry.size, position
        self._count(entry.problem)
        return entry

    def add(self, digest: str, piece: str, problem: str | None = None, readable: bool = True) -> None:
        with writing(self._target, _CARRY_ON):
            self._copy_back()
            self._write(digest, piece.encode("utf-8", "replace"), problem)
        self._count(problem)

    def finish(self) -> None:
        """If every document failed, whatever stood at the target stays."""
        with writing(self._target, _CARRY_ON), self._open:
            partial, journal = self._opened()
            self._copy_back()
            _append(partial, self._writer.closing())
            partial.close()
            if self._replaces_target:
                with self._writer.finished(self._partial_path) as whole:
                    self._publish(whole)
            self._partial_path.unlink(missing_ok=True)
            journal.close()
            self._journal_path.unlink(missing_ok=True)

    def abandon(self) -> None:
        """Leave what is done for --resume."""
        with suppress(OSError):  # closing tries the failed write again
            self._open.close()

    @property
    def _replaces_target(self) -> bool:
        return self._succeeded or not self._failed

    def _publish(self, whole: Path) -> None:
        put_in_place(whole, self._target)

    def _set_aside(self) -> IO[bytes]:
        self._earlier = iter(list(self._earlier))
        with writing(self._target, _CARRY_ON), self._partial_path.open("rb") as partial:
            aside = self._open.enter_context(tempfile.TemporaryFile(dir=self._target.parent))  # noqa: SIM115
            partial.seek(self._recalled_size)
            shutil.copyfileobj(partial, aside)
            aside.seek(0)
        return aside

    def _copy_back(self) -> None:
        """Up to the next new document."""
        while self._aside and self._waiting and (earlier := self._waiting.popleft()):
            entry, size = earlier
            self._write(entry.digest, self._aside.read(size), entry.problem)

    def _write(self, digest: str, piece: bytes, problem: str | None) -> None:
        partial, journal = self._opened()
        partial.write(piece)
        partial.flush()
        _append(journal, json.dumps(Entry(digest, partial.tell(), problem)) + "\n")

    def _count(self, problem: str | None) -> None:
        self._succeeded |= problem is None
        self._failed |= problem is not None

    def _opened(self) -> tuple[IO[bytes], IO[bytes]]:
        if self._files is None:
            self.claim()
            journal = self._open.enter_context(self._journal_path.open("ab"))
            partial = self._open.enter_context(self._partial_path.open("ab"))
            for stream, size in ((journal, self._kept_journal), (partial, self._kept)):
                stream.truncate(size)
                stream.seek(size)
            if not self._kept_journal:
                _append(journal, header(self._settings) + "\n")
                _append(partial, self._writer.opening())
            self._files = partial, journal
        return self._files

    def _read_journal(self) -> Iterator[tuple[Entry, int]]:
        """The entries whose results are safely in the partial file, each with where its line ends."""
        if not (self._journal_path.is_file() and self._partial_path.is_file()):
            return
        size = self._partial_path.stat().st_size
        with self._journal_path.open("rb") as journal:
            if not can_carry_on(journal.readline(), self._settings, self._target):
                return
            while (line := journal.readline()).endswith(b"\n"):
                try:
                    entry = Entry(*json.loads(line))
                    if entry.size > size:
                        return
                except (ValueError, TypeError):
                    return
                yield entry, journal.tell()


def hidden_beside(target: Path, suffix: str) -> Path:
    stem = os.fsdecode(os.fsencode(target.name)[:240])
    return target.with_name(f".{stem}.{suffix}")


def header(settings: str) -> str:
    return json.dumps({"version": JOURNAL_VERSION, "settings": settings})


def can_carry_on(header: bytes, settings: str, target: Path) -> bool:
    """False if a kill cut the header short, or it is of an older kind. Other settings are refused."""
    try:
        fields = dict(json.loads(header))
    except (ValueError, TypeError):
        return False
    if fields.get("version") != JOURNAL_VERSION:
        return False
    if fields.get("settings") != settings:
        raise UsageError(
            f"{target} was begun with other options, knowledge or another version of kbcoref. "
            "Give the same ones, or leave out --resume to start again."
        )
    return True


def _append(stream: IO[bytes], text: str) -> None:
    stream.write(text.encode("utf-8", "replace"))
    stream.flush()
