"""A document as the network sees it."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
    words = describe_words(facts.context.parse, inputs.vocabulary)
    words = with_spacy(words) if inputs.reads_spacy else words
    anaphor, antecedent = candidate_pairs(facts)
    return Features(
        words,
        np.stack([facts.head, facts.first, facts.last], axis=1).astype(np.int32),
        describe_mentions(facts, inputs.vocabulary),
        anaphor,
        antecedent,
        describe_pairs(inputs.pair_columns, facts, relevance, words, anaphor, antecedent),
    )


def encoded(features: Features, encoder: Encoder | None) -> Features:
    """The same, with what the encoder makes of the text."""
    if encoder is None:
        return features
    pairs = glances(features.tokens, features.anaphor, features.antecedent) if encoder.base.watched else None
    return with_states(features, *encoder(features.words.passage, pairs))


def with_states(features: Features, states: Array, attention: np.ndarray | None = None) -> Features:
    return replace(features, words=replace(features.words, encoded=states), attention=attention)
