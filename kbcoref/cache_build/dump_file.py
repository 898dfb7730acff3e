"""Open a dump, whatever its compression and format. Its name is not trusted."""

from __future__ import annotations

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, TextIO

from kbcoref.cache_build.sources import freebase, wikidata_json, wikidata_rdf, wikipedia_xml
from kbcoref.cache_build.sources.dump_format import DumpFormat
from kbcoref.errors import InputError

FORMATS = [*wikidata_json.FORMATS, *wikipedia_xml.FORMATS, *wikidata_rdf.FORMATS, *freebase.FORMATS]

# What the decompressors raise for a file that is cut short or damaged.
BROKEN = (EOFError, OSError, zlib.error, lzma.LZMAError, UnicodeError)

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_HEAD_BLOCKS, _HEAD_BLOCK = 256, 1024


class DumpFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"The dump {path} {problem}. Give --dump the path of one dump file.")
        status = path.stat()
        self.size = status.st_size
        # For records that carry no date of their own.
        self.date = datetime.fromtimestamp(status.st_mtime, UTC).date().isoformat()
        head = self._head()
        self.format = self._format(head)
        identity = f"{self.size} {status.st_mtime_ns} {head}"
        self.fingerprint = hashlib.sha256(identity.encode(errors="replace")).hexdigest()

    @contextmanager
    def open(self) -> Iterator[tuple[TextIO, Callable[[], int]]]:
        """The text, and a function that tells how many bytes of the file have been read."""
        with self.path.open("rb") as raw:
            start = raw.peek(8)
            data = next(
                (opener(raw) for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), raw
            )
            wide = data.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            with io.TextIOWrapper(data, "utf-16" if wide else "utf-8-sig", "surrogateescape") as text:
                yield text, raw.tell

    def _head(self) -> str:
        blocks = []
        try:
            with self.open() as (text, _), suppress(*BROKEN):
                for _ in range(_HEAD_BLOCKS):
                    blocks.append(text.read(_HEAD_BLOCK))
        except PermissionError as error:
            raise InputError(f"Cannot read the dump {self.path}: {error.strerror}.") from error
        except BROKEN as error:
            raise InputError(f"The dump {self.path} is cut short or damaged. Download it again.") from error
        return "".join(blocks)

    def _format(self, head: str) -> DumpFormat:
        for candidate in FORMATS:
            if candidate.recognises(head):
                return candidate
        problem = "is not a dump that kbcoref knows" if head.strip() else "is empty"
        raise InputError(
            f"{self.path} {problem}. Give --dump Wikidata's JSON, N-Triples or Turtle, English "
            "Wikipedia's XML or Freebase's RDF, plain or compressed with gzip or bzip2."
        )
