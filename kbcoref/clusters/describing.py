"""The nouns that can describe each mention, for the lexical-chain sieve and the ranker."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from kbcoref.clusters.clustering import Cluster
from kbcoref.clusters.context import Context
from kbcoref.clusters.entities import name_groups_of, named_clusters
from kbcoref.document import Evidence
from kbcoref.english import entity_types
from kbcoref.knowledge.entities import Claim, Fit, fitting_nouns, with_article
from kbcoref.mentions.candidate import NOUN, CandidateMention

_MOST_NAMES = 6
# Of the organisations that no cache knows, most are firms.
_UNKNOWN_ORGANIZATION = dict.fromkeys(
    ("company", "firm", "organization", "organisation"), Fit(Claim("organization", "parser"), 2)
)


@dataclass(frozen=True, slots=True)
class Description:
    """What is known of a named entity, or of what a common noun stands for."""

    subject: str = ""
    entity_id: str | None = None
    # Lower-case nouns. `fit.steps` is 0 for what a source says outright, and grows with each hypernym.
    nouns: Mapping[str, Fit] = field(default_factory=dict)
    # The lower-case demonyms of where it is from.
    origins: Mapping[str, Claim] = field(default_factory=dict)
    is_name: bool = False

    def evidence(self, noun: str) -> tuple[Evidence, ...]:
        """Why one of `nouns` describes it."""
        if not self.is_name:
            return (Evidence("wordnet", f"{with_article(self.subject)} is {with_article(noun)}"),)
        if noun in self.origins:
            claim = self.origins[noun]
            return (Evidence(claim.source, f"{self.subject} is {claim.noun}"),)
        return self.nouns[noun].evidence(self.subject, noun)


NOTHING = Description()


def describe_mentions(context: Context) -> list[Description]:
    """One for each mention, by `index`. The names of a cluster share theirs; a pronoun has none."""
    descriptions = describe_names(context)
    by_noun: dict[str, Description] = {}
    for mention in context.candidates:
        if mention.kind == NOUN and not mention.members:
            noun = head_noun(mention)
            if noun not in by_noun:
                by_noun[noun] = describe_noun(context, noun)
            descriptions[mention.index] = by_noun[noun]
    return descriptions


def describe_names(context: Context) -> list[Description]:
    """The same, with nothing for common nouns."""
    descriptions = [NOTHING] * len(context.candidates)
    for cluster in named_clusters(context):
        description = _describe_named(context, cluster)
        for mention in cluster.mentions:
            if mention.name_group:
                descriptions[mention.index] = description
    return descriptions


def describe_noun(context: Context, noun: str) -> Description:
    if "lexical-chain" in context.options.without_uses:
        return NOTHING
    return Description(noun, None, context.knowledge.related_nouns(noun))


def head_noun(mention: CandidateMention) -> str:
    """The key to look for in another mention's `nouns`."""
    return mention.head.lemma.lower()


def _describe_named(context: Context, cluster: Cluster) -> Description:
    uses_caches = "lexical-chain" not in context.options.without_uses
    name_groups = name_groups_of(cluster)[:_MOST_NAMES]
    linked = next((r for r in name_groups if r.linked and r.linked.entity == cluster.entity), None)
    entity = linked.linked if linked and (uses_caches or linked.is_from_lexicon) else None
    nouns, origins = (entity.nouns, entity.origins) if entity else ({}, {})
    kinds = cluster.attributes.entity_type
    kind = min(kinds.values) if kinds else None
    if kind == entity_types.PERSON:
        nouns = {**{word: Fit(claim, 0) for word, claim in origins.items()}, **nouns}
    claims = [claim for name_group in name_groups for claim in name_group.claims]
    if kind != entity_types.PERSON:
        own = (name_group.own_noun for name_group in name_groups if name_group.own_noun)
        claims += [Claim(noun, "text") for noun in own if context.knowledge.nouns.share(noun, kind) >= 0.5]
    if claims:
        stated = fitting_nouns(claims, kind, context.knowledge.nouns if uses_caches else None)
        better = {noun: fit for noun, fit in stated.items() if fit.steps <= nouns.get(noun, fit).steps}
        nouns = {**nouns, **better}
    if not nouns and kind == entity_types.ORGANIZATION:
        nouns = _UNKNOWN_ORGANIZATION
    entity_id = cluster.entity.id if cluster.entity else None
    return Description((linked or name_groups[0]).name, entity_id, nouns, origins, is_name=True)
