"""What the string and head sieves ask about a mention's words."""

from __future__ import annotations

from kbcoref.clusters.context import Context
from kbcoref.english import entity_types
from kbcoref.mentions.candidate import (
    BARE,
    DEFINITE,
    DEMONSTRATIVE,
    INDEFINITE,
    NAME,
    POSSESSED,
    PRONOUN,
    QUANTIFIED,
    CandidateMention,
)
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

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
# A mention is compared by this many of its words at most.
_MOST_WORDS = 40


def nominals(context: Context) -> list[CandidateMention]:
    """The names and nouns that may be matched: mentions, and appositives that have joined their hosts."""
    return [
        mention
        for mention in context.candidates
        if mention.kind != PRONOUN
        and (
            mention.excluded is None
            or (mention.excluded == "appositive" and len(context.clusters[mention].mentions) > 1)
        )
    ]


def content_words(parse: Parse, mention: CandidateMention, first: int | None = None) -> frozenset[str]:
    """Those before any appositive, and from token `first` if that is given."""
    first = mention.first if first is None else first
    last = min(mention.core_last, first + _MOST_WORDS)
    return frozenset([token.lower for token in parse.tokens[first : last + 1]]) - _STOP_WORDS


def modifiers(parse: Parse, mention: CandidateMention) -> frozenset[str]:
    """The content words before its head."""
    first = max(mention.first, mention.head.index - _MOST_WORDS)
    return frozenset([token.lower for token in parse.tokens[first : mention.head.index]]) - _STOP_WORDS


def possessor(mention: CandidateMention) -> Token | None:
    return mention.head.child(deps.POSSESSOR) if mention.definiteness == POSSESSED else None


def may_refer_back(mention: CandidateMention) -> bool:
    """Indefinite and bare nouns bring in something new, and predicates only describe."""
    head = mention.head
    if mention.kind == NAME:
        # "Canadians" and "a Canadian" are no particular ones.
        if mention.definiteness == BARE and head.tag == "NNPS":
            return head.entity is None or head.entity.type != entity_types.NATIONALITY
        return mention.definiteness not in (INDEFINITE, QUANTIFIED)
    if mention.definiteness not in (DEFINITE, DEMONSTRATIVE, POSSESSED):
        return False
    if head.dep == deps.PREDICATE_NOUN and mention.definiteness == DEFINITE:
        return False
    return not (
        head.lower in _IDIOMATIC and mention.last - mention.first < 3 and mention.definiteness != POSSESSED
    )


def is_nested(one: CandidateMention, other: CandidateMention) -> bool:
    """Stanford's "i-within-i"."""
    return one.contains(other) or other.contains(one)


def places_differ(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether just one of two sets of modifiers picks out a part: "Italy" and "northern Italy"."""
    return not DIRECTIONS.isdisjoint(one ^ other)
