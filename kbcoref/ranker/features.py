"""A document as the network sees it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from kbcoref.encoder.glances import glances
from kbcoref.encoder.running import Encoder
from kbcoref.layers import Array
from kbcoref.ranker.candidates import candidate_pairs
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.inputs import Inputs
from kbcoref.ranker.mentions import describe_mentions
from kbcoref.ranker.pairs import describe_pairs
from kbcoref.ranker.relevance import Relevance
from kbcoref.ranker.words import Words, describe_words, with_spacy

# Each block costs a pass over all the mentions, so their number has a bound.
_MOST_BLOCKS, _LEAST_PAIRS = 16, 40_000


@dataclass(slots=True)
class Features:
    words: Words
    # For each mention: the token numbers of its head, its first and its last word; and its features.
    tokens: np.ndarray
    mentions: np.ndarray
    # For each pair.
    anaphor: np.ndarray
    antecedent: np.ndarray
    pairs: Codes
    attention: np.ndarray | None = None


def describe(facts: Facts, relevance: Relevance, inputs: Inputs) -> Features:
    return with_pairs(outline(facts, inputs), slice(None), facts, relevance, inputs)


def outline(facts: Facts, inputs: Inputs) -> Features:
    """All but the pairs' columns, which are most of the bulk."""
    words = describe_words(facts.context.parse, inputs.vocabulary)
    return Features(
        with_spacy(words) if inputs.reads_spacy else words,
        np.stack([facts.head, facts.first, facts.last], axis=1).astype(np.int32),
        describe_mentions(facts, inputs.vocabulary),
        *candidate_pairs(facts),
        Codes(np.zeros((0, 0), np.uint8), ()),
    )


def blocks(features: Features, facts: Facts, relevance: Relevance, inputs: Inputs) -> Iterator[Features]:
    """An outline with some of its pairs at a time. An anaphor's pairs stay together."""
    count = len(features.anaphor)
    step = max(_LEAST_PAIRS, count // _MOST_BLOCKS + 1)
    starts = np.searchsorted(features.anaphor, features.anaphor[step::step]).tolist()
    for start, stop in pairwise([0, *starts, count]):
        yield with_pairs(features, slice(start, stop), facts, relevance, inputs)


def with_pairs(
    features: Features, rows: slice, facts: Facts, relevance: Relevance, inputs: Inputs
) -> Features:
    i, j = features.anaphor[rows], features.antecedent[rows]
    codes = describe_pairs(inputs.pair_columns, facts, relevance, features.words, i, j)
    attention = None if features.attention is None else features.attention[rows]
    return replace(features, anaphor=i, antecedent=j, pairs=codes, attention=attention)


def encoded(features: Features, encoder: Encoder | None) -> Features:
    """The same, with what the encoder makes of the text."""
    if encoder is None:
        return features
    pairs = glances(features.tokens, features.anaphor, features.antecedent) if encoder.base.watched else None
    return with_states(features, *encoder(features.words.passage, pairs))


def with_states(features: Features, states: Array, attention: np.ndarray | None = None) -> Features:
    return replace(features, words=replace(features.words, encoded=states), attention=attention)
