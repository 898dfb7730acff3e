"""Text that remembers, through every edit, where each of its characters came from."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kbcoref.document import Span

# Characters `start` to `end` become the string.
Change = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class MappedText:
    """Character `i` of `text` stands for characters `starts[i]` to `ends[i]` of the user's text."""

    text: str
    starts: array[int]
    ends: array[int]

    @classmethod
    def cut_from(cls, source: str, start: int, end: int) -> MappedText:
        places = array("i", range(start, end + 1))
        return cls(source[start:end], places[:-1], places[1:])

    def span(self, start: int, end: int) -> Span:
        return Span(self.starts[start], self.ends[end - 1])

    def part(self, start: int, end: int) -> MappedText:
        return MappedText(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def respelled(self, text: str) -> MappedText:
        """With other characters, one for one."""
        return MappedText(text, self.starts, self.ends)

    def changed(self, changes: Iterable[Change]) -> MappedText:
        """Changes come in order, do not overlap, and each replaces at least one character."""
        pieces: list[str] = []
        starts, ends, position = array("i"), array("i"), 0
        for start, end, new in changes:
            pieces += self.text[position:start], new
            starts += self.starts[position:start]
            ends += self.ends[position:start]
            starts.extend([self.starts[start]] * len(new))
            ends.extend([self.ends[end - 1]] * len(new))
            position = end
        if not pieces:
            return self
        text = "".join(pieces) + self.text[position:]
        return MappedText(text, starts + self.starts[position:], ends + self.ends[position:])

    def replaced(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> MappedText:
        """Replace every match."""
        matches = pattern.finditer(self.text)
        return self.changed((*match.span(), new if isinstance(new, str) else new(match)) for match in matches)

    def unwrapped(self, pattern: re.Pattern[str]) -> MappedText:
        """Keep only the group `inner` of every match."""
        return self.changed(
            change
            for match in pattern.finditer(self.text)
            for change in ((match.start(), match.start("inner"), ""), (match.end("inner"), match.end(), ""))
        )

    def stripped(self) -> MappedText:
        start, end = len(self.text) - len(self.text.lstrip(" ")), len(self.text.rstrip(" "))
        return self if (start, end) == (0, len(self.text)) else self.part(start, end)
