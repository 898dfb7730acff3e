"""Stanford's pronoun sieve (Lee et al. 2011): the first candidate in Hobbs order that agrees."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from kbcoref.clusters.clustering import Match
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.pronouns.search import MAX_CANDIDATES, Search, passed_over, quote

SENTENCES_BACK = 3


def stanford(search: Search) -> Iterator[Match]:
    for pronoun in search.pronouns:
        if match := search.bind_reflexive(pronoun) or _first_that_agrees(search, pronoun):
            yield match


def _first_that_agrees(search: Search, pronoun: CandidateMention) -> Match | None:
    rejected = []
    for candidate in islice(search.context.antecedents(pronoun, SENTENCES_BACK), MAX_CANDIDATES):
        if reason := search.obstacle(pronoun, candidate):
            rejected.append((candidate, reason))
            continue
        reasoning = [*passed_over(rejected), f"{quote(candidate)} is the first candidate that agrees"]
        where = "same-sentence" if candidate.sentence == pronoun.sentence else "earlier-sentence"
        return search.match(pronoun, candidate, f"stanford-{where}", "stanford", reasoning)
    return None
