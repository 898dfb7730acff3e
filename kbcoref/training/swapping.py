"""The same text with its genders swapped, so that "nurse" is learned with "he" as often as with "she"."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from kbcoref.english import entity_types
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.parsing import deps
from kbcoref.parsing.states import join_states, states_of
from kbcoref.parsing.tree import Parse, Token
from kbcoref.spacy_model.loading import default_model

_COUNTERPARTS = """
he:she himself:herself man:woman men:women boy:girl boys:girls gentleman:lady gentlemen:ladies
father:mother fathers:mothers dad:mom papa:mamma son:daughter sons:daughters brother:sister brothers:sisters
husband:wife husbands:wives uncle:aunt nephew:niece grandfather:grandmother grandson:granddaughter
grandpa:grandma boyfriend:girlfriend widower:widow king:queen prince:princess duke:duchess lord:lady
emperor:empress master:mistress monk:nun hero:heroine actor:actress waiter:waitress chairman:chairwoman
spokesman:spokeswoman businessman:businesswoman male:female sir:madam mr:mrs mr.:mrs. mr:ms mr.:ms."""
_PAIRS = [pair.split(":") for pair in _COUNTERPARTS.split()]
_SWAPS = {one: other for pair in reversed(_PAIRS) for one, other in (pair, pair[::-1])}
_SWAPS |= {"him": "her", "hers": "his", "Miss": "mr."}
_WORDS_AT_ONCE = 2000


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

    def swap(self, parse: Parse) -> Parse | None:
        """A copy with the same tree, or None if the text has no "he" or "she"."""
        if not any(token.lower in ("he", "she", "him", "his", "her") for token in parse.tokens):
            return None
        tokens = []
        for token in parse.tokens:
            word = self._counterpart(token)
            tokens.append(token if word is None else replace(token, text=word, lower=word.lower()))
        return replace(parse, tokens=tokens, states=_states(tokens))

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


def _states(tokens: list[Token]) -> np.ndarray:
    vocab = default_model().vocab
    parts = (tokens[start : start + _WORDS_AT_ONCE] for start in range(0, len(tokens), _WORDS_AT_ONCE))
    return join_states(
        [states_of(Doc(vocab, [t.text for t in part], [t.space_after for t in part])) for part in parts]
    )


def _may_be_name(token: Token) -> bool:
    entity = token.entity
    return entity is not None and entity.type == entity_types.PERSON and token.tag in deps.PROPER_TAGS
