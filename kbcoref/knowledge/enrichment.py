"""Give names the traits of the things that they surely name."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref import entity_types as types
from kbcoref.knowledge.identification import find_shorter_names, identify
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.knowledge.referents import Referent, find_referents
from kbcoref.knowledge.things import Thing, with_article
from kbcoref.mentions.names import split_name
from kbcoref.mentions.phrase import (
    ANIMATE,
    DEFINITE,
    GUESS,
    INANIMATE,
    LEXICON,
    LINKED_ENTITY,
    NAME,
    NEUTER,
    NONBINARY,
    NOUN,
    SINGULAR,
    STATED,
    Phrase,
    Trait,
)
from kbcoref.parsing.tree import Parse

_MOST_CATEGORIES = 5

Traits = Iterator[tuple[str, Trait]]


def enrich_names(parse: Parse, phrases: list[Phrase], knowledge: Knowledge) -> None:
    """Runs after grammar has set its traits, and replaces only traits of a lower rank."""
    referents = find_referents(parse, phrases, knowledge)
    if knowledge.options.knowledge:
        identify(referents, phrases, knowledge)
    find_shorter_names(referents)
    for referent in referents:
        traits = list(_traits(referent, knowledge))
        categories = _categories(referent)
        for phrase in referent.phrases:
            if phrase.kind == NOUN and not _promote(phrase, referent):
                continue
            phrase.referent = referent
            phrase.categories = categories or phrase.categories
            if traits:
                _apply(phrase, traits)


def _promote(phrase: Phrase, referent: Referent) -> bool:
    """Make a name of what was parsed as a common noun, if it is known to be one."""
    is_agent = referent.thing is not None and referent.thing.kind in (types.PERSON, types.ORGANIZATION)
    if not (referent.is_from_lexicon or is_agent or (referent.fuller and referent.fuller.is_person)):
        return False
    phrase.kind, phrase.name = NAME, referent.name
    phrase.gender = phrase.animacy = phrase.entity_type = None
    phrase.categories = ()
    return True


def _traits(referent: Referent, knowledge: Knowledge) -> Traits:
    thing = referent.thing
    uses_caches = "attributes" not in knowledge.options.without_uses
    if thing is not None and referent.is_from_lexicon:
        yield from _of_thing(thing, LEXICON)
    elif thing is not None and uses_caches:
        yield from _of_thing(thing, LINKED_ENTITY)
    elif thing is None and referent.fuller is not None:
        yield from _of_fuller_name(referent, referent.fuller)
    if uses_caches:
        yield from _of_definition(referent, knowledge)
        yield from _of_given_name(referent, knowledge)


def _of_fuller_name(referent: Referent, fuller: Referent) -> Traits:
    fact = f"{referent.name} is short for {fuller.name}"
    kind, gender = fuller.phrases[0].entity_type, fuller.phrases[0].gender
    if kind and referent.kind is None:
        yield from _of_kind(kind.value, GUESS, "text", fact)
    # A lone "Evelyn" must not be guessed a woman after Evelyn Waugh.
    if fuller.is_person and gender and gender.rank > GUESS and referent.phrases[0].gender:
        yield "gender", gender._replace(rank=GUESS)


def _of_definition(referent: Referent, knowledge: Knowledge) -> Traits:
    for noun in referent.definition:
        if referent.kind and knowledge.nouns.kind(noun) == referent.kind:
            fact = f"{referent.name} is {with_article(noun)}"
            yield from _of_kind(referent.kind, STATED, "text", fact)
            if referent.kind == types.PERSON and (gender := knowledge.noun(noun).gender):
                yield "gender", Trait(gender, STATED, "text", fact)


def _of_given_name(referent: Referent, knowledge: Knowledge) -> Traits:
    """Where no source has a person's gender, guess it from the full name: "Dickens" is Charles Dickens."""
    thing = referent.thing
    if thing is not None and thing.kind == types.PERSON and thing.gender is None:
        given = (referent.name if " " in referent.name else thing.entity.label).split()[0]
        if gender := knowledge.given_name_gender(given):
            yield "gender", Trait(gender, GUESS, "names", f"{given} is usually a {gender} name")


def _of_thing(thing: Thing, rank: int) -> Traits:
    label = thing.entity.label
    if thing.gender:
        yield "gender", Trait(thing.gender.noun, rank, thing.gender.source, f"{label} is {thing.gender.noun}")
    if thing.kind:
        yield from _of_kind(thing.kind, rank, thing.source, f"{label} is {with_article(thing.kind)}")


def _of_kind(kind: str, rank: int, source: str, fact: str) -> Traits:
    yield "entity_type", Trait(kind, rank, source, fact)
    if kind == types.PERSON:
        yield "animacy", Trait(ANIMATE, rank, source, fact)
        yield "number", Trait(SINGULAR, rank, source, fact)
    elif kind not in (ANIMAL, types.NATIONALITY):
        yield "animacy", Trait(INANIMATE, rank, source, fact)
        yield "gender", Trait(NEUTER, rank, source, fact)
        if kind == types.WORK:
            yield "number", Trait(SINGULAR, rank, source, fact)


def _apply(phrase: Phrase, traits: list[tuple[str, Trait]]) -> None:
    for attribute, trait in traits:
        old = getattr(phrase, attribute)
        is_a_family = attribute == "number" and phrase.head.tag == "NNPS" and phrase.definiteness == DEFINITE
        if not is_a_family and (old is None or old.rank < trait.rank or old.rank == trait.rank == GUESS):
            setattr(phrase, attribute, trait)
    if phrase.entity_type is not None:
        _follow_type(phrase, phrase.entity_type)


def _follow_type(phrase: Phrase, kind: Trait) -> None:
    """Take back what followed from a type that the parser got wrong."""
    is_nonbinary = phrase.gender is not None and phrase.gender.value == NONBINARY
    phrase.collective = kind.value == types.ORGANIZATION or is_nonbinary
    if kind.value == ANIMAL:
        phrase.entity_type = phrase.animacy = None
    if kind.value not in (types.PERSON, ANIMAL):
        phrase.person_name = None
        return
    if phrase.gender and phrase.gender.value == NEUTER and phrase.gender.rank < kind.rank:
        phrase.gender = None
    if phrase.name and phrase.person_name is None:
        phrase.person_name = split_name(phrase.title, phrase.name)


def _categories(referent: Referent) -> tuple[Trait, ...]:
    found = [Trait(claim.noun, STATED, claim.source) for claim in referent.claims]
    if thing := referent.thing:
        rank = LEXICON if referent.is_from_lexicon else LINKED_ENTITY
        found += [Trait(claim.noun, rank, claim.source) for claim in thing.claims if not claim.steps]
    return tuple({trait.value: trait for trait in reversed(found)}.values())[::-1][:_MOST_CATEGORIES]
