"""What the sieves, the network, the cast and the speakers each put to the decoder. None of them merges."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcoref.clusters.clustering import Ban, Clustering, Match
from kbcoref.document import Entity
from kbcoref.mentions.candidate import CandidateMention


class Choice(NamedTuple):
    # None is "nothing earlier".
    antecedent: CandidateMention | None
    probability: float


class Ranking(NamedTuple):
    """A mention's possible antecedents, the likeliest first, and the probability that it has none."""

    mention: CandidateMention
    antecedents: list[tuple[CandidateMention, float]]
    new: float


class Side(NamedTuple):
    """Mentions that give different answers to one question are never in one chain."""

    mention: CandidateMention
    question: Hashable
    answer: Hashable


# From the clusters so far, a mention, its antecedent, their probability and the runner-up, to a link.
Explain = Callable[[Clustering, CandidateMention, CandidateMention, float, Choice], Match]


def unexplained(
    _: Clustering, mention: CandidateMention, antecedent: CandidateMention, probability: float, __: Choice
) -> Match:
    return Match(mention, antecedent, mention.kind, confidence=probability)


@dataclass
class Proposals:
    # Must-links, the surest first. They give way only to what earlier ones have made impossible.
    links: Sequence[Match] = ()
    # Cannot-links.
    bans: Sequence[Ban] = ()
    sides: Sequence[Side] = ()
    forbids: Callable[[CandidateMention, CandidateMention], bool] | None = None
    # Scored links.
    rankings: Sequence[Ranking] = ()
    explain: Explain = unexplained
    # Mentions whose identity it knows better than their wording shows, with the known thing that each is.
    identities: dict[CandidateMention, Entity | None] = field(default_factory=dict)
