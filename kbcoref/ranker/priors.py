"""How much a link's probability counts when it is set against the others.

The network learned from long texts, where the same head word is usually the same thing. These
weights keep it from overruling a sieve, or ignoring a plain contrast, unless it is sure.
"""

from __future__ import annotations

from kbcoref.mentions.phrase import NOUN, PRONOUN, Phrase
from kbcoref.pronouns.roles import SUBJECT
from kbcoref.ranker.facts import Facts
from kbcoref.sieves.clusters import Cluster, Match
from kbcoref.sieves.wording import modifiers, places_differ

# All are tuned on the dev sets. Having no antecedent weighs 1.
SUPPORTED = 3.0
SUBJECT_AFTER_SUBJECT = 15.0
PRONOUN_ALONE = 1.6
NOMINAL_ALONE = 0.7
FILTERED = 0.5
UNRELATED_NOUNS = 0.25
CONTRAST = 0.15
# OntoGUM marks the "Space" of "Space Agency". OntoNotes does not, and nobody wants it.
INSIDE_NAME = 0.05
# Added to the score of the edge that the rules chose.
RULED_EDGE = 1.5


def supported(facts: Facts, match: Match) -> float:
    """For a link that a sieve made."""
    phrase, antecedent = match.phrase, match.antecedent
    is_parallel = facts.roles[phrase.index] == facts.roles[antecedent.index] == SUBJECT
    if phrase.kind == PRONOUN and is_parallel and phrase.sentence - antecedent.sentence == 1:
        return SUBJECT_AFTER_SUBJECT
    return SUPPORTED


def prior(facts: Facts, phrase: Phrase, antecedent: Phrase, chain: Cluster) -> float:
    """For a link that no sieve made."""
    if phrase.excluded or antecedent.excluded:
        return INSIDE_NAME if "inside-name" in (phrase.excluded, antecedent.excluded) else FILTERED
    if phrase.kind == PRONOUN:
        return PRONOUN_ALONE
    if facts.cluster[phrase.index] == facts.cluster[antecedent.index]:
        return SUPPORTED
    other = chain.profile.representative if antecedent.kind == PRONOUN else antecedent
    i, j = phrase.index, other.index
    if facts.lemma[i] == facts.lemma[j]:
        return CONTRAST if _contrast(facts, phrase, other) else NOMINAL_ALONE
    is_related = (
        facts.lemmas[i] in facts.descriptions[j].nouns or facts.lemmas[j] in facts.descriptions[i].nouns
    )
    return UNRELATED_NOUNS if phrase.kind == other.kind == NOUN and not is_related else NOMINAL_ALONE


def _contrast(facts: Facts, phrase: Phrase, other: Phrase) -> bool:
    """ "The old rules" and "the new rules", "northern Italy" and "Italy", "Apollo 11" and "Apollo 12"."""
    parse = facts.context.parse
    ours, theirs = modifiers(parse, phrase), modifiers(parse, other)
    our_number, their_number = facts.number_bits[phrase.index], facts.number_bits[other.index]
    is_counted_apart = our_number and their_number and not our_number & their_number
    is_described_apart = ours and theirs and ours.isdisjoint(theirs) and phrase.kind == NOUN
    has_owner = facts.owner[phrase.index] or facts.owner[other.index]
    return bool(is_counted_apart or (is_described_apart and not has_owner) or places_differ(ours, theirs))
