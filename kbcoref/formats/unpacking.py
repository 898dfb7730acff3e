"""Inputs under gzip, bzip2 or xz. They are known by their first bytes, and unpacked as they are read."""

from __future__ import annotations

import io
import re
from importlib import import_module
from typing import IO, Any

from kbcoref.errors import InputError
from kbcoref.limits import UNPACKED_BYTES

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


def check_unpacked(name: str, size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"{name}: unpacked, it is larger than the limit of {UNPACKED_BYTES:,} bytes. "
            "Split it, or save its words as plain text."
        )
