"""Run spaCy over a document, block by block, and keep only plain data."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kbcoref import entity_types
from kbcoref.document import Span
from kbcoref.inputs import InputDocument
from kbcoref.options import StrPath
from kbcoref.parsing.blocks import PLAIN_MARKS, blocks
from kbcoref.parsing.model import load_model
from kbcoref.parsing.repairs import repair
from kbcoref.parsing.tree import NamedEntity, Parse, Sentence, Token, connect

if TYPE_CHECKING:
    from spacy.tokens import Doc

_ENTITY_TYPES = {
    "PERSON": entity_types.PERSON,
    "ORG": entity_types.ORGANIZATION,
    "GPE": entity_types.PLACE,
    "LOC": entity_types.PLACE,
    "FAC": entity_types.FACILITY,
    "EVENT": entity_types.EVENT,
    "WORK_OF_ART": entity_types.WORK,
    "LAW": entity_types.WORK,
    "PRODUCT": entity_types.PRODUCT,
    "LANGUAGE": entity_types.LANGUAGE,
    "NORP": entity_types.NATIONALITY,
    "DATE": entity_types.TIME,
    "TIME": entity_types.TIME,
    **dict.fromkeys(("CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY"), entity_types.QUANTITY),
}
_TREEBANK_MARKS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_PARTS_OF_SPEECH = {"NNS": "noun", **dict.fromkeys(("VBD", "VBG", "VBN", "VBP", "VBZ"), "verb")}
_CLITICS = {"'s": "be", "'m": "be", "'re": "be", "'ve": "have", "'d": "have"}


@dataclass(slots=True)
class _Piece:
    doc: Doc
    spans: list[Span]
    starts_paragraph: bool
    sentence_starts: list[int] | None = None


class Parser:
    def __init__(self, model: StrPath | None = None) -> None:
        from spacy.lookups import Lookups

        self.nlp = load_model(model)
        self._tables = Lookups().from_disk(self.nlp.path / "lemmatizer" / "lookups")
        self._known = {pos: set(self._tables.get_table("lemma_index")[pos]) for pos in ("noun", "verb")}
        self._lemmas: dict[tuple[str, str], str] = {}

    def parse(self, document: InputDocument) -> Parse:
        import numpy as np

        pieces = list(self._raw(document) if document.tokens is None else self._tokenised(document))
        parse = Parse(document.text, [], [], [])
        states = []
        for piece, doc in zip(pieces, self.annotate(piece.doc for piece in pieces), strict=True):
            self._append(parse, piece, doc)
            states.append(doc.tensor)
        parse.states = np.concatenate(states) if states else None
        _add_given(parse, document)
        repair(parse)
        return parse

    def annotate(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        """The slow step: tags, dependencies and entities."""
        return self.nlp.pipe(docs, batch_size=32)

    def _raw(self, document: InputDocument) -> Iterator[_Piece]:
        for block in blocks(document):
            doc = self.nlp.make_doc(block.text)
            yield _Piece(doc, [block.span(t.idx, t.idx + len(t)) for t in doc], block.starts_paragraph)

    def _tokenised(self, document: InputDocument) -> Iterator[_Piece]:
        from spacy.tokens import Doc

        spans, text = document.tokens or [], document.text
        starts = document.sentence_starts or [0]
        paragraphs = {starts[number] for number in document.paragraph_starts or ()}
        cuts = [0]
        for start in starts[1:]:
            if start in paragraphs or start - cuts[-1] > 300:
                cuts.append(start)
        for first, stop in zip(cuts, [*cuts[1:], len(spans)], strict=True):
            part = spans[first:stop]
            words = [text[start:end].translate(PLAIN_MARKS) for start, end in part]
            inner = [start - first for start in starts if first <= start < stop]
            doc = Doc(
                self.nlp.vocab,
                words=[_TREEBANK_MARKS.get(word, word) for word in words],
                spaces=[text[end : end + 1].isspace() for _, end in part],
                sent_starts=[i in inner for i in range(len(part))] if document.sentence_starts else None,
            )
            yield _Piece(doc, part, first == 0 or first in paragraphs, document.sentence_starts and inner)

    def _append(self, parse: Parse, piece: _Piece, doc: Doc) -> None:
        base = len(parse.tokens)
        tokens = []
        for word, (start, end) in zip(doc, piece.spans, strict=True):
            lower, tag = word.text.lower(), word.tag_
            lemma = self._lemma(lower, tag)
            space = bool(word.whitespace_)
            tokens.append(Token(base + word.i, word.text, lower, lemma, tag, word.dep_, start, end, space))
        for word, token in zip(doc, tokens, strict=True):
            token.head = None if word.head.i == word.i else tokens[word.head.i]
        connect(tokens)
        parse.tokens += tokens
        paragraph = parse.sentences[-1].paragraph + piece.starts_paragraph if parse.sentences else 0
        starts = piece.sentence_starts or [sentence.start for sentence in doc.sents]
        for first, stop in zip(starts, [*starts[1:], len(tokens)], strict=True):
            number = len(parse.sentences)
            roots = [token for token in tokens[first:stop] if token.head is None]
            parse.sentences.append(Sentence(number, base + first, base + stop - 1, roots, paragraph))
            for token in tokens[first:stop]:
                token.sentence = number
        for found in doc.ents:
            if kind := _ENTITY_TYPES.get(found.label_):
                parse.entities.append(NamedEntity(base + found.start, base + found.end - 1, kind))
                for token in tokens[found.start : found.end]:
                    token.entity = parse.entities[-1]

    def _lemma(self, lower: str, tag: str) -> str:
        pos = _PARTS_OF_SPEECH.get(tag)
        if pos is None:
            return lower
        if (lower, pos) not in self._lemmas:
            forms = list(self._tables.get_table("lemma_exc")[pos].get(lower, ()))
            rules = self._tables.get_table("lemma_rules")[pos]
            stems = [lower.removesuffix(old) + new for old, new in rules if lower.endswith(old)]
            forms += [stem for stem in stems if stem in self._known[pos]]
            self._lemmas[lower, pos] = _CLITICS.get(lower) or (forms[0] if forms else lower)
        return self._lemmas[lower, pos]


def _add_given(parse: Parse, document: InputDocument) -> None:
    starts = [turn.span.start for turn in document.turns]
    for sentence in parse.sentences:
        position = parse.tokens[sentence.first].start
        turn = bisect_right(starts, position) - 1
        if turn >= 0 and position < document.turns[turn].span.end:
            sentence.speaker = document.turns[turn].speaker
        if document.trees:
            sentence.tree = document.trees[sentence.index]
