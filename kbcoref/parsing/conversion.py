"""Turn a parser's analyses into plain tokens, sentences and entities."""

from __future__ import annotations

from itertools import pairwise

from kbcoref.english import entity_types
from kbcoref.english.lemmas import lemma
from kbcoref.parsing import deps
from kbcoref.parsing.pieces import Piece
from kbcoref.parsing.tree import NamedEntity, Parse, Sentence, Token, connect
from kbcoref.reader.analysis import Analysis, Name


class ParseBuilder:
    """Grows a parse, a piece at a time."""

    def __init__(self, text: str) -> None:
        self.parse = Parse(text, [], [], [])
        # This also makes equal words share their strings.
        self._words: dict[tuple[str, str], tuple[str, str, str, str]] = {}

    def add(self, piece: Piece, analysis: Analysis) -> None:
        if piece.is_label:
            analysis = _as_name(len(piece.words))
        tokens = self._tokens(piece, analysis)
        # The piece ends here, but the text may go on.
        end = tokens[-1].end
        tokens[-1].space_after |= piece.is_label or self.parse.text[end : end + 1].isspace()
        for name in analysis.names:
            self._add_entity(tokens[name.first : name.last + 1], name.type)
        sentences = self.parse.sentences
        paragraph = sentences[-1].paragraph + piece.starts_paragraph if sentences else 0
        for first, stop in pairwise([*(piece.sentence_starts or analysis.sentence_starts), len(tokens)]):
            number, roots = len(sentences), []
            for place in range(first, stop):
                token, head = tokens[place], analysis.heads[place]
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

    def _tokens(self, piece: Piece, analysis: Analysis) -> list[Token]:
        tokens, words = [], self._words
        columns = piece.words, analysis.tags, analysis.labels, piece.starts, piece.ends, piece.spaces
        for index, (text, tag, *rest) in enumerate(zip(*columns, strict=True), len(self.parse.tokens)):
            if (word := words.get((text, tag))) is None:
                word = words[text, tag] = text, text.lower(), lemma(text.lower(), tag), tag
            tokens.append(Token(index, *word, *rest))
        return tokens

    def _add_entity(self, tokens: list[Token], kind: str) -> None:
        entity = NamedEntity(tokens[0].index, tokens[-1].index, kind)
        self.parse.entities.append(entity)
        for token in tokens:
            token.entity = entity


def _as_name(length: int) -> Analysis:
    """A speaker's label is a person's name, whatever the parser says."""
    name = Name(0, length - 1, entity_types.PERSON)
    return Analysis(["NNP"] * length, [deps.COMPOUND] * length, [length - 1] * length, [0], [name])
