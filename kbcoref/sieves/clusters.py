"""Chains while they grow, and the one place where they merge."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from kbcoref.document import Entity, Evidence
from kbcoref.mentions.phrase import Phrase
from kbcoref.sieves.profile import Profile


@dataclass(slots=True)
class Match:
    """A rule's finding that a phrase refers to the same thing as its antecedent."""

    phrase: Phrase
    antecedent: Phrase
    # Unique within its sieve, in lower case with hyphens: "acronym".
    rule: str
    evidence: tuple[Evidence, ...] = ()
    # Filled in by the engine.
    sieve: str = ""
    confidence: float = 0.0
    # A learned engine's second choice, where None is "nothing earlier", and its confidence.
    runner_up: tuple[Phrase | None, float] | None = None
    # A person's name is surer than the guesses about speakers that bans come from.
    overrules_bans: bool = False


@dataclass(slots=True, eq=False)
class Cluster:
    """Phrases that refer to one thing, in no particular order."""

    phrases: list[Phrase]
    first: Phrase
    entity: Entity | None = None
    # Clusters that this one must never join.
    apart: set[Cluster] = field(default_factory=set)
    _profile: Profile | None = None

    @property
    def profile(self) -> Profile:
        """Its pooled traits and names. Made when first needed, as most clusters never need one."""
        if self._profile is None:
            self._profile = Profile(self.first)
        return self._profile


class Clustering:
    """Every phrase is in one cluster. The matches of a cluster form a tree over its phrases."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self._clusters = [Cluster([phrase], phrase) for phrase in phrases]
        self.matches: list[Match] = []

    def __getitem__(self, phrase: Phrase) -> Cluster:
        return self._clusters[phrase.index]

    def __iter__(self) -> Iterator[Cluster]:
        """In the order of their first phrases."""
        return (cluster for index, cluster in enumerate(self._clusters) if cluster.first.index == index)

    def keep_apart(self, one: Phrase, other: Phrase) -> None:
        if self[one] is not self[other]:
            self[one].apart.add(self[other])
            self[other].apart.add(self[one])

    def may_merge(self, one: Phrase, other: Phrase, despite_bans: bool = False) -> bool:
        """False for one cluster, and for two that are banned from joining or known to be different things."""
        a, b = self._clusters[one.index], self._clusters[other.index]
        if a is b or (b in a.apart and not despite_bans):
            return False
        return a.entity is None or b.entity is None or a.entity.id == b.entity.id

    def merge(self, match: Match) -> None:
        kept, absorbed = self[match.antecedent], self[match.phrase]
        if len(kept.phrases) < len(absorbed.phrases):
            kept, absorbed = absorbed, kept
        if match.rule == "demonym":
            # "Dutch" is an adjective for people too, and says nothing of what the Netherlands is.
            kept._profile = self[match.antecedent].profile
        else:
            kept.profile.absorb(absorbed.profile)
        kept.phrases += absorbed.phrases
        for phrase in absorbed.phrases:
            self._clusters[phrase.index] = kept
        if absorbed.first.index < kept.first.index:
            kept.first = absorbed.first
        kept.entity = kept.entity or absorbed.entity
        kept.apart.discard(absorbed)
        absorbed.apart.discard(kept)
        for banned in absorbed.apart:
            banned.apart.remove(absorbed)
            banned.apart.add(kept)
        kept.apart |= absorbed.apart
        self.matches.append(match)
