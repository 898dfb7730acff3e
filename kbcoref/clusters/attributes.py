"""What a cluster knows of its referent, pooled as it grows so that no test has to scan its mentions."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from kbcoref.english.attributes import ANIMATE, FEMALE, INANIMATE, MALE, PLURAL, SINGULAR, AttributeValue
from kbcoref.english.names import PersonName
from kbcoref.mentions.candidate import NAME, NOUN, PRONOUN, CandidateMention

_MALE_LEAD = {MALE: 1, FEMALE: -1}
_KIND_ORDER = {NAME: 0, NOUN: 1, PRONOUN: 2}
# Enough for every form of one person's name; the cap keeps the test of two clusters constant in time.
_MOST_NAMES = 12


class Pool(NamedTuple):
    """The values that a cluster's best-ranked attributes give to one attribute."""

    rank: int
    values: frozenset[str]


@cache
def _pool(rank: int, *values: str) -> Pool:
    return Pool(rank, frozenset(values))


def _of(attribute: AttributeValue | None) -> Pool | None:
    return None if attribute is None else _pool(attribute.rank, attribute.value)


def _joined(one: Pool | None, other: Pool | None) -> Pool | None:
    if one is None or other is None or one is other:
        return one or other
    if one.rank != other.rank:
        return one if one.rank > other.rank else other
    return one if other.values <= one.values else Pool(one.rank, one.values | other.values)


def standing(mention: CandidateMention) -> tuple[bool, int, int, int]:
    """Least for the mention that best stands for a chain."""
    return mention.excluded is not None, _KIND_ORDER[mention.kind], -mention.name.count(" "), mention.index


class ClusterAttributes:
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

    def __init__(self, mention: CandidateMention) -> None:
        self.number = _of(mention.number)
        self.person = _of(mention.person)
        self.gender = _of(mention.gender)
        self.animacy = _of(mention.animacy)
        self.entity_type = _of(mention.entity_type)
        self.representative = mention
        # How many more of its mentions are male than female.
        self.male_lead = _MALE_LEAD.get(mention.gender.value, 0) if mention.gender else 0
        self.names: tuple[PersonName, ...] = (mention.person_name,) if mention.person_name else ()
        if (
            mention.collective
            and mention.number
            and (mention.kind == NAME or mention.number.value == SINGULAR)
        ):
            self.number = _pool(mention.number.rank, SINGULAR, PLURAL)
        if (
            mention.kind == NOUN
            and mention.animacy
            and mention.animacy.value == ANIMATE
            and not mention.is_person
        ):
            # An animal may be "it" as well as "he" or "she".
            self.animacy = _pool(mention.animacy.rank, ANIMATE, INANIMATE)

    def absorb(self, other: ClusterAttributes) -> None:
        self.number = _joined(self.number, other.number)
        self.person = _joined(self.person, other.person)
        self.gender = _joined(self.gender, other.gender)
        self.animacy = _joined(self.animacy, other.animacy)
        self.entity_type = _joined(self.entity_type, other.entity_type)
        self.male_lead += other.male_lead
        if self.gender and self.gender.values.issuperset(_MALE_LEAD) and abs(self.male_lead) > 1:
            # Or else one stray "she" would open a man's chain to every later "she".
            self.gender = _pool(self.gender.rank, MALE if self.male_lead > 0 else FEMALE)
        self.representative = min(self.representative, other.representative, key=standing)
        if other.names and len(self.names) < _MOST_NAMES:
            self.names = tuple(dict.fromkeys(self.names + other.names))
