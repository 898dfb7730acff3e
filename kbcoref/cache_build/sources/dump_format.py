"""What the reader of a kind of dump provides."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TextIO

from kbcoref.knowledge.record import Record

# How the decoder passes on bytes that are not UTF-8.
UNDECODABLE = re.compile("[\udc80-\udcff]")

# More of one line or page is never held. Wikidata's and Wikipedia's longest have a few megabytes.
LONGEST = 64_000_000
# What goes on for this long is taken to have no end.
ENDLESS = 4_000_000_000


@dataclass
class Faults:
    """What was wrong with a dump that could still be read."""

    skipped: int = 0
    first_line: int = 0
    ends_early: bool = False
    # Lines are numbered from the start of their section.
    lines_before: int = 0
    # Where something too long to hold begins.
    long_lines: list[int] = field(default_factory=list)
    # Why reading stopped before the end, and the remedy.
    refusal: str = ""

    def skip(self, line: int) -> None:
        line += self.lines_before
        self.skipped += 1
        self.first_line = min(self.first_line or line, line)

    def pass_over(self, line: int, length: int) -> None:
        """Note something too long, of which `length` has gone by. Raises EOFError if it has no end."""
        line += self.lines_before
        if length > ENDLESS:
            self.refusal = (
                f"what begins at line {line:,} has no end after {ENDLESS // 10**9} GB. "
                "Check that it is a dump, and that its line breaks are intact."
            )
            raise EOFError
        if line not in self.long_lines:
            self.long_lines.append(line)


def numbered_lines(stream: TextIO, faults: Faults) -> Iterator[tuple[int, str]]:
    """A line that is too long is noted, and given as an empty one."""
    for number, line in enumerate(iter(partial(stream.readline, LONGEST), ""), 1):
        if (length := len(line)) == LONGEST and line[-1] != "\n":
            while line and line[-1] != "\n":
                faults.pass_over(number, length)
                line = stream.readline(LONGEST // 64)
                length += len(line)
            line = "\n"
        yield number, line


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
