"""What the network is told of each pair. Throughout, `i` is the anaphor and `j` the earlier mention."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kbcoref.clusters.binding import BOUND, FORBIDDEN, FREE, binding
from kbcoref.clusters.describing import Description
from kbcoref.options import SIEVE_NAMES
from kbcoref.ranker.columns import Codes, Column, bucketed, compared
from kbcoref.ranker.facts import ATTRIBUTES, Facts
from kbcoref.ranker.words import Words

Columns = Iterator[Column | np.ndarray]

_BINDINGS = {FREE: 0, FORBIDDEN: 1, BOUND: 2}
_COSINES_AT_ONCE = 4096


def describe_pairs(facts: Facts, words: Words, i: np.ndarray, j: np.ndarray) -> Codes:
    def columns() -> Columns:
        for group in (_distance, _wording, _names, _syntax, _agreement, _voices, _verdicts, _knowledge):
            yield from group(facts, i, j)
        yield bucketed(_cosines(words, facts.head[i], facts.head[j]), 0.2, 0.35, 0.5, 0.65, 0.8)

    return Codes.of(columns())


def _distance(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    mentions_before = np.cumsum(f.is_mention)
    yield bucketed(mentions_before[i] - mentions_before[j], 2, 3, 4, 6, 8, 12, 18, 32, 64, 160)
    yield bucketed(f.sentence[i] - f.sentence[j], 1, 2, 3, 4, 6, 12)
    yield bucketed(f.first[i] - f.last[j], 1, 2, 3, 5, 9, 17)
    yield bucketed(f.paragraph[i] - f.paragraph[j], 1, 2)
    # Whether a later mention of the same chain, or with the same head, stands between the two.
    yield _next_with(f.cluster)[j] < i
    yield _next_with(f.lemma)[j] < i


def _wording(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    same_head = f.lemma[i] == f.lemma[j]
    nominal = ~(f.is_pronoun[i] | f.is_pronoun[j])
    yield same_head & nominal
    yield same_head & ~nominal
    yield (f.word[i] == f.word[j]) & nominal
    yield (f.text[i] == f.text[j]) & nominal
    whole = f.bits_before | f.head_bit | f.bits_after
    for own in (f.bits_before, f.bits_after):
        for one, other in ((i, j), (j, i)):
            # 1 if the other holds all of these modifiers, 2 if some, 3 if none.
            shared = own[one] & whole[other]
            yield (same_head & (own[one] != 0)) * (1 + (shared != own[one]) + (shared == 0)), 4
    yield nominal & ~same_head & (f.bits_before[i] & f.bits_before[j] != 0)
    for one, other in ((i, j), (j, i)):
        yield nominal & ~same_head & (f.head_bit[one] & whole[other] != 0)
        yield nominal & (whole[one] != 0) & (whole[one] & ~whole[other] == 0)
    yield compared(f.number_bits[i], f.number_bits[j])
    yield compared(f.owner[i], f.owner[j])
    yield f.is_coordination[i] != f.is_coordination[j]


def _names(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    yield compared(f.name[i], f.name[j])
    same_surname = (f.surname[i] == f.surname[j]) & (f.surname[i] != 0)
    yield same_surname
    yield compared(f.given_name[i] * same_surname, f.given_name[j])
    yield compared(f.title[i] * same_surname, f.title[j])
    yield ((f.initials[i] == f.acronym[j]) & (f.acronym[j] != 0)) | (
        (f.initials[j] == f.acronym[i]) & (f.acronym[i] != 0)
    )
    overlap = np.zeros(len(i), np.uint8)
    both = np.flatnonzero((f.name[i] != 0) & (f.name[j] != 0) & (f.name[i] != f.name[j]))
    overlap[both] = [
        _name_overlap(f.name_words[one], f.name_words[other])
        for one, other in zip(i[both].tolist(), j[both].tolist(), strict=True)
    ]
    yield overlap, 6


def _name_overlap(later: list[str], earlier: list[str]) -> int:
    shared = sum(word in earlier for word in later)
    if shared == 0:
        return 0
    if shared == len(later):
        return 1 if later[0] == earlier[0] else 2
    return 3 if shared == len(earlier) else 4 if later[0] == earlier[0] else 5


def _syntax(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    together = f.sentence[i] == f.sentence[j]
    yield f.last[i] <= f.last[j]
    yield f.role[i] == f.role[j]
    yield f.governor[i] == f.governor[j]
    yield f.governor_lemma[i] == f.governor_lemma[j]
    yield (f.verb[i] == f.verb[j]) & (f.verb[i] >= 0)
    yield (f.verb_lemma[i] == f.verb_lemma[j]) & (f.verb[i] != f.verb[j])
    yield (f.outer_verb[i] == f.outer_verb[j]) & (f.outer_verb[i] >= 0)
    for one, other in ((i, j), (j, i)):
        yield f.governor[one] == f.head[other]
        yield f.subject[one] == f.head[other]
        yield (f.outer_verb[one] == f.verb[other]) & (f.verb[other] >= 0)
        yield (f.governed_first[other] <= f.head[one]) & (f.head[one] <= f.governed_last[other])
    # "Ann met Eve and thanked her": the earlier mention has the same subject above it.
    yield (f.subject[i] == f.subject[j]) & (f.subject[i] >= 0)
    bindings = np.zeros(len(i), np.uint8)
    tested = np.flatnonzero(together & (f.is_pronoun[i] | f.is_pronoun[j]) & f.is_mention[i])
    bindings[tested] = [
        _BINDINGS[binding(f.mentions[one], f.mentions[other])]
        for one, other in zip(i[tested].tolist(), j[tested].tolist(), strict=True)
    ]
    yield bindings, 3


def _agreement(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    fits = f.is_mention[j].copy()
    for name in ATTRIBUTES:
        own, pooled = f.own[name], f.pooled[name]
        for values in (own[j], pooled[j]):
            known = (own[i] != 0) & (values != 0)
            clashes = known & (own[i] & values == 0)
            yield known.astype(np.uint8) + clashes, 3
        if name != "entity_type":
            fits &= ~(clashes & (own[i] & own[j] == 0))
    # How many agreeing candidates are nearer, and how many of those are subjects.
    starts = np.searchsorted(i, i)
    for counted in (fits, fits & (f.salience[j] >= 300)):
        before = np.cumsum(counted) - counted
        yield bucketed(before - before[starts], 1, 2, 3, 5, 8)


def _voices(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    yield f.voice[i] != f.voice[j]
    yield f.utterance[i] != f.utterance[j]
    yield f.addressee[i] == f.voice[j]
    yield f.addressee[j] == f.voice[i]
    yield compared(f.addressee[i], f.addressee[j])
    for one, other in ((i, j), (j, i)):
        yield f.speaker[one] == f.cluster[other]
        yield f.stands_for[other] == f.voice[one]
        yield (f.stands_for[other] == f.addressee[one]) & (f.addressee[one] != 0)
        yield f.is_vocative[other] & (f.utterance[one] == f.utterance[other])


def _verdicts(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    """The sieves' word on the pair: one chain or two, and the rule that brought the anaphor to its own."""
    size = len(f.mentions)
    partner, sieve, confidence = np.full(size, -1), np.zeros(size, np.uint8), np.zeros(size)
    for match in reversed(f.context.clusters.matches):
        earlier, later = sorted((match.mention.index, match.antecedent.index))
        partner[later], sieve[later] = earlier, 1 + SIEVE_NAMES.index(match.sieve)
        confidence[later] = match.confidence
    chained = f.cluster[i] == f.cluster[j]
    yield chained
    yield partner[i] == j
    yield chained * sieve[i], 1 + len(SIEVE_NAMES)
    yield bucketed(chained * confidence[i], 0.3, 0.5, 0.65, 0.8, 0.9)
    yield ~chained & (partner[i] >= 0)


def _knowledge(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    yield compared(f.entity[i], f.entity[j])
    described = np.array([bool(description.nouns) for description in f.descriptions])
    differ = (f.lemma[i] != f.lemma[j]) & ~(f.is_pronoun[i] | f.is_pronoun[j])
    for noun, named in ((i, j), (j, i)):
        verdicts = np.zeros(len(i), np.uint8)
        tested = np.flatnonzero(differ & described[named] & ~f.is_name[noun] & f.is_mention[i])
        verdicts[tested] = [
            _fit(f.lemmas[one], f.descriptions[other])
            for one, other in zip(noun[tested].tolist(), named[tested].tolist(), strict=True)
        ]
        yield verdicts, 7


def _fit(noun: str, description: Description) -> int:
    """Whether the noun describes the thing outright, by a hypernym, or not at all; for nouns, then names."""
    fit = description.nouns.get(noun)
    return (3 if fit is None else 2 if fit.steps else 1) + 3 * description.is_name


def _next_with(keys: np.ndarray) -> np.ndarray:
    """The next mention that has the same key, or a number past the end."""
    order = np.argsort(keys, kind="stable")
    following = np.full(len(keys), len(keys))
    same = keys[order[1:]] == keys[order[:-1]]
    following[order[:-1][same]] = order[1:][same]
    return following


def _cosines(words: Words, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    cosines = np.zeros(len(one), np.float32)
    for start in range(0, len(one), _COSINES_AT_ONCE):
        part = slice(start, start + _COSINES_AT_ONCE)
        a, b = (words.vectors[words.vector_row[tokens[part]]] for tokens in (one, other))
        cosines[part] = np.einsum("ij,ij->i", a, b)
    return cosines
