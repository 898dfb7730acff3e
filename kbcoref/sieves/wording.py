"""What the string and head sieves ask about a mention's words."""

from __future__ import annotations

from kbcoref import entity_types
from kbcoref.mentions.phrase import (
    BARE,
    DEFINITE,
    DEMONSTRATIVE,
    INDEFINITE,
    NAME,
    POSSESSED,
    PRONOUN,
    QUANTIFIED,
    Phrase,
)
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token
from kbcoref.sieves.context import Context

_STOP_WORDS = frozenset(
    """the this that these those a an 's ' " , - . ( ) same such said inc. ltd. corp.""".split()
)
DIRECTIONS = frozenset(
    """north south east west northern southern eastern western northeast northwest southeast southwest
    northeastern northwestern southeastern southwestern central upper lower inner outer greater""".split()
)
# "The time" of "at the time" and "the way" of "by the way" pick out nothing.
_IDIOMATIC = frozenset(
    "time way moment fact end rest other same whole case hand contrary point thing one".split()
)
# Names link across any distance, but "the room" of a later chapter is another room.
NOUN_REACH = 50
# A phrase is compared by this many of its words at most.
_MOST_WORDS = 40


def nominals(context: Context) -> list[Phrase]:
    """The names and nouns that may be matched: mentions, and appositives that have joined their hosts."""
    return [
        phrase
        for phrase in context.phrases
        if phrase.kind != PRONOUN
        and (
            phrase.excluded is None
            or (phrase.excluded == "appositive" and len(context.clusters[phrase].phrases) > 1)
        )
    ]


def content_words(parse: Parse, phrase: Phrase, first: int | None = None) -> frozenset[str]:
    """Those before any appositive, and from token `first` if that is given."""
    first = phrase.first if first is None else first
    last = min(phrase.core_last, first + _MOST_WORDS)
    return frozenset([token.lower for token in parse.tokens[first : last + 1]]) - _STOP_WORDS


def modifiers(parse: Parse, phrase: Phrase) -> frozenset[str]:
    """The content words before its head."""
    first = max(phrase.first, phrase.head.index - _MOST_WORDS)
    return frozenset([token.lower for token in parse.tokens[first : phrase.head.index]]) - _STOP_WORDS


def possessor(phrase: Phrase) -> Token | None:
    return phrase.head.child(deps.POSSESSOR) if phrase.definiteness == POSSESSED else None


def is_person(phrase: Phrase) -> bool:
    """Whether it is a person's name."""
    kind = phrase.entity_type
    return phrase.person_name is not None and kind is not None and kind.value == entity_types.PERSON


def may_refer_back(phrase: Phrase) -> bool:
    """Indefinite and bare nouns bring in something new, and predicates only describe."""
    head = phrase.head
    if phrase.kind == NAME:
        # "Canadians" and "a Canadian" are no particular ones.
        if phrase.definiteness == BARE and head.tag == "NNPS":
            return head.entity is None or head.entity.type != entity_types.NATIONALITY
        return phrase.definiteness not in (INDEFINITE, QUANTIFIED)
    if phrase.definiteness not in (DEFINITE, DEMONSTRATIVE, POSSESSED):
        return False
    if head.dep == deps.PREDICATE_NOUN and phrase.definiteness == DEFINITE:
        return False
    return not (
        head.lower in _IDIOMATIC and phrase.last - phrase.first < 3 and phrase.definiteness != POSSESSED
    )


def is_nested(one: Phrase, other: Phrase) -> bool:
    """Stanford's "i-within-i"."""
    return one.contains(other) or other.contains(one)


def places_differ(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether just one of two sets of modifiers picks out a part: "Italy" and "northern Italy"."""
    return not DIRECTIONS.isdisjoint(one ^ other)
