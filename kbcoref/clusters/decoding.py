"""The one step that makes the chains, from all that was proposed."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from operator import attrgetter

from kbcoref.clusters.agreement import genders_clash, is_third_person_pronoun
from kbcoref.clusters.binding import coarguments_before
from kbcoref.clusters.clustering import Cluster, Clustering, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.entities import only_describes
from kbcoref.clusters.people import hold_two_people
from kbcoref.clusters.proposals import Choice, Explain, Proposals, Ranking
from kbcoref.mentions.candidate import NAME, CandidateMention


def decide(sieved: Context, proposers: Sequence[Proposals]) -> Context:
    """The proposers come in their order of trust. `sieved` holds the sieves' working copy."""
    decoder = _Decoder(sieved, proposers)
    for proposals in proposers:
        decoder.hear(proposals)
    decided = copy(sieved)
    decided.clusters = decoder.clusters
    return decided


class _Decoder:
    def __init__(self, sieved: Context, proposers: Sequence[Proposals]) -> None:
        self._sieved, self.clusters = sieved, Clustering(sieved.candidates)
        self._settled: set[CandidateMention] = set()
        self._forbidding = [proposals.forbids for proposals in proposers if proposals.forbids]
        for mention in sieved.candidates:
            if (mention.kind == NAME or mention.name_group) and not only_describes(
                mention, sieved.clusters[mention]
            ):
                self.clusters[mention].entity = sieved.clusters[mention].entity
        for proposals in proposers:
            for mention, entity in proposals.identities.items():
                self.clusters[mention].marks, self.clusters[mention].entity = None, entity
            for mention, question, answer in proposals.sides:
                self.clusters[mention].take_side(question, answer)

    def hear(self, proposals: Proposals) -> None:
        for ban in proposals.bans:
            if self._settled.isdisjoint(ban[:2]):
                self.clusters.keep_apart(*ban)
        for match in proposals.links:
            if self._accepts(match):
                self.clusters.merge(match)
                if match.is_final:
                    self._settled.add(match.mention)
        for ranking in proposals.rankings:
            may_link = sum(probability for _, probability in ranking.antecedents) > ranking.new
            if may_link and ranking.mention not in self._settled:
                self._choose(ranking, proposals.explain)

    def _accepts(self, match: Match) -> bool:
        mention, antecedent = match.mention, match.antecedent
        if mention in self._settled or not self.clusters.may_merge(mention, antecedent, match.overrules_bans):
            return False
        return match.knows_the_cast or not (
            self._is_forbidden(mention, antecedent) or self._are_two(mention, antecedent)
        )

    def _choose(self, ranking: Ranking, explain: Explain) -> None:
        """The mention joins the likeliest chain that it may. A chain is as likely as its members together."""
        mention, clusters = ranking.mention, self.clusters
        chains: dict[Cluster, Choice] = {}
        for antecedent, probability in ranking.antecedents:
            if not self._is_forbidden(mention, antecedent):
                best, total = chains.get(clusters[antecedent], (antecedent, 0))
                chains[clusters[antecedent]] = Choice(best, total + probability)
        own = chains.pop(clusters[mention], Choice(None, 0))
        if chains and is_third_person_pronoun(mention):
            for other in coarguments_before(mention, self._sieved.candidates):
                chains.pop(clusters[other], None)
        allowed = [
            one for one in chains.values() if one.antecedent and self._may_join(mention, one.antecedent)
        ]
        choices = [Choice(None, ranking.new), *allowed]
        choices.sort(key=attrgetter("probability"), reverse=True)
        chosen, probability = choices[0]
        # A mention that is already in a chain would bring all of it along.
        if chosen and probability > own.probability:
            # What was ruled out takes no share of the confidence.
            total = own.probability + sum(choice.probability for choice in choices)
            second = Choice(choices[1].antecedent, choices[1].probability / total)
            clusters.merge(explain(clusters, mention, chosen, probability / total, second))

    def _may_join(self, mention: CandidateMention, antecedent: CandidateMention) -> bool:
        return (
            self.clusters.may_merge(mention, antecedent)
            and not genders_clash(self.clusters[mention], self.clusters[antecedent])
            and not self._are_two(mention, antecedent)
        )

    def _is_forbidden(self, mention: CandidateMention, antecedent: CandidateMention) -> bool:
        return any(forbids(mention, antecedent) for forbids in self._forbidding)

    def _are_two(self, mention: CandidateMention, antecedent: CandidateMention) -> bool:
        """The names of two people meet only where the sieves have compared them."""
        one, other = self.clusters[mention], self.clusters[antecedent]
        if not (one.attributes.names and other.attributes.names):
            return False
        sieved = self._sieved.clusters
        are_compared = sieved[one.attributes.representative] is sieved[other.attributes.representative]
        return not are_compared and hold_two_people(one, other, self._sieved.knowledge)
