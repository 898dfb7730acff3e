"""Lappin and Leass (1994): the heaviest equivalence class that the filters let through wins."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.mentions.candidate import PRONOUN, CandidateMention
from kbcoref.mentions.roles import OTHER, SALIENCE, role_of, salience_factors
from kbcoref.pronouns.search import Search, passed_over, quote

SENTENCES_BACK = 4
PARALLELISM = 35
CATAPHORA = -175
ROWS_SHOWN = 4


@dataclass(slots=True)
class Row:
    """An equivalence class in the table of salience, as one pronoun sees it."""

    # Its last mention before the pronoun, or else its first after.
    candidate: CandidateMention
    # (sentences back, factor): a factor counts once in each sentence.
    factors: set[tuple[int, str]] = field(default_factory=set)
    is_parallel: bool = False
    follows: bool = False

    @property
    def weight(self) -> int:
        halved = sum([SALIENCE[factor] >> back for back, factor in self.factors])
        return halved + PARALLELISM * self.is_parallel + CATAPHORA * self.follows

    def __str__(self) -> str:
        terms = []
        for back in sorted({back for back, _ in self.factors}):
            earned = ", ".join(f"{f} {SALIENCE[f] >> back}" for f in SALIENCE if (back, f) in self.factors)
            terms.append(f"{f'{back} back' if back else 'this sentence'}: {earned}")
        if self.is_parallel:
            terms.append(f"parallel role {PARALLELISM}")
        if self.follows:
            terms.append(f"cataphora {CATAPHORA}")
        return f"{quote(self.candidate)} weighs {self.weight} ({'; '.join(terms)})"


def lappin_leass(search: Search) -> Iterator[Match]:
    factors = cache(salience_factors)
    for pronoun in search.pronouns:
        if match := _resolve(search, pronoun, salience_table(search, pronoun, factors)):
            yield match


def salience_table(
    search: Search,
    pronoun: CandidateMention,
    factors: Callable[[CandidateMention], list[str]] = salience_factors,
) -> list[Row]:
    """The heaviest first, and of equals the nearest."""
    rows: dict[Cluster, Row] = {}
    later = [mention for mention in search.after(pronoun) if mention.kind != PRONOUN]
    for mention in search.before(pronoun, SENTENCES_BACK) + later:
        cluster = search.clusters[mention]
        row = rows.get(cluster) or rows.setdefault(cluster, Row(mention))
        back = pronoun.sentence - mention.sentence
        row.factors.update([(back, factor) for factor in factors(mention)])
    role = role_of(pronoun)
    for row in rows.values():
        row.is_parallel = role != OTHER and role_of(row.candidate) == role
        row.follows = row.candidate.index > pronoun.index
    return sorted(rows.values(), key=lambda row: (-row.weight, abs(row.candidate.index - pronoun.index)))


def _resolve(search: Search, pronoun: CandidateMention, table: list[Row]) -> Match | None:
    binders = {search.clusters[binder]: binder for binder in reversed(search.binders(pronoun))}
    for row in table:
        if binder := binders.get(search.clusters[row.candidate]):
            reasoning = [f"{quote(binder)} is the heaviest phrase that may bind the reflexive", str(row)]
            return search.match(pronoun, binder, "lappin-leass-reflexive", "lappin-leass", reasoning)
    rejected = []
    for rank, row in enumerate(table):
        if reason := search.obstacle(pronoun, row.candidate):
            rejected.append((row.candidate, f"weight {row.weight}: {reason}"))
            continue
        rivals = [r for r in table[rank + 1 :] if not search.obstacle(pronoun, r.candidate)][: ROWS_SHOWN - 1]
        reasoning = [*passed_over(rejected), f"chosen: {row}", *(f"lighter: {rival}" for rival in rivals)]
        where = "same-sentence" if row.candidate.sentence == pronoun.sentence else "earlier-sentence"
        return search.match(pronoun, row.candidate, f"lappin-leass-{where}", "lappin-leass", reasoning)
    return None
