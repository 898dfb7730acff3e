"""The nouns that can describe each phrase, for the lexical-chain sieve and the ranker."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from kbcoref import entity_types
from kbcoref.document import Evidence
from kbcoref.knowledge.things import Claim, Fit, fitting_nouns, with_article
from kbcoref.mentions.phrase import NOUN, Phrase
from kbcoref.sieves.clusters import Cluster
from kbcoref.sieves.context import Context
from kbcoref.sieves.linking import named_clusters, referents_of

_MOST_NAMES = 6
# Of the organisations that no cache knows, most are firms.
_UNKNOWN_ORGANIZATION = dict.fromkeys(
    ("company", "firm", "organization", "organisation"), Fit(Claim("organization", "parser"), 2)
)


@dataclass(frozen=True, slots=True)
class Description:
    """What is known of a name's bearer, or of what a common noun stands for."""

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


def describe_phrases(context: Context) -> list[Description]:
    """One for each phrase, by `index`. The names of a cluster share theirs; a pronoun has none."""
    descriptions = describe_names(context)
    by_noun: dict[str, Description] = {}
    for phrase in context.phrases:
        if phrase.kind == NOUN and not phrase.members:
            noun = head_noun(phrase)
            if noun not in by_noun:
                by_noun[noun] = describe_noun(context, noun)
            descriptions[phrase.index] = by_noun[noun]
    return descriptions


def describe_names(context: Context) -> list[Description]:
    """The same, with nothing for common nouns."""
    descriptions = [NOTHING] * len(context.phrases)
    for cluster in named_clusters(context):
        description = _describe_bearer(context, cluster)
        for phrase in cluster.phrases:
            if phrase.referent:
                descriptions[phrase.index] = description
    return descriptions


def describe_noun(context: Context, noun: str) -> Description:
    if "lexical-chain" in context.options.without_uses:
        return NOTHING
    return Description(noun, None, context.knowledge.related_nouns(noun))


def head_noun(phrase: Phrase) -> str:
    """The key to look for in another phrase's `nouns`."""
    return phrase.head.lemma.lower()


def _describe_bearer(context: Context, cluster: Cluster) -> Description:
    uses_caches = "lexical-chain" not in context.options.without_uses
    referents = referents_of(cluster)[:_MOST_NAMES]
    linked = next((r for r in referents if r.thing and r.thing.entity == cluster.entity), None)
    thing = linked.thing if linked and (uses_caches or linked.is_from_lexicon) else None
    nouns, origins = (thing.nouns, thing.origins) if thing else ({}, {})
    kinds = cluster.profile.entity_type
    kind = min(kinds.values) if kinds else None
    if kind == entity_types.PERSON:
        nouns = {**{word: Fit(claim, 0) for word, claim in origins.items()}, **nouns}
    claims = [claim for referent in referents for claim in referent.claims]
    if kind != entity_types.PERSON:
        own = (referent.own_noun for referent in referents if referent.own_noun)
        claims += [Claim(noun, "text") for noun in own if context.knowledge.nouns.share(noun, kind) >= 0.5]
    if claims:
        stated = fitting_nouns(claims, kind, context.knowledge.nouns if uses_caches else None)
        better = {noun: fit for noun, fit in stated.items() if fit.steps <= nouns.get(noun, fit).steps}
        nouns = {**nouns, **better}
    if not nouns and kind == entity_types.ORGANIZATION:
        nouns = _UNKNOWN_ORGANIZATION
    entity_id = cluster.entity.id if cluster.entity else None
    return Description((linked or referents[0]).name, entity_id, nouns, origins, is_name=True)
