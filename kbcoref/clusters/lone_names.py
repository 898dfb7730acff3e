"""Words that are no mentions to a scheme, yet name a known thing: the country in "a Dutch painter"."""

from __future__ import annotations

from dataclasses import replace
from heapq import merge

from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain
from kbcoref.document import Entity
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps

# How often such an adjective is linked to that country in Wiki-Fair's dev part.
_DEMONYM_CONFIDENCE = 0.85


def with_lone_names(context: Context, chains: list[FoundChain]) -> list[FoundChain]:
    """For users who keep singletons. Each becomes a chain of its own, in the order of the text."""
    heads = {mention.head for chain in chains for mention in chain.mentions}
    lone = []
    for mention in context.candidates:
        entity = _entity(context, mention) if mention.excluded and mention.head not in heads else None
        if entity and entity.confidence >= context.options.min_entity_confidence:
            heads.add(mention.head)
            lone.append(FoundChain([mention], {}, entity))
    return list(merge(chains, lone, key=lambda chain: chain.mentions[0].index))


def _entity(context: Context, mention: CandidateMention) -> Entity | None:
    if mention.excluded == "nationality":
        # In "French Guiana" it is a part of another name.
        noun = mention.head.head
        is_attribute = mention.head.dep in deps.PREMODIFIERS and noun is not None and noun.text.islower()
        return _country(context, mention) if is_attribute else None
    name_group = mention.name_group
    if mention.excluded != "appositive" or name_group is None or name_group.linked is None:
        return None
    # An appositive that is in a chain is left out because its host's span covers it.
    is_alone = len(context.clusters[mention].mentions) == 1
    return replace(name_group.linked.entity, confidence=name_group.confidence) if is_alone else None


def _country(context: Context, mention: CandidateMention) -> Entity | None:
    knowledge = context.knowledge
    places = knowledge.gazetteer.named(mention.text) if knowledge.demonym_places(mention.text) else ()
    if len(places) != 1 or not (place := next(iter(places))).is_country:
        return None
    for candidate in knowledge.catalogue.named(place.label):
        if place.key in (linked := knowledge.catalogue.entity(candidate)).ids:
            return replace(linked.entity, confidence=_DEMONYM_CONFIDENCE)
    return None
