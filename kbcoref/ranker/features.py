"""A document as the network sees it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kbcoref.ranker.candidates import candidate_pairs
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.encoder import REACH, Encoding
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
    attention: np.ndarray | None


def describe(facts: Facts, vocabulary: Vocabulary, encoding: Encoding | None = None) -> Features:
    words = describe_words(facts.context.parse, vocabulary, encoding.states if encoding else None)
    anaphor, antecedent = candidate_pairs(facts)
    return Features(
        words,
        np.stack([facts.head, facts.first, facts.last], axis=1),
        describe_mentions(facts, vocabulary),
        anaphor,
        antecedent,
        describe_pairs(facts, words, anaphor, antecedent),
        _attention(encoding, facts, anaphor, antecedent) if encoding else None,
    )


def retold(features: Features, facts: Facts, vocabulary: Vocabulary, encoding: Encoding) -> Features:
    """The same pairs, for a ranker with another vocabulary and an encoder."""
    return replace(
        features,
        words=describe_words(facts.context.parse, vocabulary, encoding.states),
        mentions=describe_mentions(facts, vocabulary),
        attention=_attention(encoding, facts, features.anaphor, features.antecedent),
    )


def _attention(encoding: Encoding, facts: Facts, anaphor: np.ndarray, antecedent: np.ndarray) -> np.ndarray:
    """Attention between the two heads, and the most between the anaphor and a word just before the other."""

    def between(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        distance = np.abs(one - other)
        in_reach = (distance > 0) & (distance <= REACH)
        return (
            encoding.attention[np.maximum(one, other), (distance - 1).clip(0, REACH - 1)] * in_reach[:, None]
        )

    head, other, first = facts.head[anaphor], facts.head[antecedent], facts.first[antecedent]
    modifiers = np.maximum(*(between(head, np.maximum(other - back, first)) for back in (1, 2)))
    return np.hstack([between(head, other), modifiers])
