"""What the network is told of each word."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kbcoref.english import entity_types
from kbcoref.parsing.states import word_vectors
from kbcoref.parsing.tree import Parse, Token
from kbcoref.ranker.columns import numbered
from kbcoref.ranker.vocabulary import Fields, Vocabulary

_CLOSED_CLASSES = frozenset("PRP PRP$ DT PDT IN CC TO MD WDT WP WP$ WRB EX POS , . : `` ''".split())

WORD_COLUMNS: Fields = {
    "tag": None,
    "dependency": None,
    "label": frozenset({"", *entity_types.ALL}),
    "function word": None,
    "shape": frozenset({"", "lower", "upper", "digits", "title"}),
}


@dataclass(slots=True)
class Words:
    texts: list[str]
    # One vector of length 1 for each distinct word, and each token's row in it.
    vectors: np.ndarray
    vector_row: np.ndarray
    # The parser's.
    states: np.ndarray
    features: np.ndarray
    # Token numbers. A root governs itself.
    governor: np.ndarray
    sentence_first: np.ndarray
    sentence_last: np.ndarray
    # The encoder's states.
    encoded: np.ndarray | None = None


def describe_words(parse: Parse, vocabulary: Vocabulary) -> Words:
    tokens = parse.tokens
    assert parse.states is not None
    distinct: dict = {}
    vector_row = numbered([(token.text,) for token in tokens], distinct) - 1
    vectors = word_vectors(word for (word,) in distinct)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    features = vocabulary.table(
        {
            "tag": [token.tag for token in tokens],
            "dependency": [token.dep for token in tokens],
            "label": [token.entity.type if token.entity else "" for token in tokens],
            "function word": [_function_word(token) for token in tokens],
            "shape": [_shape(token.text) for token in tokens],
        },
        WORD_COLUMNS,
    )
    bounds = np.array([(sentence.first, sentence.last) for sentence in parse.sentences])
    bounds = bounds[[token.sentence for token in tokens]]
    governor = np.array([(token.head or token).index for token in tokens])
    texts = [token.text for token in tokens]
    return Words(texts, vectors, vector_row, parse.states, features, governor, bounds[:, 0], bounds[:, 1])


def _function_word(token: Token) -> str:
    return token.lower if token.tag in _CLOSED_CLASSES and len(token.text) <= 10 else ""


def _shape(word: str) -> str:
    if word.islower():
        return "lower"
    return "upper" if word.isupper() else "digits" if word.isdigit() else "title" if word.istitle() else ""
