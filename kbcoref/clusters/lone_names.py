"""Words that are no mentions to a scheme, yet name a known thing: the country in "a Dutch painter"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from heapq import merge

from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain
from kbcoref.document import Entity
from kbcoref.english import entity_types
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.parsing import deps

# How often such an adjective is linked to that country in Wiki-Fair's dev part.
_DEMONYM_CONFIDENCE = 0.85


def with_lone_names(context: Context, chains: list[FoundChain]) -> list[FoundChain]:
    """For users who keep singletons. Each becomes a chain of its own, in the order of the text."""
    heads = {mention.head for chain in chains for mention in chain.mentions}
    lone = []
    for mention in merge(context.candidates, _other_demonyms(context), key=lambda mention: mention.first):
        entity = _entity(context, mention) if mention.excluded and mention.head not in heads else None
        if entity and entity.confidence >= context.options.min_entity_confidence:
            heads.add(mention.head)
            lone.append(FoundChain([mention], {}, entity))
    return list(merge(chains, lone, key=lambda chain: chain.mentions[0].first))


def _other_demonyms(context: Context) -> Iterator[CandidateMention]:
    """Those that are no candidates, such as the second in "a French and German film"."""
    heads = {mention.head for mention in context.candidates if mention.excluded == "nationality"}
    for word in context.parse.tokens:
        is_lone = word.entity is None or word.entity.type == entity_types.NATIONALITY
        if word.text.istitle() and is_lone and word not in heads and word.tag == "JJ":
            index = len(context.candidates)
            yield CandidateMention(
                word,
                word.index,
                word.index,
                NAME,
                word.text,
                index,
                word.text,
                excluded="nationality",
                core_last=word.index,
            )


def _entity(context: Context, mention: CandidateMention) -> Entity | None:
    if mention.excluded == "nationality":
        return _country(context, mention) if _says_where_from(context, mention) else None
    name_group = mention.name_group
    if name_group is None or name_group.linked is None:
        return None
    if mention.excluded == "appositive":
        # One that is in a chain is left out because its host's span covers it.
        is_lone = len(context.clusters[mention].mentions) == 1
    else:
        is_lone = mention.excluded == "modifier" and " " in name_group.name
    return replace(name_group.linked.entity, confidence=name_group.confidence) if is_lone else None


def _says_where_from(context: Context, mention: CandidateMention) -> bool:
    """In "French Guiana" it is a part of another name, and "French farmers" speaks of a people."""
    word = mention.head
    while word.head is not None and word.head.tag in ("JJ", "VBN") and word.dep not in deps.ARGUMENTS:
        word = word.head  # "French and German films", "French-built ships"
    if word.dep not in deps.PREMODIFIERS or (noun := word.head) is None:
        return False
    while noun.dep in deps.PREMODIFIERS and noun.head and noun.entity is not mention.head.entity:
        noun = noun.head  # "a French TGV train"
    if not noun.text.islower():
        # "the French painter Anne Hill"
        between = context.parse.tokens[mention.head.index + 1 : noun.index]
        return any(one.tag == "NN" and one.text.islower() for one in between)
    return noun.tag != "NNS" or context.knowledge.nouns.share(noun.lemma, entity_types.PERSON) < 0.5


def _country(context: Context, mention: CandidateMention) -> Entity | None:
    knowledge = context.knowledge
    places = knowledge.gazetteer.named(mention.text) if knowledge.demonym_places(mention.text) else ()
    if len(places) != 1 or not (place := next(iter(places))).is_country:
        return None
    for candidate in knowledge.catalogue.named(place.label):
        if place.key in (linked := knowledge.catalogue.entity(candidate)).ids:
            return replace(linked.entity, confidence=_DEMONYM_CONFIDENCE)
    return None
