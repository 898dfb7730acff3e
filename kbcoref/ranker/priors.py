"""How much a link's probability counts when it is set against the others.

The network learned from long texts, where the same head word is usually the same thing. These
weights keep it from ignoring a filter or a plain contrast, unless it is sure.
"""

from __future__ import annotations

from dataclasses import dataclass

from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.wording import modifiers, places_differ
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.mentions.candidate import NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.mentions.roles import SUBJECT
from kbcoref.ranker.facts import Facts

# OntoGUM marks the "Space" of "Space Agency". OntoNotes does not, and nobody wants it.
_INSIDE_NAME = 0.05
# A sieve's link is never counted as less likely than this.
_FLOOR = 0.02


@dataclass(frozen=True)
class Priors:
    """Weights for probabilities. Having no antecedent weighs 1."""

    # For a link that a sieve made.
    supported: float = 1
    subject_after_subject: float = 1
    # For the ranker's own.
    he_or_she: float = 1
    other_pronoun: float = 1
    related: float = 1
    other_name: float = 1
    unrelated: float = 1
    contrast: float = 1
    other_gender: float = 1
    filtered: float = 1
    # Added to the score of the boundary that the rules chose.
    ruled_boundary: float = 0

    def weigh_match(self, facts: Facts, match: Match, probability: float) -> float:
        mention, antecedent = match.mention, match.antecedent
        is_parallel = facts.roles[mention.index] == facts.roles[antecedent.index] == SUBJECT
        is_next = mention.kind == PRONOUN and is_parallel and mention.sentence - antecedent.sentence <= 1
        return max(probability, _FLOOR) * (self.subject_after_subject if is_next else self.supported)

    def of_pair(
        self, facts: Facts, mention: CandidateMention, antecedent: CandidateMention, chain: Cluster
    ) -> float:
        if mention.excluded or antecedent.excluded:
            return _INSIDE_NAME if "inside-name" in (mention.excluded, antecedent.excluded) else self.filtered
        if mention.pronoun:
            if (
                antecedent.pronoun
                and antecedent.pronoun.person != mention.pronoun.person
                and mention.voice == antecedent.voice
            ):
                return self.contrast
            if mention.pronoun.base not in ("he", "she"):
                return self.other_pronoun
            gender = chain.attributes.gender
            is_other = gender and mention.gender and gender.values == {MALE, FEMALE} - {mention.gender.value}
            return self.he_or_she * (self.other_gender if is_other else 1)
        if facts.cluster[mention.index] == facts.cluster[antecedent.index]:
            return self.supported
        other = chain.attributes.representative if antecedent.kind == PRONOUN else antecedent
        return self.related if other.kind == PRONOUN else self._of_nominals(facts, mention, other)

    def _of_nominals(self, facts: Facts, mention: CandidateMention, other: CandidateMention) -> float:
        i, j = mention.index, other.index
        is_its_owner = facts.owner[i] == facts.cluster[j]
        if is_its_owner or (facts.lemma[i] == facts.lemma[j] and _contrast(facts, mention, other)):
            return self.contrast
        if mention.kind == other.kind == NAME:
            return self.other_name
        describes = any(facts.lemmas[a] in facts.descriptions[b].nouns for a, b in ((i, j), (j, i)))
        if describes or facts.lemma[i] == facts.lemma[j]:
            return self.related
        return self.unrelated if mention.kind == other.kind else self.other_name


def _contrast(facts: Facts, mention: CandidateMention, other: CandidateMention) -> bool:
    """ "The old rules" and "the new rules", "northern Italy" and "Italy", "Apollo 11" and "Apollo 12"."""
    parse = facts.context.parse
    ours, theirs = modifiers(parse, mention), modifiers(parse, other)
    our_number, their_number = facts.number_bits[mention.index], facts.number_bits[other.index]
    is_counted_apart = our_number and their_number and not our_number & their_number
    is_described_apart = ours and theirs and ours.isdisjoint(theirs) and mention.kind == NOUN
    has_owner = facts.owner[mention.index] or facts.owner[other.index]
    return bool(is_counted_apart or (is_described_apart and not has_owner) or places_differ(ours, theirs))
