"""Shared values of attributes, and what follows from a type."""

from __future__ import annotations

from functools import cache

from kbcoref.english import entity_types
from kbcoref.english.attributes import ANIMATE, INANIMATE, NEUTER, AttributeValue
from kbcoref.mentions.candidate import CandidateMention


@cache
def attribute_value(value: str | None, rank: int, source: str) -> AttributeValue | None:
    """One shared object for each plain attribute. No value gives no attribute."""
    return None if value is None else AttributeValue(value, rank, source)


def set_type(mention: CandidateMention, entity_type: str, rank: int, source: str) -> None:
    """With the animacy and gender that follow from it."""
    mention.entity_type = attribute_value(entity_type, rank, source)
    if entity_type in (entity_types.PERSON, entity_types.NATIONALITY):
        mention.animacy = attribute_value(ANIMATE, rank, source)
    elif entity_type != entity_types.QUANTITY:
        mention.animacy = attribute_value(INANIMATE, rank, source)
        mention.gender = attribute_value(NEUTER, rank, source)
