"""Run the network over a document, a slice at a time, so that a book needs little more memory than a page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kbcoref.ranker.boundaries import Boundaries
from kbcoref.ranker.features import Features
from kbcoref.ranker.network import MentionStates, Network
from kbcoref.threads import in_threads

_SLICE = 2048


@dataclass(slots=True)
class Prediction:
    # For each pair, and for each mention's having no antecedent. A mention's add up to 1.
    linked: np.ndarray
    new: np.ndarray
    # What the choice of boundaries needs of each word, and of each mention.
    words: np.ndarray
    mentions: np.ndarray


def predict(network: Network, features: Features, blocks: Iterable[Features] | None = None) -> Prediction:
    """`blocks` hold the pairs' columns, if `features` is only an outline."""
    parts = in_threads(lambda rows: [_halved(network.words(features.words, rows))], _sentences(features))
    (words,), count = _stacked(parts, len(features.words.governor)), len(features.mentions)
    parts = in_threads(
        lambda rows: list(map(_halved, network.mentions(features, words, rows))), _slices(count)
    )
    mentions = MentionStates(*_stacked(parts, count))
    scores = np.concatenate(list(in_threads(partial(_pair_scores, network, mentions), blocks or [features])))
    odds = np.exp((scores - mentions.new[features.anaphor]).clip(-60, 60), dtype=np.float64)
    new = 1 / (1 + np.bincount(features.anaphor, odds, count))
    return Prediction(odds * new[features.anaphor], new, words, mentions.vectors)


def _halved(states: np.ndarray) -> np.ndarray:
    return states.astype(np.float16) if states.ndim > 1 else states


def _pair_scores(network: Network, mentions: MentionStates, block: Features) -> np.ndarray:
    """Each mention is in many pairs, so those of the block are brought to full precision once."""
    is_used = np.zeros(len(mentions.new), bool)
    is_used[block.anaphor] = is_used[block.antecedent] = True
    own, numbers = MentionStates(*(x[is_used].astype(np.float32) for x in mentions)), np.cumsum(is_used) - 1
    block = replace(block, anaphor=numbers[block.anaphor], antecedent=numbers[block.antecedent])
    return np.concatenate([network.pairs(block, own, rows) for rows in _slices(len(block.anaphor))])


def boundary_scores(
    network: Network, prediction: Prediction, side: str, boundaries: Boundaries
) -> np.ndarray:
    score = partial(network.boundaries, side, boundaries, prediction.words, prediction.mentions)
    return np.concatenate(list(in_threads(score, _slices(len(boundaries.mention)))))


def best_rows(boundaries: Boundaries, scores: np.ndarray) -> np.ndarray:
    """The best row for each mention that `boundaries` covers, in their order."""
    order = np.lexsort((-scores, boundaries.mention))
    return order[np.flatnonzero(np.diff(boundaries.mention, prepend=-1))]


def _stacked(parts: Iterable[Sequence[np.ndarray]], count: int) -> list[np.ndarray]:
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
