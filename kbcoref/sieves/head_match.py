"""The strict-head sieves, which link a mention to a fuller one with the same head word."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator

from kbcoref.clusters.agreement import clash
from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.people import are_both_named
from kbcoref.clusters.wording import (
    NOUN_REACH,
    content_words,
    is_nested,
    may_refer_back,
    modifiers,
    nominals,
    places_differ,
    possessor,
)
from kbcoref.english.attributes import GUESS, LINKED_ENTITY
from kbcoref.mentions.candidate import (
    BARE,
    DEFINITE,
    DEMONSTRATIVE,
    INDEFINITE,
    NAME,
    NOUN,
    QUANTIFIED,
    CandidateMention,
)
from kbcoref.parsing import deps

# How many earlier mentions with the same head are tried.
_CANDIDATES = 8
# How many sentences back a common noun looks.
_REACH = 20
_SHORT_REACH = 5
_NEAR = 1

Test = Callable[[Context, CandidateMention, CandidateMention], str | None]


def strict_head_a(context: Context) -> Iterator[Match]:
    """The antecedent itself has all the mention's words."""
    return _match_heads(context, _adds_no_word)


def strict_head_b(context: Context) -> Iterator[Match]:
    """The antecedent's chain has all the mention's words."""
    return _match_heads(context, _adds_no_word_to_chain)


def strict_head_c(context: Context) -> Iterator[Match]:
    """The mention adds words, but none that tells it from the antecedent."""
    return _match_heads(context, _adds_no_modifier)


def _match_heads(context: Context, test: Test) -> Iterator[Match]:
    by_head: dict[str, deque[CandidateMention]] = defaultdict(lambda: deque(maxlen=_CANDIDATES))
    seen = set()
    for mention in nominals(context):
        if mention.members or mention.is_person_name:
            continue
        earlier = by_head[mention.head.lower]
        cluster = context.clusters[mention]
        seeks = mention.definiteness in (DEFINITE, DEMONSTRATIVE) or (mention.kind, mention.definiteness) == (
            NAME,
            BARE,
        )
        if earlier and seeks and (cluster, mention.head.lower) not in seen and may_refer_back(mention):
            for candidate in reversed(earlier):
                if _is_candidate(context, mention, candidate) and (rule := test(context, mention, candidate)):
                    yield Match(mention, candidate, rule)
                    break
        seen.add((context.clusters[mention], mention.head.lower))
        earlier.append(mention)


def _is_candidate(context: Context, mention: CandidateMention, candidate: CandidateMention) -> bool:
    if mention.sentence - candidate.sentence > _reach(mention, candidate):
        return False
    if is_nested(mention, candidate) or not context.clusters.may_merge(mention, candidate):
        return False
    if mention.kind == NOUN:
        return candidate.definiteness != QUANTIFIED
    if mention.name == candidate.name and candidate.excluded:
        return True
    # "York" is not short for "New York", as "the Commission" is for "the European Commission".
    if mention.definiteness == BARE and " " not in mention.name:
        return False
    if places_differ(modifiers(context.parse, mention), modifiers(context.parse, candidate)):
        return False
    return not clash(context.clusters[mention], context.clusters[candidate], LINKED_ENTITY)


def _reach(mention: CandidateMention, candidate: CandidateMention) -> float:
    if mention.kind == NAME:
        return math.inf if candidate.kind == NAME else _REACH
    if candidate.kind == NAME:
        return NOUN_REACH
    return _SHORT_REACH if candidate.definiteness in (BARE, INDEFINITE) else _REACH


def _adds_no_word(context: Context, mention: CandidateMention, candidate: CandidateMention) -> str | None:
    if not content_words(context.parse, mention) <= content_words(context.parse, candidate):
        return None
    if NAME in (mention.kind, candidate.kind):
        return "name" if mention.kind == NAME else "noun-for-name"
    return "noun" if mention.sentence - candidate.sentence <= _NEAR else "distant-noun"


def _adds_no_word_to_chain(
    context: Context, mention: CandidateMention, candidate: CandidateMention
) -> str | None:
    chain = context.clusters[candidate].mentions[:_CANDIDATES]
    if len(chain) == 1:
        return None
    words = content_words(context.parse, mention).difference(
        *[content_words(context.parse, p) for p in chain]
    )
    return None if words else "words-of-chain"


def _adds_no_modifier(context: Context, mention: CandidateMention, candidate: CandidateMention) -> str | None:
    parse = context.parse
    if mention.sentence - candidate.sentence > _NEAR or candidate.definiteness == BARE:
        return None
    if mention.definiteness == DEMONSTRATIVE:
        # "This" points back by itself, so its adjectives only comment: "a plan", "this bold plan".
        return None if modifiers(parse, candidate) or mention.head.child(deps.NUMBER) else "demonstrative"
    if mention.head.child(deps.PREPOSITION) or not modifiers(parse, mention) <= modifiers(parse, candidate):
        return None
    if candidate.definiteness == INDEFINITE and mention.head.child(deps.RELATIVE_CLAUSE, deps.NOUN_CLAUSE):
        return "added-clause"
    return None


def same_possessor(context: Context) -> Iterator[Match]:
    """ "His parents" and "Moreno's parents", once it is known that he is Moreno."""
    by_head = {candidate.head: candidate for candidate in context.mentions}
    latest: dict[tuple[Cluster, str], tuple[CandidateMention, frozenset[str]]] = {}
    for mention in context.mentions:
        word = possessor(mention)
        if word is None or word not in by_head or mention.members or mention.is_person_name:
            continue
        key = context.clusters[by_head[word]], mention.head.lower
        words = content_words(context.parse, mention, word.right_edge + 1)
        if key in latest:
            earlier, its_words = latest[key]
            distance = mention.sentence - earlier.sentence
            fits = (
                distance <= NOUN_REACH
                if words == its_words
                else words < its_words and distance <= _SHORT_REACH
            )
            if fits and not is_nested(mention, earlier) and _can_be_one(context, mention, earlier):
                yield Match(mention, earlier, "same-possessor")
        latest[key] = mention, words


def _can_be_one(context: Context, mention: CandidateMention, earlier: CandidateMention) -> bool:
    """One person has many friends, so a late link must not join two chains that each have a name."""
    one, other = context.clusters[mention], context.clusters[earlier]
    if are_both_named(one, other):
        return False
    return not clash(one, other, GUESS)
