"""Cut a raw text into the blocks of clean text that the parser sees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kbcoref.document import Span
from kbcoref.inputs import Turn
from kbcoref.limits import BLOCK_CHARACTERS
from kbcoref.text.cleaning import clean
from kbcoref.text.layout import Layout, ends_sentence
from kbcoref.text.mapped import MappedText

_BETWEEN_SENTENCES = re.compile(r"[.!?][\"')\]]*( )(?=[\"'(]?[^\W\d_])")


@dataclass(slots=True)
class Block:
    """A paragraph, a part of a long one, or a speaker's label. No sentence crosses a block's edge."""

    words: MappedText
    starts_paragraph: bool = True
    speaker: str | None = None
    is_label: bool = False


def blocks(text: str, turns: list[Turn]) -> Iterator[Block]:
    layout, position = Layout(text), 0
    for turn in sorted(turns, key=lambda turn: turn.span):
        label = turn.label if turn.label and position <= turn.label.start < turn.span.start else None
        start = max(position, turn.span.start)
        yield from _prose(text, layout, Span(position, label.start if label else start))
        name = clean(MappedText.cut_from(text, *turn.name)) if label and turn.name else None
        if name and name.text:
            yield Block(name, True, turn.speaker, is_label=True)
        position = max(start, turn.span.end)
        column = start - label.start if label and text[start - 1] not in "\r\n" else 0
        for number, block in enumerate(_prose(text, layout, Span(start, position), column)):
            block.speaker = turn.speaker
            block.starts_paragraph &= number > 0 or label is None
            yield block
    yield from _prose(text, layout, Span(position, len(text)))


def _prose(text: str, layout: Layout, span: Span, column: int = 0) -> Iterator[Block]:
    for lines in layout.paragraphs(span, column):
        for number, part in enumerate(_bounded(clean(_joined(text, lines)))):
            yield Block(part, number == 0)


def _joined(text: str, lines: list[Span]) -> MappedText:
    """A paragraph with a bare line end in place of each pair of margins."""
    first = lines[0].start
    margins = zip((line.end for line in lines), (line.start for line in lines[1:]), strict=False)
    whole = MappedText.cut_from(text, first, lines[-1].end)
    return whole.changed((end - first, start - first, "\n") for end, start in margins)


def _bounded(paragraph: MappedText) -> Iterator[MappedText]:
    start, length = 0, len(paragraph.text)
    while length - start > BLOCK_CHARACTERS:
        space = _best_cut(paragraph.text, start + BLOCK_CHARACTERS // 2, start + BLOCK_CHARACTERS)
        yield paragraph.part(start, space)
        start = space + 1
    if start < length:
        yield paragraph.part(start, length) if start else paragraph


def _best_cut(text: str, earliest: int, latest: int) -> int:
    """The last space between sentences, else between clauses, else between words. Cleaning leaves one."""
    for match in reversed(list(_BETWEEN_SENTENCES.finditer(text, earliest, latest))):
        if ends_sentence(text[match.start() - 20 : match.start(1)]):
            return match.start(1)
    found = (text.rfind(mark + " ", earliest, latest) + 1 for mark in ";,")
    return next((space for space in found if space), 0) or text.rindex(" ", earliest, latest)
