"""When a text shows that a name is not a known bearer's, however famous the bearer is."""

from __future__ import annotations

from kbcoref.english import entity_types as types
from kbcoref.english.abbreviations import EVERYDAY_ABBREVIATIONS
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.linking.clues import Clues, Company
from kbcoref.linking.surroundings import words_for

_HOUSEHOLD_NAME = 100
# Bearers in the starter cache, and in the list of given names.
_COMMON_SURNAME, _COMMON_GIVEN_NAME = 3, 20_000
_FAINT_ECHO = 0.35


def is_ruled_out(
    name: str, linked: LinkedEntity, clues: Clues, company: Company, knowledge: Knowledge
) -> bool:
    if name.replace(".", "") in EVERYDAY_ABBREVIATIONS:
        return not company.has_thing(linked.ids, name)
    if clues.is_nickname or _is_part_of_another_persons_name(name, linked, clues, company):
        return True
    if linked.kind != types.PERSON:
        return False
    return clues.introduction.gives_another_trade(linked) or (
        _is_everyday_name(name, knowledge) and _is_out_of_its_field(linked, clues)
    )


def _is_part_of_another_persons_name(name: str, linked: LinkedEntity, clues: Clues, company: Company) -> bool:
    """The "Van Dyke" of a text about Ann van Dyke, wherever her full name stands."""
    if clues.is_where or clues.is_firm or "country" in linked.nouns:
        return False
    if linked.kind == types.PERSON and company.has_thing(linked.ids, name):
        return False
    longer = company.longer_names(name)
    return any(one.is_person and not (one.linked and one.linked.ids & linked.ids) for one in longer)


def _is_everyday_name(name: str, knowledge: Knowledge) -> bool:
    """One that thousands of people bear."""
    given, _, surname = name.partition(" ")
    if not surname or " " in surname or knowledge.bearers(given) < _COMMON_GIVEN_NAME:
        return False
    return len(knowledge.starter_catalogue.with_surname(surname)) >= _COMMON_SURNAME


def _is_out_of_its_field(linked: LinkedEntity, clues: Clues) -> bool:
    """Nothing around the name recalls what this bearer is known for."""
    echo = max(clues.surroundings.echoes(words_for(linked)), default=0)
    return linked.popularity < _HOUSEHOLD_NAME and echo < _FAINT_ECHO
