"""The attributes of names, from titles, role nouns, given names and how the whole text uses each name."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from kbcoref.english import entity_types
from kbcoref.english.attributes import (
    GUESS,
    LINKED_ENTITY,
    PARSER_LABEL,
    PLURAL,
    SINGULAR,
    STATED,
    AttributeValue,
)
from kbcoref.english.names import PersonName, split_name
from kbcoref.english.titles import COURTESY_TITLES, SURNAME_TITLES, TITLE_GENDERS
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.linking.firms import acts_as_firm, has_firms_name
from kbcoref.linking.values import attribute_value, set_type
from kbcoref.mentions.candidate import BARE, DEFINITE, CandidateMention
from kbcoref.mentions.names import named_place
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

# These end the names of places, and are seldom surnames.
_LANDMARKS = frozenset(
    """abbey avenue bay bridge canal canyon cape castle channel city county creek desert falls glacier gulf
    harbor harbour island lake mountain passage peninsula river road sound square strait street
    valley""".split()
)
_LOCATIVES = frozenset("in at near across throughout".split())
# A name is used as a place if one use in this many follows such a preposition. People are looked at, too.
_PLACE_SHARE = 5
# The parser gives these labels to people's names that it does not know.
_DOUBTFUL_LABELS = (None, entity_types.ORGANIZATION, entity_types.PRODUCT, entity_types.WORK)
# "Mr. Hill" and "Mr. John Hill" are two men where a text uses each form this often.
_HABITUAL = 4
_INSTITUTES = frozenset("university college school academy museum hospital".split())


def describe_names(parse: Parse, names: list[CandidateMention], knowledge: Knowledge) -> None:
    uses = Counter([mention.name for mention in names])
    located = Counter([p.name for p in names if p.head.head is not None and p.head.head.lower in _LOCATIVES])
    places = {name for name, count in located.items() if count * _PLACE_SHARE >= uses[name]}
    labels = _usual_labels(names)
    firms = {
        p.name for p in names if acts_as_firm(p) and not knowledge.is_given_name(p.name.partition(" ")[0])
    }
    for mention in names:
        label = labels.get(mention.name)
        is_landmark = " " in mention.name and mention.head.lower in _LANDMARKS
        if is_somewhere(mention) or (is_landmark and label in (None, entity_types.PERSON)):
            label = entity_types.PLACE
        elif _is_demonym(mention, knowledge):
            label = entity_types.NATIONALITY
        elif label != entity_types.PLACE and mention.name in firms:
            label = entity_types.ORGANIZATION
        elif mention.name not in places:
            if label in _DOUBTFUL_LABELS and _looks_personal(mention, knowledge):
                label = entity_types.PERSON
        elif label == entity_types.PERSON and located[mention.name] > 1 and not mention.title:
            label = label if _looks_personal(mention, knowledge) else entity_types.PLACE
        _give_type(parse, mention, label, knowledge)
        _give_number_and_name(mention, knowledge)
    _share_personhood(
        [one for one in names if (one.name not in places or one.person_name) and not is_somewhere(one)],
        knowledge,
    )


def role_noun(mention: CandidateMention) -> Token | None:
    """The noun just before a name: "violinist" in "the violinist Ann Berg"."""
    for child in reversed(mention.head.children):
        is_before = mention.first <= child.index < mention.head.index and child.dep in deps.PREMODIFIERS
        if is_before and child.tag in ("NN", "NNP") and child.text not in mention.name:
            return child
    return None


def is_somewhere(mention: CandidateMention) -> bool:
    """The reader and the preposition agree on "moved to Austin", whoever else is called so."""
    name, above = mention.head.entity, mention.head.head
    return (
        name is not None
        and name.type == entity_types.PLACE
        and above is not None
        and above.lower in (*_LOCATIVES, "to", "from")
    )


def _is_demonym(mention: CandidateMention, knowledge: Knowledge) -> bool:
    """ "The Dane" is nobody's name."""
    is_one_word = mention.definiteness == DEFINITE and mention.name == mention.head.text
    return is_one_word and not mention.title and bool(knowledge.demonym_places(mention.name))


def _usual_labels(names: list[CandidateMention]) -> dict[str, str]:
    """The parser labels each occurrence afresh; its most frequent label for a name is more often right."""
    votes = Counter([(mention.name, mention.head.entity.type) for mention in names if mention.head.entity])
    labels: dict[str, str] = {}
    for (name, label), _ in votes.most_common():
        labels.setdefault(name, label)
    return labels


def _looks_personal(mention: CandidateMention, knowledge: Knowledge) -> bool:
    """A given name, alone or with a word or two that name no kind of institution."""
    words = mention.name.split()
    if mention.definiteness == DEFINITE or not 0 < len(words) <= 3 or mention.name.isupper():
        return False
    if not knowledge.given_name_gender(words[0]) or not all(word[0].isupper() for word in words):
        return False
    if len(words) == 1:
        return not knowledge.is_mostly_surname(mention.name)
    return knowledge.noun(words[-1]).entity_type in (None, entity_types.PERSON)


def _give_type(parse: Parse, mention: CandidateMention, label: str | None, knowledge: Knowledge) -> None:
    head, role = mention.head, role_noun(mention)
    if (has_firms_name(mention) or _is_institution(mention, label)) and not mention.title:
        set_type(mention, entity_types.ORGANIZATION, LINKED_ENTITY, "text")
    elif mention.title or parse.sentences[head.sentence].is_speaker_label:
        set_type(mention, entity_types.PERSON, STATED, "text")
        if gender := TITLE_GENDERS.get(mention.title):
            mention.gender = AttributeValue(
                gender, STATED, "text", f"the title {mention.title.title()} is {gender}"
            )
    elif named_place(head):
        set_type(mention, entity_types.PLACE, STATED, "text")
    elif role is not None and (facts := knowledge.noun(role.lemma)).entity_type == entity_types.PERSON:
        set_type(mention, entity_types.PERSON, GUESS, "wordnet")
        if facts.gender:
            mention.gender = AttributeValue(
                facts.gender, LINKED_ENTITY, "wordnet", f"a {role.lemma} is {facts.gender}"
            )
    elif mention.name == head.text and mention.definiteness == DEFINITE and TITLE_GENDERS.get(head.lower):
        # "The Queen".
        set_type(mention, entity_types.PERSON, GUESS, "text")
        mention.gender = attribute_value(TITLE_GENDERS[head.lower], STATED, "text")
    elif label in (entity_types.PERSON, None) and _has_own_article(mention):
        # A name with "the" is seldom a person's, and its last word often says what it is: "the Grand Hotel".
        if (facts := knowledge.noun(head.lower)).entity_type:
            set_type(mention, facts.entity_type, PARSER_LABEL, "wordnet")
            mention.gender = attribute_value(facts.gender, GUESS, "wordnet") or mention.gender
    elif label is not None:
        set_type(mention, label, PARSER_LABEL, "parser")


def _is_institution(mention: CandidateMention, label: str | None) -> bool:
    """The reader's label and a word of the name agree: "King's College London" is no king."""
    words = mention.name.lower().split()
    return label == entity_types.ORGANIZATION and len(words) > 1 and not _INSTITUTES.isdisjoint(words)


def _has_own_article(mention: CandidateMention) -> bool:
    """Not so "the young Mozart" or "the Smiths"."""
    if mention.definiteness != DEFINITE or (mention.head.tag == "NNPS" and " " not in mention.name):
        return False
    return not any(child.text.islower() and child.dep in deps.PREMODIFIERS for child in mention.head.children)


def _give_number_and_name(mention: CandidateMention, knowledge: Knowledge) -> None:
    kind = mention.entity_type.value if mention.entity_type else None
    is_plural = mention.head.tag in deps.PLURAL_TAGS and kind != entity_types.PLACE
    if kind == entity_types.PERSON and mention.definiteness != DEFINITE:
        is_plural = False
    mention.number = attribute_value(PLURAL if is_plural else SINGULAR, GUESS, "grammar")
    mention.collective = kind == entity_types.ORGANIZATION
    if not is_plural and (kind == entity_types.PERSON or (kind is None and mention.definiteness != DEFINITE)):
        _describe_person(mention, knowledge)


def _describe_person(mention: CandidateMention, knowledge: Knowledge) -> None:
    is_office = mention.definiteness != BARE or mention.head.child(deps.PREPOSITION)
    if mention.head.lower in TITLE_GENDERS and is_office and not mention.title:
        # "The Queen" and "President of Chile" hold no part of a person's name.
        return
    mention.person_name = split_name(mention.title, mention.name)
    given, _, rest = mention.name.partition(" ")
    may_be_given = bool(rest) or mention.title not in SURNAME_TITLES
    gender = knowledge.given_name_gender(given) if mention.gender is None and may_be_given else None
    if gender and (rest or not knowledge.is_mostly_surname(given)):
        mention.gender = AttributeValue(gender, GUESS, "names", f"{given} is usually a {gender} name")


def _share_personhood(names: list[CandidateMention], knowledge: Knowledge) -> None:
    """After "Ann Castell", a lone "Castell" is a person whatever its label, and no given name."""
    given: set[str] = set()
    surnames: set[str] = set()
    for mention in names:
        if (name := mention.person_name) and mention.entity_type:
            given.update(name.given[:1])
            if name.given or name.title in SURNAME_TITLES:
                surnames.add(name.last)
    labelled = Counter((m.name.lower(), m.head.entity.type) for m in names if m.head.entity)
    for mention in names:
        word = mention.name.lower()
        if labelled[word, entity_types.PRODUCT] > max(1, labelled[word, entity_types.PERSON]):
            continue  # "Ruby Gems" was misread as a person, and must not make one of "Ruby"
        is_part = (
            (word in surnames or word in given) and not mention.title and mention.definiteness != DEFINITE
        )
        if is_part and (mention.entity_type is None or mention.entity_type.rank == PARSER_LABEL):
            mention.gender = None
            set_type(mention, entity_types.PERSON, PARSER_LABEL, "text")
            _give_number_and_name(mention, knowledge)
            if word not in given:
                mention.gender = None


def _late_relatives(mentions: list[CandidateMention]) -> Iterator[PersonName]:
    """A text that has long said "Mr. Hill" brings in another man as "Mr. John Hill".

    Its own Mr. Hill it would have named in full at first, or would also call plain "John Hill".
    """
    names = [mention.person_name for mention in mentions if mention.person_name]
    every, seen = set(names), Counter[PersonName]()
    for name in names:
        usual = name._replace(given=())
        is_late = len(name.given) == 1 and not seen[name] and seen[usual] >= _HABITUAL
        if is_late and name.title in ("mr", "miss") and name._replace(title="") not in every:
            yield from (name, usual)
        seen[name] += 1


def reserve_family_names(mentions: list[CandidateMention]) -> None:
    """Mark the forms of a surname that the text keeps for different people."""
    uses = Counter([p.person_name for p in mentions if p.person_name and p.title in COURTESY_TITLES])
    habits: dict[tuple[str, str], set[PersonName]] = defaultdict(set)
    for name, count in uses.items():
        if count >= _HABITUAL and len(name.given) < 2:
            habits[name.title, name.last].add(name)
    reserved = {name for forms in habits.values() if len(forms) > 1 for name in forms}
    reserved.update(_late_relatives(mentions))
    for mention in mentions:
        if len(mention.members) == 2:
            # "Colonel and Mrs. Hill".
            one, other = (member.person_name for member in mention.members)
            if one and other and one != other and one.last == other.last and one.title and other.title:
                reserved.update((one, other))
    for mention in mentions if reserved else ():
        if mention.person_name in reserved:
            mention.person_name = mention.person_name._replace(reserved=True)
