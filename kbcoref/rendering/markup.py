"""Cut a text into the pieces that every view draws: plain words, and where mentions open and close."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kbcoref.document import Document, Mention

TEXT, OPEN, CLOSE = range(3)
_LONGEST_EXCERPT = 60


class Piece(NamedTuple):
    """`chain` counts from 0. Plain words have no mention."""

    kind: int
    text: str = ""
    chain: int = -1
    mention: Mention | None = None


def marked_pieces(document: Document, *, trim: bool = False) -> Iterator[Piece]:
    """Properly nested: a mention that crosses the end of another is cut there. `trim` drops final spaces."""
    text = document.text.rstrip() if trim else document.text
    mentions = [(m, number) for number, chain in enumerate(document.chains) for m in chain.mentions]
    mentions.sort(key=lambda pair: (pair[0].start, -pair[0].end))
    opened: list[tuple[int, Piece]] = []
    position = 0

    def advance(to: int) -> Iterator[Piece]:
        nonlocal position
        while opened and opened[-1][0] <= to:
            end, closing = opened.pop()
            if position < end:
                yield Piece(TEXT, text[position:end])
            yield closing
            position = end
        if position < to:
            yield Piece(TEXT, text[position:to])
        position = to

    for mention, number in mentions:
        yield from advance(mention.start)
        yield Piece(OPEN, "", number, mention)
        end = min(mention.end, opened[-1][0]) if opened else mention.end
        opened.append((end, Piece(CLOSE, "", number, mention)))
    yield from advance(max(len(text), opened[0][0] if opened else 0))


def shorten(words: str) -> str:
    """On one line, and with the middle of a long phrase left out."""
    words = " ".join(words.split())
    if len(words) <= _LONGEST_EXCERPT:
        return words
    return f"{words[:38].rsplit(' ', 1)[0]} ... {words[-18:].split(' ', 1)[-1]}"
