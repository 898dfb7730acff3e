"""The traits of names, from titles, role nouns, given names and how the whole text uses each name."""

from __future__ import annotations

from collections import Counter, defaultdict

from kbcoref import entity_types
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.firms import acts_as_firm, has_firms_name
from kbcoref.mentions.names import PersonName, named_place, split_name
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
from kbcoref.mentions.titles import COURTESY_TITLES, SURNAME_TITLES, TITLE_GENDERS
from kbcoref.mentions.traits import set_type, trait
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

# These end the names of places, and are seldom surnames.
_LANDMARKS = frozenset(
    """abbey avenue bay bridge canal canyon cape castle channel city county creek desert falls glacier gulf
    harbor harbour island lake mountain passage peninsula river road sound square strait street
    valley""".split()
)
_LOCATIVES = frozenset("in at near across throughout".split())
_IN_SOMEONE = frozenset(
    "believe belief faith trust confide confidence interest interested pride disappointed see find".split()
)
# A name is used as a place if one use in this many follows such a preposition. People are looked at, too.
_PLACE_SHARE = 5
# The parser gives these labels to people's names that it does not know.
_DOUBTFUL_LABELS = (None, entity_types.ORGANIZATION, entity_types.PRODUCT, entity_types.WORK)
# "Mr. Hill" and "Mr. John Hill" are two men where a text uses each form this often.
_HABITUAL = 4


def describe_names(parse: Parse, names: list[Phrase], knowledge: Knowledge) -> None:
    uses = Counter([phrase.name for phrase in names])
    located = Counter([p.name for p in names if p.head.head is not None and p.head.head.lower in _LOCATIVES])
    places = {name for name, count in located.items() if count * _PLACE_SHARE >= uses[name]}
    labels = _usual_labels(names)
    firms = {
        p.name for p in names if acts_as_firm(p) and not knowledge.is_given_name(p.name.partition(" ")[0])
    }
    for phrase in names:
        label = labels.get(phrase.name)
        if label in (None, entity_types.PERSON) and " " in phrase.name and phrase.head.lower in _LANDMARKS:
            label = entity_types.PLACE
        elif _is_demonym(phrase, knowledge):
            label = entity_types.NATIONALITY
        elif label != entity_types.PLACE and phrase.name in firms:
            label = entity_types.ORGANIZATION
        elif label == entity_types.PERSON and uses[phrase.name] == 1 and _says_where(phrase):
            label = entity_types.PLACE
        elif phrase.name not in places:
            if label in _DOUBTFUL_LABELS and _looks_personal(phrase, knowledge):
                label = entity_types.PERSON
        elif label == entity_types.PERSON and located[phrase.name] > 1 and not phrase.title:
            label = label if _looks_personal(phrase, knowledge) else entity_types.PLACE
        _give_type(parse, phrase, label, knowledge)
        _give_number_and_name(phrase, knowledge)
    _share_personhood(
        [phrase for phrase in names if phrase.name not in places or phrase.person_name], knowledge
    )


def role_noun(phrase: Phrase) -> Token | None:
    """The noun just before a name: "violinist" in "the violinist Ann Berg"."""
    for child in reversed(phrase.head.children):
        is_before = phrase.first <= child.index < phrase.head.index and child.dep in deps.PREMODIFIERS
        if is_before and child.tag in ("NN", "NNP") and child.text not in phrase.name:
            return child
    return None


def _is_demonym(phrase: Phrase, knowledge: Knowledge) -> bool:
    """ "The Dane" is nobody's name."""
    is_one_word = phrase.definiteness == DEFINITE and phrase.name == phrase.head.text
    return is_one_word and not phrase.title and bool(knowledge.demonym_places(phrase.name))


def _says_where(phrase: Phrase) -> bool:
    """As in "a farm in Devon", but not "faith in Devon"."""
    above = phrase.head.head
    if above is None or above.lower != "in" or above.head is None or phrase.text != phrase.head.text:
        return False
    return above.head.lemma not in _IN_SOMEONE


def _usual_labels(names: list[Phrase]) -> dict[str, str]:
    """The parser labels each occurrence afresh; its most frequent label for a name is more often right."""
    votes = Counter([(phrase.name, phrase.head.entity.type) for phrase in names if phrase.head.entity])
    labels: dict[str, str] = {}
    for (name, label), _ in votes.most_common():
        labels.setdefault(name, label)
    return labels


def _looks_personal(phrase: Phrase, knowledge: Knowledge) -> bool:
    """A given name, alone or with a word or two that name no kind of institution."""
    words = phrase.name.split()
    if phrase.definiteness == DEFINITE or not 0 < len(words) <= 3 or phrase.name.isupper():
        return False
    if not knowledge.given_name_gender(words[0]) or not all(word[0].isupper() for word in words):
        return False
    if len(words) == 1:
        return not knowledge.is_mostly_surname(phrase.name)
    return knowledge.noun(words[-1]).entity_type in (None, entity_types.PERSON)


def _give_type(parse: Parse, phrase: Phrase, label: str | None, knowledge: Knowledge) -> None:
    head, role = phrase.head, role_noun(phrase)
    if has_firms_name(phrase) and not phrase.title:
        set_type(phrase, entity_types.ORGANIZATION, LINKED_ENTITY, "text")
    elif phrase.title or parse.sentences[head.sentence].is_speaker_label:
        set_type(phrase, entity_types.PERSON, STATED, "text")
        if gender := TITLE_GENDERS.get(phrase.title):
            phrase.gender = Trait(gender, STATED, "text", f"the title {phrase.title.title()} is {gender}")
    elif named_place(head):
        set_type(phrase, entity_types.PLACE, STATED, "text")
    elif role is not None and (facts := knowledge.noun(role.lemma)).entity_type == entity_types.PERSON:
        set_type(phrase, entity_types.PERSON, GUESS, "wordnet")
        if facts.gender:
            phrase.gender = Trait(facts.gender, LINKED_ENTITY, "wordnet", f"a {role.lemma} is {facts.gender}")
    elif label in (entity_types.PERSON, None) and _has_own_article(phrase):
        # A name with "the" is seldom a person's, and its last word often says what it is: "the Grand Hotel".
        if (facts := knowledge.noun(head.lower)).entity_type:
            set_type(phrase, facts.entity_type, PARSER_LABEL, "wordnet")
            phrase.gender = trait(facts.gender, GUESS, "wordnet") or phrase.gender
    elif label is not None:
        set_type(phrase, label, PARSER_LABEL, "parser")


def _has_own_article(phrase: Phrase) -> bool:
    """Not so "the young Mozart" or "the Smiths"."""
    if phrase.definiteness != DEFINITE or (phrase.head.tag == "NNPS" and " " not in phrase.name):
        return False
    return not any(child.text.islower() and child.dep in deps.PREMODIFIERS for child in phrase.head.children)


def _give_number_and_name(phrase: Phrase, knowledge: Knowledge) -> None:
    kind = phrase.entity_type.value if phrase.entity_type else None
    is_plural = phrase.head.tag in deps.PLURAL_TAGS and kind != entity_types.PLACE
    if kind == entity_types.PERSON and phrase.definiteness != DEFINITE:
        is_plural = False
    phrase.number = trait(PLURAL if is_plural else SINGULAR, GUESS, "grammar")
    phrase.collective = kind == entity_types.ORGANIZATION
    if not is_plural and (kind == entity_types.PERSON or (kind is None and phrase.definiteness != DEFINITE)):
        _describe_person(phrase, knowledge)


def _describe_person(phrase: Phrase, knowledge: Knowledge) -> None:
    is_office = phrase.definiteness != BARE or phrase.head.child(deps.PREPOSITION)
    if phrase.head.lower in TITLE_GENDERS and is_office and not phrase.title:
        # "The Queen" and "President of Chile" hold no part of a person's name.
        return
    phrase.person_name = split_name(phrase.title, phrase.name)
    given, _, rest = phrase.name.partition(" ")
    may_be_given = bool(rest) or phrase.title not in SURNAME_TITLES
    gender = knowledge.given_name_gender(given) if phrase.gender is None and may_be_given else None
    if gender and (rest or not knowledge.is_mostly_surname(given)):
        phrase.gender = Trait(gender, GUESS, "names", f"{given} is usually a {gender} name")


def _share_personhood(names: list[Phrase], knowledge: Knowledge) -> None:
    """After "Ann Castell", a lone "Castell" is a person whatever its label, and no given name."""
    given: set[str] = set()
    surnames: set[str] = set()
    for phrase in names:
        if (name := phrase.person_name) and phrase.entity_type:
            given.update(name.given[:1])
            if name.given or name.title in SURNAME_TITLES:
                surnames.add(name.last)
    for phrase in names:
        word = phrase.name.lower()
        is_part = (word in surnames or word in given) and not phrase.title and phrase.definiteness != DEFINITE
        if is_part and (phrase.entity_type is None or phrase.entity_type.rank == PARSER_LABEL):
            phrase.gender = None
            set_type(phrase, entity_types.PERSON, PARSER_LABEL, "text")
            _give_number_and_name(phrase, knowledge)
            if word not in given:
                phrase.gender = None


def reserve_family_names(phrases: list[Phrase]) -> None:
    """Mark the forms of a surname that the text keeps for different people."""
    uses = Counter([p.person_name for p in phrases if p.person_name and p.title in COURTESY_TITLES])
    habits: dict[tuple[str, str], set[PersonName]] = defaultdict(set)
    for name, count in uses.items():
        if count >= _HABITUAL and len(name.given) < 2:
            habits[name.title, name.last].add(name)
    reserved = {name for forms in habits.values() if len(forms) > 1 for name in forms}
    for phrase in phrases:
        if len(phrase.members) == 2:
            # "Colonel and Mrs. Hill".
            one, other = (member.person_name for member in phrase.members)
            if one and other and one != other and one.last == other.last and one.title and other.title:
                reserved.update((one, other))
    for phrase in phrases if reserved else ():
        if phrase.person_name in reserved:
            phrase.person_name = phrase.person_name._replace(reserved=True)
