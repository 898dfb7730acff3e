"""The strict-head sieves, which link a phrase to a fuller one with the same head word."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kbcoref.mentions.phrase import (
    BARE,
    DEFINITE,
    DEMONSTRATIVE,
    GUESS,
    NAME,
    NOUN,
    POSSESSED,
    QUANTIFIED,
    Phrase,
)
from kbcoref.parsing import deps
from kbcoref.sieves.agreement import clash
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context
from kbcoref.sieves.wording import (
    content_words,
    is_nested,
    is_person,
    may_refer_back,
    modifiers,
    nominals,
    places_differ,
    possessor,
)

# How many earlier phrases with the same head are tried.
_CANDIDATES = 8
# How many sentences back a common noun looks.
_REACH = 11
_NEAR = 2

Test = Callable[[Context, Phrase, Phrase], str | None]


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
    by_head: dict[str, deque[Phrase]] = defaultdict(lambda: deque(maxlen=_CANDIDATES))
    seen = set()
    for mention in nominals(context):
        if mention.members or is_person(mention):
            continue
        earlier = by_head[mention.head.lower]
        cluster = context.clusters[mention]
        if earlier and (cluster, mention.head.lower) not in seen and may_refer_back(mention):
            for candidate in reversed(earlier):
                if _is_candidate(context, mention, candidate) and (rule := test(context, mention, candidate)):
                    yield Match(mention, candidate, rule)
                    break
        seen.add((context.clusters[mention], mention.head.lower))
        earlier.append(mention)


def _is_candidate(context: Context, mention: Phrase, candidate: Phrase) -> bool:
    if mention.sentence - candidate.sentence > _REACH and NAME not in (mention.kind, candidate.kind):
        return False
    if is_nested(mention, candidate) or not context.clusters.may_merge(mention, candidate):
        return False
    if mention.kind == NAME and mention.definiteness == BARE:
        # "York" is not short for "New York", as "the Commission" is for "the European Commission".
        if " " not in mention.name and mention.name != candidate.name:
            return False
    if mention.kind == NAME and places_differ(
        modifiers(context.parse, mention), modifiers(context.parse, candidate)
    ):
        return False
    return candidate.definiteness != QUANTIFIED and mention.definiteness != POSSESSED


def _feat(m, c):
    d = m.sentence - c.sentence
    return f"{m.kind}-{m.definiteness[:3]}-{c.kind}-{c.definiteness[:3]}{c.head.tag if c.kind == NOUN and c.definiteness == BARE else ''}-{0 if d < 2 else 2 if d < 5 else 5 if m.kind == c.kind == NOUN else 2}"


def _adds_no_word(context: Context, mention: Phrase, candidate: Phrase) -> str | None:
    if content_words(context.parse, mention) <= content_words(context.parse, candidate):
        return _feat(mention, candidate)
    return None


def _adds_no_word_to_chain(context: Context, mention: Phrase, candidate: Phrase) -> str | None:
    words = set(content_words(context.parse, mention))
    for phrase in context.clusters[candidate].phrases[:_CANDIDATES]:
        words -= content_words(context.parse, phrase)
    return None if words else mention.kind


def _adds_no_modifier(context: Context, mention: Phrase, candidate: Phrase) -> str | None:
    parse = context.parse
    if mention.sentence - candidate.sentence > _NEAR:
        return None
    if content_words(parse, candidate) <= content_words(parse, mention) and modifiers(
        parse, mention
    ) <= modifiers(parse, candidate):
        return mention.kind + mention.definiteness + candidate.definiteness
    if mention.definiteness == DEMONSTRATIVE:
        return "this"
    return None


def same_possessor(context: Context) -> Iterator[Match]:
    """ "His parents" and "Moreno's parents", once it is known that he is Moreno."""
    by_head = {phrase.head: phrase for phrase in context.mentions}
    owned: dict[tuple[object, str], deque[Phrase]] = defaultdict(lambda: deque(maxlen=_CANDIDATES))
    for mention in context.mentions:
        word = possessor(mention)
        if word not in by_head or mention.members or mention.kind == NAME and is_person(mention):
            continue
        earlier = owned[context.clusters[by_head[word]], mention.head.lower]
        words = _words_after(context, mention, word.right_edge)
        for candidate in reversed(earlier):
            if words <= content_words(context.parse, candidate) and not is_nested(mention, candidate):
                d = mention.sentence - candidate.sentence
                if not clash(context.clusters[mention], context.clusters[candidate], GUESS):
                    yield Match(
                        mention,
                        candidate,
                        "same-possessor"
                        + str(0 if d < 5 else 5 if d < 20 else 20)
                        + str(words == _words_after(context, candidate, possessor(candidate).right_edge)),
                    )
                break
        earlier.append(mention)


def _words_after(context: Context, mention: Phrase, index: int) -> frozenset[str]:
    return content_words(context.parse, mention) - {
        t.lower for t in context.parse.tokens[mention.first : index + 1]
    }
