"""Open a dump, whatever its compression and format. Its name is not trusted."""

from __future__ import annotations

import codecs
import hashlib
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

from kbcoref.cache_build.sources import dump_format, freebase, wikidata_json, wikidata_rdf, wikipedia_xml
from kbcoref.cache_build.sources.dump_format import DumpFormat, Faults
from kbcoref.cache_build.unpacking import BROKEN, MARK_BYTES, Entrance, Unpacker, unpacker_at
from kbcoref.errors import InputError

FORMATS = [*wikidata_json.FORMATS, *wikipedia_xml.FORMATS, *wikidata_rdf.FORMATS, *freebase.FORMATS]

SECTION_BYTES = 1 << 20
_HEAD_BYTES = 1 << 18
_READ_BYTES = 1 << 16


class Section(NamedTuple):
    """A part of a dump that can be read without what comes before it."""

    text: TextIO
    # Both are 0 for the whole of a dump that cannot be divided.
    size: int = 0
    lines: int = 0


class DumpFile:
    def __init__(self, path: Path) -> None:
        """`path` may be a pipe, or "-" for standard input."""
        self.path = path
        is_standard_input = str(path) == "-"
        if not is_standard_input and (path.is_dir() or not path.exists()):
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"The dump {path} {problem}. Give --dump the path of one dump file.")
        self.is_pipe = is_standard_input or not path.is_file()
        self.size = 0 if self.is_pipe else path.stat().st_size
        # For records that carry no date of their own.
        changed = datetime.now(UTC) if self.is_pipe else datetime.fromtimestamp(path.stat().st_mtime, UTC)
        self.date = changed.date().isoformat()
        try:
            raw = cast(io.BufferedReader, sys.stdin.buffer) if is_standard_input else path.open("rb")
        except OSError as error:
            raise InputError(f"Cannot read the dump {path}: {error.strerror}.") from error
        if self.is_pipe:
            # A pipe may deliver less than the mark of its packing at first.
            start, pipe = io.BytesIO(raw.read(MARK_BYTES)), raw
            raw = io.BufferedReader(_Stream(lambda most: start.read(most) or pipe.read1(most)))
        self._pipe = Unpacker(raw)
        self._head, self._broke = _read_up_to(self._pipe.read, _HEAD_BYTES)
        if not self.is_pipe:
            raw.close()
        is_wide = self._head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self._encoding = "utf-16" if is_wide else "utf-8-sig"
        head = io.TextIOWrapper(io.BytesIO(self._head), self._encoding, "replace").read()
        self.format = self._format(head)
        identity = head if self.is_pipe else f"{self.size} {path.stat().st_mtime_ns} {head}"
        self.fingerprint = hashlib.sha256(identity.encode()).hexdigest()

    @contextmanager
    def open(
        self, offset: int, entrance: Entrance, faults: Faults
    ) -> Iterator[tuple[Iterator[Section], Unpacker]]:
        """The sections from this place in the unpacked bytes."""
        if self.is_pipe:
            try:
                self._pipe.skip(max(0, offset - len(self._head)))
            except BROKEN as error:
                self._broke = error
            head = io.BytesIO(self._head[offset:])
            yield self._sections(lambda most: head.read(most) or self._rest_of_pipe(most), faults), self._pipe
            return
        with self.path.open("rb") as raw, closing(unpacker_at(raw, offset, entrance)) as unpacker:
            yield self._sections(unpacker.read, faults), unpacker

    def _rest_of_pipe(self, most: int) -> bytes:
        if self._broke:
            raise self._broke
        return self._pipe.read(most)

    def _sections(self, read: Callable[[int], bytes], faults: Faults) -> Iterator[Section]:
        if self.format.cut is None or self._encoding == "utf-16":
            yield Section(self._text(io.BufferedReader(_Stream(read))))
            return
        rest, is_last = b"", False
        while not is_last:
            if len(rest) > dump_format.LONGEST and b"\n" not in rest:
                size, rest = _pass_to_next_line(read, len(rest), faults)
                yield Section(io.StringIO(), size, 1)
            wanted = max(SECTION_BYTES, min(len(rest), dump_format.LONGEST // 8))
            new, broke = _read_up_to(read, wanted)
            data, is_last = rest + new, len(new) < wanted
            end = len(data) if is_last and not broke else self.format.cut(data)
            if not end and len(data) > dump_format.LONGEST:
                end = data.rfind(b"\n") + 1
            whole, rest = data[:end], data[end:]
            if whole:
                yield Section(self._text(io.BytesIO(whole)), end, whole.count(b"\n"))
            if broke:
                raise broke

    def _text(self, data: Any) -> TextIO:
        text = io.TextIOWrapper(data, self._encoding, "surrogateescape")
        text._CHUNK_SIZE = _READ_BYTES  # type: ignore[attr-defined]
        return text

    def _format(self, head: str) -> DumpFormat:
        for candidate in FORMATS:
            if candidate.recognises(head):
                return candidate
        if self._broke and not head:
            raise InputError(f"The dump {self.path} is cut short or damaged. Download it again.")
        problem = "is not a dump that kbcoref knows" if head.strip() else "is empty"
        raise InputError(
            f"{self.path} {problem}. Give --dump Wikidata's JSON, N-Triples or Turtle, English "
            "Wikipedia's XML or Freebase's RDF, plain or compressed with gzip or bzip2."
        )


def _pass_to_next_line(read: Callable[[int], bytes], size: int, faults: Faults) -> tuple[int, bytes]:
    """The size of the line, of which `size` has been read, and what was read after it."""
    while True:
        faults.pass_over(1, size)
        part = read(SECTION_BYTES)
        if (end := part.find(b"\n") + 1) or not part:
            return size + end, part[end:]
        size += len(part)


def _read_up_to(read: Callable[[int], bytes], count: int) -> tuple[bytes, Exception | None]:
    """What came before a break is given with it."""
    parts = []
    try:
        while count and (part := read(min(count, _READ_BYTES))):
            parts.append(part)
            count -= len(part)
    except BROKEN as error:
        return b"".join(parts), error
    return b"".join(parts), None


class _Stream(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True
