"""The paired bootstrap: how much of a gain could be the luck of which documents are in the corpus."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kbcoref.evaluation.metrics import Counts, Scores

RESAMPLES = 2000
HEADLINE = "headline"


class Gain(NamedTuple):
    """A difference in F1, and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def gains(
    treated: Sequence[Scores], control: Sequence[Scores], seed: int = 0, *, headline: bool = True
) -> dict[str, Gain]:
    """The gain in `HEADLINE` and in each of the control's metrics, from the scores of the same documents.

    Each resample draws documents with replacement, the same ones for both sides, and pools their counts.
    """
    names = list(control[0].counts)
    # Documents, sides, metrics, the four counts.
    table = np.array(
        [
            [[side.counts[name] for name in names] for side in pair]
            for pair in zip(treated, control, strict=True)
        ]
    )

    def differences(weights: np.ndarray) -> list[float]:
        one, other = (
            Scores({name: Counts(*counts) for name, counts in zip(names, side, strict=True)})
            for side in np.einsum("d,dsmc->smc", weights, table).tolist()
        )
        first = [one.headline - other.headline] if headline else []
        return [*first, *(one[name].f1 - other[name].f1 for name in names)]

    observed = differences(np.ones(len(table)))
    low, high = np.percentile([differences(w) for w in _resamples(len(table), seed)], [2.5, 97.5], axis=0)
    figures = zip([HEADLINE] * headline + names, observed, low.tolist(), high.tolist(), strict=True)
    return {name: Gain(*numbers) for name, *numbers in figures}


def _resamples(documents: int, seed: int) -> Iterator[np.ndarray]:
    """How many times each document is drawn."""
    # Unlike the newer generators, this one promises the same numbers in every release of NumPy.
    random = np.random.RandomState(seed)
    for _ in range(RESAMPLES):
        yield np.bincount(random.randint(documents, size=documents), minlength=documents).astype(float)
