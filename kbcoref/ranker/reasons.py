"""Say why the ranker made a link: the sieve that agrees with it, or else the facts that it saw."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kbcoref.document import Evidence
from kbcoref.knowledge.things import with_article
from kbcoref.mentions.phrase import Phrase
from kbcoref.pronouns.agreement import deciding_facts
from kbcoref.pronouns.roles import OTHER
from kbcoref.pronouns.salience import NEXT_BEST
from kbcoref.ranker.facts import Facts
from kbcoref.sieves.clusters import Clustering, Match
from kbcoref.sieves.scheme import is_hidden

RANKER = "ranker"

_AGREEMENT = ("number", "gender", "animacy", "person")


class Reasons:
    def __init__(self, facts: Facts, calibration: tuple[float, float]) -> None:
        self._facts = facts
        self._calibration = calibration
        self._sieve_matches: defaultdict[Phrase, list[Match]] = defaultdict(list)
        for match in facts.context.clusters.matches:
            if match.phrase.index < match.antecedent.index:
                match = replace(match, phrase=match.antecedent, antecedent=match.phrase)
            if not is_hidden(match):
                self._sieve_matches[match.phrase].append(match)

    def sieve_matches(self, phrase: Phrase) -> Sequence[Match]:
        """The sieves' links from the phrase to earlier ones."""
        return self._sieve_matches.get(phrase, ())

    def support(self, clusters: Clustering, phrase: Phrase, antecedent: Phrase) -> Match | None:
        """A sieve's link from the phrase back to the antecedent's chain."""
        matches = self.sieve_matches(phrase)
        return next((match for match in matches if clusters[match.antecedent] is clusters[antecedent]), None)

    def match(
        self,
        clusters: Clustering,
        phrase: Phrase,
        antecedent: Phrase,
        probability: float,
        runner_up: tuple[Phrase | None, float],
    ) -> Match:
        confidence = calibrated(probability, self._calibration)
        # Calibration may raise the winner, and the two cannot both be right.
        runner_up = runner_up[0], round(min(runner_up[1], 1 - confidence), 3)
        if found := self.support(clusters, phrase, antecedent):
            # The ranker's runner-up stands in for the sieve's.
            evidence = tuple(fact for fact in found.evidence if not fact.fact.startswith(NEXT_BEST))
            supported = replace(found, evidence=evidence, confidence=confidence, runner_up=runner_up)
            return self.with_evidence(clusters, supported)
        evidence = tuple(self._evidence(clusters, phrase, antecedent))
        if self._facts.cluster[phrase.index] == self._facts.cluster[antecedent.index]:
            evidence += (Evidence("text", "the sieves put both in one chain"),)
        return Match(phrase, antecedent, phrase.kind, evidence, RANKER, confidence, runner_up)

    def with_evidence(self, clusters: Clustering, match: Match) -> Match:
        """Some rules state no facts, since their names say it all."""
        if match.evidence or match.antecedent.index > match.phrase.index:
            return match
        return replace(match, evidence=tuple(self._evidence(clusters, match.phrase, match.antecedent)))

    def _evidence(self, clusters: Clustering, phrase: Phrase, antecedent: Phrase) -> Iterator[Evidence]:
        facts, i, j = self._facts, phrase.index, antecedent.index
        if phrase.pronoun:
            yield from deciding_facts(phrase, clusters[antecedent], ())
            agreeing = [name for name in _AGREEMENT if facts.own[name][i] & facts.pooled[name][j]]
            if agreeing:
                yield Evidence("grammar", f"they agree in {', '.join(agreeing)}")
        elif facts.lemma[i] == facts.lemma[j]:
            yield Evidence("text", f'both are headed by "{phrase.head.text}"')
        elif shared := [word for word in phrase.name.split() if word.lower() in facts.name_words[j]]:
            yield Evidence("text", f'both names have "{" ".join(shared)}"')
        else:
            for noun, thing in ((i, j), (j, i)):
                if facts.lemmas[noun] in facts.descriptions[thing].nouns:
                    yield from facts.descriptions[thing].evidence(facts.lemmas[noun])
        role = facts.roles[j] if facts.roles[j] != OTHER else "phrase"
        yield Evidence("text", f"the antecedent is {with_article(role)} {_where(phrase, antecedent)}")


def _where(phrase: Phrase, antecedent: Phrase) -> str:
    back = phrase.sentence - antecedent.sentence
    return (
        f"{back} sentences back" if back > 1 else "of the sentence before" if back else "of the same sentence"
    )


def calibrated(probability: float, calibration: tuple[float, float]) -> float:
    slope, intercept = calibration
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return round(1 / (1 + math.exp(-slope * math.log(probability / (1 - probability)) - intercept)), 3)
