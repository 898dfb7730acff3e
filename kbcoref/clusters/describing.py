"""The nouns that can describe each mention, for the lexical-chain sieve and the ranker."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from kbcoref.clusters.clustering import Cluster
from kbcoref.clusters.context import Context
from kbcoref.clusters.entities import name_groups_of, named_clusters
from kbcoref.document import Evidence
from kbcoref.english import entity_types
from kbcoref.knowledge.entities import Claim, Fit, fitting_nouns, with_article
from kbcoref.knowledge.industries import nouns_of_industry
from kbcoref.knowledge.places import Places, lie_apart
from kbcoref.linking.modifiers import Modifiers, read_modifiers
from kbcoref.linking.statements import stated_nouns
from kbcoref.mentions.candidate import NOUN, CandidateMention, NameGroup

_MOST_NAMES = 6
_FIRST_USES = 2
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
    # Where it is or is from, with the places around those; and words for its field.
    places: Places = frozenset()
    topics: frozenset[str] = frozenset()
    # All that is said of a name, the most telling first.
    facts: tuple[Claim, ...] = ()

    def is_from(self, modifiers: Modifiers) -> bool | None:
        """Whether it is from where a description says. None if either is silent, or too vague."""
        if not self.places.isdisjoint(modifiers.places):
            return True
        return False if lie_apart(self.places, modifiers.around) else None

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
    said = list(_stated_modifiers(context, name_groups))
    places = (entity.places if entity else frozenset()).union(*(one.around for one in said))
    topics = frozenset(name_groups[0].name.lower().split()[1:]).union(*(one.topics for one in said))
    if kind == entity_types.ORGANIZATION:
        trades = nouns_of_industry(" ".join([*sorted(topics), *(claim.noun for claim in claims)]))
        nouns = {**{noun: Fit(Claim(noun, "text"), 1) for noun in trades}, **(nouns or _UNKNOWN_ORGANIZATION)}
    entity_id = cluster.entity.id if cluster.entity else None
    topics |= entity.topics if entity else frozenset()
    known = [*entity.descriptions[:1], *entity.claims] if entity else []
    facts = {c.noun: c for c in (*known, *claims) if not c.steps and not c.is_sideline}
    subject = (linked or name_groups[0]).name
    return Description(subject, entity_id, nouns, origins, True, places, topics, tuple(facts.values()))


def _stated_modifiers(context: Context, name_groups: list[NameGroup]) -> Iterator[Modifiers]:
    """From "the Korean firm Orrin", "Orrin, a software company" and "Bristol-based Orrin"."""
    parse, knowledge = context.parse, context.knowledge
    for name_group in name_groups:
        for mention in name_group.mentions[:_FIRST_USES]:
            yield read_modifiers(
                parse, mention.head, knowledge, mention.head.index + 1 - len(mention.name.split())
            )
            for noun in stated_nouns(mention):
                yield read_modifiers(parse, noun, knowledge)
