"""Let a stronger ranker fill in what a document's labels leave open."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kbcoref.encoder.running import Encoder
from kbcoref.ranker.boundaries import Boundaries
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.engine import network_of
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import describe, encoded
from kbcoref.ranker.prediction import best_rows, boundary_scores, predict
from kbcoref.ranker.relevance import Relevance
from kbcoref.ranker.weights import Weights
from kbcoref.training.batches import Example
from kbcoref.training.examples import Forms


class Opinion(NamedTuple):
    """A teacher's: its probabilities for each pair and for being new, and its scores for each boundary."""

    linked: np.ndarray
    new: np.ndarray
    boundaries: dict[str, np.ndarray]


class Teacher:
    def __init__(self, weights: Weights, encoder: Encoder | None, *, views_all: bool = False) -> None:
        """With `views_all`, its encoder reads the fully labelled documents too, for a student to imitate."""
        self._inputs, self._network = weights.inputs, network_of(weights)
        self._encoder, self._views_all = encoder, views_all

    def __call__(self, forms: Forms, facts: Facts) -> Forms:
        if not (forms.untaught or self._views_all):
            return forms
        seen = encoded(describe(facts, Relevance(facts), self._inputs), self._encoder)
        if self._views_all:
            forms = replace(forms, taught_states=seen.words.encoded)
        if forms.untaught is None:
            return forms
        prediction = predict(self._network, seen)
        scores = {
            side: boundary_scores(self._network, prediction, side, every)
            for side, every in forms.untaught.boundaries.items()
        }
        return taught(forms, Opinion(prediction.linked, prediction.new, scores))


def taught(forms: Forms, opinion: Opinion) -> Forms:
    (features, targets), untaught = forms.example, forms.untaught
    assert untaught is not None
    weight = targets.weight * untaught.keeps_label
    is_open = (weight == 0) * untaught.emphasis
    pointed_at = np.bincount(features.antecedent, opinion.linked, len(opinion.new))
    in_chain = (1 - opinion.new + pointed_at).clip(0, 1).astype(np.float32)
    boundaries, right = {}, {}
    for side, every in untaught.boundaries.items():
        rows = (in_chain > 0.5)[every.mention]
        is_best = np.zeros(len(rows), bool)
        is_best[best_rows(every, opinion.boundaries[side])] = True
        boundaries[side], right[side] = _of(every, rows), is_best[rows]
    targets = replace(
        targets,
        weight=weight,
        taught_linked=(opinion.linked * is_open[features.anaphor]).astype(np.float32),
        taught_new=(opinion.new * is_open).astype(np.float32),
        mention=in_chain,
        convention=np.zeros_like(targets.convention),
        boundaries=boundaries,
        right_boundaries=right,
    )
    return replace(forms, example=Example(features, targets), untaught=None)


def _of(every: Boundaries, rows: np.ndarray) -> Boundaries:
    codes = Codes(every.codes.values[:, rows], every.codes.sizes)
    return Boundaries(every.mention[rows], every.inside[rows], every.outside[rows], every.beyond[rows], codes)
