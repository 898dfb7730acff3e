"""How much a link's probability counts when it is set against the others.

The network learned from long texts, where the same head word is usually the same thing. These
weights keep it from overruling a sieve, or ignoring a plain contrast, unless it is sure.
"""

from __future__ import annotations

from dataclasses import dataclass

from kbcoref.mentions.phrase import NOUN, PRONOUN, Phrase
from kbcoref.pronouns.roles import SUBJECT
from kbcoref.ranker.facts import Facts
from kbcoref.sieves.clusters import Cluster, Match
from kbcoref.sieves.wording import modifiers, places_differ


@dataclass(frozen=True)
class Priors:
    """Having no antecedent weighs 1."""

    # For a link that a sieve made.
    supported: float
    subject_after_subject: float
    # For the ranker's own.
    pronoun: float
    nominal: float
    filtered: float
    unrelated_nouns: float
    contrast: float
    # Added to the score of the edge that the rules chose.
    ruled_edge: float
    # OntoGUM marks the "Space" of "Space Agency". OntoNotes does not, and nobody wants it.
    inside_name: float = 0.05

    def of_match(self, facts: Facts, match: Match) -> float:
        phrase, antecedent = match.phrase, match.antecedent
        is_parallel = facts.roles[phrase.index] == facts.roles[antecedent.index] == SUBJECT
        if phrase.kind == PRONOUN and is_parallel and phrase.sentence - antecedent.sentence == 1:
            return self.subject_after_subject
        return self.supported

    def of_pair(self, facts: Facts, phrase: Phrase, antecedent: Phrase, chain: Cluster) -> float:
        if phrase.excluded or antecedent.excluded:
            return (
                self.inside_name if "inside-name" in (phrase.excluded, antecedent.excluded) else self.filtered
            )
        if phrase.kind == PRONOUN:
            return self.pronoun
        if facts.cluster[phrase.index] == facts.cluster[antecedent.index]:
            return self.supported
        other = chain.profile.representative if antecedent.kind == PRONOUN else antecedent
        i, j = phrase.index, other.index
        if facts.lemma[i] == facts.lemma[j]:
            return self.contrast if _contrast(facts, phrase, other) else self.nominal
        is_related = any(facts.lemmas[a] in facts.descriptions[b].nouns for a, b in ((i, j), (j, i)))
        return self.unrelated_nouns if phrase.kind == other.kind == NOUN and not is_related else self.nominal


# Tuned on the dev sets. The better network needs less guidance.
PRIORS = {
    "hybrid": Priors(
        supported=3,
        subject_after_subject=15,
        pronoun=1.6,
        nominal=0.7,
        filtered=0.5,
        unrelated_nouns=0.25,
        contrast=0.15,
        ruled_edge=1.5,
    ),
    "accurate": Priors(
        supported=2,
        subject_after_subject=3,
        pronoun=2,
        nominal=1.2,
        filtered=1,
        unrelated_nouns=0.7,
        contrast=0.5,
        ruled_edge=0.2,
    ),
}


def _contrast(facts: Facts, phrase: Phrase, other: Phrase) -> bool:
    """ "The old rules" and "the new rules", "northern Italy" and "Italy", "Apollo 11" and "Apollo 12"."""
    parse = facts.context.parse
    ours, theirs = modifiers(parse, phrase), modifiers(parse, other)
    our_number, their_number = facts.number_bits[phrase.index], facts.number_bits[other.index]
    is_counted_apart = our_number and their_number and not our_number & their_number
    is_described_apart = ours and theirs and ours.isdisjoint(theirs) and phrase.kind == NOUN
    has_owner = facts.owner[phrase.index] or facts.owner[other.index]
    return bool(is_counted_apart or (is_described_apart and not has_owner) or places_differ(ours, theirs))
