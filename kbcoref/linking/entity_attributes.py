"""Give names the attributes of the things that they surely name."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.english import entity_types as types
from kbcoref.english.attributes import (
    ANIMATE,
    GUESS,
    INANIMATE,
    LEXICON,
    LINKED_ENTITY,
    NEUTER,
    NONBINARY,
    SINGULAR,
    STATED,
    AttributeValue,
)
from kbcoref.english.names import split_name
from kbcoref.knowledge.entities import LinkedEntity, with_article
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.linking.name_groups import kind_of_noun
from kbcoref.mentions.candidate import DEFINITE, NAME, NOUN, CandidateMention, NameGroup

_MOST_CATEGORIES = 5

NamedValues = Iterator[tuple[str, AttributeValue]]


def add_entity_attributes(name_groups: list[NameGroup], knowledge: Knowledge) -> None:
    """Runs after grammar has set its attributes, and replaces only attributes of a lower rank."""
    for name_group in name_groups:
        attributes = list(_attributes(name_group, knowledge))
        categories = _categories(name_group)
        for mention in name_group.mentions:
            if mention.kind == NOUN and not _promote(mention, name_group):
                continue
            mention.name_group = name_group
            mention.categories = categories or mention.categories
            if attributes:
                _apply(mention, attributes)


def _promote(mention: CandidateMention, name_group: NameGroup) -> bool:
    """Make a name of what was parsed as a common noun, if it is known to be one."""
    is_agent = name_group.linked is not None and name_group.linked.kind in (types.PERSON, types.ORGANIZATION)
    if not (name_group.is_from_lexicon or is_agent or name_group.fuller):
        return False
    mention.kind, mention.name = NAME, name_group.name
    mention.gender = mention.animacy = mention.entity_type = None
    mention.categories = ()
    return True


def _attributes(name_group: NameGroup, knowledge: Knowledge) -> NamedValues:
    linked = name_group.linked
    uses_caches = "attributes" not in knowledge.options.without_uses
    if linked is not None and name_group.is_from_lexicon:
        yield from _of_entity(linked, LEXICON)
    elif linked is not None and uses_caches:
        yield from _of_entity(linked, LINKED_ENTITY)
    elif linked is None and name_group.fuller is not None:
        yield from _of_fuller_name(name_group, name_group.fuller)
    if uses_caches:
        yield from _of_definition(name_group, knowledge)
        yield from _of_given_name(name_group, knowledge)


def _of_fuller_name(name_group: NameGroup, fuller: NameGroup) -> NamedValues:
    fact = f"{name_group.name} is short for {fuller.name}"
    kind, gender = fuller.mentions[0].entity_type, fuller.mentions[0].gender
    if kind and name_group.kind is None:
        yield from _of_kind(kind.value, GUESS, "text", fact)
    # A lone "Evelyn" must not be guessed a woman after Evelyn Waugh.
    if gender and gender.rank > GUESS and name_group.mentions[0].gender:
        yield "gender", gender._replace(rank=GUESS)


def _of_definition(name_group: NameGroup, knowledge: Knowledge) -> NamedValues:
    for noun in name_group.definition:
        if name_group.kind and kind_of_noun(noun, name_group, knowledge) == name_group.kind:
            fact = f"{name_group.name} is {with_article(noun)}"
            yield from _of_kind(name_group.kind, STATED, "text", fact)
            if name_group.kind == types.PERSON and (gender := knowledge.noun(noun).gender):
                yield "gender", AttributeValue(gender, STATED, "text", fact)


def _of_given_name(name_group: NameGroup, knowledge: Knowledge) -> NamedValues:
    """Where no source has a person's gender, guess it from the full name: "Dickens" is Charles Dickens."""
    linked = name_group.linked
    if linked is not None and linked.kind == types.PERSON and linked.gender is None:
        given = (name_group.name if " " in name_group.name else linked.entity.label).split()[0]
        if gender := knowledge.given_name_gender(given):
            yield "gender", AttributeValue(gender, GUESS, "names", f"{given} is usually a {gender} name")


def _of_entity(linked: LinkedEntity, rank: int) -> NamedValues:
    label = linked.entity.label
    if linked.gender:
        yield (
            "gender",
            AttributeValue(
                linked.gender.noun, rank, linked.gender.source, f"{label} is {linked.gender.noun}"
            ),
        )
    if linked.kind:
        yield from _of_kind(linked.kind, rank, linked.source, f"{label} is {with_article(linked.kind)}")


def _of_kind(kind: str, rank: int, source: str, fact: str) -> NamedValues:
    yield "entity_type", AttributeValue(kind, rank, source, fact)
    if kind == types.PERSON:
        yield "animacy", AttributeValue(ANIMATE, rank, source, fact)
        yield "number", AttributeValue(SINGULAR, rank, source, fact)
    elif kind not in (ANIMAL, types.NATIONALITY):
        yield "animacy", AttributeValue(INANIMATE, rank, source, fact)
        yield "gender", AttributeValue(NEUTER, rank, source, fact)
        if kind == types.WORK:
            yield "number", AttributeValue(SINGULAR, rank, source, fact)


def _apply(mention: CandidateMention, attributes: list[tuple[str, AttributeValue]]) -> None:
    for attribute, known in attributes:
        old = getattr(mention, attribute)
        is_a_family = (
            attribute == "number" and mention.head.tag == "NNPS" and mention.definiteness == DEFINITE
        )
        if not is_a_family and (old is None or old.rank < known.rank or old.rank == known.rank == GUESS):
            setattr(mention, attribute, known)
    if mention.entity_type is not None:
        _follow_type(mention, mention.entity_type)


def _follow_type(mention: CandidateMention, kind: AttributeValue) -> None:
    """Take back what followed from a type that the parser got wrong."""
    is_nonbinary = mention.gender is not None and mention.gender.value == NONBINARY
    mention.collective = kind.value == types.ORGANIZATION or is_nonbinary
    if kind.value == ANIMAL:
        mention.entity_type = mention.animacy = None
    if kind.value not in (types.PERSON, ANIMAL):
        mention.person_name = None
        return
    if mention.gender and mention.gender.value == NEUTER and mention.gender.rank < kind.rank:
        mention.gender = None
    if mention.name and mention.person_name is None:
        mention.person_name = split_name(mention.title, mention.name)


def _categories(name_group: NameGroup) -> tuple[AttributeValue, ...]:
    found = [AttributeValue(claim.noun, STATED, claim.source) for claim in name_group.claims]
    if linked := name_group.linked:
        rank = LEXICON if name_group.is_from_lexicon else LINKED_ENTITY
        found += [
            AttributeValue(claim.noun, rank, claim.source) for claim in linked.claims if not claim.steps
        ]
    return tuple({attribute.value: attribute for attribute in reversed(found)}.values())[::-1][
        :_MOST_CATEGORIES
    ]
