"""The antecedents worth scoring: a few near each mention, and a few like it at any distance.

Their number has a bound, so time and memory grow linearly with the text.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from kbcoref.english import entity_types
from kbcoref.english.attributes import ANIMATE, THIRD
from kbcoref.mentions.candidate import DEFINITE, DEMONSTRATIVE, NAME, POSSESSED, CandidateMention
from kbcoref.ragged import ranges
from kbcoref.ranker.facts import Facts

Pairs = tuple[np.ndarray, np.ndarray]

_NEAR_FILTERED = 2
_MOST_FITTING = 4
_MOST_SHARING = 3
_AGENTS = (entity_types.PERSON, entity_types.ORGANIZATION)


def candidate_pairs(facts: Facts) -> Pairs:
    """Mention numbers (anaphor, antecedent), sorted by anaphor and then from the nearest antecedent."""
    mentions = facts.mentions
    everything = np.ones(len(mentions), bool)
    reach = np.array([_reach(mention) for mention in mentions])
    bases = np.array([mention.pronoun.base if mention.pronoun else "" for mention in mentions])
    is_gendered, is_speech = np.isin(bases, ("he", "she")), np.isin(bases, ("i", "we", "you"))
    is_being = np.array([p.animacy is not None and p.animacy.value == ANIMATE for p in mentions])
    is_named = facts.is_name & facts.is_mention
    is_agent = np.array([p.entity_type is not None and p.entity_type.value in _AGENTS for p in mentions])
    nominal = ~facts.is_pronoun
    parts = [
        _latest(facts.is_mention, everything, reach),
        _latest(~facts.is_mention, everything, np.maximum(reach // 4, _NEAR_FILTERED)),
        _latest(is_being & nominal, is_gendered | is_speech, 6),
        _latest(is_named, reach >= 16, 8),
        _latest(is_named & is_agent, facts.is_description, 6),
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
    keys = np.concatenate([i.astype(np.int64) * len(mentions) + (i - j) for i, j in parts])
    # Several times as fast as `np.unique`, which hashes.
    keys.sort()
    anaphor, distance = np.divmod(keys[np.diff(keys, prepend=-1) != 0], len(mentions))
    return anaphor.astype(np.int32), (anaphor - distance).astype(np.int32)


def _reach(mention: CandidateMention) -> int:
    """How many of the mentions just before it are tried, however unlike it they are."""
    if mention.excluded:
        return 10 if mention.excluded == "pleonastic" else 2
    if mention.pronoun:
        return 10 if mention.pronoun.demonstrative or mention.pronoun.person != THIRD else 24
    if mention.definiteness in (DEFINITE, DEMONSTRATIVE):
        return 16
    return 10 if mention.kind == NAME or mention.definiteness == POSSESSED else 3


def _latest(
    offered: np.ndarray, asking: np.ndarray, count: np.ndarray | int, keys: np.ndarray | None = None
) -> Pairs:
    """For each asking mention, the last `count` offered ones before it that have its key."""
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
    for match, _ in facts.verdicts.links:
        one, other = match.mention.index, match.antecedent.index
        yield max(one, other), min(one, other)
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    by_description: defaultdict[str, list[int]] = defaultdict(list)
    # Descriptions that wait for their name.
    described: dict[str, list[int]] = {}
    for mention, words, description in zip(facts.mentions, facts.name_words, facts.descriptions, strict=True):
        index = mention.index
        for word in words:
            earlier = by_word[word]
            yield from ((index, other) for other in earlier[-_MOST_SHARING:] if other != index)
            earlier.append(index)
        if mention.definiteness in (DEFINITE, DEMONSTRATIVE) and not mention.pronoun:
            yield from ((index, other) for other in by_description[mention.head.lemma][-_MOST_FITTING:])
        if words:
            for noun in description.nouns:
                # One mention of each thing, so that a much-named one does not hide its rivals.
                fitting = by_description[noun]
                others = [
                    one for one in fitting[-_MOST_FITTING:] if facts.descriptions[one] is not description
                ]
                fitting[-_MOST_FITTING:] = [*others, index]
            yield from ((index, other) for noun in description.nouns for other in described.pop(noun, ()))
        elif facts.is_description[index] and facts.clusters[index].first is mention:
            described[mention.head.lemma] = [index]


def _from_lists(pairs: list[tuple[int, int]]) -> Pairs:
    anaphor, antecedent = np.array(pairs, np.int64).reshape(-1, 2).T
    return anaphor, antecedent
