"""The stretches of tokens that the parser takes, from raw text or from tokenised input."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from kbcoref.inputs import InputDocument
from kbcoref.limits import SENTENCE_TOKENS
from kbcoref.text.blocks import Block
from kbcoref.text.casing import is_caseless, needs_case
from kbcoref.text.cleaning import clean_word

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_TREEBANK_MARKS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
# Given sentences are parsed together, for context, until they have this many tokens.
_CONTEXT_TOKENS = 300


@dataclass(slots=True)
class Piece:
    """Tokens for the parser, and where each lies in the user's text."""

    doc: Doc
    starts: list[int]
    ends: list[int]
    starts_paragraph: bool
    # Token numbers within the piece. None leaves sentences to the parser.
    sentence_starts: list[int] | None = None
    speaker: str | None = None
    is_label: bool = False


def raw_pieces(
    nlp: Language, blocks: Iterable[Block], caseless: bool, recover_case: Callable[[str], str]
) -> Iterator[Piece]:
    for block in blocks:
        words, text = block.words, block.words.text
        if block.is_label:
            text = _name_case(text)
        elif needs_case(text, caseless):
            text = recover_case(text)
        doc = nlp.make_doc(text)
        places = doc.to_array(["IDX", "LENGTH"]).tolist()
        starts = [words.starts[index] for index, _ in places]
        ends = [words.ends[index + length - 1] for index, length in places]
        if any(end > start for end, start in zip(ends, starts[1:], strict=False)):
            starts, ends = _merge_overlaps(doc, starts, ends)
        for first in range(0, len(doc), SENTENCE_TOKENS):
            part = slice(first, first + SENTENCE_TOKENS)
            yield Piece(
                doc if len(doc) <= SENTENCE_TOKENS else doc[part].as_doc(),
                starts[part],
                ends[part],
                block.starts_paragraph and first == 0,
                [0] if block.is_label else None,
                block.speaker,
                block.is_label,
            )


def _name_case(name: str) -> str:
    return name.title() if is_caseless(name) and len(name.title()) == len(name) else name


def _merge_overlaps(doc: Doc, starts: list[int], ends: list[int]) -> tuple[list[int], list[int]]:
    """Where one character became several ("ﬁ", "…") and the tokeniser cut between them, undo the cut."""
    firsts = [number for number in range(len(doc)) if number == 0 or starts[number] >= ends[number - 1]]
    groups = list(pairwise([*firsts, len(doc)]))
    with doc.retokenize() as retokenizer:
        for first, stop in groups:
            if stop - first > 1:
                retokenizer.merge(doc[first:stop])
    return [starts[first] for first, _ in groups], [ends[stop - 1] for _, stop in groups]


def given_pieces(
    nlp: Language, document: InputDocument, caseless: bool, recover_case: Callable[[str], str]
) -> Iterator[Piece]:
    """The input's own tokens, and its sentences if it has any. Empty sentences are left out."""
    from spacy.tokens import Doc

    spans, text = document.tokens or [], document.text
    sentences, paragraphs = _given_starts(document)
    cuts = [0]
    for start in sentences[1:]:
        if start in paragraphs or start - cuts[-1] > _CONTEXT_TOKENS or not document.sentence_starts:
            cuts.append(start)
    for first, stop in pairwise([*cuts, len(spans)] if spans else []):
        part = spans[first:stop]
        words = [_TREEBANK_MARKS.get(word := clean_word(text[start:end]), word) for start, end in part]
        spaces = [text[end : end + 1].isspace() for _, end in part]
        if caseless:
            words = _with_case(words, spaces, recover_case)
        inner = None
        flags: list[int | None] | None = None
        if document.sentence_starts:
            inner = [
                s - first for s in sentences[bisect_left(sentences, first) : bisect_left(sentences, stop)]
            ]
            flags = [False] * len(part)
            for start in inner:
                flags[start] = True
        doc = Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=flags)
        yield Piece(doc, [s for s, _ in part], [e for _, e in part], first == 0 or first in paragraphs, inner)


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


def _with_case(words: list[str], spaces: list[bool], recover_case: Callable[[str], str]) -> list[str]:
    spaced = [word + " " * space for word, space in zip(words, spaces, strict=True)]
    text = recover_case("".join(spaced))
    starts = accumulate(map(len, spaced), initial=0)
    return [text[start : start + len(word)] for start, word in zip(starts, words, strict=False)]
