"""The traits of names, from titles, role nouns, given names and the parser's labels over the whole text."""

from __future__ import annotations

from collections import Counter, defaultdict

from kbcoref import entity_types
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.names import PersonName, split_name
from kbcoref.mentions.phrase import (
    BARE,
    DEFINITE,
    GUESS,
    LINKED_ENTITY,
    PARSER_LABEL,
    PLURAL,
    SINGULAR,
    STATED,
    Phrase,
    Trait,
)
from kbcoref.mentions.titles import COURTESY_TITLES, GIVEN_NAME_TITLES, TITLE_GENDERS
from kbcoref.mentions.traits import set_type, trait
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

# "Mr. Hill" and "Mr. John Hill" are two men where a text uses each form this often.
_HABITUAL = 4
_BEFORE_SURNAMES = TITLE_GENDERS.keys() - GIVEN_NAME_TITLES


def describe_names(parse: Parse, names: list[Phrase], knowledge: Knowledge) -> None:
    labels = _usual_labels(names)
    for phrase in names:
        _describe(parse, phrase, labels.get(phrase.name), knowledge)
    _share_personhood(names, knowledge)
    _reserve_short_forms(names)


def role_noun(phrase: Phrase) -> Token | None:
    """The common noun just before a name: "violinist" in "the violinist Ann Berg"."""
    for child in reversed(phrase.head.children):
        if phrase.first <= child.index < phrase.head.index and child.dep in deps.PREMODIFIERS:
            if child.tag == "NN" and child.text.islower():
                return child
    return None


def _usual_labels(names: list[Phrase]) -> dict[str, str]:
    """The parser labels each occurrence afresh; its most frequent label for a name is more often right."""
    votes = Counter(
        [(p.name, p.head.entity.type) for p in names if p.head.entity and p.excluded != "inside-name"]
    )
    labels: dict[str, str] = {}
    for (name, label), _ in votes.most_common():
        labels.setdefault(name, label)
    return labels


def _describe(parse: Parse, phrase: Phrase, label: str | None, knowledge: Knowledge) -> None:
    head = phrase.head
    role = role_noun(phrase)
    if phrase.title or parse.sentences[head.sentence].is_speaker_label:
        set_type(phrase, entity_types.PERSON, STATED, "text")
        if gender := TITLE_GENDERS.get(phrase.title):
            phrase.gender = Trait(gender, STATED, "text", f"the title {phrase.title.title()} is {gender}")
    elif role is not None and (facts := knowledge.noun(role.lemma)).entity_type == entity_types.PERSON:
        set_type(phrase, entity_types.PERSON, GUESS, "wordnet")
        if facts.gender:
            phrase.gender = Trait(facts.gender, LINKED_ENTITY, "wordnet", f"a {role.lemma} is {facts.gender}")
    elif label in (entity_types.PERSON, None) and phrase.definiteness == DEFINITE:
        _describe_by_head(phrase, label, knowledge)
    elif label is not None:
        set_type(phrase, label, PARSER_LABEL, "parser")
    kind = phrase.entity_type.value if phrase.entity_type else None
    is_plural = head.tag in deps.PLURAL_TAGS and kind != entity_types.PLACE
    if kind == entity_types.PERSON and phrase.definiteness != DEFINITE:
        is_plural = False
    phrase.number = trait(PLURAL if is_plural else SINGULAR, GUESS, "grammar")
    phrase.collective = kind == entity_types.ORGANIZATION
    if kind == entity_types.PERSON or (
        phrase.definiteness != DEFINITE and _may_be_person(phrase, kind, knowledge)
    ):
        _describe_person(phrase, knowledge)


def _describe_by_head(phrase: Phrase, label: str | None, knowledge: Knowledge) -> None:
    """A name with "the" is seldom a person's, and its last word often says what it is: "the Grand Hotel"."""
    head = phrase.head
    if (label and head.child(deps.ADJECTIVE, deps.NOUN_MODIFIER)) or (label and head.tag == "NNPS"):
        set_type(phrase, label, PARSER_LABEL, "parser")
    elif (facts := knowledge.noun(head.lower)).entity_type:
        set_type(phrase, facts.entity_type, PARSER_LABEL, "wordnet")
        phrase.gender = trait(facts.gender, GUESS, "wordnet") or phrase.gender


def _may_be_person(phrase: Phrase, kind: str | None, knowledge: Knowledge) -> bool:
    return kind is None and phrase.excluded != "inside-name"


def _describe_person(phrase: Phrase, knowledge: Knowledge) -> None:
    if phrase.head.lower in TITLE_GENDERS and (
        phrase.definiteness != BARE or phrase.head.child(deps.PREPOSITION)
    ):
        # "The Queen" and "President of Chile" are offices, and hold no part of a person's name.
        return
    phrase.person_name = split_name(phrase.title, phrase.name)
    given, _, rest = phrase.name.partition(" ")
    if phrase.gender is None and (rest or phrase.title not in _BEFORE_SURNAMES):
        if gender := knowledge.given_name_gender(given):
            phrase.gender = Trait(gender, GUESS, "names", f"{given} is usually a {gender} name")
            if phrase.entity_type is None:
                set_type(phrase, entity_types.PERSON, PARSER_LABEL, "names")


def _share_personhood(names: list[Phrase], knowledge: Knowledge) -> None:
    """After "Ann Castell", a lone "Castell" is a person whatever its label, and no given name."""
    given: set[str] = set()
    surnames: set[str] = set()
    for phrase in names:
        if (name := phrase.person_name) and phrase.entity_type:
            given.update(name.given[:1])
            if name.given or name.title in _BEFORE_SURNAMES:
                surnames.add(name.last)
    places = {phrase.name for phrase in names if _is_used_as_place(phrase)}
    for phrase in names:
        word = phrase.name.lower()
        if (word in surnames or word in given) and not phrase.title and phrase.definiteness != DEFINITE:
            kind = phrase.entity_type
            if kind is None or (kind.rank == PARSER_LABEL and phrase.name not in places):
                phrase.gender = None
                set_type(phrase, entity_types.PERSON, PARSER_LABEL, "text")
                phrase.number, phrase.collective = trait(SINGULAR, GUESS, "grammar"), False
                _describe_person(phrase, knowledge)
                if word not in given:
                    phrase.gender = None


def _is_used_as_place(phrase: Phrase) -> bool:
    kind, above = phrase.entity_type, phrase.head.head
    if kind is None or kind.value != entity_types.PLACE:
        return False
    return above is not None and above.lower in ("in", "at", "near", "across", "throughout")


def _reserve_short_forms(names: list[Phrase]) -> None:
    uses = Counter([p.person_name for p in names if p.person_name and p.title in COURTESY_TITLES])
    families: dict[tuple[str, str], list[PersonName]] = defaultdict(list)
    for name, count in uses.items():
        if count >= _HABITUAL:
            families[name.title, name.last].append(name)
    reserved = {
        name: name._replace(reserved=True) for forms in families.values() if len(forms) > 1 for name in forms
    }
    for phrase in names:
        if phrase.person_name in reserved:
            phrase.person_name = reserved[phrase.person_name]
