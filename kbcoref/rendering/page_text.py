"""The text as the page holds it: paragraphs, with each mention marked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from kbcoref.document import Document
from kbcoref.rendering.markup import OPEN, TEXT, marked_pieces

CHARACTERS_A_LINE = 70
_BLANK_LINE = re.compile(r"\r?\n(?:[ \t]*\r?\n)+")
_LINE_OR_SENTENCE_END = re.compile(r"\n|[.!?] ")
# A browser lays out only the blocks in view, so no block may be much longer than this.
_LONGEST_BLOCK = 6000


class Block(NamedTuple):
    """`lines` is a guess."""

    start: int
    markup: Markup
    lines: int


def is_hard_wrapped(text: str) -> bool:
    """Whether most lines end in the middle of a sentence, so that the browser should refill them."""
    return len(re.findall(r"[\w,] *\r?\n *[a-z]", text)) * 3 > len(re.findall(r"\S *\r?\n *\S", text))


def blocks(document: Document, colours: list[int]) -> Iterator[Block]:
    parts: list[str] = []
    depth = start = offset = 0

    def block(end: int) -> Block:
        # A browser reads CR LF as one character, which would shift every later offset in the block.
        markup = "".join(parts).replace("\r\n", " \n")
        return Block(start, Markup(markup), (end - start) // CHARACTERS_A_LINE + 1)

    for kind, text, chain, _ in marked_pieces(document):
        if kind == OPEN:
            parts.append(f'<span class="m c{colours[chain]}" data-n="{chain + 1}">')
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


def _next_cut(text: str, position: int, length: int) -> tuple[int, int] | None:
    """Where a block of this length, so far, ends, and where the next begins."""
    limit = position + max(0, _LONGEST_BLOCK - length)
    late = _LINE_OR_SENTENCE_END.search(text, limit)
    if blank := _BLANK_LINE.search(text, position, late.end() + 80 if late else len(text)):
        return blank.span()
    return (late.end(), late.end()) if late else None
