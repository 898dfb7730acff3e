"""The antecedents worth scoring: a few near each phrase, and a few like it at any distance.

Their number has a bound, so time and memory grow linearly with the text.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from kbcoref.mentions.phrase import ANIMATE, DEFINITE, DEMONSTRATIVE, NAME, POSSESSED, THIRD, Phrase
from kbcoref.ranker.columns import ranges
from kbcoref.ranker.facts import Facts

Pairs = tuple[np.ndarray, np.ndarray]

_NEAR_FILTERED = 2
_MOST_SHARING = 3


def candidate_pairs(facts: Facts) -> Pairs:
    """Phrase numbers (anaphor, antecedent), sorted by anaphor and then from the nearest antecedent."""
    phrases = facts.phrases
    everything = np.ones(len(phrases), bool)
    reach = np.array([_reach(phrase) for phrase in phrases])
    bases = np.array([phrase.pronoun.base if phrase.pronoun else "" for phrase in phrases])
    is_gendered, is_speech = np.isin(bases, ("he", "she")), np.isin(bases, ("i", "we", "you"))
    is_being = np.array([p.animacy is not None and p.animacy.value == ANIMATE for p in phrases])
    is_named = facts.is_name & facts.is_mention
    nominal = ~facts.is_pronoun
    parts = [
        _latest(facts.is_mention, everything, reach),
        _latest(~facts.is_mention, everything, np.maximum(reach // 4, _NEAR_FILTERED)),
        _latest(is_being & nominal, is_gendered | is_speech, 6),
        _latest(is_named, reach >= 16, 8),
        _latest(is_speech, is_speech, 8),
        _latest(everything, everything, 6, facts.lemma),
        _latest(everything, nominal, 2, facts.text),
        _latest(is_speech, is_speech, 2, facts.lemma * (facts.voice.max() + 1) + facts.voice),
        _latest(everything, everything, 2, facts.cluster),
        _latest(nominal, everything, 1, facts.cluster),
        _latest(nominal, nominal, 2, facts.entity),
        _latest(nominal, nominal, 1, facts.initials + facts.acronym),
        _from_lists(list(_related(facts))),
    ]
    anaphor, antecedent = (np.concatenate(side).astype(np.int64) for side in zip(*parts, strict=True))
    keys = np.unique(anaphor * len(phrases) + (anaphor - antecedent))
    anaphor, distance = np.divmod(keys, len(phrases))
    return anaphor.astype(np.int32), (anaphor - distance).astype(np.int32)


def _reach(phrase: Phrase) -> int:
    """How many of the mentions just before it are tried, however unlike it they are."""
    if phrase.excluded:
        return 10 if phrase.excluded == "pleonastic" else 2
    if phrase.pronoun:
        return 10 if phrase.pronoun.demonstrative or phrase.pronoun.person != THIRD else 24
    if phrase.definiteness in (DEFINITE, DEMONSTRATIVE):
        return 16
    return 10 if phrase.kind == NAME or phrase.definiteness == POSSESSED else 3


def _latest(
    offered: np.ndarray, asking: np.ndarray, count: np.ndarray | int, keys: np.ndarray | None = None
) -> Pairs:
    """For each asking phrase, the last `count` offered ones before it that have its key."""
    size = len(offered)
    keys = np.ones(size, np.int64) if keys is None else keys.astype(np.int64)
    places = keys * size + np.arange(size)
    ordered = np.sort(places[offered])
    stop = np.searchsorted(ordered, places)
    counts = np.minimum(stop - np.searchsorted(ordered, keys * size), count) * (asking & (keys != 0))
    anaphor, found = ranges(stop - counts, counts)
    return anaphor, ordered[found] % size


def _related(facts: Facts) -> Iterator[tuple[int, int]]:
    """Pairs that a sieve linked, that share a word of a name, or where one noun describes the other."""
    for match in facts.context.clusters.matches:
        one, other = match.phrase.index, match.antecedent.index
        yield max(one, other), min(one, other)
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    by_description: defaultdict[str, list[int]] = defaultdict(list)
    for phrase, words, description in zip(facts.phrases, facts.name_words, facts.descriptions, strict=True):
        index = phrase.index
        for word in words:
            earlier = by_word[word]
            yield from ((index, other) for other in earlier[-_MOST_SHARING:] if other != index)
            earlier.append(index)
        if phrase.definiteness in (DEFINITE, DEMONSTRATIVE) and not phrase.pronoun:
            yield from ((index, other) for other in by_description[phrase.head.lemma][-_MOST_SHARING:])
        if words:
            for noun in description.nouns:
                by_description[noun].append(index)


def _from_lists(pairs: list[tuple[int, int]]) -> Pairs:
    anaphor, antecedent = np.array(pairs, np.int64).reshape(-1, 2).T
    return anaphor, antecedent
