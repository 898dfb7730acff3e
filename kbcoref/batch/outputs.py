"""Where results go. A file appears whole or not at all, and a killed run can be taken up again."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol

from kbcoref.errors import KbcorefError, UsageError
from kbcoref.formats.writing import Writer

JOURNAL_VERSION = 1


class Entry(NamedTuple):
    """A document that has been dealt with: its digest, the file's size after it, and why it failed."""

    digest: str
    size: int
    problem: str | None


class Output(Protocol):
    def recall(self, digest: str) -> Entry | None:
        """Whether an earlier run dealt with the next document. Call it for each, in order."""

    def add(self, digest: str, piece: str, problem: str | None = None) -> None: ...

    def finish(self) -> None: ...

    def abandon(self) -> None: ...


class StreamOutput:
    """Standard output, or a device or named pipe, which cannot be replaced."""

    def __init__(self, writer: Writer, device: Path | None = None) -> None:
        self._writer, self._open = writer, ExitStack()
        self._stream: IO[str] = sys.stdout
        if device is not None:
            self._stream = self._open.enter_context(
                device.open("w", encoding="utf-8", errors="replace", newline="")
            )
        self._last: str | None = None
        self._failed = False

    def recall(self, digest: str) -> Entry | None:
        return None

    def add(self, digest: str, piece: str, problem: str | None = None) -> None:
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
        self._open.close()

    def _write(self, piece: str) -> None:
        self._stream.write(self._writer.opening() + piece if self._last is None else piece)
        self._stream.flush()
        self._last = piece[-1:] or self._last or ""


class FileOutput:
    """Grows as a hidden file beside its target, with a journal of the documents that it holds."""

    def __init__(self, writer: Writer, target: Path, settings: str, resume: bool) -> None:
        self._writer, self._settings = writer, settings
        self._target = target.resolve()  # a symbolic link stays one
        stem = os.fsdecode(os.fsencode(self._target.name)[:240])
        self._partial_path = self._target.with_name(f".{stem}.partial")
        self._journal_path = self._target.with_name(f".{stem}.journal")
        self._earlier = self._read_journal() if resume else iter(())
        # What is kept of the earlier run: the sizes of the two files.
        self._kept = self._kept_journal = 0
        self._succeeded = self._failed = False
        self._open = ExitStack()
        self._files: tuple[IO[bytes], IO[bytes]] | None = None

    def recall(self, digest: str) -> Entry | None:
        entry, position = next(self._earlier, (None, 0))
        if entry is None or entry.digest != digest:
            self._earlier = iter(())  # the input differs from here on
            return None
        self._kept, self._kept_journal = entry.size, position
        self._count(entry.problem)
        return entry

    def add(self, digest: str, piece: str, problem: str | None = None) -> None:
        with self._reporting():
            partial, journal = self._opened()
            _append(partial, piece)
            _append(journal, json.dumps(Entry(digest, partial.tell(), problem)) + "\n")
        self._count(problem)

    def finish(self) -> None:
        """If every document failed, whatever stood at the target stays."""
        with self._reporting(), self._open:
            partial, _ = self._opened()
            _append(partial, self._writer.closing())
            os.fsync(partial.fileno())
            partial.close()
            if self._succeeded or not self._failed:
                with self._writer.finished(self._partial_path) as whole:
                    if self._target.exists():
                        shutil.copymode(self._target, whole)
                    whole.replace(self._target)
            self._partial_path.unlink(missing_ok=True)
        self._journal_path.unlink(missing_ok=True)

    def abandon(self) -> None:
        """Leave what is done for --resume."""
        self._open.close()

    def _count(self, problem: str | None) -> None:
        self._succeeded |= problem is None
        self._failed |= problem is not None

    def _opened(self) -> tuple[IO[bytes], IO[bytes]]:
        if self._files is None:
            self._target.parent.mkdir(parents=True, exist_ok=True)
            journal = self._open.enter_context(self._journal_path.open("ab"))
            _lock(journal, self._target)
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
            if read_header(journal.readline(), self._settings, self._target) is None:
                return
            while (line := journal.readline()).endswith(b"\n"):
                try:
                    entry = Entry(*json.loads(line))
                    if entry.size > size:
                        return
                except (ValueError, TypeError):
                    return
                yield entry, journal.tell()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise KbcorefError(f"{self._target}: cannot be written ({error.strerror or error}).") from error


def header(settings: str, **others: Any) -> str:
    return json.dumps({"version": JOURNAL_VERSION, "settings": settings, **others})


def read_header(line: bytes, settings: str, target: Path) -> dict[str, Any] | None:
    """None if a kill cut it short. Results made in two ways must not be mixed."""
    try:
        fields = dict(json.loads(line))
    except (ValueError, TypeError):
        return None
    if (fields.get("version"), fields.get("settings")) != (JOURNAL_VERSION, settings):
        raise UsageError(
            f"{target} was begun with other options, knowledge or another version of kbcoref. "
            "Give the same ones, or leave out --resume to start again."
        )
    return fields


def _append(stream: IO[bytes], text: str) -> None:
    stream.write(text.encode("utf-8", "replace"))
    stream.flush()


def _lock(journal: IO[bytes], target: Path) -> None:
    """This kind of lock dies with its process, and forked workers do not inherit it."""
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.lockf(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise KbcorefError(f"{target} is being written by another run. Wait for it, or stop it.") from None
    except OSError:
        pass  # some network file systems have no locks
