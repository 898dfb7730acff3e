"""The text as the page holds it: paragraphs, with each mention marked and a place for each speaker's name."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from kbcoref.document import Document, Draft
from kbcoref.rendering.markup import CLOSE, OPEN, TEXT, Piece, marked_pieces
from kbcoref.rendering.page_draft import chain_numbers

CHARACTERS_A_LINE = 70
_BLANK_LINE = re.compile(r"\r?\n(?:[ \t]*\r?\n)+")
_LINE_OR_SENTENCE_END = re.compile(r"\n|[.!?] ")
# A browser lays out only the blocks in view, so no block may be much longer than this.
_LONGEST_BLOCK = 6000
# A kind of piece. Its `chain` is the number of a turn.
_LABEL = -1


class Block(NamedTuple):
    """`lines` is a guess."""

    start: int
    markup: Markup
    lines: int


def is_hard_wrapped(text: str) -> bool:
    """Whether most lines end in the middle of a sentence, so that the browser should refill them."""
    return len(re.findall(r"[\w,] *\r?\n *[a-z]", text)) * 3 > len(re.findall(r"\S *\r?\n *\S", text))


def blocks(document: Document, draft: Draft, colours: list[int]) -> Iterator[Block]:
    """Every mention of the draft has a span, but only those of the result's chains show."""
    numbers = chain_numbers(document)
    parts: list[str] = []
    depth = start = offset = 0

    def block(end: int) -> Block:
        # A browser reads CR LF as one character, which would shift every later offset in the block.
        markup = "".join(parts).replace("\r\n", " \n")
        return Block(start, Markup(markup), (end - start) // CHARACTERS_A_LINE + 1)

    for kind, text, turn, mention in _labelled_pieces(document, draft):
        if kind == _LABEL:
            parts.append(f'<button data-turn="{turn}"></button>')
        elif kind == OPEN:
            number = numbers.get(mention.span) if mention else None
            parts.append(f'<span class="m c{colours[number - 1]}" data-n="{number}">' if number else "<span>")
            depth += 1
        elif kind != TEXT:
            parts.append("</span>")
            depth -= 1
        else:
            position = 0
            while not depth and (cut := _next_cut(text, position, offset + position - start)):
                parts.append(escape(text[position : cut[0]], quote=False))
                yield block(offset + cut[0])
                parts, start, position = [], offset + cut[1], cut[1]
            parts.append(escape(text[position:], quote=False))
            offset += len(text)
    if offset > start:
        yield block(offset)


def _labelled_pieces(document: Document, draft: Draft) -> Iterator[Piece]:
    """A turn has a label where it starts, and another in each later paragraph where it starts again."""
    labels = deque(
        sorted(
            (part.start, number)
            for number, turn in enumerate(draft.turns)
            for before, part in zip((None, *turn.quotations), turn.quotations, strict=False)
            if before is None or _BLANK_LINE.search(document.text, before.start, part.start)
        )
    )
    offset = 0
    for piece in marked_pieces(replace(document, chains=draft.chains)):
        end = offset + len(piece.text)
        while piece.kind != CLOSE and labels and labels[0][0] < max(end, offset + 1):
            start, turn = labels.popleft()
            yield Piece(TEXT, document.text[offset:start])
            yield Piece(_LABEL, chain=turn)
            piece, offset = piece._replace(text=document.text[start:end]), start
        yield piece
        offset = end


def _next_cut(text: str, position: int, length: int) -> tuple[int, int] | None:
    """Where a block of this length, so far, ends, and where the next begins."""
    limit = position + max(0, _LONGEST_BLOCK - length)
    late = _LINE_OR_SENTENCE_END.search(text, limit)
    if blank := _BLANK_LINE.search(text, position, late.end() + 80 if late else len(text)):
        return blank.span()
    return (late.end(), late.end()) if late else None
