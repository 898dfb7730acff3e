"""Chains while they grow, and the one place where they merge."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcoref.clusters.attributes import ClusterAttributes
from kbcoref.clusters.calibration import Signs
from kbcoref.document import Entity, Evidence
from kbcoref.mentions.candidate import PRONOUN, CandidateMention

# Opens the evidence in which a rule names its second choice.
NEXT_BEST = "next best:"
# Stands for the sieve in a match that the user made.
CORRECTION = "correction"
# And in one that a book's cast or the speakers of quotations gave.
STORY = "story"


@dataclass(slots=True)
class Match:
    """A rule's finding that a mention refers to the same thing as its antecedent."""

    mention: CandidateMention
    antecedent: CandidateMention
    # Unique within its sieve, in lower case with hyphens: "acronym".
    rule: str
    evidence: tuple[Evidence, ...] = ()
    # Filled in by the engine.
    sieve: str = ""
    confidence: float = 0.0
    # A learned engine's second choice, where None is "nothing earlier", and its confidence.
    runner_up: tuple[CandidateMention | None, float] | None = None
    # A person's name is surer than the guesses about speakers that bans come from.
    overrules_bans: bool = False
    # Once it is made, nothing else is heard on its mention.
    is_final: bool = False
    # What a learned engine made its confidence of.
    signs: Signs | None = None

    @property
    def knows_the_cast(self) -> bool:
        return self.sieve == STORY


class Ban(NamedTuple):
    """A rule's finding that two mentions refer to different things."""

    one: CandidateMention
    other: CandidateMention
    # It holds only if one is still a bare pronoun: a wrong ban between two names would cut a chain in two.
    only_pronouns: bool


@dataclass(slots=True, eq=False)
class Cluster:
    """Mentions that refer to one thing, in no particular order."""

    mentions: list[CandidateMention]
    first: CandidateMention
    entity: Entity | None = None
    # Clusters that this one must never join.
    apart: set[Cluster] = field(default_factory=set)
    # The values of its mentions' marks, by kind.
    marks: dict[str, frozenset[str]] | None = None
    # For each question that parts it from other clusters, the side that it is on.
    sides: dict[object, object] | None = None
    _attributes: ClusterAttributes | None = None

    def take_side(self, question: object, side: object) -> None:
        self.sides = (self.sides or {}) | {question: side}

    def is_parted_from(self, other: Cluster) -> bool:
        a, b = self.sides, other.sides
        return bool(a and b and any(a[question] != b[question] for question in a.keys() & b.keys()))

    @property
    def attributes(self) -> ClusterAttributes:
        """Its pooled attributes and names. Made when first needed, as most clusters never need one."""
        if self._attributes is None:
            self._attributes = ClusterAttributes(self.first)
        return self._attributes


class Clustering:
    """Every mention is in one cluster. The matches of a cluster form a tree over its mentions."""

    def __init__(self, mentions: list[CandidateMention]) -> None:
        self._clusters = [
            Cluster([one], one, marks=dict(one.marks) if one.marks else None) for one in mentions
        ]
        self.matches: list[Match] = []
        self.bans: list[Ban] = []

    def __getitem__(self, mention: CandidateMention) -> Cluster:
        return self._clusters[mention.index]

    def __iter__(self) -> Iterator[Cluster]:
        """In the order of their first mentions."""
        return (cluster for index, cluster in enumerate(self._clusters) if cluster.first.index == index)

    def keep_apart(self, one: CandidateMention, other: CandidateMention, only_pronouns: bool = False) -> None:
        self.bans.append(Ban(one, other, only_pronouns))
        if only_pronouns and all(self[m].attributes.representative.kind != PRONOUN for m in (one, other)):
            return
        if self[one] is not self[other]:
            self[one].apart.add(self[other])
            self[other].apart.add(self[one])

    def may_merge(self, one: CandidateMention, other: CandidateMention, despite_bans: bool = False) -> bool:
        """False for one cluster, and for two that are banned from joining or known to be different things."""
        a, b = self._clusters[one.index], self._clusters[other.index]
        if a is b or (b in a.apart and not despite_bans):
            return False
        if a.sides and a.is_parted_from(b):
            return False
        if a.entity is not None and b.entity is not None:
            return a.entity.id == b.entity.id
        ours, theirs = a.marks, b.marks
        return not (
            ours and theirs and any(ours[kind].isdisjoint(theirs[kind]) for kind in ours.keys() & theirs)
        )

    def merge(self, match: Match) -> None:
        kept, absorbed = self[match.antecedent], self[match.mention]
        if len(kept.mentions) < len(absorbed.mentions):
            kept, absorbed = absorbed, kept
        if match.rule == "demonym":
            # "Dutch" is an adjective for people too, and says nothing of what the Netherlands is.
            kept._attributes = self[match.antecedent].attributes
        else:
            kept.attributes.absorb(absorbed.attributes)
        kept.mentions += absorbed.mentions
        for mention in absorbed.mentions:
            self._clusters[mention.index] = kept
        if absorbed.first.index < kept.first.index:
            kept.first = absorbed.first
        kept.entity = kept.entity or absorbed.entity
        if absorbed.marks:
            kept.marks = absorbed.marks | (kept.marks or {})
        if absorbed.sides:
            kept.sides = absorbed.sides | (kept.sides or {})
        kept.apart.discard(absorbed)
        absorbed.apart.discard(kept)
        for banned in absorbed.apart:
            banned.apart.remove(absorbed)
            banned.apart.add(kept)
        kept.apart |= absorbed.apart
        self.matches.append(match)
