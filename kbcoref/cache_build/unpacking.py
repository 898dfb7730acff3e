"""The bytes of a packed file or pipe, from any place in them, as fast as its kind of packing allows."""

from __future__ import annotations

import bz2
import io
import lzma
import os
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from isal import igzip, isal_zlib
from rapidgzip import IndexedBzip2File

# What is raised for a file that is cut short or damaged.
BROKEN: tuple[Any, ...] = (EOFError, OSError, isal_zlib.error, lzma.LZMAError, UnicodeError)

MARK_BYTES = 8

_BZIP2 = b"BZh"
_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": igzip.open,
    _BZIP2: bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_BZIP2_HEADER = 4
_SKIPPED_AT_ONCE = 1 << 20
# Listing the blocks of a large file is slow, so a new entrance is sought only this many times in it.
_ENTRANCES = 200


class Entrance(NamedTuple):
    """A place at which unpacking can begin, in the file and in its unpacked bytes."""

    packed: int = 0
    unpacked: int = 0


class Unpacker:
    """One core, and no entrance but the start: gzip, xz, and anything that comes through a pipe."""

    def __init__(self, raw: io.BufferedReader) -> None:
        self._raw = raw
        start = raw.peek(MARK_BYTES)
        self._data = next((opener(raw) for magic, opener in _OPENERS.items() if start.startswith(magic)), raw)

    def read(self, most: int) -> bytes:
        """May give less, but nothing only at the end."""
        return self._data.read1(most)

    def skip(self, count: int) -> None:
        if self._data is self._raw and self._raw.seekable():
            self._raw.seek(count, os.SEEK_CUR)
            return
        while count and (skipped := self.read(min(count, _SKIPPED_AT_ONCE))):
            count -= len(skipped)

    def position(self) -> int:
        """About how much of the file has been read."""
        return self._raw.tell() if self._raw.seekable() else 0

    def entrance_before(self, offset: int) -> Entrance:
        return Entrance()

    def close(self) -> None:
        self._data.close()


class ParallelBzip2(Unpacker):
    """All cores. Each block stands alone, so any that starts on a whole byte is an entrance."""

    def __init__(self, raw: io.BufferedReader, entrance: Entrance) -> None:
        self._raw, self._start, self._latest = raw, entrance, entrance
        self._left_out = max(0, entrance.packed - _BZIP2_HEADER)
        self._least_step = os.fstat(raw.fileno()).st_size // _ENTRANCES
        self._data: Any = IndexedBzip2File(_WithoutFirstBlocks(raw, self._left_out), parallelization=0)
        self._offset = 0

    def read(self, most: int) -> bytes:
        while True:
            try:
                data = self._data.raw.read(min(most, io.DEFAULT_BUFFER_SIZE * 8))
            except (RuntimeError, ValueError) as error:
                # The sum of all blocks cannot be right without the first ones. Each block has its own too.
                if not (self._left_out and "Stream CRC" in str(error)):
                    raise EOFError(error) from error
                self._data.raw.seek(self._offset)
            else:
                self._offset += len(data)
                return data

    def position(self) -> int:
        return self._left_out + self._data.tell_compressed() // 8

    def entrance_before(self, offset: int) -> Entrance:
        if self.position() - self._latest.packed > self._least_step:
            blocks = self._data.available_block_offsets()
            # The end of a stream is listed too, and holds no bytes.
            by_start = {self._start.unpacked + start: bit for bit, start in sorted(blocks.items())}
            entrances = (
                Entrance(self._left_out + bit // 8, start)
                for start, bit in by_start.items()
                if bit % 8 == 0 and start < offset
            )
            self._latest = max(entrances, default=self._latest)
        return self._latest


class _WithoutFirstBlocks(io.RawIOBase):
    """A bzip2 file that lacks some bytes after its header."""

    def __init__(self, file: io.BufferedReader, left_out: int) -> None:
        self._file, self._left_out, self._place = file, left_out, 0
        self._size = file.seek(0, os.SEEK_END) - left_out

    def readinto(self, buffer: Any) -> int:
        # 9 allows blocks of every size.
        header = (_BZIP2 + b"9")[self._place : self._place + len(buffer)]
        self._file.seek(self._left_out + self._place + len(header))
        data = header + self._file.read(len(buffer) - len(header))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._place = offset + (0, self._place, self._size)[whence]
        return self._place

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True


def unpacker_at(raw: io.BufferedReader, offset: int, entrance: Entrance) -> Unpacker:
    """Of a file. `entrance` is what an earlier one gave for this offset."""
    unpacker = ParallelBzip2(raw, entrance) if raw.peek(MARK_BYTES).startswith(_BZIP2) else Unpacker(raw)
    try:
        unpacker.skip(offset - entrance.unpacked)
    except BaseException:
        unpacker.close()
        raise
    return unpacker
