"""From the bytes that people save to the text that they meant."""

from __future__ import annotations

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from kbcoref.errors import InputError
from kbcoref.formats.unpacking import unpacked
from kbcoref.limits import RECORD_CHARACTERS, SKIPPED_CHARACTERS
from kbcoref.options import StrPath

STANDARD_INPUT = "-"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_SAVE_AS_TEXT = "Save it as .docx or as plain text (.txt)."
_SIGNATURES = (
    (rb"%PDF-", "a PDF file, not text. As a document, it is read with --from pdf."),
    (rb"PK\x03\x04", "a Word or Excel file or another zip archive, not text. Save it as text or CSV."),
    (rb"\xd0\xcf\x11\xe0", f"an old or locked Word file, or another Office file. {_SAVE_AS_TEXT}"),
    (rb"\{\\rtf", f"a Rich Text file. {_SAVE_AS_TEXT}"),
    (rb"PAR1\x15", "a Parquet file, not text. As a table of documents, it is read with --from parquet."),
    (rb".{257}ustar[\0 ][0 ][0\0]", "a tar archive. Unpack it, and give the folder."),
    (
        rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf",
        "packed twice, or not by gzip, bzip2 or xz. Unpack it.",
    ),
)
_HEAD_BYTES = 8192
# A long line is read in pieces of this many characters.
_PIECE = 1_000_000
_ESCAPED = re.compile("[\udc80-\udcff]")
_CONTROLS = bytes([*range(9), *range(14, 26)])
# A stream's start cannot show whether it is UTF-8 or Windows-1252, so UTF-8's misfits are read as the latter.
OR_WINDOWS_1252 = "kbcoref.windows-1252"


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(OR_WINDOWS_1252, _as_windows_1252)


def name_of(path: StrPath) -> str:
    """What messages call a file."""
    return "standard input" if path == STANDARD_INPUT else str(path)


class LongLine(str):
    """The start of a line that is too long to hold."""

    PROBLEM = (
        f"this line is too long: the limit is {RECORD_CHARACTERS:,} characters. "
        "Split it, with one document a line or a file."
    )


def read_text(path: StrPath) -> str:
    """A whole file, or standard input for "-", without its byte-order mark and with its line ends."""
    text = io.StringIO()
    for line in read_lines(path):
        text.write(line)
        if text.tell() > RECORD_CHARACTERS:
            raise InputError(
                f"{name_of(path)}: it may have at most {RECORD_CHARACTERS:,} characters. Split it."
            )
    return text.getvalue()


def read_lines(path: StrPath) -> Iterator[str]:
    """The same text a line at a time, so that a file of any size can stream."""
    name = name_of(path)
    with opened(path) as stream:
        for number, line in enumerate(saved_lines(stream, name), 1):
            if isinstance(line, LongLine):
                raise InputError(f"{name}, line {number}: {LongLine.PROBLEM}")
            yield mended(line)


@contextmanager
def opened(path: StrPath) -> Iterator[io.BufferedReader]:
    """The unpacked bytes. A fault in reading them becomes an InputError."""
    name = name_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb") as stream:
            yield unpacked(_buffered(stream), name)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}).") from None


def _buffered(stream: Any) -> io.BufferedReader:
    return stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)


def saved_lines(stream: io.BufferedReader, name: str) -> Iterator[str]:
    """Bytes that are not UTF-8 stay as surrogate escapes, for `mended` or `decoded` to read."""
    # On a pipe, only the bytes that have come: its writer may be waiting for an answer.
    encoding = _encoding(stream.peek()[:_HEAD_BYTES], name)
    errors = "surrogateescape" if encoding.startswith("utf-8") else "strict"
    text = io.TextIOWrapper(stream, encoding, errors, newline="")
    try:
        while line := text.readline(_PIECE):
            if len(line) < _PIECE:
                yield line
            else:
                yield from _long_line(line, text, name)
    except UnicodeError:
        raise InputError(f"{name}: this is broken UTF-16 or a binary file. Save it as UTF-8 text.") from None
    finally:
        if not text.closed:
            text.detach()  # or it would close standard input


def _long_line(start: str, text: IO[str], name: str) -> Iterator[str]:
    """The line, or else a LongLine, which comes before the search for its end."""
    rest = _rest_of_line(start, text)
    pieces = [start, *islice(rest, RECORD_CHARACTERS // _PIECE)]
    size = sum(map(len, pieces))
    line = "".join(pieces) if size <= RECORD_CHARACTERS else LongLine(start[:_HEAD_BYTES] + "\n")
    del pieces
    yield line
    for piece in rest:
        size += len(piece)
        if size > SKIPPED_CHARACTERS:
            raise InputError(
                f"{name}: that line has no end within {SKIPPED_CHARACTERS:,} characters, "
                "so the rest was not read."
            )


def _rest_of_line(piece: str, text: IO[str]) -> Iterator[str]:
    while not piece.endswith(("\n", "\r")) and (piece := text.readline(_PIECE)):
        yield piece


def _encoding(head: bytes, name: str) -> str:
    import chardet

    for signature, advice in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"{name}: this is {advice}")
    # It names no encoding for a text that begins like a file format, as "BMW" does.
    found = chardet.detect(head, include_encodings=_ENCODINGS, no_match_encoding="utf-8")["encoding"]
    encoding = (found or "utf-8").lower()
    strays = len(head) // 50  # an export may leave a few NULs in a text
    if encoding.startswith("utf-8") and (
        head.count(0) > strays or len(head) - len(head.translate(None, _CONTROLS)) > 2 + strays
    ):
        raise InputError(f"{name}: this is a binary file, not text. Save its words as UTF-8 text.")
    return encoding


def mended(line: str) -> str:
    """With Windows-1252's characters for the bytes that were not UTF-8."""
    if line.isascii() or isinstance(line, LongLine) or not _ESCAPED.search(line):
        return line
    return as_saved(line).decode("utf-8", OR_WINDOWS_1252)


def as_saved(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def decoded(data: bytes, declared: str | None) -> str:
    """Text that names its own encoding. It may have been saved again as UTF-8, which is unmistakable."""
    if not data.isascii():
        with suppress(UnicodeError):
            return data.decode()
    with suppress(LookupError, ValueError):
        # Much that is called ASCII, Latin-1 or UTF-8 is Windows-1252.
        if declared and codecs.lookup(declared).name not in ("ascii", "iso8859-1", "utf-8"):
            return data.decode(declared, "replace")
    return data.decode("utf-8", OR_WINDOWS_1252)
