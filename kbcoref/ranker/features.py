"""A document as the network sees it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kbcoref.ranker.candidates import candidate_pairs
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.encoder.glances import Glances, glances
from kbcoref.ranker.encoder.running import Encoder
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.mentions import describe_mentions
from kbcoref.ranker.pairs import describe_pairs
from kbcoref.ranker.vocabulary import Vocabulary
from kbcoref.ranker.words import Words, describe_words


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

    def glances(self) -> Glances:
        return glances(self.tokens, self.anaphor, self.antecedent)


def describe(facts: Facts, vocabulary: Vocabulary) -> Features:
    words = describe_words(facts.context.parse, vocabulary)
    anaphor, antecedent = candidate_pairs(facts)
    return Features(
        words,
        np.stack([facts.head, facts.first, facts.last], axis=1),
        describe_mentions(facts, vocabulary),
        anaphor,
        antecedent,
        describe_pairs(facts, words, anaphor, antecedent),
    )


def encoded(features: Features, encoder: Encoder | None) -> Features:
    """The same, with what the encoder makes of the text."""
    if encoder is None:
        return features
    states, attention = encoder(features.words.texts, features.glances())
    return replace(features, words=replace(features.words, encoded=states), attention=attention)
