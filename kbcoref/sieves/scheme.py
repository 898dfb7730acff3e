"""What an annotation scheme keeps of the clusters."""

from __future__ import annotations

from dataclasses import dataclass

from kbcoref.document import Entity
from kbcoref.mentions.phrase import Phrase
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context


@dataclass(slots=True)
class Group:
    """A finished chain: its phrases in `index` order, and for each but the first, why it belongs."""

    phrases: list[Phrase]
    matches: dict[Phrase, Match]
    entity: Entity | None


def apply_scheme(context: Context) -> list[Group]:
    """The chains to report. No span is in two of them, and each antecedent is in its phrase's own."""
    matches = {match.phrase: match for match in context.clusters.matches}
    groups = []
    for cluster in context.clusters:
        if len(cluster.phrases) > 1 or (context.options.singletons and not cluster.first.excluded):
            phrases = sorted(cluster.phrases, key=lambda phrase: phrase.index)
            groups.append(Group(phrases, {p: matches[p] for p in phrases if p in matches}, cluster.entity))
    return groups
