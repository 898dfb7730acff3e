"""Stop reading a document as soon as it is too large, however much more there is."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

from kbcoref.errors import InputError
from kbcoref.limits import RECORD_CHARACTERS, RECORD_LINES, SKIPPED_CHARACTERS

_Item = TypeVar("_Item")


class TooLongError(Exception):
    """Its message lacks the file's name."""


class LongLine(str):
    """The start of a line that is too long to hold."""

    PROBLEM = (
        f"this line is too long: the limit is {RECORD_CHARACTERS:,} characters. "
        "Split it, with one document a line or a file."
    )


def lines_of(pieces: Iterable[str], name: str) -> Iterator[str]:
    """With their ends. A LongLine comes before the search for its end."""
    held: list[str] = []
    size, newlines = 0, io.IncrementalNewlineDecoder(None, translate=False)
    for piece in chain(map(newlines.decode, pieces), map(newlines.decode, [""], [True])):
        for part in io.StringIO(piece, newline=""):
            size += len(part)
            if size > SKIPPED_CHARACTERS:
                raise InputError(f"{name}: a line has no end in {size:,} characters, so reading stopped.")
            if size <= RECORD_CHARACTERS:
                held.append(part)
            elif size - len(part) <= RECORD_CHARACTERS:
                yield LongLine([*held, part][0][:8192] + "\n")
                held = []
            if part.endswith(("\n", "\r")):
                yield from ["".join(held)] if held else ()
                held, size = [], 0
    yield from ["".join(held)] if held else ()


def whole(lines: Iterable[str], most: int) -> Iterator[tuple[int, list[str]]]:
    """All the lines as one record, joined."""
    text = io.StringIO()
    for line in lines:
        if text.tell() + len(line) > most:
            raise TooLongError(
                f"one document may have at most {most:,} characters. Split it into several files."
            )
        text.write(line)
    yield 1, [text.getvalue()]


class Meter:
    """Counts the lines that a reader takes from one document to the next."""

    def __init__(self, file: str, *, passes_long_lines: bool) -> None:
        self._file, self._passes_long_lines = file, passes_long_lines
        self._lines = self._lines_before = self._characters = 0

    def measured(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            self._lines += 1
            self._characters += len(line)
            if isinstance(line, LongLine) and not self._passes_long_lines:
                raise InputError(f"{self._file}, line {self._lines}: {LongLine.PROBLEM}")
            if self._characters > RECORD_CHARACTERS or self._lines - self._lines_before > RECORD_LINES:
                raise InputError(
                    f"{self._file}, line {self._lines_before + 1}: no document ends within the limit of "
                    f"{RECORD_CHARACTERS:,} characters or {RECORD_LINES:,} lines. "
                    "Split it, with one document a line or a file."
                )
            yield line

    def each(self, documents: Iterable[_Item]) -> Iterator[_Item]:
        for document in documents:
            self._lines_before, self._characters = self._lines, 0
            yield document
