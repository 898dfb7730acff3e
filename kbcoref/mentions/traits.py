"""Small steps that give a phrase its traits."""

from __future__ import annotations

from functools import cache

from kbcoref import entity_types
from kbcoref.mentions.phrase import ANIMATE, INANIMATE, NEUTER, Phrase, Trait


@cache
def trait(value: str | None, rank: int, source: str) -> Trait | None:
    """One shared object for each plain trait. No value gives no trait."""
    return None if value is None else Trait(value, rank, source)


def set_type(phrase: Phrase, entity_type: str, rank: int, source: str) -> None:
    """With the animacy and gender that follow from it."""
    phrase.entity_type = trait(entity_type, rank, source)
    if entity_type in (entity_types.PERSON, entity_types.NATIONALITY):
        phrase.animacy = trait(ANIMATE, rank, source)
    elif entity_type != entity_types.QUANTITY:
        phrase.animacy = trait(INANIMATE, rank, source)
        phrase.gender = trait(NEUTER, rank, source)
