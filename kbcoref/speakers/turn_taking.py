"""A conversation as a chain of states, each a speaker and an addressee: a conditional random field.

It is written for NumPy's arrays, and scripts/fit_speakers.py runs `ways` on PyTorch's.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kbcoref.layers import Array

# The ways in which one state leads to the next.
WAYS = (
    "anyone",
    "the addressee speaks",
    "the speaker is addressed",
    "the speaker goes on",
    "the addressee is addressed again",
    "the two change places",
    "nothing changes",
)
# The same ways, seen from the later state.
_BACKWARDS = [0, 2, 1, 3, 4, 5, 6]


class Step(NamedTuple):
    # [speaker, addressee]: how well each state fits the speech.
    fits: np.ndarray
    # [person of the speech before, person of this one]: 1 where they are the same.
    same: np.ndarray
    # For each of the ways from the speech before.
    odds: np.ndarray


def ways(states: Array, same: Array, odds: Array) -> Array:
    """The weight that reaches each next state. Any axes in front are a batch."""
    speaks, hears = (states.sum(axis)[..., None, :] @ same for axis in (-1, -2))
    both = same.swapaxes(-1, -2) @ states @ same
    reaching = (
        states.sum((-1, -2))[..., None, None],
        hears.swapaxes(-1, -2),
        speaks,
        speaks.swapaxes(-1, -2),
        hears,
        both.swapaxes(-1, -2),
        both,
    )
    return sum(odds[..., number, None, None] * weight for number, weight in enumerate(reaching))


def chances(steps: Sequence[Step]) -> list[np.ndarray]:
    """For each speech, the probability of each state, given all the speeches."""
    found: list[np.ndarray] = []
    for step in steps:
        found.append(_normalised(step.fits * ways(found[-1], step.same, step.odds) if found else step.fits))
    later: Array = 1
    for number in range(len(steps) - 1, 0, -1):
        step = steps[number]
        later = _normalised(ways(step.fits * later, step.same.T, step.odds[_BACKWARDS]))
        found[number - 1] = _normalised(found[number - 1] * later)
    return found


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()
