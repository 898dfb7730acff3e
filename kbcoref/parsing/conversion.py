"""Turn spaCy's annotations into plain tokens, sentences and entities."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from kbcoref.english import entity_types
from kbcoref.parsing import deps
from kbcoref.parsing.pieces import Piece
from kbcoref.parsing.tree import NamedEntity, Parse, Sentence, Token, connect
from kbcoref.spacy_model.lemmas import lemma

if TYPE_CHECKING:
    from spacy.tokens import Doc

_ENTITY_TYPES = {
    **dict.fromkeys(("PERSON", "PER"), entity_types.PERSON),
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


class ParseBuilder:
    """Grows a parse, a piece at a time."""

    def __init__(self, text: str) -> None:
        self.parse = Parse(text, [], [], [])
        # By spaCy's hashes. These also make equal words share their strings.
        self._words: dict[tuple[int, int], tuple[str, str, str, str]] = {}
        self._deps: dict[int, str] = {}

    def add(self, piece: Piece, doc: Doc) -> None:
        """`doc` has the piece's tokens, annotated."""
        tokens = self._tokens(piece, doc)
        heads, flags = doc.to_array(["HEAD", "SENT_START"]).view("int64").T.tolist()
        # The parser saw nothing after the piece, but the text may go on.
        end = tokens[-1].end
        tokens[-1].space_after |= piece.is_label or self.parse.text[end : end + 1].isspace()
        if piece.is_label:
            heads = self._make_name(tokens)
        else:
            self._add_entities(doc, tokens)
        starts = piece.sentence_starts or [0, *(n for n, flag in enumerate(flags) if n and flag == 1)]
        sentences = self.parse.sentences
        paragraph = sentences[-1].paragraph + piece.starts_paragraph if sentences else 0
        for first, stop in pairwise([*starts, len(tokens)]):
            number, roots = len(sentences), []
            for place in range(first, stop):
                token, head = tokens[place], place + heads[place]
                token.sentence = number
                if head != place and first <= head < stop:
                    token.head = tokens[head]
                else:
                    token.dep = deps.ROOT
                    roots.append(token)
            edges = tokens[first].index, tokens[stop - 1].index
            sentences.append(Sentence(number, *edges, roots, paragraph, piece.speaker, piece.is_label))
        connect(tokens)
        self.parse.tokens += tokens

    def _tokens(self, piece: Piece, doc: Doc) -> list[Token]:
        strings, words, labels = doc.vocab.strings, self._words, self._deps
        table = doc.to_array(["ORTH", "TAG", "DEP", "SPACY"])
        # The parser may have been shown other words.
        table[:, 0] = piece.doc.to_array("ORTH")
        rows = table.tolist()
        tokens = []
        places = enumerate(zip(rows, piece.starts, piece.ends, strict=True), len(self.parse.tokens))
        for index, ((orth, tag, dep, space), start, end) in places:
            if (word := words.get((orth, tag))) is None:
                text, name = strings[orth], strings[tag]
                word = words[orth, tag] = text, text.lower(), lemma(text.lower(), name), name
            if dep not in labels:
                labels[dep] = strings[dep]
            tokens.append(Token(index, *word, labels[dep], start, end, space == 1))
        return tokens

    def _add_entities(self, doc: Doc, tokens: list[Token]) -> None:
        for found in doc.ents:
            if kind := _ENTITY_TYPES.get(found.label_):
                self._add_entity(tokens[found.start : found.end], kind)

    def _add_entity(self, tokens: list[Token], kind: str) -> None:
        entity = NamedEntity(tokens[0].index, tokens[-1].index, kind)
        self.parse.entities.append(entity)
        for token in tokens:
            token.entity = entity

    def _make_name(self, tokens: list[Token]) -> list[int]:
        """A speaker's label is a person's name, whatever the parser says. Gives the way to its head."""
        for token in tokens:
            token.tag, token.dep, token.lemma = "NNP", deps.COMPOUND, token.lower
        self._add_entity(tokens, entity_types.PERSON)
        return list(reversed(range(len(tokens))))
