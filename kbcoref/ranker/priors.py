"""How far the network errs on each kind of link, as a factor on its probability.

Calibration fits the factors on documents that the network was not trained on, and the weights store them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter

import numpy as np

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.proposals import Ranking
from kbcoref.clusters.wording import modifiers, places_differ
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.mentions.candidate import NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.mentions.idioms import is_idiomatic_it
from kbcoref.mentions.pleonastic import is_weather_it
from kbcoref.mentions.roles import SUBJECT
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features
from kbcoref.ranker.prediction import Prediction

# By the kind of link. One that is left out, and having no antecedent, weigh 1.
Priors = Mapping[str, float]

# A link from a name or a noun that the sieves have made too.
SUPPORTED = "supported"

_NEGLIGIBLE = 0.004
_SURELY_NEW = 0.97
# A sieve's link is never counted as less likely than this.
_FLOOR = 0.02


def rankings(
    facts: Facts,
    features: Features,
    prediction: Prediction,
    priors: Priors,
    of_sieves: Mapping[CandidateMention, list[Match]],
) -> Iterator[Ranking]:
    """For each mention that may have an antecedent."""
    kept = np.flatnonzero(
        (prediction.linked > _NEGLIGIBLE) & (prediction.new[features.anaphor] < _SURELY_NEW)
    )
    columns = (values[kept].tolist() for values in (features.anaphor, features.antecedent, prediction.linked))
    for anaphor, rows in groupby(zip(*columns, strict=True), key=itemgetter(0)):
        mention = facts.mentions[anaphor]
        chances = {facts.mentions[antecedent]: chance for _, antecedent, chance in rows}
        for match in of_sieves.get(mention, ()):
            chances[match.antecedent] = max(chances.get(match.antecedent, 0), _FLOOR)
        weighed = [
            (antecedent, chance * priors.get(kind_of_link(facts, mention, antecedent), 1))
            for antecedent, chance in chances.items()
            if not (_is_no_mention(facts, mention) or _is_no_mention(facts, antecedent))
        ]
        yield Ranking(
            mention, sorted(weighed, key=itemgetter(1), reverse=True), float(prediction.new[anaphor])
        )


def _is_no_mention(facts: Facts, mention: CandidateMention) -> bool:
    """OntoGUM marks the "Space" of "Space Agency", and so the network has learned to. Nobody wants it."""
    if mention.excluded == "pleonastic":
        return is_weather_it(mention.head) or is_idiomatic_it(facts.context.parse.tokens, mention.head)
    return mention.excluded == "inside-name"


def kind_of_link(facts: Facts, mention: CandidateMention, antecedent: CandidateMention) -> str:
    i, j = mention.index, antecedent.index
    if facts.clusters[i] is facts.clusters[j]:
        if mention.kind != PRONOUN:
            return SUPPORTED
        is_parallel = (
            facts.roles[i] == facts.roles[j] == SUBJECT and mention.sentence - antecedent.sentence <= 1
        )
        return "subject_after_subject" if is_parallel else "supported_pronoun"
    if mention.excluded or antecedent.excluded:
        return "filtered"
    known = facts.clusters[j].attributes
    if mention.pronoun:
        is_other_person = antecedent.pronoun and antecedent.pronoun.person != mention.pronoun.person
        if is_other_person and mention.voice == antecedent.voice:
            return "contrast"
        if mention.pronoun.base not in ("he", "she"):
            return "other_pronoun"
        is_other = (
            known.gender and mention.gender and known.gender.values == {MALE, FEMALE} - {mention.gender.value}
        )
        return "other_gender" if is_other else "he_or_she"
    other = known.representative if antecedent.kind == PRONOUN else antecedent
    return "related" if other.kind == PRONOUN else _kind_of_nominals(facts, mention, other)


def _kind_of_nominals(facts: Facts, mention: CandidateMention, other: CandidateMention) -> str:
    i, j = mention.index, other.index
    is_its_owner = facts.owner[i] == facts.cluster[j]
    if is_its_owner or (facts.lemma[i] == facts.lemma[j] and _contrast(facts, mention, other)):
        return "contrast"
    if mention.kind == other.kind == NAME:
        return "other_name"
    describes = any(facts.lemmas[a] in facts.descriptions[b].nouns for a, b in ((i, j), (j, i)))
    if describes or facts.lemma[i] == facts.lemma[j]:
        return "related"
    return "unrelated" if mention.kind == other.kind else "other_name"


def _contrast(facts: Facts, mention: CandidateMention, other: CandidateMention) -> bool:
    """ "The old rules" and "the new rules", "northern Italy" and "Italy", "Apollo 11" and "Apollo 12"."""
    parse = facts.context.parse
    ours, theirs = modifiers(parse, mention), modifiers(parse, other)
    our_number, their_number = facts.number_bits[mention.index], facts.number_bits[other.index]
    is_counted_apart = our_number and their_number and not our_number & their_number
    is_described_apart = ours and theirs and ours.isdisjoint(theirs) and mention.kind == NOUN
    has_owner = facts.owner[mention.index] or facts.owner[other.index]
    return bool(is_counted_apart or (is_described_apart and not has_owner) or places_differ(ours, theirs))
