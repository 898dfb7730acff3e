"""What the network is told of each phrase on its own."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from kbcoref.mentions.phrase import FEMALE, MALE, Phrase, Trait
from kbcoref.parsing import deps
from kbcoref.ranker.columns import bucketed
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.vocabulary import Vocabulary
from kbcoref.sieves.profile import Pool

_EITHER_GENDER = {"he": "he or she", "she": "he or she", MALE: "either", FEMALE: "either"}
_COUNTS = (1, 2, 3, 5, 10)
# Repetitions are counted within this many phrases, so that a book looks like the articles of training.
_NEARBY = 400


def describe_phrases(facts: Facts, vocabulary: Vocabulary) -> np.ndarray:
    phrases, context = facts.phrases, facts.context
    rule_in, rule_out = [""] * len(phrases), [""] * len(phrases)
    for match in context.clusters.matches:
        rule_in[match.phrase.index] = f"{match.sieve} {match.rule}"
        rule_out[match.antecedent.index] = match.sieve
    sentence_first = np.array([sentence.first for sentence in context.parse.sentences])[facts.sentence]
    kinds = [phrase.kind for phrase in phrases]
    columns: dict[str, Iterable[str]] = {
        "form": [_form(phrase) for phrase in phrases],
        "filter": [f"{phrase.excluded} {phrase.kind}" for phrase in phrases],
        "role": facts.roles,
        "follower": [_follower(phrase) for phrase in phrases],
        "setting": facts.settings,
        "number": [_trait(phrase.number) for phrase in phrases],
        "gender": [_trait(phrase.gender) for phrase in phrases],
        "animacy": [_trait(phrase.animacy) for phrase in phrases],
        "type": [_trait(phrase.entity_type) for phrase in phrases],
        "chain gender": [_pool(profile.gender if profile else None) for profile in facts.profiles],
        "chain type": [_pool(profile.entity_type if profile else None) for profile in facts.profiles],
        "chain kind": [profile.representative.kind if profile else "" for profile in facts.profiles],
        "linked by": rule_in,
        "antecedent for": rule_out,
        "known": _strings(facts.entity != 0),
        "salience": _strings(facts.salience),
        "chain salience": _strings(bucketed(_chain_salience(facts), 1, 50, 100, 200, 400)[0]),
        "length": _strings(bucketed(facts.last - facts.first, 1, 2, 3, 5, 8, 15)[0]),
        "place in sentence": _strings(bucketed(facts.first - sentence_first, 1, 3, 8, 20)[0]),
        "place in text": _strings(bucketed(np.arange(len(phrases)), 1, 4, 16, 64)[0]),
        "opens text": _strings(facts.cluster <= 2),
    }
    for name, keys in {"chain": facts.cluster, "head": facts.lemma, "text": facts.text}.items():
        for side, counts in zip(("before", "after"), _repetitions(keys), strict=True):
            buckets = _strings(bucketed(counts, *_COUNTS)[0])
            columns[f"{name} {side}"] = map(str.__add__, kinds, buckets)
    return vocabulary.table(columns)


def _strings(values: np.ndarray) -> Iterable[str]:
    return map(str, values.tolist())


def _blind(value: str) -> str:
    """Pairs say whether genders agree. Which gender a phrase has must make no difference."""
    return _EITHER_GENDER.get(value, value)


def _form(phrase: Phrase) -> str:
    if phrase.pronoun:
        return f"{_blind(phrase.pronoun.base)} {phrase.pronoun.possessive} {phrase.pronoun.reflexive}"
    kind = "coordination" if phrase.members else "titled" if phrase.title else phrase.kind
    return f"{kind} {phrase.definiteness} {phrase.collective} {phrase.person_name is not None}"


def _follower(phrase: Phrase) -> str:
    """What first modifies the head from the right: "the top of the hill" seldom needs an antecedent."""
    for child in phrase.head.children:
        if child.index > phrase.head.index and child.dep != deps.PUNCTUATION:
            return "of" if child.lower == "of" else child.dep
    return ""


def _trait(trait: Trait | None) -> str:
    return f"{_blind(trait.value)} {trait.rank}" if trait else ""


def _pool(pool: Pool | None) -> str:
    return "" if pool is None else _blind(next(iter(pool.values))) if len(pool.values) == 1 else "mixed"


def _repetitions(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many phrases nearby have the same key, before and after."""
    places = keys.astype(np.int64) * (len(keys) + 2 * _NEARBY) + np.arange(len(keys))
    ordered = np.sort(places)
    earliest, own, latest = (np.searchsorted(ordered, places + shift) for shift in (-_NEARBY, 0, _NEARBY))
    return own - earliest, latest - own - 1


def _chain_salience(facts: Facts) -> np.ndarray:
    """What the earlier members of each phrase's chain add to its salience, halved by the sentence."""
    latest: dict[int, tuple[int, float]] = {}
    inherited = []
    for cluster, sentence, own in zip(
        facts.cluster.tolist(), facts.sentence.tolist(), facts.salience.tolist(), strict=True
    ):
        then, weight = latest.get(cluster, (sentence, 0.0))
        weight *= 0.5 ** (sentence - then)
        inherited.append(weight)
        latest[cluster] = sentence, weight + own
    return np.array(inherited)
