"""From the bytes that people save to the text that they meant."""

from __future__ import annotations

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kbcoref.errors import InputError
from kbcoref.options import StrPath

STANDARD_INPUT = "-"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_SAVE_AS_TEXT = "Save it as plain text (.txt), or convert it with `pandoc -t plain`."
_SIGNATURES = (
    (b"%PDF-", "a PDF file. Extract its text first, for example with `pdftotext`."),
    (b"PK\x03\x04", f"a Word file or another zip archive. {_SAVE_AS_TEXT}"),
    (b"\xd0\xcf\x11\xe0", f"a Word or other Office file. {_SAVE_AS_TEXT}"),
    (b"{\\rtf", f"a Rich Text file. {_SAVE_AS_TEXT}"),
    (b"PAR1\x15", "a Parquet file. Give it as a file, with the suffix .parquet or with --from parquet."),
    (b"\x1f\x8b", "compressed. Unpack it, or pipe it in: `gzip -dc FILE | kbcoref resolve -`."),
)
_CONTROLS = bytes([*range(9), *range(14, 26)])
# A stream's start cannot show whether it is UTF-8 or Windows-1252, so UTF-8's misfits are read as the latter.
OR_WINDOWS_1252 = "kbcoref.windows-1252"


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(OR_WINDOWS_1252, _as_windows_1252)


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
    import chardet

    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    # On a pipe, only the bytes that have come: its writer may be waiting for an answer.
    head = buffered.peek()
    for signature, advice in _SIGNATURES:
        if head.startswith(signature):
            raise InputError(f"{name}: this is {advice}")
    # It names no encoding for a text that begins like a file format, as "BMW" does.
    encoding = (
        chardet.detect(head, include_encodings=_ENCODINGS, no_match_encoding="utf-8")["encoding"] or "utf-8"
    )
    is_narrow = encoding.lower().startswith("utf-8")
    if is_narrow and (
        b"\0" in head or len(head) - len(head.translate(None, _CONTROLS)) > 2 + len(head) // 50
    ):
        raise InputError(f"{name}: this is a binary file, not text. Save its words as UTF-8 text.")
    text = io.TextIOWrapper(buffered, encoding, OR_WINDOWS_1252 if is_narrow else "strict", newline="")
    try:
        for line in text:  # noqa: UP028 (`yield from` would close standard input)
            yield line
    finally:
        text.detach()
