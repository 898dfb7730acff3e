"""Run the network over a document, a slice at a time, so that a book needs little more memory than a page."""

from __future__ import annotations

from collections.abc import Iterator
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
    words = np.concatenate([network.words(features.words, rows) for rows in _sentences(features)])
    parts = [network.phrases(features, words, rows) for rows in _slices(len(features.phrases))]
    phrases = Phrases(*map(np.concatenate, zip(*parts, strict=True)))
    scores = np.concatenate(
        [network.pairs(features, phrases, rows) for rows in _slices(len(features.anaphor))]
    )
    odds = np.exp((scores - phrases.new[features.anaphor]).clip(-60, 60), dtype=np.float64)
    new = 1 / (1 + np.bincount(features.anaphor, odds, len(features.phrases)))
    return Prediction(odds * new[features.anaphor], new, words, phrases)


def best_edges(
    network: Network, prediction: Prediction, side: str, edges: Edges, bonus: np.ndarray | float = 0
) -> np.ndarray:
    """The best row for each phrase that `edges` covers, in their order."""
    scores = network.edges(side, edges, prediction.words, prediction.phrases) + bonus
    order = np.lexsort((-scores, edges.phrase))
    return order[np.flatnonzero(np.diff(edges.phrase, prepend=-1))]


def _slices(count: int) -> Iterator[slice]:
    return (slice(start, start + _SLICE) for start in range(0, max(count, 1), _SLICE))


def _sentences(features: Features) -> Iterator[slice]:
    last, start = features.words.sentence_last, 0
    while start < len(last):
        stop = int(last[min(start + _SLICE, len(last) - 1)]) + 1
        yield slice(start, stop)
        start = stop
