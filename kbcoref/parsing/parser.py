"""Parse a document, with the reader or with the user's spaCy pipeline, and keep only plain data."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from kbcoref.collector import paused_collector
from kbcoref.encoder.passage import LISTED, Passage, listed_as
from kbcoref.english.books import story_only
from kbcoref.inputs import InputDocument
from kbcoref.limits import check_length
from kbcoref.options import StrPath
from kbcoref.parsing.conversion import ParseBuilder
from kbcoref.parsing.pieces import Piece, given_pieces, passage_of, raw_pieces
from kbcoref.parsing.recasing import TrueCase, recased
from kbcoref.parsing.repairs import repair
from kbcoref.parsing.tree import Parse
from kbcoref.reader.analysis import Analysis, ListedName
from kbcoref.reader.reading import Stretch, shipped_reader
from kbcoref.spacy_model.analysing import analysis_of, doc_of
from kbcoref.spacy_model.loading import load_model, load_tokeniser
from kbcoref.text.blocks import blocks
from kbcoref.text.casing import is_caseless
from kbcoref.text.language import language_warnings
from kbcoref.text.markdown import without_code
from kbcoref.text.transcripts import find_turns
from kbcoref.threads import single_threaded_blas

if TYPE_CHECKING:
    from spacy.language import Language

# From a piece's words, their spaces, and whether their case tells nothing.
FindListed = Callable[[list[str], list[bool], bool], Iterable[tuple[int, int, str | None]]]

# Enough to spread the cost of each call to spaCy, and few enough for the processor's cache.
_PIECES_AT_ONCE = 32
# spaCy never forgets a word, so after this many new ones it is loaded afresh.
_MOST_NEW_STRINGS = 500_000


class Parser:
    """`states` keeps `Parse.states`. The callables bring in the names of the caches and the lexicon."""

    def __init__(
        self,
        model: StrPath | None = None,
        *,
        states: bool = True,
        true_case: TrueCase = lambda words: None,
        is_given_name: Callable[[str], bool] = lambda name: False,
        find_listed: FindListed | None = None,
    ) -> None:
        self.states = states
        self._true_case, self._is_given_name, self._find_listed = true_case, is_given_name, find_listed
        self._model = model
        self.nlp = self._load()

    def parse(self, document: InputDocument) -> Parse:
        check_length(document.id, len(document.text))
        with single_threaded_blas, paused_collector():
            pieces = self.pieces(document)
            passage = passage_of(pieces)
            stretches = self._stretches(pieces, passage)
            states = shipped_reader().encoder.blank_states(passage)
            with closing(shipped_reader().encoder.filling(passage, states)) as progress:
                read = self._read(pieces, passage, states, _once_encoded(stretches, progress))
                parse = build_parse(document, read if self._model is None else self._analysed_again(read))
        parse.cues, parse.states = passage.cues, states if self.states else None
        return parse

    def pieces(self, document: InputDocument) -> list[Piece]:
        if len(self.nlp.vocab.strings) > self._most_strings:
            load_tokeniser.cache_clear()
            self.nlp = self._load()
        text = without_code(document.text) if document.is_markdown else document.text
        if document.tokens is not None:
            return list(given_pieces(document, is_caseless(text)))
        text = text if document.turns else story_only(text)
        turns = document.turns or find_turns(text, self._is_given_name)
        # Speakers' labels have capitals of their own.
        speech = " ".join([text[slice(*turn.span)] for turn in turns]) if turns else text
        return list(raw_pieces(self.nlp, blocks(text, turns), is_caseless(speech)))

    def _load(self) -> Language:
        nlp = load_tokeniser() if self._model is None else load_model(self._model)
        self._most_strings = len(nlp.vocab.strings) + _MOST_NEW_STRINGS
        return nlp

    def _stretches(self, pieces: Sequence[Piece], passage: Passage) -> list[Stretch]:
        """The lexicon's names are marked in the passage too, so that the syntax is read around them."""
        stretches = []
        for piece, stop in zip(pieces, accumulate(len(piece.words) for piece in pieces), strict=True):
            first = stop - len(piece.words)
            found = (
                self._find_listed(piece.words, piece.spaces, piece.is_caseless) if self._find_listed else ()
            )
            listed = [ListedName(*name) for name in found]
            for name in listed:
                passage.cues[first + name.first : first + name.last + 1, LISTED] = listed_as(name.type)
            stretches.append(Stretch(first, stop, piece.sentence_starts, listed))
        return stretches

    def _read(
        self, pieces: Sequence[Piece], passage: Passage, states: np.ndarray, stretches: Iterable[Stretch]
    ) -> Iterator[tuple[Piece, Analysis]]:
        for piece, reading in zip(pieces, shipped_reader().read(passage, states, stretches), strict=True):
            piece.words = recased(piece, reading, self._true_case)
            yield piece, reading.analysis

    def _analysed_again(self, read: Iterable[tuple[Piece, Analysis]]) -> Iterator[tuple[Piece, Analysis]]:
        """By the user's pipeline, which gains the capitals that the reader has restored."""
        pieces = [piece for piece, _ in read]
        docs = (doc_of(self.nlp, piece.words, piece.spaces, piece.sentence_starts) for piece in pieces)
        return zip(pieces, map(analysis_of, self.nlp.pipe(docs, batch_size=_PIECES_AT_ONCE)), strict=True)


def _once_encoded(stretches: Iterable[Stretch], progress: Iterator[int]) -> Iterator[Stretch]:
    """So the first sentences are parsed while other threads encode the later ones."""
    done = 0
    for stretch in stretches:
        while done < stretch.stop:
            done = next(progress)
        yield stretch


def build_parse(document: InputDocument, analysed: Iterable[tuple[Piece, Analysis]]) -> Parse:
    builder = ParseBuilder(document.text)
    for piece, analysis in analysed:
        builder.add(piece, analysis)
    parse = builder.parse
    parse.warnings = language_warnings(document.text)
    if document.tokens is not None:
        _add_given(parse, document)
    repair(parse)
    return parse


def _add_given(parse: Parse, document: InputDocument) -> None:
    """The speakers and trees of tokenised input."""
    turns = sorted(document.turns, key=lambda turn: turn.span)
    turn_starts = [turn.span.start for turn in turns]
    starts = document.sentence_starts or []
    stretches = zip(starts, [*starts[1:], len(parse.tokens)], strict=False)
    trees = dict(zip(stretches, document.trees or (), strict=False))
    for sentence in parse.sentences:
        position = parse.tokens[sentence.first].start
        turn = bisect_right(turn_starts, position) - 1
        if turn >= 0 and position < turns[turn].span.end:
            sentence.speaker = turns[turn].speaker
        sentence.tree = trees.get((sentence.first, sentence.last + 1))
