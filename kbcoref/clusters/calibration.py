"""From the signs for and against a link, or a replacement, to the chance that it is right."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

# By name. A sign that is left out is 0.
Signs = Mapping[str, float]

_SUREST = 1e-4


@dataclass(frozen=True)
class Calibration:
    """The weights of two logistic models. Those given here leave the odds as they are."""

    links: Signs = field(default_factory=lambda: {"odds": 1.0})
    replacements: Signs = field(default_factory=lambda: {"weakest link": 1.0})


def chance(weights: Signs, signs: Signs) -> float:
    total = weights.get("bias", 0) + sum(weights.get(name, 0) * value for name, value in signs.items())
    return round(1 / (1 + math.exp(-total)), 3)


def log_odds(probability: float) -> float:
    probability = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(probability / (1 - probability))
