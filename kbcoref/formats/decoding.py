"""From the bytes that people save to the text that they meant."""

from __future__ import annotations

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from kbcoref.errors import InputError
from kbcoref.options import StrPath

STANDARD_INPUT = "-"

_HEAD_SIZE = 4096
_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAVE_AS_TEXT = "Save it as plain text (.txt), or convert it with `pandoc -t plain`."
_SIGNATURES = (
    (b"%PDF-", "a PDF file. Extract its text first, for example with `pdftotext`."),
    (b"PK\x03\x04", f"a Word file or another zip archive. {_SAVE_AS_TEXT}"),
    (b"\xd0\xcf\x11\xe0", f"a Word or other Office file. {_SAVE_AS_TEXT}"),
    (b"{\\rtf", f"a Rich Text file. {_SAVE_AS_TEXT}"),
    (b"\x1f\x8b", "compressed. Unpack it, or pipe it in: `gzip -dc FILE | kbcoref resolve -`."),
)
_CONTROLS = bytes([*range(9), *range(14, 26)])
# By each byte's escape. As in browsers, the five unassigned bytes stand for themselves.
_WINDOWS_1252 = {0xDC00 + n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(128, 256)}


def name_of(path: StrPath) -> str:
    """What messages call a file."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_text(path: StrPath) -> str:
    """A whole file, or standard input for "-", without its byte-order mark and with its line ends."""
    return "".join(read_lines(path))


def read_lines(path: StrPath) -> Iterator[str]:
    """The same text a line at a time, so that a file of any size can stream."""
    name = name_of(path)
    try:
        with _opened(path) as stream:
            yield from _decoded_lines(stream, name)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}).") from None
    except UnicodeError:
        raise InputError(f"{name}: this is broken UTF-16 or a binary file. Save it as UTF-8 text.") from None


@contextmanager
def _opened(path: StrPath) -> Iterator[IO[bytes]]:
    if path == STANDARD_INPUT:
        yield sys.stdin.buffer
    else:
        with Path(path).open("rb") as stream:
            yield stream


def _decoded_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    head = _head(stream)
    for signature, advice in _SIGNATURES:
        if head.startswith(signature):
            raise InputError(f"{name}: this is {advice}")
    if encoding := _wide_encoding(head):
        chunks = codecs.iterdecode(chain([head], iter(lambda: stream.read(1 << 16), b"")), encoding)
        lines = _split_chunks(chunks)
    elif b"\0" in head or len(head) - len(head.translate(None, _CONTROLS)) > 2 + len(head) // 50:
        raise InputError(f"{name}: this is a binary file, not text. Save its words as UTF-8 text.")
    else:
        rest = b"" if head.endswith(b"\n") else stream.readline()
        lines = (
            decode(line) for raw in chain([head + rest], stream) for line in raw.splitlines(keepends=True)
        )
    if first := next(lines, "").removeprefix("\ufeff"):
        yield first
    yield from lines


def _head(stream: IO[bytes]) -> bytes:
    """The first bytes. On a pipe, only those that have come: its writer may be waiting for an answer."""
    head = stream.read1(_HEAD_SIZE)  # type: ignore[attr-defined]
    return head if len(head) >= 4 or head.endswith(b"\n") else head + stream.read(4)


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, English in UTF-16 has a zero in every other byte.
    even, odd = head[::2], head[1::2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > 0.7 * len(low) and low.count(0) < 0.05 * len(low):
            return encoding
    return None


def decode(raw: bytes) -> str:
    """UTF-8, with any byte that does not fit read as Windows-1252: files joined by `cat` mix the two."""
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("utf-8", "surrogateescape").translate(_WINDOWS_1252)


def _split_chunks(chunks: Iterator[str]) -> Iterator[str]:
    pending: list[str] = []
    for chunk in chunks:
        pending.append(chunk)
        if "\n" in chunk:
            *complete, last = io.StringIO("".join(pending), newline="")
            yield from complete
            pending = [last]
    yield from io.StringIO("".join(pending), newline="")
