"""Run spaCy over a document, a batch at a time, and keep only plain data."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from kbcoref.collector import paused_collector
from kbcoref.english.books import story_only
from kbcoref.inputs import InputDocument
from kbcoref.limits import check_length
from kbcoref.options import StrPath
from kbcoref.parsing.conversion import ParseBuilder
from kbcoref.parsing.particles import with_familiar_particles
from kbcoref.parsing.pieces import Piece, given_pieces, raw_pieces
from kbcoref.parsing.repairs import repair
from kbcoref.parsing.states import join_states, states_of
from kbcoref.parsing.tree import Parse
from kbcoref.spacy_model.loading import default_model, load_model, one_thread
from kbcoref.text.blocks import blocks
from kbcoref.text.casing import CaseRecovery, is_caseless
from kbcoref.text.language import language_warnings
from kbcoref.text.markdown import without_code
from kbcoref.text.transcripts import find_turns

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Enough to spread the cost of each call, and few enough for the processor's cache.
_BATCH_TOKENS = 3_000
# spaCy never forgets a word, so after this many new ones the model is loaded afresh.
_MOST_NEW_STRINGS = 500_000


class Parser:
    """`states` keeps `Parse.states`. The two callables bring known names to text that has no capitals."""

    def __init__(
        self,
        model: StrPath | None = None,
        *,
        states: bool = True,
        true_case: Callable[[str], str | None] = lambda words: None,
        is_given_name: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self.states = states
        self.true_case = true_case
        self.is_given_name = is_given_name
        self._model = model
        self.nlp = self._load()

    def parse(self, document: InputDocument) -> Parse:
        check_length(document.id, len(document.text))
        if len(self.nlp.vocab.strings) > self._most_strings:
            default_model.cache_clear()
            self.nlp = self._load()
        builder, rows = ParseBuilder(document.text), []
        for batch in _batches(self._pieces(document)):
            with one_thread(), paused_collector():
                docs = self.annotate([with_familiar_particles(piece.doc) for piece in batch])
                for piece, doc in zip(batch, docs, strict=True):
                    builder.add(piece, doc)
                    if self.states:
                        rows.append(states_of(doc))
        parse = builder.parse
        parse.states = join_states(rows) if self.states else None
        parse.warnings = language_warnings(document.text)
        if document.tokens is not None:
            _add_given(parse, document)
        repair(parse)
        return parse

    def annotate(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        """The slow step: tags, dependencies and entities."""
        return self.nlp.pipe(docs, batch_size=_BATCH_TOKENS)

    def _load(self) -> Language:
        nlp = load_model(self._model)
        self._most_strings = len(nlp.vocab.strings) + _MOST_NEW_STRINGS
        return nlp

    def _pieces(self, document: InputDocument) -> Iterator[Piece]:
        text = without_code(document.text) if document.is_markdown else document.text
        recover_case = CaseRecovery(self.true_case, self.is_given_name, _tag)
        if document.tokens is not None:
            return given_pieces(self.nlp, document, is_caseless(text), recover_case)
        text = text if document.turns else story_only(text)
        turns = document.turns or find_turns(text, self.is_given_name)
        # Speakers' labels have capitals of their own.
        speech = " ".join([text[slice(*turn.span)] for turn in turns]) if turns else text
        return raw_pieces(self.nlp, blocks(text, turns), is_caseless(speech), recover_case)


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    batch, tokens = [], 0
    for piece in pieces:
        batch.append(piece)
        tokens += len(piece.starts)
        if tokens >= _BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def _tag(text: str) -> list[tuple[int, str]]:
    """The default tagger knows many names even without their capitals."""
    nlp = default_model()
    with one_thread():
        doc = nlp.get_pipe("tagger")(nlp.get_pipe("tok2vec")(nlp.make_doc(text)))
    return [(token.idx, token.tag_) for token in doc]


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
