"""What the network should say of a document: from its labels, and from a teacher where they are silent."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kbcoref.document import Span
from kbcoref.inputs import GapQuestion
from kbcoref.mentions.candidate import NAME
from kbcoref.ranker.boundaries import Boundaries, describe_boundaries
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features
from kbcoref.ranker.network import Network
from kbcoref.ranker.prediction import best_boundaries, predict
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
    # For each side, the possible boundaries of the mentions in chains, and which rows are right.
    boundaries: dict[str, Boundaries]
    right_edges: dict[str, np.ndarray]


def blank_targets(features: Features) -> Targets:
    pairs, mentions = len(features.anaphor), len(features.mentions)
    return Targets(
        np.zeros(pairs, np.int8),
        np.zeros(mentions, np.int8),
        np.zeros(mentions, np.float32),
        np.zeros(pairs, np.float32),
        np.zeros(mentions, np.float32),
        np.full(mentions, -1, np.float32),
        {},
        {},
    )


def from_chains(facts: Facts, features: Features, chains: list[list[Span]], *, partial: bool) -> Targets:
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
        # Only people are always marked, so only these pronouns and names are a fair sample of their kind.
        fair = [
            p.kind == NAME or (p.pronoun and p.pronoun.base in ("he", "she", "i")) for p in facts.mentions
        ]
        targets.weight[:] = (chain_of != 0) & np.array(fair, bool) & facts.is_mention
    else:
        targets.weight[:] = 1
        targets.mention[:] = chain_of != 0
        bounds = {mention.index: aligner.bounds(span) for span, mention in aligned.items()}
        _add_boundaries(targets, facts, features, bounds)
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


def add_teaching(targets: Targets, facts: Facts, teacher: Network, features: Features) -> None:
    """`features` are the teacher's own, for the same mentions and pairs."""
    prediction = predict(teacher, features)
    unlabelled = targets.weight == 0
    targets.taught_linked[:] = prediction.linked * unlabelled[features.anaphor]
    targets.taught_new[:] = prediction.new * unlabelled
    pointed_at = np.bincount(features.antecedent, prediction.linked, len(prediction.new))
    targets.mention[:] = (1 - prediction.new + pointed_at).clip(0, 1)
    chained = [facts.mentions[index] for index in np.flatnonzero(targets.mention > 0.5)]
    targets.boundaries = describe_boundaries(facts.context.parse, features.words, chained)
    for side, boundaries in targets.boundaries.items():
        targets.right_edges[side] = np.zeros(len(boundaries.mention), bool)
        targets.right_edges[side][best_boundaries(teacher, prediction, side, boundaries)] = True


def _add_boundaries(targets: Targets, facts: Facts, features: Features, bounds: dict[int, Bounds]) -> None:
    right = np.zeros((len(facts.mentions), 2), int)
    for index, boundaries in bounds.items():
        right[index] = boundaries
    chained = [facts.mentions[index] for index in sorted(bounds)]
    targets.boundaries = describe_boundaries(facts.context.parse, features.words, chained)
    for column, (side, possible) in enumerate(targets.boundaries.items()):
        targets.right_edges[side] = possible.inside == right[possible.mention, column]
