"""Let a stronger ranker fill in what a document's labels leave open."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from kbcoref.ranker.boundaries import Boundaries
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.features import Features
from kbcoref.ranker.network import Network
from kbcoref.ranker.prediction import best_boundaries, predict
from kbcoref.training.batches import Example
from kbcoref.training.examples import Forms


def taught(forms: Forms, teacher: Network, seen: Features) -> Forms:
    """`seen` has the same mentions and pairs, in the teacher's vocabulary and with its encoding."""
    features, targets, _ = forms.example
    if forms.untaught is None:
        return replace(forms, example=Example(features, targets, seen.words.encoded))
    prediction = predict(teacher, seen)
    weight = targets.weight * forms.untaught.keeps_label
    pointed_at = np.bincount(features.antecedent, prediction.linked, len(prediction.new))
    in_chain = (1 - prediction.new + pointed_at).clip(0, 1).astype(np.float32)
    boundaries = {side: _of(every, in_chain > 0.5) for side, every in forms.untaught.boundaries.items()}
    right = {side: np.zeros(len(possible.mention), bool) for side, possible in boundaries.items()}
    for side, possible in boundaries.items():
        right[side][best_boundaries(teacher, prediction, side, possible)] = True
    targets = replace(
        targets,
        weight=weight,
        taught_linked=(prediction.linked * (weight == 0)[features.anaphor]).astype(np.float32),
        taught_new=(prediction.new * (weight == 0)).astype(np.float32),
        mention=in_chain,
        convention=np.zeros_like(targets.convention),
        boundaries=boundaries,
        right_boundaries=right,
    )
    return replace(forms, example=Example(features, targets, seen.words.encoded), untaught=None)


def _of(every: Boundaries, chosen: np.ndarray) -> Boundaries:
    rows = chosen[every.mention]
    codes = Codes(every.codes.values[:, rows], every.codes.sizes)
    return Boundaries(every.mention[rows], every.inside[rows], every.outside[rows], every.beyond[rows], codes)
