"""How much a link's probability counts when it is set against the others.

The network learned from long texts, where the same head word is usually the same thing. These
weights keep it from overruling a sieve, or ignoring a plain contrast, unless it is sure.
"""

from __future__ import annotations

from kbcoref.mentions.phrase import NOUN, PRONOUN, Phrase
from kbcoref.ranker.facts import Facts
from kbcoref.sieves.clusters import Cluster
from kbcoref.sieves.wording import modifiers, places_differ

# All are tuned on the dev sets.
SUPPORTED = 3.0
PLAIN = 1.3
UNRELATED_NOUNS = 0.3
CONTRAST = 0.15


def prior(facts: Facts, phrase: Phrase, antecedent: Phrase, chain: Cluster) -> float:
    """For a link that no sieve supports."""
    if phrase.kind == PRONOUN or facts.cluster[phrase.index] == facts.cluster[antecedent.index]:
        return PLAIN
    other = chain.profile.representative if antecedent.kind == PRONOUN else antecedent
    i, j = phrase.index, other.index
    if other.kind == PRONOUN:
        return PLAIN
    if facts.lemma[i] == facts.lemma[j]:
        return CONTRAST if _contrast(facts, phrase, other) else PLAIN
    is_related = (
        facts.lemmas[i] in facts.descriptions[j].nouns or facts.lemmas[j] in facts.descriptions[i].nouns
    )
    return UNRELATED_NOUNS if phrase.kind == other.kind == NOUN and not is_related else PLAIN


def _contrast(facts: Facts, phrase: Phrase, other: Phrase) -> bool:
    """ "The old rules" and "the new rules", "northern Italy" and "Italy", "Apollo 11" and "Apollo 12"."""
    parse = facts.context.parse
    ours, theirs = modifiers(parse, phrase), modifiers(parse, other)
    our_number, their_number = facts.number_bits[phrase.index], facts.number_bits[other.index]
    is_counted_apart = our_number and their_number and not our_number & their_number
    is_described_apart = ours and theirs and ours.isdisjoint(theirs) and phrase.kind == NOUN
    has_owner = facts.owner[phrase.index] or facts.owner[other.index]
    return bool(is_counted_apart or (is_described_apart and not has_owner) or places_differ(ours, theirs))
