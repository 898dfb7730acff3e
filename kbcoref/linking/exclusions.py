"""When a text shows that a name is not a known bearer's, however famous the bearer is."""

from __future__ import annotations

from kbcoref.english import entity_types as types
from kbcoref.english.abbreviations import EVERYDAY_ABBREVIATIONS
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.linking.clues import Clues, Company
from kbcoref.linking.surroundings import words_for

_HOUSEHOLD_NAME = 100
# Bearers in the starter cache.
_COMMON_SURNAME = 3
_FAINT_ECHO = 0.35


def is_ruled_out(
    name: str, linked: LinkedEntity, clues: Clues, company: Company, knowledge: Knowledge
) -> bool:
    if name.replace(".", "") in EVERYDAY_ABBREVIATIONS:
        return not company.has_thing(linked.ids, name)
    if clues.is_nickname or _is_part_of_another_persons_name(name, linked, clues, company, knowledge):
        return True
    if linked.kind == types.ORGANIZATION and clues.is_only_where:
        return bool(knowledge.gazetteer.named(name))  # the town that a firm shares its name with
    if linked.kind != types.PERSON:
        return False
    if " " not in name and linked.gender and clues.reported_gender not in (None, linked.gender.noun):
        return not company.has_thing(linked.ids, name)
    return clues.introduction.gives_another_trade(linked) or (
        _is_everyday_name(name, knowledge) and _is_out_of_its_field(linked, clues)
    )


def _is_part_of_another_persons_name(
    name: str, linked: LinkedEntity, clues: Clues, company: Company, knowledge: Knowledge
) -> bool:
    """The "Van Dyke" of a text about Ann van Dyke, wherever her full name stands."""
    is_person = linked.kind == types.PERSON
    if clues.is_where or clues.is_firm or "country" in linked.nouns:
        return False
    if is_person and company.has_thing(linked.ids, name):
        return False
    for longer in company.longer_names(name):
        # The famous have famous relatives, and only they go by a surname before any full name.
        if longer.linked and (longer.linked.ids & linked.ids or (is_person and _is_household_name(linked))):
            continue
        if longer.is_person or (is_person and knowledge.is_given_name(longer.name.split()[0])):
            return True
    return False


def _is_household_name(linked: LinkedEntity) -> bool:
    return linked.popularity >= _HOUSEHOLD_NAME


def _is_everyday_name(name: str, knowledge: Knowledge) -> bool:
    """One that thousands of people bear."""
    given, _, surname = name.partition(" ")
    if not surname or " " in surname or not knowledge.is_common_given_name(given):
        return False
    namesakes = knowledge.starter_catalogue.with_surname(surname)
    return len({one.record.label.split()[0] for one in namesakes}) >= _COMMON_SURNAME


def _is_out_of_its_field(linked: LinkedEntity, clues: Clues) -> bool:
    """Nothing around the name recalls what this bearer is known for."""
    echo = max(clues.surroundings.echoes(words_for(linked)), default=0)
    return not _is_household_name(linked) and echo < _FAINT_ECHO
