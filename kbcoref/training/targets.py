"""What the network should say of a document, by its labels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kbcoref.document import Span
from kbcoref.inputs import GapQuestion
from kbcoref.parsing import deps
from kbcoref.ranker.boundaries import Boundaries, describe_boundaries
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features
from kbcoref.training.alignment import Aligner, Bounds

WRONG, RIGHT, UNSURE = 0, 1, 2
# A GAP row labels one mention of about twenty-five.
_QUESTION_WEIGHT = 3.0


@dataclass(slots=True)
class Targets:
    """A mention's choices are its pairs, and being new."""

    # WRONG, RIGHT or UNSURE; and how much each mention's labels count, where 0 is unlabelled.
    linked: np.ndarray
    new: np.ndarray
    weight: np.ndarray
    # A teacher's probabilities, or zeros.
    taught_linked: np.ndarray
    taught_new: np.ndarray
    # The probability of being in a chain, or -1.
    mention: np.ndarray
    # Whose rules of annotation the labels follow. 0 is the scheme that the engines resolve in.
    convention: np.ndarray
    # For each side, the possible boundaries of the mentions in chains, and which rows are right.
    boundaries: dict[str, Boundaries]
    right_boundaries: dict[str, np.ndarray]


def blank_targets(features: Features) -> Targets:
    pairs, mentions = len(features.anaphor), len(features.mentions)
    return Targets(
        np.zeros(pairs, np.int8),
        np.zeros(mentions, np.int8),
        np.zeros(mentions, np.float32),
        np.zeros(pairs, np.float32),
        np.zeros(mentions, np.float32),
        np.full(mentions, -1, np.float32),
        np.zeros(mentions, np.int8),
        {},
        {},
    )


def from_chains(
    facts: Facts, features: Features, chains: list[list[Span]], *, partial: bool, convention: int = 0
) -> Targets:
    """In a partial annotation an unmarked mention is no negative example, and spans follow other rules."""
    targets = blank_targets(features)
    if not partial:
        chains = [chain for chain in chains if len(chain) > 1]
    aligner = Aligner(facts.context.parse, facts.mentions)
    aligned = aligner.align(span for chain in chains for span in chain)
    chain_of = np.zeros(len(facts.mentions), int)
    for number, chain in enumerate(chains, 1):
        chain_of[[aligned[span].index for span in chain if span in aligned]] = number
    i, j = features.anaphor, features.antecedent
    targets.linked[:] = (chain_of[i] == chain_of[j]) & (chain_of[i] != 0)
    targets.new[:] = np.bincount(i, targets.linked, len(chain_of)) == 0
    if partial:
        targets.linked[chain_of[j] == 0] = UNSURE
        is_alike = alike_in_every_scheme(facts)
        # A user's corpus has no convention of its own, so its names count as the engines' do.
        targets.weight[:] = (chain_of != 0) & (
            convention != 0 or is_alike | (facts.is_name & facts.is_mention)
        )
        targets.convention[:] = convention * ~is_alike
    else:
        targets.weight[:] = 1
        targets.mention[:] = chain_of != 0
        bounds = {mention.index: aligner.bounds(span) for span, mention in aligned.items()}
        _add_boundaries(targets, facts, features, bounds)
    # An anaphor whose antecedents were all pruned is not new, so it teaches nothing.
    is_anaphor = chain_of != 0
    is_anaphor[np.unique(chain_of, return_index=True)[1]] = False
    targets.weight[is_anaphor & (targets.new == RIGHT)] = 0
    return targets


def from_question(facts: Facts, features: Features, question: GapQuestion) -> Targets:
    """All that GAP says is whether the pronoun is either of two people."""
    targets = blank_targets(features)
    aligner = Aligner(facts.context.parse, facts.mentions)
    aligned = aligner.align((question.pronoun, question.a, question.b))
    if len(aligned) < 3 or question.answers is None:
        return targets
    pronoun = aligned[question.pronoun].index
    answered = any(question.answers)
    verdict = np.full(len(facts.mentions), WRONG if answered else RIGHT, np.int8)
    verdict[facts.lemma == facts.lemma[pronoun]] = UNSURE
    for span, answer in sorted(
        zip((question.a, question.b), question.answers, strict=True), key=lambda x: x[1]
    ):
        named = aligned[span].index
        if answer:
            verdict[facts.cluster == facts.cluster[named]] = UNSURE
            verdict[[mention.index for mention in aligner.inside(span)]] = UNSURE
        verdict[(facts.name == facts.name[named]) & (facts.name != 0)] = answer
        verdict[named] = answer
    i, j = features.anaphor, features.antecedent
    asked = i == pronoun
    targets.linked[asked] = verdict[j[asked]]
    targets.new[pronoun] = not answered or not verdict[:pronoun].any()
    if (targets.linked[asked] == RIGHT).any() or targets.new[pronoun]:
        targets.weight[pronoun] = _QUESTION_WEIGHT
    later = np.flatnonzero(verdict[pronoun:] == RIGHT) + pronoun
    if answered and not (verdict[:pronoun] == RIGHT).any() and len(later):
        # The name comes after the pronoun, so it is the name that must look back.
        asked = i == later[0]
        targets.linked[asked] = np.where(j[asked] == pronoun, RIGHT, verdict[j[asked]])
        targets.weight[later[0]] = _QUESTION_WEIGHT * (j[asked] == pronoun).any()
    return targets


def alike_in_every_scheme(facts: Facts) -> np.ndarray:
    """The descriptions and pronouns that every corpus marks, and links in the same way."""
    personal = [
        bool(mention.pronoun and mention.pronoun.base in ("he", "she", "i")) for mention in facts.mentions
    ]
    is_predicate = np.array([mention.head.dep == deps.PREDICATE_NOUN for mention in facts.mentions])
    return facts.is_mention & ~is_predicate & (facts.is_description | np.array(personal))


def _add_boundaries(targets: Targets, facts: Facts, features: Features, bounds: dict[int, Bounds]) -> None:
    right = np.zeros((len(facts.mentions), 2), int)
    for index, boundaries in bounds.items():
        right[index] = boundaries
    chained = [facts.mentions[index] for index in sorted(bounds)]
    targets.boundaries = describe_boundaries(facts.context.parse, features.words, chained)
    for column, (side, possible) in enumerate(targets.boundaries.items()):
        targets.right_boundaries[side] = possible.inside == right[possible.mention, column]
