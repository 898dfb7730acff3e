"""What the network is told of each pair. Throughout, `i` is the anaphor and `j` the earlier mention."""

from __future__ import annotations

import numpy as np

from kbcoref.clusters.binding import BOUND, FORBIDDEN, FREE, binding
from kbcoref.clusters.describing import Description
from kbcoref.clusters.verdicts import FAMILIES, STRONGEST
from kbcoref.ranker.columns import COMPARISON, FLAG, Codes, Columns, Layout, compared
from kbcoref.ranker.descriptions import DESCRIPTION_COLUMNS, describe_fits
from kbcoref.ranker.facts import ATTRIBUTES, Facts
from kbcoref.ranker.relevance import HEAD_COLUMNS, RELEVANCE_COLUMNS, Relevance
from kbcoref.ranker.words import Words

_BINDINGS = {FREE: 0, FORBIDDEN: 1, BOUND: 2}
_COSINES_AT_ONCE = 4096

_SHARE = ("not compared", "all", "some", "none")
_OVERLAP = ("none", "its start", "a later part", "all and more", "first word", "a later word")
_FIT = ("not compared", "noun", "noun's hypernym", "no noun", "name", "name's hypernym", "no name")
SPACY_COLUMNS: Layout = {"cosine of heads": (0.2, 0.35, 0.5, 0.65, 0.8)}
# A network lists those that it reads.
PAIR_COLUMNS: Layout = {
    "mentions between": (2, 3, 4, 6, 8, 12, 18, 32, 64, 160),
    "sentences between": (1, 2, 3, 4, 6, 12),
    "words between": (1, 2, 3, 5, 9, 17),
    "paragraphs between": (1, 2),
    "chain mate between": FLAG,
    "same head between": FLAG,
    "same noun": FLAG,
    "same pronoun": FLAG,
    "same head word": FLAG,
    "same text": FLAG,
    "anaphor's premodifiers in other": _SHARE,
    "antecedent's premodifiers in other": _SHARE,
    "anaphor's postmodifiers in other": _SHARE,
    "antecedent's postmodifiers in other": _SHARE,
    "shared premodifier": FLAG,
    "anaphor's head in other": FLAG,
    "anaphor's words in other": FLAG,
    "antecedent's head in other": FLAG,
    "antecedent's words in other": FLAG,
    "numbers": COMPARISON,
    "owners": COMPARISON,
    "one is a coordination": FLAG,
    "names": COMPARISON,
    "same surname": FLAG,
    "given names": COMPARISON,
    "titles": COMPARISON,
    "acronym": FLAG,
    "name overlap": _OVERLAP,
    "nested": FLAG,
    "same role": FLAG,
    "same governor": FLAG,
    "same governing lemma": FLAG,
    "same verb": FLAG,
    "same verb lemma": FLAG,
    "same outer verb": FLAG,
    "anaphor governed by other": FLAG,
    "anaphor's subject is other": FLAG,
    "anaphor under other's verb": FLAG,
    "anaphor under other's governor": FLAG,
    "antecedent governed by other": FLAG,
    "antecedent's subject is other": FLAG,
    "antecedent under other's verb": FLAG,
    "antecedent under other's governor": FLAG,
    "same subject": FLAG,
    "binding": tuple(_BINDINGS),
    "number of antecedent": COMPARISON,
    "number of chain": COMPARISON,
    "gender of antecedent": COMPARISON,
    "gender of chain": COMPARISON,
    "animacy of antecedent": COMPARISON,
    "animacy of chain": COMPARISON,
    "person of antecedent": COMPARISON,
    "person of chain": COMPARISON,
    "entity_type of antecedent": COMPARISON,
    "entity_type of chain": COMPARISON,
    "nearer agreeing": (1, 2, 3, 5, 8),
    "nearer agreeing subjects": (1, 2, 3, 5, 8),
    "other voice": FLAG,
    "other utterance": FLAG,
    "anaphor said to other": FLAG,
    "antecedent said to other": FLAG,
    "addressees": COMPARISON,
    "anaphor spoken by other": FLAG,
    "anaphor's voice named by other": FLAG,
    "anaphor's hearer named by other": FLAG,
    "anaphor's speech calls other": FLAG,
    "antecedent spoken by other": FLAG,
    "antecedent's voice named by other": FLAG,
    "antecedent's hearer named by other": FLAG,
    "antecedent's speech calls other": FLAG,
    "one chain": FLAG,
    "linked directly": FLAG,
    "family of ground": ("none", *FAMILIES),
    "strength of ground": tuple(map(str, range(STRONGEST + 1))),
    "linked elsewhere": FLAG,
    "entities": COMPARISON,
    "anaphor describes other": _FIT,
    "antecedent describes other": _FIT,
    **SPACY_COLUMNS,
    **DESCRIPTION_COLUMNS,
    **RELEVANCE_COLUMNS,
    **HEAD_COLUMNS,
}


def describe_pairs(
    layout: Layout, facts: Facts, relevance: Relevance, words: Words, i: np.ndarray, j: np.ndarray
) -> Codes:
    def columns() -> Columns:
        for group in (_distance, _wording, _names, _syntax, _agreement, _voices, _verdicts, _knowledge):
            yield from group(facts, i, j)
        if words.vectors is not None:
            yield "cosine of heads", _cosines(words.vectors, facts.head[i], facts.head[j])
        yield from describe_fits(facts, i, j)
        yield from relevance.columns(i, j)

    return Codes.of(layout, columns())


def _both_ways(i: np.ndarray, j: np.ndarray) -> tuple[tuple[str, np.ndarray, np.ndarray], ...]:
    return ("anaphor", i, j), ("antecedent", j, i)


def _distance(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    mentions_before = np.cumsum(f.is_mention)
    yield "mentions between", mentions_before[i] - mentions_before[j]
    yield "sentences between", f.sentence[i] - f.sentence[j]
    yield "words between", f.first[i] - f.last[j]
    yield "paragraphs between", f.paragraph[i] - f.paragraph[j]
    # Whether a later mention of the same chain, or with the same head, stands between the two.
    yield "chain mate between", _next_with(f.cluster)[j] < i
    yield "same head between", _next_with(f.lemma)[j] < i


def _wording(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    same_head = f.lemma[i] == f.lemma[j]
    nominal = ~(f.is_pronoun[i] | f.is_pronoun[j])
    yield "same noun", same_head & nominal
    yield "same pronoun", same_head & ~nominal
    yield "same head word", (f.word[i] == f.word[j]) & nominal
    yield "same text", (f.text[i] == f.text[j]) & nominal
    whole = f.bits_before | f.head_bit | f.bits_after
    for place, own in (("premodifiers", f.bits_before), ("postmodifiers", f.bits_after)):
        for side, one, other in _both_ways(i, j):
            shared = own[one] & whole[other]
            yield (
                f"{side}'s {place} in other",
                (same_head & (own[one] != 0)) * (1 + (shared != own[one]) + (shared == 0)),
            )
    yield "shared premodifier", nominal & ~same_head & (f.bits_before[i] & f.bits_before[j] != 0)
    for side, one, other in _both_ways(i, j):
        yield f"{side}'s head in other", nominal & ~same_head & (f.head_bit[one] & whole[other] != 0)
        yield f"{side}'s words in other", nominal & (whole[one] != 0) & (whole[one] & ~whole[other] == 0)
    yield "numbers", compared(f.number_bits[i], f.number_bits[j])
    yield "owners", compared(f.owner[i], f.owner[j])
    yield "one is a coordination", f.is_coordination[i] != f.is_coordination[j]


def _names(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    yield "names", compared(f.name[i], f.name[j])
    same_surname = (f.surname[i] == f.surname[j]) & (f.surname[i] != 0)
    yield "same surname", same_surname
    yield "given names", compared(f.given_name[i] * same_surname, f.given_name[j])
    yield "titles", compared(f.title[i] * same_surname, f.title[j])
    yield (
        "acronym",
        ((f.initials[i] == f.acronym[j]) & (f.acronym[j] != 0))
        | ((f.initials[j] == f.acronym[i]) & (f.acronym[i] != 0)),
    )
    overlap = np.zeros(len(i), np.uint8)
    both = np.flatnonzero((f.name[i] != 0) & (f.name[j] != 0) & (f.name[i] != f.name[j]))
    overlap[both] = [
        _name_overlap(f.name_words[one], f.name_words[other])
        for one, other in zip(i[both].tolist(), j[both].tolist(), strict=True)
    ]
    yield "name overlap", overlap


def _name_overlap(later: list[str], earlier: list[str]) -> int:
    shared = sum(word in earlier for word in later)
    if shared == 0:
        return 0
    if shared == len(later):
        return 1 if later[0] == earlier[0] else 2
    return 3 if shared == len(earlier) else 4 if later[0] == earlier[0] else 5


def _syntax(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    together = f.sentence[i] == f.sentence[j]
    yield "nested", f.last[i] <= f.last[j]
    yield "same role", f.role[i] == f.role[j]
    yield "same governor", f.governor[i] == f.governor[j]
    yield "same governing lemma", f.governor_lemma[i] == f.governor_lemma[j]
    yield "same verb", (f.verb[i] == f.verb[j]) & (f.verb[i] >= 0)
    yield "same verb lemma", (f.verb_lemma[i] == f.verb_lemma[j]) & (f.verb[i] != f.verb[j])
    yield "same outer verb", (f.outer_verb[i] == f.outer_verb[j]) & (f.outer_verb[i] >= 0)
    for side, one, other in _both_ways(i, j):
        yield f"{side} governed by other", f.governor[one] == f.head[other]
        yield f"{side}'s subject is other", f.subject[one] == f.head[other]
        yield f"{side} under other's verb", (f.outer_verb[one] == f.verb[other]) & (f.verb[other] >= 0)
        yield (
            f"{side} under other's governor",
            (f.governed_first[other] <= f.head[one]) & (f.head[one] <= f.governed_last[other]),
        )
    # "Ann met Eve and thanked her": the earlier mention has the same subject above it.
    yield "same subject", (f.subject[i] == f.subject[j]) & (f.subject[i] >= 0)
    bindings = np.zeros(len(i), np.uint8)
    tested = np.flatnonzero(together & (f.is_pronoun[i] | f.is_pronoun[j]) & f.is_mention[i])
    bindings[tested] = [
        _BINDINGS[binding(f.mentions[one], f.mentions[other])]
        for one, other in zip(i[tested].tolist(), j[tested].tolist(), strict=True)
    ]
    yield "binding", bindings


def _agreement(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    fits = f.is_mention[j].copy()
    for name in ATTRIBUTES:
        own, pooled = f.own[name], f.pooled[name]
        for whose, values in (("antecedent", own[j]), ("chain", pooled[j])):
            known = (own[i] != 0) & (values != 0)
            clashes = known & (own[i] & values == 0)
            yield f"{name} of {whose}", known.astype(np.uint8) + clashes
        if name != "entity_type":
            fits &= ~(clashes & (own[i] & own[j] == 0))
    # How many agreeing candidates are nearer, and how many of those are subjects.
    starts = np.searchsorted(i, i)
    for what, counted in (("agreeing", fits), ("agreeing subjects", fits & (f.salience[j] >= 300))):
        before = np.cumsum(counted) - counted
        yield f"nearer {what}", before - before[starts]


def _voices(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    yield "other voice", f.voice[i] != f.voice[j]
    yield "other utterance", f.utterance[i] != f.utterance[j]
    yield "anaphor said to other", f.addressee[i] == f.voice[j]
    yield "antecedent said to other", f.addressee[j] == f.voice[i]
    yield "addressees", compared(f.addressee[i], f.addressee[j])
    for side, one, other in _both_ways(i, j):
        yield f"{side} spoken by other", f.speaker[one] == f.cluster[other]
        yield f"{side}'s voice named by other", f.stands_for[other] == f.voice[one]
        yield (
            f"{side}'s hearer named by other",
            (f.stands_for[other] == f.addressee[one]) & (f.addressee[one] != 0),
        )
        yield f"{side}'s speech calls other", f.is_vocative[other] & (f.utterance[one] == f.utterance[other])


def _verdicts(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    """The sieves' word on the pair: one chain or two, and the ground that brought the anaphor to its own."""
    size = len(f.mentions)
    partner, family, strength = np.full(size, -1), np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    for match, ground in reversed(f.verdicts.links):
        earlier, later = sorted((match.mention.index, match.antecedent.index))
        partner[later], family[later] = earlier, 1 + FAMILIES.index(ground.family)
        strength[later] = ground.strength
    chained = f.cluster[i] == f.cluster[j]
    yield "one chain", chained
    yield "linked directly", partner[i] == j
    yield "family of ground", chained * family[i]
    yield "strength of ground", chained * strength[i]
    yield "linked elsewhere", ~chained & (partner[i] >= 0)


def _knowledge(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    yield "entities", compared(f.entity[i], f.entity[j])
    described = np.array([bool(description.nouns) for description in f.descriptions])
    differ = (f.lemma[i] != f.lemma[j]) & ~(f.is_pronoun[i] | f.is_pronoun[j])
    for side, noun, named in _both_ways(i, j):
        verdicts = np.zeros(len(i), np.uint8)
        tested = np.flatnonzero(differ & described[named] & ~f.is_name[noun] & f.is_mention[i])
        verdicts[tested] = [
            _fit(f.lemmas[one], f.descriptions[other])
            for one, other in zip(noun[tested].tolist(), named[tested].tolist(), strict=True)
        ]
        yield f"{side} describes other", verdicts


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


def _cosines(vectors: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    cosines = np.zeros(len(one), np.float32)
    for start in range(0, len(one), _COSINES_AT_ONCE):
        part = slice(start, start + _COSINES_AT_ONCE)
        a, b = (vectors[tokens[part]].astype(np.float32) for tokens in (one, other))
        cosines[part] = np.einsum("ij,ij->i", a, b)
    return cosines
