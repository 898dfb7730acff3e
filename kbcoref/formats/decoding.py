"""From the bytes that people save to the text that they meant."""

from __future__ import annotations

import codecs
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from kbcoref.errors import InputError
from kbcoref.formats.bounds import LongLine, lines_of
from kbcoref.formats.foreign import refuse_foreign
from kbcoref.formats.unpacking import unpacked
from kbcoref.limits import RECORD_CHARACTERS
from kbcoref.options import StrPath

STANDARD_INPUT = "-"

# Given more to choose from, the library takes a short English text with one accent for another language.
USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_PIECE = 1_000_000
_LONG_ASCII = re.compile(rb"[\x01-\x7f]{4096,}")


def encoding_of(data: bytes, among: Iterable[str] | None = USUAL_ENCODINGS, otherwise: str = "utf-8") -> str:
    """`among` is None for a page, in which the library finds the encoding that it declares."""
    import chardet

    if plain := _LONG_ASCII.match(data):  # it judges by the start
        data = data[:4096] + data[plain.end() :]
    era = chardet.EncodingEra.ALL if among else chardet.EncodingEra.MODERN_WEB
    how: dict[str, Any] = {"encoding_era": era, "include_encodings": among, "no_match_encoding": otherwise}
    return chardet.detect(data, prefer_superset=True, **how)["encoding"] or otherwise


def text_of(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")


def name_of(path: StrPath) -> str:
    """What messages call a file."""
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def opened(path: StrPath) -> Iterator[io.BufferedReader]:
    """The unpacked bytes. A fault in reading them becomes an InputError."""
    name = name_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb") as given:
            stream: Any = given
            yield unpacked(stream if hasattr(stream, "peek") else io.BufferedReader(stream), name)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}).") from None


def pieces_of(stream: io.BufferedReader) -> Iterator[bytes]:
    """On a pipe, only the lines that have come: its writer may be waiting for an answer."""
    for piece in iter(partial(stream.read if stream.seekable() else stream.read1, _PIECE), b""):
        yield piece if piece.isascii() or piece.endswith(b"\n") else piece + stream.readline(_PIECE)


def decoded(
    pieces: Iterable[bytes],
    name: str,
    encoding: str | None = None,
    errors: str = "replace",
    among: Iterable[str] | None = USUAL_ENCODINGS,
) -> Iterator[str]:
    """The lines, with their ends."""
    return lines_of(texts_of(pieces, name, encoding, errors, among), name)


def texts_of(
    pieces: Iterable[bytes],
    name: str,
    encoding: str | None = None,
    errors: str = "replace",
    among: Iterable[str] | None = USUAL_ENCODINGS,
) -> Iterator[str]:
    """The text of each piece. The library is asked at the first that is more than ASCII."""
    decoder, line = encoding and codecs.getincrementaldecoder(encoding)(errors), 1
    try:
        for piece in pieces:
            if not decoder and (not piece.isascii() or b"\0" in piece):
                decoder = codecs.getincrementaldecoder(encoding_of(piece, among))(errors)
            text = decoder.decode(piece) if decoder else piece.decode()
            yield text.removeprefix("\ufeff") if line == 1 else text
            line += text.count("\n")
        yield decoder.decode(b"", True) if decoder else ""
    except UnicodeError as error:
        line += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
        problem = f"{encoding}. Give another --encoding" if encoding else "plain text. Save it as UTF-8"
        raise InputError(f"{name}, line {line}: this is not {problem}.") from None


def read_text(path: StrPath) -> str:
    """A whole file, or standard input for "-", without its byte-order mark and with its line ends."""
    text, name = io.StringIO(), name_of(path)
    with opened(path) as stream:
        refuse_foreign(name, stream.peek())
        for line in decoded(pieces_of(stream), name, errors="strict"):
            if isinstance(line, LongLine) or (text.write(line) and text.tell() > RECORD_CHARACTERS):
                raise InputError(f"{name}: it may have at most {RECORD_CHARACTERS:,} characters. Split it.")
    return text.getvalue()
