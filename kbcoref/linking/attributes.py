"""Number, person, gender, animacy, type and categories, each with its source."""

from __future__ import annotations

from functools import lru_cache

from kbcoref.english import entity_types
from kbcoref.english.attributes import (
    ANIMATE,
    GUESS,
    INANIMATE,
    NEUTER,
    PARSER_LABEL,
    PLURAL,
    SINGULAR,
    STATED,
    THIRD,
    AttributeValue,
)
from kbcoref.english.pronouns import Pronoun
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.linking.name_attributes import describe_names, reserve_family_names
from kbcoref.linking.values import attribute_value, set_type
from kbcoref.mentions.candidate import DEFINITE, NAME, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_SOMEBODY = frozenset("someone somebody anyone anybody everyone everybody nobody".split())
_OF_PEOPLE = frozenset(
    """say tell ask reply admit insist complain apologise apologize resign retire think believe decide promise
    smile laugh nod shrug sigh thank refuse agree""".split()
)
_THIRD = AttributeValue(THIRD, STATED, "grammar")
_SINGULAR = AttributeValue(SINGULAR, STATED, "grammar")
_PLURAL = AttributeValue(PLURAL, STATED, "grammar")


def add_attributes(parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge) -> None:
    """Set each mention's attributes."""
    for mention in mentions:
        mention.person = _THIRD
        if mention.pronoun is not None:
            _describe_pronoun(mention, mention.pronoun)
        elif mention.kind != NAME and not mention.members:
            _describe_noun(mention, knowledge)
    describe_names(parse, [mention for mention in mentions if mention.kind == NAME], knowledge)
    reserve_family_names(mentions)
    for mention in mentions:
        if mention.members:
            _describe_coordination(mention)


def _describe_pronoun(mention: CandidateMention, pronoun: Pronoun) -> None:
    mention.person = attribute_value(pronoun.person, STATED, "grammar")
    mention.number = attribute_value(pronoun.number, STATED, "grammar")
    mention.gender = attribute_value(pronoun.gender, STATED, "grammar")
    mention.animacy = attribute_value(pronoun.animacy, STATED, "grammar")


def _describe_coordination(mention: CandidateMention) -> None:
    mention.number = _PLURAL
    first = mention.members[0].animacy
    if first and all(m.animacy and m.animacy.value == first.value for m in mention.members):
        mention.animacy = first


def _describe_noun(mention: CandidateMention, knowledge: Knowledge) -> None:
    head = mention.head
    if head.tag == "NN" or head.lower == "one":
        mention.number = _SINGULAR
    elif head.tag == "NNS" or head.lower in ("those", "these", "both"):
        mention.number = _PLURAL
    if head.lower in _SOMEBODY:
        mention.collective = True
        set_type(mention, entity_types.PERSON, STATED, "grammar")
        return
    if head.entity is not None and head.entity.type in (entity_types.TIME, entity_types.QUANTITY):
        set_type(mention, head.entity.type, PARSER_LABEL, "parser")
    if head.tag in deps.COMMON_TAGS:
        facts = knowledge.noun(head.lemma)
        gender = facts.gender or (NEUTER if facts.animacy == INANIMATE else None)
        mention.collective = facts.collective
        mention.entity_type = attribute_value(facts.entity_type, GUESS, "wordnet") or mention.entity_type
        mention.animacy = attribute_value(facts.animacy, GUESS, "wordnet") or mention.animacy
        mention.gender = attribute_value(gender, GUESS, "wordnet") or mention.gender
        mention.categories = _categories(facts.categories)
        if facts.may_be_person and facts.animacy != ANIMATE and not facts.collective and _is_someone(head):
            mention.gender = attribute_value(facts.gender, GUESS, "wordnet")
            set_type(mention, entity_types.PERSON, GUESS, "wordnet")
        elif facts.animacy == INANIMATE and head.lower in TITLE_GENDERS and mention.definiteness == DEFINITE:
            mention.gender = mention.animacy = mention.entity_type = None  # "the count" may be either


def _is_someone(noun: Token) -> bool:
    """Its sentence shows which sense is meant: "the chair apologised", "the chief justice, Ann Hill"."""
    if noun.dep == deps.SUBJECT and noun.head is not None and noun.head.lemma in _OF_PEOPLE:
        return True
    for name in (noun.child(deps.APPOSITIVE), noun.head if noun.dep == deps.APPOSITIVE else None):
        if name is not None and name.entity is not None and name.entity.type == entity_types.PERSON:
            return noun.tag == "NN"
    return False


@lru_cache(maxsize=4096)
def _categories(words: tuple[str, ...]) -> tuple[AttributeValue, ...]:
    return tuple([AttributeValue(word, GUESS, "wordnet") for word in words])
