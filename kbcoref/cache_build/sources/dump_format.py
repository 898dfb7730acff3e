"""What the reader of a kind of dump provides."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TextIO

from kbcoref.knowledge.record import Record

# How the decoder passes on bytes that are not UTF-8.
UNDECODABLE = re.compile("[\udc80-\udcff]")


@dataclass
class Faults:
    """What was wrong with a dump that could still be read."""

    skipped: int = 0
    first_line: int = 0
    ends_early: bool = False
    # Lines are numbered from the start of their section.
    lines_before: int = 0

    def skip(self, line: int) -> None:
        line += self.lines_before
        self.skipped += 1
        self.first_line = min(self.first_line or line, line)


class DumpFormat(NamedTuple):
    """Splitting is cheap and parsing is not, so a build carries on by splitting past what it has parsed.

    Parsing gives drafts: one thing may be spread over several, which are merged before its source's
    `finish` sees them. Splitting raises EOFError if the dump was certainly cut short.
    """

    name: str
    recognises: Callable[[str], bool]
    split: Callable[[TextIO, Faults], Iterator[Any]]
    parse: Callable[[Any, Faults], Iterable[Record]]
    # If a dump can be read in sections: the last place in some bytes at which a new one may start.
    cut: Callable[[bytes], int] | None = None
