"""What the network is told of each word."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from kbcoref.encoder.passage import Passage
from kbcoref.english import entity_types
from kbcoref.parsing.tree import Parse, Token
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
    passage: Passage
    features: np.ndarray
    # Token numbers. A root governs itself.
    governor: np.ndarray
    sentence_first: np.ndarray
    sentence_last: np.ndarray
    # The encoder's states.
    encoded: np.ndarray | None = None
    # Those of spaCy's model, and its vectors, for a network that names it among its inputs.
    states: np.ndarray | None = None
    vectors: np.ndarray | None = None


def describe_words(parse: Parse, vocabulary: Vocabulary) -> Words:
    tokens = parse.tokens
    assert parse.cues is not None
    columns = {name: map(value_of, tokens) for name, value_of in _VALUES.items()}
    bounds = np.array([(sentence.first, sentence.last) for sentence in parse.sentences], np.int32)
    bounds = bounds[[token.sentence for token in tokens]]
    governor = np.array([(token.head or token).index for token in tokens], np.int32)
    passage = Passage([token.text for token in tokens], parse.cues)
    return Words(passage, vocabulary.table(columns, WORD_COLUMNS), governor, bounds[:, 0], bounds[:, 1])


def with_spacy(words: Words) -> Words:
    from kbcoref.spacy_model.states import states_of, word_vectors

    vectors = word_vectors(words.passage.words).astype(np.float16)
    return replace(words, states=states_of(words.passage), vectors=vectors)


def _function_word(token: Token) -> str:
    return token.lower if token.tag in _CLOSED_CLASSES and len(token.text) <= 10 else ""


def _shape(token: Token) -> str:
    word = token.text
    if word.islower():
        return "lower"
    return "upper" if word.isupper() else "digits" if word.isdigit() else "title" if word.istitle() else ""


_VALUES: dict[str, Callable[[Token], str]] = {
    "tag": lambda token: token.tag,
    "dependency": lambda token: token.dep,
    "label": lambda token: token.entity.type if token.entity else "",
    "function word": _function_word,
    "shape": _shape,
}
