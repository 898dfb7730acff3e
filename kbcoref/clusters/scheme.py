"""What an annotation scheme keeps of the clusters."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kbcoref.clusters.clustering import Clustering, Match
from kbcoref.clusters.context import Context
from kbcoref.document import NAMED, Entity
from kbcoref.mentions.candidate import CandidateMention

# OntoNotes does not mark the `mention` of a match by one of these precise constructs.
HIDDEN_RULES = frozenset({"appositive", "predicate", "role", "relative-pronoun", "demonym"})


@dataclass(slots=True)
class FoundChain:
    """A finished chain: its mentions in `index` order, and for each but the first, why it belongs."""

    mentions: list[CandidateMention]
    matches: dict[CandidateMention, Match]
    entity: Entity | None

    def substitute(self, new: dict[CandidateMention, CandidateMention]) -> None:
        """Put copies with other edges in the place of some of its mentions."""
        if not new.keys().isdisjoint(self.mentions):
            self.mentions = [new.get(mention, mention) for mention in self.mentions]
            self.matches = {
                new.get(p, p): replace(
                    m, mention=new.get(p, p), antecedent=new.get(m.antecedent, m.antecedent)
                )
                for p, m in self.matches.items()
            }


def is_hidden(match: Match) -> bool:
    return match.rule in HIDDEN_RULES and match.sieve == "precise-constructs"


def apply_scheme(context: Context) -> list[FoundChain]:
    """The chains to report. No span is in two of them, and each antecedent is in its mention's own."""
    matches, singletons = context.clusters.matches, context.options.singletons
    is_full = context.options.scheme == "full"
    dropped = set() if is_full else {match.mention for match in matches if is_hidden(match)}
    dropped -= context.corrected_mentions
    named = {one.mentions[0] for one in context.corrected if one.correction.kind == NAMED}
    touching = _touching(matches)
    chains = []
    for cluster in context.clusters:
        may_stand_alone = singletons or cluster.first in named
        if len(cluster.mentions) > 1 or may_stand_alone:
            kept = sorted(
                [p for p in cluster.mentions if p not in dropped], key=lambda mention: mention.index
            )
            if len(kept) > 1 or (kept and may_stand_alone and not kept[0].excluded):
                chains.append(FoundChain(kept, _links(kept[0], touching, dropped), cluster.entity))
    return _without_appositives(context, chains) if is_full else chains


def bridged(clusters: Clustering, dropped: set[CandidateMention]) -> Iterator[Match]:
    """The matches that hold the clusters together without some of their mentions."""
    touching = _touching(clusters.matches)
    changed = dict.fromkeys(clusters[mention] for mention in sorted(dropped, key=lambda one: one.index))
    yield from (match for match in clusters.matches if clusters[match.mention] not in changed)
    for cluster in changed:
        kept = (mention for mention in cluster.mentions if mention not in dropped)
        if first := min(kept, key=lambda mention: mention.index, default=None):
            for link in _links(first, touching, dropped).values():
                # A construct's direction says which of its mentions is hidden.
                yield next((m for m in touching[link.mention] if m.mention is link.antecedent), link)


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


def _without_appositives(context: Context, chains: list[FoundChain]) -> list[FoundChain]:
    """Where an appositive is a mention of its own, the mention before it ends at the comma."""
    taken = {(mention.first, mention.last) for mention in context.candidates}
    for chain in chains:
        short = {
            p: replace(p, last=p.core_last, text=context.parse.words(p.first, p.core_last))
            for p in chain.mentions
            if p.core_last < p.last and (p.first, p.core_last) not in taken
        }
        taken.update((mention.first, mention.last) for mention in short.values())
        chain.substitute(short)
    return chains
