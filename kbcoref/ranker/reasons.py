"""Say why the ranker made a link: the sieve that agrees with it, or else the facts that it saw."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from kbcoref.clusters.agreement import deciding_facts
from kbcoref.clusters.calibration import Calibration, chance, log_odds
from kbcoref.clusters.clustering import NEXT_BEST, Cluster, Clustering, Match
from kbcoref.clusters.proposals import Choice
from kbcoref.clusters.scheme import is_hidden
from kbcoref.document import Evidence
from kbcoref.knowledge.entities import with_article
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.roles import OTHER
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.relevance import Relevance

RANKER = "ranker"

_PRONOUN_KINDS = {"he": "he or she", "she": "he or she", "it": "it", "they": "they", "this": "this"}
# Among fewer, the choice is easier than the network thinks.
_MANY_MENTIONS = 20
_AGREEMENT = ("number", "gender", "animacy", "person")


class Reasons:
    def __init__(self, facts: Facts, relevance: Relevance, calibration: Calibration) -> None:
        self._facts, self._relevance, self._calibration = facts, relevance, calibration
        # The sieves' links from each mention to earlier ones.
        self.of_sieves: dict[CandidateMention, list[Match]] = {}
        for match, _ in facts.verdicts.links:
            if match.mention.index < match.antecedent.index:
                match = replace(match, mention=match.antecedent, antecedent=match.mention)
            if not is_hidden(match):
                self.of_sieves.setdefault(match.mention, []).append(match)

    def match(
        self,
        clusters: Clustering,
        mention: CandidateMention,
        antecedent: CandidateMention,
        probability: float,
        runner_up: Choice,
    ) -> Match:
        proposed = self.of_sieves.get(mention, ())
        found = next(
            (match for match in proposed if clusters[match.antecedent] is clusters[antecedent]), None
        )
        signs = _signs(mention, antecedent, probability, runner_up)
        signs |= {"a sieve agrees": 1, "odds of that sieve": log_odds(found.confidence)} if found else {}
        confidence = chance(self._calibration.links, signs)
        # Calibration may raise the winner, and the two cannot both be right.
        runner_up = Choice(runner_up.antecedent, round(min(runner_up.probability, 1 - confidence), 3))
        if found:
            # The ranker's runner-up stands in for the sieve's.
            evidence = tuple(fact for fact in found.evidence if not fact.fact.startswith(NEXT_BEST))
            match = self.with_evidence(clusters, replace(found, evidence=evidence))
        else:
            evidence = tuple(self._evidence(clusters, mention, antecedent))
            if self._facts.cluster[mention.index] == self._facts.cluster[antecedent.index]:
                evidence += (Evidence("text", "the sieves put both in one chain"),)
            match = Match(mention, antecedent, mention.kind, evidence, RANKER)
        evidence = self._with_telling_fact(match, clusters[antecedent])
        return replace(match, evidence=evidence, confidence=confidence, runner_up=runner_up, signs=signs)

    def _with_telling_fact(self, match: Match, chain: Cluster) -> tuple[Evidence, ...]:
        fact = self._relevance.evidence(match.mention, chain.attributes.representative)
        if fact is None or any(fact.fact.startswith(said.fact) for said in match.evidence):
            return match.evidence
        return fact, *match.evidence

    def with_evidence(self, clusters: Clustering, match: Match) -> Match:
        """Some rules state no facts, since their names say it all."""
        if match.evidence or match.antecedent.index > match.mention.index:
            return match
        return replace(match, evidence=tuple(self._evidence(clusters, match.mention, match.antecedent)))

    def _evidence(
        self, clusters: Clustering, mention: CandidateMention, antecedent: CandidateMention
    ) -> Iterator[Evidence]:
        facts, i, j = self._facts, mention.index, antecedent.index
        if mention.pronoun:
            yield from deciding_facts(mention, clusters[antecedent], ())
            agreeing = [name for name in _AGREEMENT if facts.own[name][i] & facts.pooled[name][j]]
            if agreeing:
                yield Evidence("grammar", f"they agree in {', '.join(agreeing)}")
        elif facts.lemma[i] == facts.lemma[j]:
            yield Evidence("text", f'both are headed by "{mention.head.text}"')
        elif shared := [word for word in mention.name.split() if word.lower() in facts.name_words[j]]:
            yield Evidence("text", f'both names have "{" ".join(shared)}"')
        else:
            for noun, named in ((i, j), (j, i)):
                if facts.lemmas[noun] in facts.descriptions[named].nouns:
                    yield from facts.descriptions[named].evidence(facts.lemmas[noun])
        role = facts.roles[j] if facts.roles[j] != OTHER else "phrase"
        yield Evidence("text", f"the antecedent is {with_article(role)} {_where(mention, antecedent)}")


def _signs(
    mention: CandidateMention,
    antecedent: CandidateMention,
    probability: float,
    runner_up: Choice,
) -> dict[str, float]:
    kind = _PRONOUN_KINDS.get(mention.pronoun.base, "other pronoun") if mention.pronoun else mention.kind
    odds = log_odds(probability)
    return {
        "odds": odds,
        kind: 1,
        f"odds of {kind}": odds,
        "rival": runner_up.probability if runner_up.antecedent else 0,
        "mentions before": math.log1p(min(mention.index, _MANY_MENTIONS)),
        "sentences back": math.log1p(abs(mention.sentence - antecedent.sentence)),
    }


def _where(mention: CandidateMention, antecedent: CandidateMention) -> str:
    back = mention.sentence - antecedent.sentence
    return (
        f"{back} sentences back" if back > 1 else "of the sentence before" if back else "of the same sentence"
    )
