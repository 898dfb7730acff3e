"""Bind a clustering to the user's corrections, before any rule or ranker has its say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from kbcoref.clusters.attributes import standing
from kbcoref.clusters.clustering import CORRECTION, Clustering, Match
from kbcoref.document import DIFFERENT, NAMED, SAME, Evidence
from kbcoref.errors import InputError
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.mentions.corrected import Corrected
from kbcoref.parsing.tree import Parse

# Chains with different names are different things, as if one more correction said so.
_NAMES = -1


def corrected_clustering(mentions: list[CandidateMention], corrected: Sequence[Corrected]) -> Clustering:
    clusters = Clustering(mentions)
    for one in corrected:
        if one.correction.kind == SAME:
            _join(clusters, one)
    for cluster in {clusters[one.mentions[0]] for one in corrected if one.correction.kind == SAME}:
        # Its best mention may still find the rest of the chain. The others' own links were the mistake.
        best = min(cluster.mentions, key=standing)
        clusters.settled.update(m for m in cluster.mentions if m is not best and m.kind != NAME)
    for number, one in enumerate(corrected):
        if one.correction.kind == DIFFERENT:
            _separate(clusters, number, one, corrected)
    namings: dict[object, Corrected] = {}
    for one in corrected:
        if one.correction.kind == NAMED:
            cluster, name = clusters[one.mentions[0]], one.correction.name
            if (earlier := namings.setdefault(cluster, one)).correction.name != name:
                raise InputError(
                    f"{one.correction.origin} contradicts {earlier.correction.origin}: "
                    f"one chain cannot be both {name!r} and {earlier.correction.name!r}. Remove one."
                )
            cluster.take_side(_NAMES, name)
    return clusters


def _join(clusters: Clustering, same: Corrected) -> None:
    best = min(same.mentions, key=standing)
    evidence = (Evidence("user", "a correction says that they are the same"),)
    for mention in same.mentions:
        if clusters[mention] is not clusters[best]:
            clusters.merge(Match(mention, best, SAME, evidence, CORRECTION, confidence=1.0))
    clusters[best].is_corrected = True


def _separate(
    clusters: Clustering, number: int, different: Corrected, everything: Sequence[Corrected]
) -> None:
    for one, other in combinations(different.mentions, 2):
        if clusters[one] is clusters[other]:
            joining = [
                same.correction.origin
                for same in everything
                if same.correction.kind == SAME and clusters[same.mentions[0]] is clusters[one]
            ]
            why = "names one mention twice" if one is other else f"contradicts {' and '.join(joining)}"
            raise InputError(
                f"{different.correction.origin} {why}: {one.text!r} and {other.text!r} "
                "cannot be both the same and different. Remove one."
            )
    for mention in different.mentions:
        clusters[mention].take_side(number, mention.index)


def as_the_user_drew(
    parse: Parse, mentions: list[CandidateMention], corrected: Sequence[Corrected]
) -> dict[CandidateMention, CandidateMention]:
    """Copies of those among the reported mentions to which a correction gives other edges."""
    drawn = {m.index: edges for one in corrected for m, edges in zip(one.mentions, one.edges, strict=True)}
    taken = {(mention.first, mention.last) for mention in mentions}
    copies = {}
    for mention in mentions:
        first, last = drawn.get(mention.index, (mention.first, mention.last))
        if (first, last) not in taken:
            core_last, text = min(mention.core_last, last), parse.words(first, last)
            copies[mention] = replace(mention, first=first, last=last, core_last=core_last, text=text)
    return copies
