"""From the probabilities of pairs to chains that agree with themselves."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from kbcoref.mentions.phrase import NAME, Phrase
from kbcoref.ranker.constraints import binding_matches, may_join
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features
from kbcoref.ranker.prediction import Prediction
from kbcoref.ranker.priors import Priors
from kbcoref.ranker.reasons import Reasons
from kbcoref.sieves.clusters import Cluster, Clustering
from kbcoref.sieves.context import Context

_NEGLIGIBLE = 0.004


@dataclass(slots=True)
class Choice:
    """A chain's likeliest member, and the summed probability of all its members."""

    antecedent: Phrase
    probability: float


def decode(
    facts: Facts,
    features: Features,
    prediction: Prediction,
    priors: Priors,
    reasons: Reasons,
    eagerness: float,
) -> Context:
    """What binds is merged first. Then each phrase in turn joins the likeliest chain that it may."""
    sifted, context = facts.context, copy(facts.context)
    context.clusters = clusters = Clustering(facts.phrases)
    for phrase in facts.phrases:
        if phrase.kind == NAME:
            clusters[phrase].entity = sifted.clusters[phrase].entity
    settled = set()
    for match in binding_matches(sifted, context):
        if clusters.may_merge(match.phrase, match.antecedent, despite_bans=match.overrules_bans):
            clusters.merge(match)
            if match.phrase.pronoun:
                settled.add(match.phrase)

    def standing(phrase: Phrase, choice: Choice) -> float:
        if match := reasons.support(clusters, phrase, choice.antecedent):
            return choice.probability * priors.of_match(facts, match)
        return choice.probability * priors.of_pair(
            facts, phrase, choice.antecedent, clusters[choice.antecedent]
        )

    for phrase, candidates in _likely_pairs(facts, features, prediction):
        if phrase in settled:
            continue
        new, choices = float(prediction.new[phrase.index]), _by_chain(clusters, candidates)
        own = choices.pop(clusters[phrase], None)
        # A phrase that is already in a chain would bring all of it along.
        to_beat = new / eagerness if own is None else max(new, own.probability) * priors.supported
        ranked = sorted(((standing(phrase, c), c) for c in choices.values()), key=itemgetter(0), reverse=True)
        for strength, best in ranked:
            if strength > to_beat and may_join(sifted, context, phrase, best.antecedent):
                second = next((c for _, c in ranked if c is not best and c.probability > new), None)
                runner_up = (second.antecedent, second.probability) if second else (None, new)
                clusters.merge(reasons.match(clusters, phrase, best.antecedent, best.probability, runner_up))
                break
    return context


def _likely_pairs(
    facts: Facts, features: Features, prediction: Prediction
) -> Iterator[tuple[Phrase, list[Choice]]]:
    """Each phrase that may have an antecedent, with its candidates from the likeliest down."""
    kept = np.flatnonzero((prediction.linked > _NEGLIGIBLE) & (prediction.new[features.anaphor] < 0.97))
    kept = kept[np.lexsort((-prediction.linked[kept], features.anaphor[kept]))]
    columns = (values[kept].tolist() for values in (features.anaphor, features.antecedent, prediction.linked))
    for anaphor, rows in groupby(zip(*columns, strict=True), key=itemgetter(0)):
        yield facts.phrases[anaphor], [Choice(facts.phrases[j], probability) for _, j, probability in rows]


def _by_chain(clusters: Clustering, candidates: list[Choice]) -> dict[Cluster, Choice]:
    chains: dict[Cluster, Choice] = {}
    for candidate in candidates:
        chain = chains.setdefault(clusters[candidate.antecedent], candidate)
        if chain is not candidate:
            chain.probability += candidate.probability
    return chains
