"""What a cluster knows of its referent, pooled as it grows so that no test has to scan its phrases."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from kbcoref import entity_types
from kbcoref.mentions.names import PersonName
from kbcoref.mentions.phrase import (
    ANIMATE,
    FEMALE,
    INANIMATE,
    MALE,
    NAME,
    NOUN,
    PLURAL,
    PRONOUN,
    SINGULAR,
    Phrase,
    Trait,
)

_MALE_LEAD = {MALE: 1, FEMALE: -1}
_KIND_ORDER = {NAME: 0, NOUN: 1, PRONOUN: 2}
# Enough for every form of one person's name; the cap keeps the test of two clusters constant in time.
_MOST_NAMES = 12


class Pool(NamedTuple):
    """The values that a cluster's best-ranked traits give to one attribute."""

    rank: int
    values: frozenset[str]


@cache
def _pool(rank: int, *values: str) -> Pool:
    return Pool(rank, frozenset(values))


def _of(trait: Trait | None) -> Pool | None:
    return None if trait is None else _pool(trait.rank, trait.value)


def _joined(one: Pool | None, other: Pool | None) -> Pool | None:
    if one is None or other is None or one is other:
        return one or other
    if one.rank != other.rank:
        return one if one.rank > other.rank else other
    return one if other.values <= one.values else Pool(one.rank, one.values | other.values)


def _standing(phrase: Phrase) -> tuple[bool, int, int, int]:
    return phrase.excluded is not None, _KIND_ORDER[phrase.kind], -phrase.name.count(" "), phrase.index


class Profile:
    """A pool that is None is unknown. The representative is the fullest name, else the first noun."""

    __slots__ = (
        "animacy",
        "entity_type",
        "gender",
        "male_lead",
        "names",
        "number",
        "person",
        "representative",
    )

    def __init__(self, phrase: Phrase) -> None:
        self.number = _of(phrase.number)
        self.person = _of(phrase.person)
        self.gender = _of(phrase.gender)
        self.animacy = _of(phrase.animacy)
        self.entity_type = _of(phrase.entity_type)
        self.representative = phrase
        # How many more of its phrases are male than female.
        self.male_lead = _MALE_LEAD.get(phrase.gender.value, 0) if phrase.gender else 0
        self.names: tuple[PersonName, ...] = (phrase.person_name,) if phrase.person_name else ()
        if phrase.collective and phrase.number and (phrase.kind == NAME or phrase.number.value == SINGULAR):
            self.number = _pool(phrase.number.rank, SINGULAR, PLURAL)
        is_person = phrase.entity_type is not None and phrase.entity_type.value == entity_types.PERSON
        if phrase.kind == NOUN and phrase.animacy and phrase.animacy.value == ANIMATE and not is_person:
            # An animal may be "it" as well as "he" or "she".
            self.animacy = _pool(phrase.animacy.rank, ANIMATE, INANIMATE)

    def absorb(self, other: Profile) -> None:
        self.number = _joined(self.number, other.number)
        self.person = _joined(self.person, other.person)
        self.gender = _joined(self.gender, other.gender)
        self.animacy = _joined(self.animacy, other.animacy)
        self.entity_type = _joined(self.entity_type, other.entity_type)
        self.male_lead += other.male_lead
        if self.gender and self.gender.values.issuperset(_MALE_LEAD) and abs(self.male_lead) > 1:
            # Or else one stray "she" would open a man's chain to every later "she".
            self.gender = _pool(self.gender.rank, MALE if self.male_lead > 0 else FEMALE)
        self.representative = min(self.representative, other.representative, key=_standing)
        if other.names and len(self.names) < _MOST_NAMES:
            self.names = tuple(dict.fromkeys(self.names + other.names))
