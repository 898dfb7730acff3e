"""What the words before a noun say of its referent: "the Bristol-based software firm"."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.knowledge.entities import Place
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.places import Places
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_MOST_WORDS = 7
_TOPIC_TAGS = frozenset({"NN", "NNS", "JJ"})


class Modifiers(NamedTuple):
    # Those that it names, and the same with the places around them.
    places: Places = frozenset()
    around: Places = frozenset()
    topics: frozenset[str] = frozenset()


NO_MODIFIERS = Modifiers()


def read_modifiers(parse: Parse, head: Token, knowledge: Knowledge, end: int | None = None) -> Modifiers:
    """Of the words from the start of the head's phrase up to `end`, which is the head unless given."""
    words = parse.tokens[max(head.left_edge, head.index - _MOST_WORDS) : head.index if end is None else end]
    words = [word for word in words if word.dep != deps.DETERMINER]
    if not words:
        return NO_MODIFIERS
    places: set[Place] = set()
    names = []
    for is_capital, run in groupby(words, key=lambda word: word.text[0].isupper()):
        if is_capital:
            tokens = list(run)
            names.append(" ".join(token.text.removesuffix("-based") for token in tokens))
            places |= knowledge.gazetteer.named(names[-1]) or _unknown_place(names[-1], tokens)
    topics = [word.lower for word in words if word.tag in _TOPIC_TAGS and word.text.islower()]
    return Modifiers(frozenset(places), knowledge.gazetteer.around(names) | places, frozenset(topics))


def _unknown_place(name: str, tokens: Iterable[Token]) -> set[Place]:
    """It can still be matched by its spelling."""
    is_place = any(t.entity and t.entity.type in (types.PLACE, types.NATIONALITY) for t in tokens)
    return {Place(name.lower(), name)} if is_place else set()
