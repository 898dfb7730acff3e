"""Say why the ranker made a link: the sieve that agrees with it, or else the facts that it saw."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kbcoref.clusters.agreement import deciding_facts
from kbcoref.clusters.clustering import NEXT_BEST, Clustering, Match
from kbcoref.clusters.scheme import is_hidden
from kbcoref.document import Evidence
from kbcoref.knowledge.entities import with_article
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.roles import OTHER
from kbcoref.ranker.facts import Facts

RANKER = "ranker"

_AGREEMENT = ("number", "gender", "animacy", "person")


class Reasons:
    def __init__(self, facts: Facts, calibration: tuple[float, float]) -> None:
        self._facts = facts
        self._calibration = calibration
        self._sieve_matches: defaultdict[CandidateMention, list[Match]] = defaultdict(list)
        for match, _ in facts.verdicts.links:
            if match.mention.index < match.antecedent.index:
                match = replace(match, mention=match.antecedent, antecedent=match.mention)
            if not is_hidden(match):
                self._sieve_matches[match.mention].append(match)

    def sieve_matches(self, mention: CandidateMention) -> Sequence[Match]:
        """The sieves' links from the mention to earlier ones."""
        return self._sieve_matches.get(mention, ())

    def support(
        self, clusters: Clustering, mention: CandidateMention, antecedent: CandidateMention
    ) -> Match | None:
        """A sieve's link from the mention back to the antecedent's chain."""
        matches = self.sieve_matches(mention)
        return next((match for match in matches if clusters[match.antecedent] is clusters[antecedent]), None)

    def match(
        self,
        clusters: Clustering,
        mention: CandidateMention,
        antecedent: CandidateMention,
        probability: float,
        runner_up: tuple[CandidateMention | None, float],
    ) -> Match:
        confidence = calibrated(probability, self._calibration)
        # Calibration may raise the winner, and the two cannot both be right.
        runner_up = runner_up[0], round(min(runner_up[1], 1 - confidence), 3)
        if found := self.support(clusters, mention, antecedent):
            # The ranker's runner-up stands in for the sieve's.
            evidence = tuple(fact for fact in found.evidence if not fact.fact.startswith(NEXT_BEST))
            supported = replace(found, evidence=evidence, confidence=confidence, runner_up=runner_up)
            return self.with_evidence(clusters, supported)
        evidence = tuple(self._evidence(clusters, mention, antecedent))
        if self._facts.cluster[mention.index] == self._facts.cluster[antecedent.index]:
            evidence += (Evidence("text", "the sieves put both in one chain"),)
        return Match(mention, antecedent, mention.kind, evidence, RANKER, confidence, runner_up)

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


def _where(mention: CandidateMention, antecedent: CandidateMention) -> str:
    back = mention.sentence - antecedent.sentence
    return (
        f"{back} sentences back" if back > 1 else "of the sentence before" if back else "of the same sentence"
    )


def calibrated(probability: float, calibration: tuple[float, float]) -> float:
    slope, intercept = calibration
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return round(1 / (1 + math.exp(-slope * math.log(probability / (1 - probability)) - intercept)), 3)
