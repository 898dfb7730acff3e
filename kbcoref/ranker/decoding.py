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
from kbcoref.ranker.reasons import Reasons
from kbcoref.sieves.clusters import Cluster, Clustering
from kbcoref.sieves.context import Context

# A chain wins when its probability, times this, passes that of being new. Tuned on the dev sets.
EAGERNESS = 1.5
_NEGLIGIBLE = 0.004


@dataclass(slots=True)
class Choice:
    """A chain's likeliest member, and the summed probability of all its members."""

    antecedent: Phrase
    probability: float


def decode(
    facts: Facts, features: Features, prediction: Prediction, reasons: Reasons, eagerness: float = EAGERNESS
) -> Context:
    """What binds is merged first. Then each phrase in turn joins the likeliest chain that it may."""
    sifted, context = facts.context, copy(facts.context)
    context.clusters = clusters = Clustering(facts.phrases)
    for phrase in facts.phrases:
        if phrase.kind == NAME:
            clusters[phrase].entity = sifted.clusters[phrase].entity
    for match in binding_matches(sifted, context):
        if clusters.may_merge(match.phrase, match.antecedent):
            clusters.merge(match)
    for phrase, candidates in _likely_pairs(facts, features, prediction):
        new = float(prediction.new[phrase.index])
        choices = _by_chain(clusters, candidates)
        own = choices.pop(clusters[phrase], None)
        allowed = [choice for choice in choices.values() if may_join(context, phrase, choice.antecedent)]
        if not allowed:
            continue
        best, *others = sorted(allowed, key=lambda choice: -choice.probability)
        # A phrase that is already in a chain joins two chains by moving, which needs more than a lead.
        if best.probability * eagerness > new and (
            own is None or best.probability > max(0.5, own.probability)
        ):
            second = others[0] if others and others[0].probability > new else None
            runner_up = (second.antecedent, second.probability) if second else (None, new)
            clusters.merge(reasons.match(clusters, phrase, best.antecedent, best.probability, runner_up))
    return context


def _likely_pairs(
    facts: Facts, features: Features, prediction: Prediction
) -> Iterator[tuple[Phrase, list[Choice]]]:
    """Each phrase that may have an antecedent, with its candidates from the likeliest down."""
    kept = np.flatnonzero((prediction.linked > _NEGLIGIBLE) & (prediction.new[features.anaphor] < 0.97))
    kept = kept[np.lexsort((-prediction.linked[kept], features.anaphor[kept]))]
    rows = zip(
        *(values[kept].tolist() for values in (features.anaphor, features.antecedent, prediction.linked)),
        strict=True,
    )
    for anaphor, group in groupby(rows, key=itemgetter(0)):
        yield facts.phrases[anaphor], [Choice(facts.phrases[j], probability) for _, j, probability in group]


def _by_chain(clusters: Clustering, candidates: list[Choice]) -> dict[Cluster, Choice]:
    chains: dict[Cluster, Choice] = {}
    for candidate in candidates:
        chain = chains.setdefault(clusters[candidate.antecedent], candidate)
        if chain is not candidate:
            chain.probability += candidate.probability
    return chains
