"""Number, person, gender, animacy, type and categories, each with its source."""

from __future__ import annotations

from functools import lru_cache

from kbcoref import entity_types
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.name_traits import describe_names, reserve_family_names
from kbcoref.mentions.phrase import (
    ANIMATE,
    DEFINITE,
    GUESS,
    INANIMATE,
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
from kbcoref.mentions.traits import set_type, trait
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_SOMEBODY = frozenset("someone somebody anyone anybody everyone everybody nobody".split())
_OF_PEOPLE = frozenset(
    """say tell ask reply admit insist complain apologise apologize resign retire think believe decide promise
    smile laugh nod shrug sigh thank refuse agree""".split()
)
_THIRD = Trait(THIRD, STATED, "grammar")
_SINGULAR = Trait(SINGULAR, STATED, "grammar")
_PLURAL = Trait(PLURAL, STATED, "grammar")


def add_attributes(parse: Parse, phrases: list[Phrase], knowledge: Knowledge) -> None:
    """Set each phrase's traits."""
    for phrase in phrases:
        phrase.person = _THIRD
        if phrase.pronoun is not None:
            _describe_pronoun(phrase, phrase.pronoun)
        elif phrase.kind != NAME and not phrase.members:
            _describe_noun(phrase, knowledge)
    describe_names(parse, [phrase for phrase in phrases if phrase.kind == NAME], knowledge)
    reserve_family_names(phrases)
    people = {p.head for p in phrases if p.entity_type and p.entity_type.value == entity_types.PERSON}
    for phrase in phrases:
        if phrase.members:
            _describe_coordination(phrase)
        elif phrase.pronoun and phrase.pronoun.gender == NEUTER and _identifies(phrase.head, people):
            phrase.gender, phrase.animacy = None, trait(ANIMATE, STATED, "text")


def _identifies(pronoun: Token, people: set[Token]) -> bool:
    """The "it" of "it was the postman" is a person."""
    verb = pronoun.head
    if verb is None or verb.lemma != "be" or pronoun.dep != deps.SUBJECT:
        return False
    predicate = verb.child(deps.PREDICATE_NOUN)
    return predicate in people and not any(child.lower in ("a", "an") for child in predicate.children)


def _describe_pronoun(phrase: Phrase, pronoun: Pronoun) -> None:
    phrase.person = trait(pronoun.person, STATED, "grammar")
    phrase.number = trait(pronoun.number, STATED, "grammar")
    phrase.gender = trait(pronoun.gender, STATED, "grammar")
    phrase.animacy = trait(pronoun.animacy, STATED, "grammar")


def _describe_coordination(phrase: Phrase) -> None:
    phrase.number = _PLURAL
    first = phrase.members[0].animacy
    if first and all(m.animacy and m.animacy.value == first.value for m in phrase.members):
        phrase.animacy = first


def _describe_noun(phrase: Phrase, knowledge: Knowledge) -> None:
    head = phrase.head
    if head.tag == "NN" or head.lower == "one":
        phrase.number = _SINGULAR
    elif head.tag == "NNS" or head.lower in ("those", "these", "both"):
        phrase.number = _PLURAL
    if head.lower in _SOMEBODY:
        phrase.collective = True
        set_type(phrase, entity_types.PERSON, STATED, "grammar")
        return
    if head.entity is not None and head.entity.type in (entity_types.TIME, entity_types.QUANTITY):
        set_type(phrase, head.entity.type, PARSER_LABEL, "parser")
    if head.tag in deps.COMMON_TAGS:
        facts = knowledge.noun(head.lemma)
        gender = facts.gender or (NEUTER if facts.animacy == INANIMATE else None)
        phrase.collective = facts.collective
        phrase.entity_type = trait(facts.entity_type, GUESS, "wordnet") or phrase.entity_type
        phrase.animacy = trait(facts.animacy, GUESS, "wordnet") or phrase.animacy
        phrase.gender = trait(gender, GUESS, "wordnet") or phrase.gender
        phrase.categories = _categories(facts.categories)
        if facts.may_be_person and facts.animacy != ANIMATE and not facts.collective and _is_someone(head):
            phrase.gender = trait(facts.gender, GUESS, "wordnet")
            set_type(phrase, entity_types.PERSON, GUESS, "wordnet")
        elif facts.animacy == INANIMATE and head.lower in TITLE_GENDERS and phrase.definiteness == DEFINITE:
            phrase.gender = phrase.animacy = phrase.entity_type = None  # "the count" may be either


def _is_someone(noun: Token) -> bool:
    """Its sentence shows which sense is meant: "the chair apologised", "the chief justice, Ann Hill"."""
    if noun.dep == deps.SUBJECT and noun.head is not None and noun.head.lemma in _OF_PEOPLE:
        return True
    for name in (noun.child(deps.APPOSITIVE), noun.head if noun.dep == deps.APPOSITIVE else None):
        if name is not None and name.entity is not None and name.entity.type == entity_types.PERSON:
            return noun.tag == "NN"
    return False


@lru_cache(maxsize=4096)
def _categories(words: tuple[str, ...]) -> tuple[Trait, ...]:
    return tuple([Trait(word, GUESS, "wordnet") for word in words])
