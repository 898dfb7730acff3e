"""Cut a document into the blocks of clean text that the parser sees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kbcoref.document import Span
from kbcoref.inputs import InputDocument

PLAIN_MARKS = str.maketrans("‘’“”\u00a0", "''\"\" ")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![ \t\r]*\n))*")


@dataclass(slots=True)
class Block:
    """A paragraph, or a part of a long one. `offsets` gives each character's place in the user's text."""

    text: str
    offsets: list[int]
    starts_paragraph: bool = True

    def span(self, start: int, end: int) -> Span:
        return Span(self.offsets[start], self.offsets[end - 1] + 1)


def blocks(document: InputDocument) -> Iterator[Block]:
    for paragraph in _PARAGRAPH.finditer(document.text):
        words, offsets = [], []
        for word in re.finditer(r"\S+", paragraph.group()):
            words.append(word.group())
            offsets += range(paragraph.start() + word.start(), paragraph.start() + word.end() + 1)
        yield Block(" ".join(words).translate(PLAIN_MARKS), offsets)
