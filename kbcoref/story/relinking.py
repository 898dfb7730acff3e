"""Cluster a document anew from changed links, within the user's corrections."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from copy import copy

from kbcoref.clusters.clustering import CORRECTION, Clustering, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import bridged
from kbcoref.document import Evidence
from kbcoref.mentions.candidate import NAME, CandidateMention

# Stands for the sieve in the links that are made here.
STORY = "story"


def story_link(
    mention: CandidateMention, antecedent: CandidateMention, rule: str, fact: str, confidence: float
) -> Match:
    return Match(mention, antecedent, rule, (Evidence("text", fact),), STORY, round(confidence, 3))


def started_anew(context: Context) -> Context:
    """With the corrections and the names' entities, and no other link."""
    fresh = copy(context)
    fresh.clusters = context.new_clustering()
    for mention in context.candidates:
        if mention.kind == NAME and (cluster := fresh.clusters[mention]).entity is None:
            cluster.entity = context.clusters[mention].entity
    return fresh


def merge_allowed(clusters: Clustering, matches: Iterable[Match]) -> None:
    for match in matches:
        if clusters.may_merge(match.mention, match.antecedent):
            clusters.merge(match)


def with_moves(
    context: Context, moves: Sequence[Match], leaving: Collection[CandidateMention] = ()
) -> Context:
    """Each move's mention leaves for its antecedent's chain, alone. The `leaving` go alone too."""
    if not (moves or leaving):
        return context
    fresh = started_anew(context)
    for match in [*bridged(context.clusters, {*leaving, *(move.mention for move in moves)}), *moves]:
        if (
            match.sieve != CORRECTION
            and fresh.clusters[match.mention] is not fresh.clusters[match.antecedent]
        ):
            fresh.clusters.merge(match)
    return fresh
