"""Number, person, gender, animacy, type and categories, each with its source."""

from __future__ import annotations

from functools import cache

from kbcoref import entity_types
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.names import split_name
from kbcoref.mentions.phrase import (
    ANIMATE,
    GUESS,
    INANIMATE,
    LINKED_ENTITY,
    NAME,
    NEUTER,
    PARSER_LABEL,
    PLURAL,
    SINGULAR,
    STATED,
    THIRD,
    Phrase,
    Trait,
)
from kbcoref.mentions.pronoun_table import Pronoun
from kbcoref.mentions.titles import TITLE_GENDERS
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

_SOMEBODY = frozenset("someone somebody anyone anybody everyone everybody nobody".split())


def add_attributes(parse: Parse, phrases: list[Phrase], knowledge: Knowledge) -> None:
    """Set each phrase's traits."""
    for phrase in phrases:
        if phrase.pronoun is not None:
            _describe_pronoun(phrase, phrase.pronoun)
            continue
        phrase.person = _trait(THIRD, STATED, "grammar")
        if phrase.members:
            phrase.number = _trait(PLURAL, STATED, "grammar")
        elif phrase.kind == NAME:
            _describe_name(phrase, knowledge)
        else:
            _describe_noun(phrase, knowledge)


@cache
def _trait(value: str | None, rank: int, source: str) -> Trait | None:
    return None if value is None else Trait(value, rank, source)


def _describe_pronoun(phrase: Phrase, pronoun: Pronoun) -> None:
    phrase.person = _trait(pronoun.person, STATED, "grammar")
    phrase.number = _trait(pronoun.number, STATED, "grammar")
    phrase.gender = _trait(pronoun.gender, STATED, "grammar")
    phrase.animacy = _trait(pronoun.animacy, STATED, "grammar")


def _describe_noun(phrase: Phrase, knowledge: Knowledge) -> None:
    head = phrase.head
    if head.tag in deps.NOUN_TAGS or head.lower in ("those", "these"):
        phrase.number = _trait(SINGULAR if head.tag == "NN" else PLURAL, STATED, "grammar")
    if head.lower in _SOMEBODY:
        phrase.collective = True
        _set_type(phrase, entity_types.PERSON, STATED, "grammar")
        return
    if head.entity is not None and head.entity.type in (entity_types.TIME, entity_types.QUANTITY):
        _set_type(phrase, head.entity.type, PARSER_LABEL, "parser")
    if head.tag in deps.COMMON_TAGS:
        _add_noun_facts(phrase, knowledge, LINKED_ENTITY)


def _add_noun_facts(phrase: Phrase, knowledge: Knowledge, rank: int) -> None:
    facts = knowledge.noun(phrase.head.lemma)
    phrase.collective = facts.collective
    phrase.entity_type = _trait(facts.entity_type, GUESS, "wordnet") or phrase.entity_type
    phrase.animacy = _trait(facts.animacy, rank, "wordnet") or phrase.animacy
    gender = facts.gender or (NEUTER if facts.animacy == INANIMATE else None)
    phrase.gender = _trait(gender, rank, "wordnet") or phrase.gender
    phrase.categories = _categories(facts.categories)


@cache
def _categories(words: tuple[str, ...]) -> tuple[Trait, ...]:
    return tuple([Trait(word, GUESS, "wordnet") for word in words])


def _describe_name(phrase: Phrase, knowledge: Knowledge) -> None:
    head = phrase.head
    label = head.entity.type if head.entity is not None else None
    is_plural = head.tag in deps.PLURAL_TAGS and label != entity_types.PLACE and not phrase.title
    phrase.number = _trait(PLURAL if is_plural else SINGULAR, GUESS, "grammar")
    phrase.collective = label == entity_types.ORGANIZATION
    if phrase.title:
        _set_type(phrase, entity_types.PERSON, STATED, "text")
        if gender := TITLE_GENDERS[phrase.title]:
            phrase.gender = Trait(gender, STATED, "text", f"the title {phrase.title.title()} is {gender}")
    elif label is not None:
        _set_type(phrase, label, PARSER_LABEL, "parser")
    if phrase.title or label in (entity_types.PERSON, None):
        phrase.person_name = split_name(phrase.title, phrase.name)
        _add_given_name(phrase, knowledge)


def _add_given_name(phrase: Phrase, knowledge: Knowledge) -> None:
    given, _, rest = phrase.name.partition(" ")
    if phrase.gender is None and (rest or not phrase.title):
        if gender := knowledge.given_name_gender(given):
            phrase.gender = Trait(gender, GUESS, "names", f"{given} is usually a {gender} name")
            if phrase.entity_type is None:
                _set_type(phrase, entity_types.PERSON, PARSER_LABEL, "names")


def _set_type(phrase: Phrase, entity_type: str, rank: int, source: str) -> None:
    phrase.entity_type = _trait(entity_type, rank, source)
    if entity_type in (entity_types.PERSON, entity_types.NATIONALITY):
        phrase.animacy = _trait(ANIMATE, rank, source)
    elif entity_type != entity_types.QUANTITY:
        phrase.animacy = _trait(INANIMATE, rank, source)
        phrase.gender = _trait(NEUTER, rank, source)
