"""The same text with its genders swapped, so that "nurse" is learned with "he" as often as with "she"."""

from __future__ import annotations

import zlib
from collections.abc import Iterable

from kbcoref.english import entity_types
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.english.people import COUNTERPARTS
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_PAIRS = [
    ("he", "she"),
    ("himself", "herself"),
    *COUNTERPARTS,
    ("mr", "mrs"),
    ("mr.", "mrs."),
    ("mr", "ms"),
    ("mr.", "ms."),
]
_SWAPS = {one: other for pair in reversed(_PAIRS) for one, other in (pair, pair[::-1])}
_SWAPS |= {"him": "her", "hers": "his", "Miss": "mr."}


class GenderSwapper:
    """A given name becomes one of the other gender that the same documents hold."""

    def __init__(self, parses: Iterable[Parse], knowledge: Knowledge) -> None:
        names = sorted({token.text for parse in parses for token in parse.tokens if _may_be_name(token)})
        genders = {name: knowledge.given_name_gender(name) for name in names}
        self._names: dict[str, str] = {}
        for gender, opposite in ((MALE, FEMALE), (FEMALE, MALE)):
            if others := [name for name in names if genders[name] == opposite]:
                own = [name for name in names if genders[name] == gender]
                self._names |= {name: others[zlib.crc32(name.encode()) % len(others)] for name in own}

    def swap(self, parse: Parse) -> list[str] | None:
        """Its words, or None if the text has no "he" or "she"."""
        if not any(token.lower in ("he", "she", "him", "his", "her") for token in parse.tokens):
            return None
        return [self._counterpart(token) or token.text for token in parse.tokens]

    def _counterpart(self, token: Token) -> str | None:
        owns = token.dep == deps.POSSESSOR
        if token.lower == "her":
            word: str | None = "his" if owns else "him"
        elif token.lower == "his":
            word = "her" if owns else "hers"
        else:
            word = _SWAPS.get(token.text) or _SWAPS.get(token.lower)
        if word is None:
            return self._names.get(token.text) if _may_be_name(token) else None
        return word.capitalize() if token.text[0].isupper() else word


def _may_be_name(token: Token) -> bool:
    entity = token.entity
    return entity is not None and entity.type == entity_types.PERSON and token.tag in deps.PROPER_TAGS
