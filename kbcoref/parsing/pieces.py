"""The stretches of tokens that are parsed together, from raw text or from tokenised input."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from kbcoref.encoder import passage
from kbcoref.encoder.passage import Passage
from kbcoref.inputs import InputDocument
from kbcoref.limits import SENTENCE_TOKENS
from kbcoref.text.blocks import Block
from kbcoref.text.casing import is_caseless, lowered, needs_case
from kbcoref.text.cleaning import clean_word

if TYPE_CHECKING:
    from spacy.language import Language

_TREEBANK_MARKS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
# Given sentences are parsed together, for context, until they have this many tokens.
_CONTEXT_TOKENS = 300


@dataclass(slots=True)
class Piece:
    """Clean words, whether a space follows each, and where each lies in the user's text."""

    words: list[str]
    spaces: list[bool]
    starts: list[int]
    ends: list[int]
    starts_paragraph: bool
    # Token numbers within the piece. None leaves sentences to the parser.
    sentence_starts: list[int] | None = None
    speaker: str | None = None
    is_label: bool = False
    is_caseless: bool = False


def passage_of(pieces: Sequence[Piece]) -> Passage:
    words = [word for piece in pieces for word in piece.words]
    cues = np.zeros((len(words), passage.LISTED + 1), np.uint8)
    cues[:, passage.CASE] = passage.cases(words)
    cues[:, passage.SPACE_AFTER] = [space for piece in pieces for space in piece.spaces]
    first = 0
    for piece in pieces:
        own = cues[first : first + len(piece.words)]
        own[piece.sentence_starts or [0], passage.OPENS] = passage.SENTENCE
        if piece.is_label or piece.starts_paragraph:
            own[0, passage.OPENS] = passage.SPEAKER_LABEL if piece.is_label else passage.PARAGRAPH
        if piece.is_caseless:
            own[:, passage.CASE] = passage.UNKNOWN_CASE
        first += len(own)
    return Passage(words, cues)


def raw_pieces(nlp: Language, blocks: Iterable[Block], caseless: bool) -> Iterator[Piece]:
    """`nlp` lends its tokeniser."""
    for block in blocks:
        mapped, text = block.words, block.words.text
        lacks_case = not block.is_label and needs_case(text, caseless)
        text = _name_case(text) if block.is_label else lowered(text) if lacks_case else text
        places: list[list[int]] = []
        for start, length in nlp.make_doc(text).to_array(["IDX", "LENGTH"]).tolist():
            # Where one character became several ("ﬁ", "…"), the tokeniser may have cut between them.
            if places and mapped.starts[start] < mapped.ends[places[-1][1] - 1]:
                places[-1][1] = start + length
            else:
                places.append([start, start + length])
        for first in range(0, len(places), SENTENCE_TOKENS):
            part = places[first : first + SENTENCE_TOKENS]
            yield Piece(
                [text[start:end] for start, end in part],
                [text.startswith(" ", end) for _, end in part],
                [mapped.starts[start] for start, _ in part],
                [mapped.ends[end - 1] for _, end in part],
                block.starts_paragraph and first == 0,
                [0] if block.is_label else None,
                block.speaker,
                block.is_label,
                lacks_case,
            )


def _name_case(name: str) -> str:
    return name.title() if is_caseless(name) and len(name.title()) == len(name) else name


def given_pieces(document: InputDocument, caseless: bool) -> Iterator[Piece]:
    """The input's own tokens, and its sentences if it has any. Empty sentences are left out."""
    spans, text = document.tokens or [], document.text
    sentences, paragraphs = _given_starts(document)
    cuts = [0]
    for start in sentences[1:]:
        if start in paragraphs or start - cuts[-1] > _CONTEXT_TOKENS or not document.sentence_starts:
            cuts.append(start)
    for first, stop in pairwise([*cuts, len(spans)] if spans else []):
        part = spans[first:stop]
        words = [_TREEBANK_MARKS.get(word := clean_word(text[start:end]), word) for start, end in part]
        inner = [s - first for s in sentences[bisect_left(sentences, first) : bisect_left(sentences, stop)]]
        yield Piece(
            list(map(lowered, words)) if caseless else words,
            [text[end : end + 1].isspace() for _, end in part],
            [start for start, _ in part],
            [end for _, end in part],
            first == 0 or first in paragraphs,
            inner if document.sentence_starts else None,
            is_caseless=caseless,
        )


def _given_starts(document: InputDocument) -> tuple[list[int], set[int]]:
    """The tokens that begin a sentence of bounded length, and those that begin a paragraph."""
    spans, given = document.tokens or [], document.sentence_starts or []
    paragraphs = {given[number] for number in document.paragraph_starts or () if number < len(given)}
    if not given:
        offsets = [span.start for span in spans]
        paragraphs = {bisect_right(offsets, turn.span.start - 1) for turn in document.turns}
    starts = sorted(start for start in {0, *given, *paragraphs} if start < len(spans))
    stretches = pairwise([*starts, len(spans)])
    return [start for first, stop in stretches for start in range(first, stop, SENTENCE_TOKENS)], paragraphs
