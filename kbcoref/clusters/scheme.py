"""What an annotation scheme keeps of the clusters."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass, replace

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.document import Entity
from kbcoref.mentions.candidate import CandidateMention

# OntoNotes does not mark the `mention` of a match by one of these precise constructs.
HIDDEN_RULES = frozenset({"appositive", "predicate", "role", "relative-pronoun", "demonym"})


@dataclass(slots=True)
class FoundChain:
    """A finished chain: its mentions in `index` order, and for each but the first, why it belongs."""

    mentions: list[CandidateMention]
    matches: dict[CandidateMention, Match]
    entity: Entity | None

    def with_copies(self, new: dict[CandidateMention, CandidateMention]) -> FoundChain:
        """With copies that have other edges in the place of some of its mentions."""
        if new.keys().isdisjoint(self.mentions):
            return self
        matches = {
            new.get(p, p): replace(m, mention=new.get(p, p), antecedent=new.get(m.antecedent, m.antecedent))
            for p, m in self.matches.items()
        }
        return FoundChain([new.get(mention, mention) for mention in self.mentions], matches, self.entity)


def is_hidden(match: Match) -> bool:
    return match.rule in HIDDEN_RULES and match.sieve == "precise-constructs"


def described(context: Context) -> set[CandidateMention]:
    """The mentions that only describe another, and that the scheme does not mark."""
    is_full = context.options.scheme == "full"
    return set() if is_full else {match.mention for match in context.clusters.matches if is_hidden(match)}


def apply_scheme(context: Context, never_alone: Collection[CandidateMention]) -> list[FoundChain]:
    """The chains to report. Each antecedent is in its mention's own."""
    matches, singletons = context.clusters.matches, context.options.singletons
    dropped = described(context)
    touching = _touching(matches)
    chains = []
    for cluster in context.clusters:
        if len(cluster.mentions) > 1 or singletons:
            kept = sorted([one for one in cluster.mentions if one not in dropped], key=lambda one: one.index)
            if len(kept) > 1 or (kept and singletons and not kept[0].excluded and kept[0] not in never_alone):
                chains.append(FoundChain(kept, _links(kept[0], touching, dropped), cluster.entity))
    return chains


def chain_of_matches(
    mentions: list[CandidateMention], matches: list[Match], entity: Entity | None
) -> FoundChain:
    """The matches are a tree over the mentions."""
    return FoundChain(mentions, _links(mentions[0], _touching(matches), set()), entity)


def _touching(matches: list[Match]) -> dict[CandidateMention, list[Match]]:
    touching: dict[CandidateMention, list[Match]] = defaultdict(list)
    for match in matches:
        touching[match.mention].append(match)
        touching[match.antecedent].append(match)
    return touching


def _links(
    first: CandidateMention, touching: dict[CandidateMention, list[Match]], dropped: set[CandidateMention]
) -> dict[CandidateMention, Match]:
    """Turn a cluster's tree of matches so that it hangs from `first`, and bridge the dropped mentions."""
    links = {}
    stand_in = {first: first}
    # The match that led into a run of dropped mentions, which says more than the construct that leads out.
    entered_by: dict[CandidateMention, Match] = {}
    queue = deque([first])
    while queue:
        reached = queue.popleft()
        for match in touching[reached]:
            mention = match.mention if match.antecedent is reached else match.antecedent
            if mention in stand_in:
                continue
            queue.append(mention)
            reason = entered_by.get(reached, match) if is_hidden(match) else match
            if mention in dropped:
                stand_in[mention], entered_by[mention] = stand_in[reached], reason
                continue
            stand_in[mention] = mention
            if reason.mention is not mention or reason.antecedent is not stand_in[reached]:
                reason = replace(reason, mention=mention, antecedent=stand_in[reached], runner_up=None)
            links[mention] = reason
    return links
