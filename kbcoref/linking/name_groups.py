"""Group a document's mentions by name, and note what the text says of each name."""

from __future__ import annotations

import re
from collections import Counter

from kbcoref.english import entity_types as types
from kbcoref.english.attributes import STATED
from kbcoref.english.companies import LEGAL_FORMS
from kbcoref.english.short_forms import short_forms_of_person
from kbcoref.english.titles import COURTESY_TITLES
from kbcoref.knowledge.entities import Claim, LinkedEntity
from kbcoref.knowledge.lexicon import Lexicon
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.linking.name_attributes import is_somewhere
from kbcoref.linking.statements import stated_nouns
from kbcoref.mentions.candidate import NOUN, CandidateMention, NameGroup
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

_NO_NAME_OF_A_THING = ("nationality", "inside-name", "stop-word", "quantity")
_HUMAN_VERBS = frozenset("say tell announce meet write sing play win plan believe argue deny own".split())
_PLAIN_KINDS = (types.PLACE, types.ORGANIZATION, types.FACILITY, types.WORK, types.LANGUAGE, ANIMAL)
# WordNet knows these best as buildings, people, groups or writings.
_SOFTWARE = frozenset(
    """library package framework platform toolkit suite extension database program application editor compiler
    parser wrapper driver server client manager assistant agent model interface implementation""".split()
)
_FIRST_USES, _FEW_USES = 2, 10
_ONLY_SENSE, _USUALLY, _OFTEN = 0.95, 0.8, 0.15
_LONGEST_NAME = 10
_MOST_STATEMENTS = 8
_COMPASS = re.compile(r"north|south|east|west|central|upper|lower|greater|inner|outer")


def group_names(parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge) -> list[NameGroup]:
    """One for each different name, in the order of the text."""
    name_groups = _grouped(parse, mentions, knowledge)
    for name_group in name_groups:
        _note_statements(name_group, knowledge)
    find_fuller_names(name_groups, knowledge)
    return name_groups


def _grouped(parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge) -> list[NameGroup]:
    name_groups: dict[tuple[str, bool, str | None], NameGroup] = {}
    for mention in mentions:
        if mention.pronoun is not None or mention.members:
            continue
        listed = _in_lexicon(parse, mention, knowledge.lexicon) if knowledge.lexicon else None
        name = listed[0] if listed else _name(parse, mention, knowledge)
        if not name:
            continue
        # Mr. Hill, Mrs. Hill and Hill may be three.
        key = name, bool(mention.title) and " " not in name, stated_gender(mention)
        if key not in name_groups:
            name_groups[key] = NameGroup(name)
            if listed and len(listed[1]) == 1:
                name_groups[key].take(listed[1][0], "lexicon")
        name_groups[key].mentions.append(mention)
    return list(name_groups.values())


def _name(parse: Parse, mention: CandidateMention, knowledge: Knowledge) -> str:
    if mention.kind == NOUN:
        return mention.text if _may_be_mistagged(mention, knowledge) else ""
    if mention.excluded in _NO_NAME_OF_A_THING or len(mention.name) < 2:
        return ""
    if mention.head.entity is not None and mention.head.entity.type in (types.TIME, types.QUANTITY):
        return ""
    name = mention.name
    start = mention.head.index - name.count(" ")
    if (
        start - 2 >= mention.first
        and parse.tokens[start - 1].text == "-"
        and parse.tokens[start - 2].text.istitle()
        and f"{parse.tokens[start - 2].text}-" not in name
    ):
        name = f"{parse.tokens[start - 2].text}-{name}"  # "the Spanish-American War"
    # "the University of Leeds" is more than "University", even where the parser saw no entity.
    after = mention.head.index + 1
    if after < mention.core_last and parse.tokens[after].lower == "of" and name.endswith(mention.head.text):
        rest = parse.tokens[after].child(deps.PREPOSITION_OBJECT)
        if rest is not None and rest.tag in deps.PROPER_TAGS and 0 < rest.index - after < _LONGEST_NAME:
            name = f"{name} {parse.words(after, rest.index)}"
    return name if mention.person_name else " ".join([*_narrowing_words(mention), name])


def _may_be_mistagged(mention: CandidateMention, knowledge: Knowledge) -> bool:
    """At the start of a sentence, the parser takes "Sting" and "Bush" for common nouns."""
    head, verb = mention.head, mention.head.head
    if (
        head.tag != "NN"
        or mention.first != mention.last
        or not head.text.istitle()
        or head.dep != deps.SUBJECT
    ):
        return False
    if verb is None or verb.lemma == "be" or knowledge.nouns.is_frequent(head.lower):
        return False
    return verb.tag == "VBD" or not knowledge.nouns.senses(head.lower) or verb.lemma in _HUMAN_VERBS


def _narrowing_words(mention: CandidateMention) -> list[str]:
    """The words that make another thing of it: "southern Ontario", "the 1988 Olympics"."""
    before = [c for c in mention.head.children if mention.first <= c.index < mention.head.index]
    if any(word.tag == "NN" and word.text.islower() for word in before):
        return []  # they belong to that noun: "the German airline Lufthansa"
    return [
        word.text
        for word in before
        if word.text not in mention.name
        and word.dep != deps.POSSESSOR
        and (word.tag in ("CD", "NNP") or _COMPASS.match(word.lower))
    ]


def _in_lexicon(
    parse: Parse, mention: CandidateMention, lexicon: Lexicon
) -> tuple[str, list[LinkedEntity]] | None:
    """The longest listed name around the head, and its bearers. It may have been parsed as a noun."""
    head = mention.head.index
    if mention.excluded == "inside-name" or not lexicon.may_hold(mention.head.text):
        return None
    spans = [
        (first, last)
        for first in range(max(mention.first, head - _LONGEST_NAME), head + 1)
        for last in range(head, min(mention.core_last, head + _LONGEST_NAME) + 1)
    ]
    for first, last in sorted(spans, key=lambda span: span[0] - span[1]):
        words = parse.words(first, last)
        # The "Hill" of "Eve Hill" is not the lexicon's Hill.
        if _covers(words, mention.name) and (bearers := lexicon.bearers(words)):
            return words, bearers
    return None


def _covers(words: str, name: str) -> bool:
    return name in words or (
        name.startswith(words) and name[len(words) :].lower().strip(" ,.") in LEGAL_FORMS
    )


def stated_gender(mention: CandidateMention) -> str | None:
    return mention.gender.value if mention.gender and mention.gender.rank >= STATED else None


def _note_statements(name_group: NameGroup, knowledge: Knowledge) -> None:
    mentions = name_group.mentions
    labels = Counter(mention.head.entity.type for mention in mentions if mention.head.entity)
    name_group.label = max(labels, key=labels.__getitem__, default=None)
    said = [
        (use, word.lower)
        for use, mention in enumerate(mentions)
        if mention.head.dep not in deps.PREMODIFIERS
        for word in stated_nouns(mention)
        if word.text[0].isalpha()
    ]
    titles = [mention.title for mention in mentions if mention.title]
    nouns = [*(title for title in titles if title not in COURTESY_TITLES), *(noun for _, noun in said)]
    name_group.claims = [Claim(noun, "text") for noun in dict.fromkeys(nouns)][:_MOST_STATEMENTS]
    # Among hundreds of uses of a name, some are misparsed. A text defines a name when it brings it in.
    name_group.definition = [noun for use, noun in said if use < _FIRST_USES or len(mentions) <= _FEW_USES]
    is_plainly_a_person = labels[types.PERSON] >= max(2 * _FEW_USES, 0.8 * len(mentions))
    if titles:
        name_group.kind = types.PERSON
    elif not is_plainly_a_person:
        name_group.kind = _defined_kind(name_group, knowledge)


def kind_of_noun(noun: str, name_group: NameGroup, knowledge: Knowledge) -> str | None:
    """The type of thing that the noun stands for, when it is said of this name."""
    is_software = noun in _SOFTWARE and name_group.label == types.PRODUCT
    return types.PRODUCT if is_software else knowledge.nouns.kind(noun)


def _defined_kind(name_group: NameGroup, knowledge: Knowledge) -> str | None:
    """The type that follows from what the text calls it, allowing for figures of speech."""
    for noun in name_group.definition:
        kind = kind_of_noun(noun, name_group, knowledge)
        share = knowledge.nouns.share(noun, types.PERSON)
        if name_group.label == types.PERSON != kind and share >= _OFTEN:
            continue  # "a basketball star"
        if kind in _PLAIN_KINDS:
            return kind
        # Canada is "a leader", and Ann is "a machine".
        is_likely = name_group.label == kind or (not name_group.label and share >= _USUALLY)
        if kind == types.PERSON and (is_likely or knowledge.noun(noun).gender):
            return kind
        if kind == types.PRODUCT and _may_be_product(name_group, noun, knowledge):
            return kind
    return None


def _may_be_product(name_group: NameGroup, noun: str, knowledge: Knowledge) -> bool:
    """The parser takes ships for people and towns, so its label yields to a noun with no other use."""
    if name_group.label not in (types.PERSON, types.ORGANIZATION, types.PLACE):
        return True
    is_plain = knowledge.nouns.share(noun, types.PRODUCT) >= _ONLY_SENSE
    return is_plain and not knowledge.given_name_gender(name_group.name.split()[0])


def find_fuller_names(name_groups: list[NameGroup], knowledge: Knowledge) -> None:
    """Set `fuller` where a name is the given name or the surname of an earlier person."""
    by_short_form: dict[str, NameGroup] = {}
    for name_group in name_groups:
        fuller = by_short_form.get(name_group.name) or by_short_form.get(name_group.name.lower())
        if fuller and not name_group.is_from_lexicon and _may_be_short_for(name_group, fuller, knowledge):
            name_group.fuller = fuller
        *start, last = name_group.name.split()
        if not start:
            if name_group.mentions[0].title in COURTESY_TITLES:
                by_short_form.setdefault(last, name_group)
        elif name_group.is_person:
            by_short_form |= dict.fromkeys(short_forms_of_person([*start, last]), name_group)
            # "De Vries" has its capital only where it stands alone.
            surnames = (" ".join([*start[cut:], last]).lower() for cut in range(1, len(start)))
            by_short_form |= dict.fromkeys(surnames, name_group)


def _may_be_short_for(name_group: NameGroup, fuller: NameGroup, knowledge: Knowledge) -> bool:
    gender, fuller_gender = stated_gender(name_group.mentions[0]), fuller.mentions[0].gender
    if gender and fuller_gender and fuller_gender.value != gender:
        return False
    if all(map(is_somewhere, name_group.mentions)):
        return False
    # The parser takes many a house and farm for a person.
    is_surely_a_person = bool(fuller.kind or fuller.linked) or knowledge.is_given_name(fuller.name.split()[0])
    return is_surely_a_person or name_group.label in (None, types.PERSON)
