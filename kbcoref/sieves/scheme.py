"""What an annotation scheme keeps of the clusters."""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import dataclass, replace

from kbcoref.document import Entity
from kbcoref.mentions.phrase import Phrase
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context

# OntoNotes does not mark the `phrase` of a match by one of these precise constructs.
HIDDEN_RULES = frozenset({"appositive", "predicate", "role", "relative-pronoun", "demonym"})


@dataclass(slots=True)
class Group:
    """A finished chain: its phrases in `index` order, and for each but the first, why it belongs."""

    phrases: list[Phrase]
    matches: dict[Phrase, Match]
    entity: Entity | None

    def substitute(self, new: dict[Phrase, Phrase]) -> None:
        """Put copies with other edges in the place of some of its phrases."""
        if not new.keys().isdisjoint(self.phrases):
            self.phrases = [new.get(phrase, phrase) for phrase in self.phrases]
            self.matches = {
                new.get(p, p): replace(
                    m, phrase=new.get(p, p), antecedent=new.get(m.antecedent, m.antecedent)
                )
                for p, m in self.matches.items()
            }


def is_hidden(match: Match) -> bool:
    return match.rule in HIDDEN_RULES and match.sieve == "precise-constructs"


def apply_scheme(context: Context) -> list[Group]:
    """The chains to report. No span is in two of them, and each antecedent is in its phrase's own."""
    matches, singletons = context.clusters.matches, context.options.singletons
    is_full = context.options.scheme == "full"
    dropped = set() if is_full else {match.phrase for match in matches if is_hidden(match)}
    touching: dict[Phrase, list[Match]] = defaultdict(list)
    for match in matches:
        touching[match.phrase].append(match)
        touching[match.antecedent].append(match)
    groups = []
    for cluster in context.clusters:
        if len(cluster.phrases) > 1 or singletons:
            kept = sorted([p for p in cluster.phrases if p not in dropped], key=lambda phrase: phrase.index)
            if len(kept) > 1 or (kept and singletons and not kept[0].excluded):
                groups.append(Group(kept, _links(kept[0], touching, dropped), cluster.entity))
    return _without_appositives(context, groups) if is_full else groups


def _links(first: Phrase, touching: dict[Phrase, list[Match]], dropped: set[Phrase]) -> dict[Phrase, Match]:
    """Turn a cluster's tree of matches so that it hangs from `first`, and bridge the dropped phrases."""
    links = {}
    stand_in = {first: first}
    # The match that led into a run of dropped phrases, which says more than the construct that leads out.
    entered_by: dict[Phrase, Match] = {}
    queue = deque([first])
    while queue:
        reached = queue.popleft()
        for match in touching[reached]:
            phrase = match.phrase if match.antecedent is reached else match.antecedent
            if phrase in stand_in:
                continue
            queue.append(phrase)
            reason = entered_by.get(reached, match) if is_hidden(match) else match
            if phrase in dropped:
                stand_in[phrase], entered_by[phrase] = stand_in[reached], reason
                continue
            stand_in[phrase] = phrase
            if reason.phrase is not phrase or reason.antecedent is not stand_in[reached]:
                reason = replace(reason, phrase=phrase, antecedent=stand_in[reached], runner_up=None)
            links[phrase] = reason
    return links


def _without_appositives(context: Context, groups: list[Group]) -> list[Group]:
    """Where an appositive is a mention of its own, the phrase before it ends at the comma."""
    taken = {(phrase.first, phrase.last) for phrase in context.phrases}
    for group in groups:
        short = {
            p: replace(p, last=p.core_last, text=context.parse.words(p.first, p.core_last))
            for p in group.phrases
            if p.core_last < p.last and (p.first, p.core_last) not in taken
        }
        taken.update((phrase.first, phrase.last) for phrase in short.values())
        group.substitute(short)
    return groups
