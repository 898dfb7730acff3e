"""From the probabilities of pairs to chains that agree with themselves."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from kbcoref.clusters.clustering import Cluster, Clustering, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.entities import entity_of
from kbcoref.english.entity_types import NATIONALITY, PERSON
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.ranker.constraints import disjoint_from, may_join
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features
from kbcoref.ranker.prediction import Prediction
from kbcoref.ranker.priors import Priors
from kbcoref.ranker.reasons import Reasons

_NEGLIGIBLE = 0.004
_LIKELY = 0.1


@dataclass(slots=True)
class Choice:
    """A chain's likeliest member, and the summed probability of all its members."""

    antecedent: CandidateMention
    probability: float


class Decoder:
    """What binds is merged first. Then each mention in turn joins the likeliest chain that it may."""

    def __init__(self, facts: Facts, priors: Priors, reasons: Reasons, eagerness: float) -> None:
        self._facts, self._priors, self._reasons, self._eagerness = facts, priors, reasons, eagerness
        self._sieved, self._ranked = facts.context, copy(facts.context)
        self._clusters = self._ranked.clusters = facts.context.new_clustering()
        self._corrected = facts.context.corrected_mentions
        # For a corrected pronoun, the antecedents that the network found likely.
        self._overruled: dict[CandidateMention, list[CandidateMention]] = {}

    def decode(self, features: Features, prediction: Prediction) -> Context:
        settled = self._bind()
        for mention, candidates in _likely_pairs(self._facts, features, prediction):
            if mention.pronoun and mention in self._corrected:
                self._overruled[mention] = [c.antecedent for c in candidates if c.probability >= _LIKELY]
            if mention not in settled:
                self._link(mention, candidates, float(prediction.new[mention.index]))
        return self._ranked

    def _bind(self) -> set[CandidateMention]:
        """Gives the pronouns that need look no further."""
        clusters = self._clusters
        for mention in self._facts.mentions:
            if mention.kind == NAME and not _only_describes(mention, self._sieved.clusters[mention]):
                clusters[mention].entity = self._sieved.clusters[mention].entity
        verdicts = self._facts.verdicts
        settled = self._merge(verdicts.sure_speakers)
        for ban in verdicts.bans:
            clusters.keep_apart(*ban)
        return settled | self._merge(verdicts.sure_links)

    def _merge(self, matches: list[Match]) -> set[CandidateMention]:
        clusters, pronouns = self._clusters, set()
        for match in matches:
            if clusters.may_merge(match.mention, match.antecedent, despite_bans=match.overrules_bans):
                clusters.merge(self._reasons.with_evidence(clusters, match))
                if match.mention.pronoun:
                    pronouns.add(match.mention)
        return pronouns

    def _link(self, mention: CandidateMention, candidates: list[Choice], new: float) -> None:
        proposed = [Choice(match.antecedent, 0) for match in self._reasons.sieve_matches(mention)]
        if mention.pronoun and self._overruled:
            self._follow_corrections(mention, candidates)
        choices = _by_chain(self._clusters, candidates + proposed)
        own = choices.pop(self._clusters[mention], None)
        barred = {self._clusters[other] for other in disjoint_from(self._sieved, mention)}
        allowed = [
            choice
            for chain, choice in choices.items()
            if chain not in barred and may_join(self._sieved, self._ranked, mention, choice.antecedent)
        ]
        if not allowed:
            return
        strength, best = max(((self._strength(mention, c), c) for c in allowed), key=itemgetter(0))
        # A mention that is already in a chain would bring all of it along.
        to_beat = new / self._eagerness if own is None else max(new, own.probability) * self._priors.supported
        if strength <= to_beat:
            return
        # What was ruled out takes no share of the confidence.
        total = 1 - sum(c.probability for c in choices.values()) + sum(c.probability for c in allowed)
        rivals = [(c.antecedent, c.probability) for c in allowed if c is not best]
        second, share = max([(None, new), *rivals], key=itemgetter(1))
        self._clusters.merge(
            self._reasons.match(
                self._clusters, mention, best.antecedent, best.probability / total, (second, share / total)
            )
        )

    def _follow_corrections(self, pronoun: CandidateMention, candidates: list[Choice]) -> None:
        """What spoke for a corrected pronoun's other choices speaks for its chain, in later pronouns."""
        for moved in (choice for choice in candidates if choice.antecedent in self._overruled):
            earlier = moved.antecedent
            if earlier.gender != pronoun.gender or moved.probability < _LIKELY:
                continue
            old = {self._clusters[antecedent] for antecedent in self._overruled[earlier]}
            for choice in candidates:
                if choice.antecedent.index < earlier.index and self._clusters[choice.antecedent] in old:
                    moved.probability, choice.probability = moved.probability + choice.probability, 0
        candidates.sort(key=lambda choice: -choice.probability)

    def _strength(self, mention: CandidateMention, choice: Choice) -> float:
        if match := self._reasons.support(self._clusters, mention, choice.antecedent):
            return self._priors.weigh_match(self._facts, match, choice.probability)
        chain = self._clusters[choice.antecedent]
        return choice.probability * self._priors.of_pair(self._facts, mention, choice.antecedent, chain)


def _only_describes(mention: CandidateMention, sieved: Cluster) -> bool:
    """ "The Dane" is no name of the person whom the sieves took it for."""
    if not (sieved.entity and mention.name_group and mention.name_group.label == NATIONALITY):
        return False
    linked = entity_of(sieved)
    return linked is not None and linked.kind == PERSON


def _likely_pairs(
    facts: Facts, features: Features, prediction: Prediction
) -> Iterator[tuple[CandidateMention, list[Choice]]]:
    """Each mention that may have an antecedent, with its candidates from the likeliest down."""
    kept = np.flatnonzero((prediction.linked > _NEGLIGIBLE) & (prediction.new[features.anaphor] < 0.97))
    kept = kept[np.lexsort((-prediction.linked[kept], features.anaphor[kept]))]
    columns = (values[kept].tolist() for values in (features.anaphor, features.antecedent, prediction.linked))
    for anaphor, rows in groupby(zip(*columns, strict=True), key=itemgetter(0)):
        yield facts.mentions[anaphor], [Choice(facts.mentions[j], probability) for _, j, probability in rows]


def _by_chain(clusters: Clustering, candidates: list[Choice]) -> dict[Cluster, Choice]:
    chains: dict[Cluster, Choice] = {}
    for candidate in candidates:
        chain = chains.setdefault(clusters[candidate.antecedent], candidate)
        if chain is not candidate:
            chain.probability += candidate.probability
    return chains
