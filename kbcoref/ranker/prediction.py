"""Run the network over a document, a slice at a time, so that a book needs little more memory than a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kbcoref.ranker.edges import Edges
from kbcoref.ranker.features import Features
from kbcoref.ranker.network import Network, Phrases

_SLICE = 2048


@dataclass(slots=True)
class Prediction:
    # For each pair, and for each phrase's having no antecedent. A phrase's add up to 1.
    linked: np.ndarray
    new: np.ndarray
    words: np.ndarray
    phrases: Phrases


def predict(network: Network, features: Features) -> Prediction:
    (words,) = _stacked(
        ([network.words(features.words, rows)] for rows in _sentences(features)), len(features.words.states)
    )
    count = len(features.phrases)
    phrases = Phrases(*_stacked((network.phrases(features, words, rows) for rows in _slices(count)), count))
    scores = np.concatenate(
        [network.pairs(features, phrases, rows) for rows in _slices(len(features.anaphor))]
    )
    odds = np.exp((scores - phrases.new[features.anaphor]).clip(-60, 60), dtype=np.float64)
    new = 1 / (1 + np.bincount(features.anaphor, odds, count))
    return Prediction(odds * new[features.anaphor], new, words, phrases)


def best_edges(
    network: Network, prediction: Prediction, side: str, edges: Edges, bonus: np.ndarray | float = 0
) -> np.ndarray:
    """The best row for each phrase that `edges` covers, in their order."""
    slices = _slices(len(edges.phrase))
    scores = (
        np.concatenate(
            [network.edges(side, edges, prediction.words, prediction.phrases, rows) for rows in slices]
        )
        + bonus
    )
    order = np.lexsort((-scores, edges.phrase))
    return order[np.flatnonzero(np.diff(edges.phrase, prepend=-1))]


def _stacked(parts: Iterator[Sequence[np.ndarray]], count: int) -> list[np.ndarray]:
    """Join slices as they come, since keeping them all for `concatenate` would double the memory."""
    wholes: list[np.ndarray] = []
    start = 0
    for part in parts:
        wholes = wholes or [np.empty((count, *array.shape[1:]), array.dtype) for array in part]
        for whole, array in zip(wholes, part, strict=True):
            whole[start : start + len(array)] = array
        start += len(part[0])
    return wholes


def _slices(count: int) -> Iterator[slice]:
    return (slice(start, start + _SLICE) for start in range(0, max(count, 1), _SLICE))


def _sentences(features: Features) -> Iterator[slice]:
    last, start = features.words.sentence_last, 0
    while start < len(last):
        stop = int(last[min(start + _SLICE, len(last) - 1)]) + 1
        yield slice(start, stop)
        start = stop
