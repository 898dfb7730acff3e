"""The signs for and against putting a chain's name in the place of each of its mentions."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from typing import NamedTuple

from kbcoref.clusters.calibration import Signs, chance, log_odds
from kbcoref.clusters.scheme import FoundChain
from kbcoref.english.attributes import NONBINARY
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.rewriting.naming import Naming
from kbcoref.rewriting.wording import is_plural


class Way(NamedTuple):
    """The confidences of the links from a mention to one that bears the name."""

    weakest: float = 1.0
    product: float = 1.0
    last: float = 1.0
    length: int = 0

    def extended(self, confidence: float) -> Way:
        return Way(min(self.weakest, confidence), self.product * confidence, confidence, self.length + 1)


def trusted(chain: FoundChain, naming: Naming, weights: Signs, least: float) -> list[CandidateMention]:
    """Those whose replacement is at least so likely to be right. What the user has linked is certain."""
    ways = ways_to_name(chain, naming)
    return [
        mention
        for mention in chain.mentions
        if ways[mention].weakest == 1 or chance(weights, signs_of(mention, ways[mention], naming)) >= least
    ]


def ways_to_name(chain: FoundChain, naming: Naming) -> dict[CandidateMention, Way]:
    """For each mention, the way whose weakest link is strongest."""
    neighbours = defaultdict(list)
    for mention, match in chain.matches.items():
        neighbours[mention].append((match.antecedent, match.confidence))
        neighbours[match.antecedent].append((mention, match.confidence))
    by_index = {mention.index: mention for mention in chain.mentions}
    queue = [(-1.0, 0, mention.index, Way()) for mention in _bearers(chain, naming)]
    ways: dict[CandidateMention, Way] = {}
    while queue:
        *_, index, way = heapq.heappop(queue)
        if (mention := by_index[index]) not in ways:
            ways[mention] = way
            for other, confidence in neighbours[mention]:
                longer = way.extended(confidence)
                heapq.heappush(queue, (-longer.weakest, longer.length, other.index, longer))
    return ways


def signs_of(mention: CandidateMention, way: Way, naming: Naming) -> Signs:
    base, named = mention.base, naming.mention
    is_for_one = base == "they" and named is not None and not is_plural(named)
    return {
        "weakest link": log_odds(way.weakest),
        "all links": log_odds(way.product),
        "own link": log_odds(way.last),
        "links": math.log(max(way.length, 1)),
        "it": base == "it",
        "they": base == "they",
        "they for one": is_for_one,
        "they for a lone thing": is_for_one and named is not None and not _may_be_they(named),
        "proper name": bool(naming.names),
        "name comes later": named is not None and named.index > mention.index,
    }


def _may_be_they(one: CandidateMention) -> bool:
    is_ungendered = one.is_person and (one.gender is None or one.gender.value == NONBINARY)
    return one.collective or one.number is None or is_ungendered


def _bearers(chain: FoundChain, naming: Naming) -> list[CandidateMention]:
    """Those that a reader would know by the chain's name: its forms, or the phrases with its noun."""
    named = naming.mention
    if named is None:
        return chain.mentions
    if not naming.names:
        return [mention for mention in chain.mentions if mention.head.lemma == named.head.lemma]
    words = set(naming.names[0].text.lower().split())
    forms = [one for one in naming.names if words.issuperset(one.text.lower().split())]
    heads = {mention.head for name in forms for mention in name.mentions}
    # The name may stand in apposition to the mention that is in the chain.
    heads |= {head.head for head in heads if head.head and head.dep == deps.APPOSITIVE}
    return [mention for mention in chain.mentions if mention.head in heads]
