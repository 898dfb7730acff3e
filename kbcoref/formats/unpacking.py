"""Inputs under gzip, bzip2 or xz, which are unpacked as they are read; and formats that are zip archives."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO, Any

from kbcoref.errors import InputError
from kbcoref.limits import MARKUP_CHARACTERS, UNPACKED_BYTES

# By the modules that read them.
_MARKS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)", "lzma": rb"\xfd7zXZ\0"}
_SUFFIX = re.compile(r"(?i)(?<=.)\.(?:gz|bz2|xz)$")


def unpacked_name(name: str) -> str:
    return _SUFFIX.sub("", name)


def unpacked(stream: io.BufferedReader, name: str) -> io.BufferedReader:
    head = stream.peek()
    for module, mark in _MARKS.items():
        if re.match(mark, head):
            return io.BufferedReader(_Unpacked(import_module(module).open(stream), name))
    return stream


class _Unpacked(io.RawIOBase):
    """Gives all that comes before a break, and then names it."""

    def __init__(self, packed: io.BufferedIOBase, name: str) -> None:
        self._packed, self._name = packed, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._packed.readinto1(buffer)
        except Exception as error:  # each module has errors of its own
            raise InputError(
                f"{self._name}: this packed file is cut short or damaged ({error}). Fetch or pack it again."
            ) from None


def rewindable(stream: io.BufferedReader, name: str) -> IO[bytes]:
    """For a format that is read from its end. What is packed or piped must be held in memory."""
    if stream.seekable():
        return stream
    held = io.BytesIO()
    while piece := stream.read1():
        held.write(piece)
        check_unpacked(name, held.tell())
    held.seek(0)
    return held


@contextmanager
def archive_of(stream: IO[bytes], name: str, kind: str, sign: str) -> Iterator[zipfile.ZipFile]:
    """`sign` begins the name of a part that every file of this kind has."""
    try:
        with zipfile.ZipFile(stream) as archive:
            sizes = [(part.filename, part.file_size) for part in archive.infolist()]
            if not any(part.startswith(sign) for part, _ in sizes):
                raise InputError(f"{name}: this zip archive is no {kind}. Unpack it, or save it as text.")
            check_unpacked(name, sum(size for _, size in sizes))
            markup = sum(size for part, size in sizes if part.endswith(("ml", "htm")))
            check_unpacked(name, markup, MARKUP_CHARACTERS)
            # This reads in small pieces, so a part that understates its size is found without being held.
            if archive.testzip():
                raise zipfile.BadZipFile
            yield archive
    except (InputError, MemoryError):
        raise
    except Exception:  # the libraries have no one error for a damaged file
        raise InputError(f"{name}: this is no whole {kind}. Save or fetch it again.") from None


def xml_of(archive: zipfile.ZipFile, part: str) -> Any:
    from lxml import etree

    return etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))


def check_unpacked(name: str, size: int, most: int | None = None) -> None:
    if size > (most := most or UNPACKED_BYTES):
        raise InputError(
            f"{name}: unpacked, it is larger than the limit of {most:,} bytes. "
            "Split it, or save its words as plain text."
        )
