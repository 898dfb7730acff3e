"""The "this" of "They resigned. This shocked us" stands for an event, which corpora mark by its verb."""

from __future__ import annotations

from typing import NamedTuple

from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

# What is said of events, and seldom of things.
_EVENT_VERBS = frozenset(
    "happen occur surprise shock anger upset annoy delight embarrass astonish backfire".split()
)
_EVENT_NOUNS = frozenset(
    "shock surprise mistake accident disaster relief blow setback coincidence gamble tragedy".split()
)
_STATES = frozenset("be have seem know want like need mean".split())
_REPORTING = frozenset("say think believe note add report find show".split())
# Words that may stand before the subject: "But this", "And so that".
_LONGEST_OPENING = 2


class FoundEvent(NamedTuple):
    mention: CandidateMention
    verb: Token


def find_events(context: Context, chains: list[FoundChain]) -> list[FoundEvent]:
    """Only for a pronoun that has no other antecedent."""
    linked = {mention.head for chain in chains for mention in chain.mentions[1:]}
    # One that opens a chain of nouns points ahead.
    linked |= {chain.mentions[0].head for chain in chains if not all(m.pronoun for m in chain.mentions)}
    events = []
    for mention in context.mentions:
        if mention.head not in linked and mention.pronoun and _may_be_event(context.parse, mention.head):
            verb = _main_verb(context.parse, mention.sentence - 1)
            events += [FoundEvent(mention, verb)] if verb else []
    return events


def _may_be_event(parse: Parse, word: Token) -> bool:
    verb = word.head
    if word.lower not in ("it", "this", "that") or verb is None or not word.sentence:
        return False
    if word.dep not in deps.SUBJECTS or word.index - parse.sentences[word.sentence].first > _LONGEST_OPENING:
        return False
    predicate = verb.child(deps.PREDICATE_NOUN)
    if verb.lemma in _EVENT_VERBS or (predicate is not None and predicate.lemma in _EVENT_NOUNS):
        return True
    return word.lower != "it" and verb.lemma != "be"


def _main_verb(parse: Parse, sentence: int) -> Token | None:
    verb = parse.sentences[sentence].roots[-1]
    if verb.lemma in _REPORTING:
        verb = verb.child(deps.COMPLEMENT_CLAUSE) or verb
    return verb if verb.tag.startswith("VB") and verb.lemma not in _STATES else None
