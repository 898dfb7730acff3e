"""Run the reader over a text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kbcoref.encoder.joining import load_encoder
from kbcoref.encoder.passage import LOWER, Passage
from kbcoref.layers import Layers
from kbcoref.reader.analysis import LABELS, TAGS, Analysis, ListedName
from kbcoref.reader.names import NameScores
from kbcoref.reader.network import Scores, score_arcs, score_labels, score_words
from kbcoref.reader.trees import best_tree
from kbcoref.reader.weights import ReaderWeights, load_reader_weights

_WORDS_AT_ONCE = 1024
_ROOT = LABELS.index("ROOT")


class Stretch(NamedTuple):
    """Words `first` up to `stop`, which no sentence runs into or out of."""

    first: int
    stop: int
    # Counted from `first`, where the input gives them.
    sentence_starts: list[int] | None
    listed: list[ListedName]


class Reading(NamedTuple):
    analysis: Analysis
    # Each word's true case: LOWER, TITLE or UPPER.
    cases: list[int]


class Reader:
    def __init__(self, weights: ReaderWeights) -> None:
        self.encoder = load_encoder(weights.encoder)
        self._layers = Layers(weights.arrays)

    def read(self, passage: Passage, states: np.ndarray, stretches: Iterable[Stretch]) -> Iterator[Reading]:
        """`states` are what `encoder` made of the passage."""
        for batch in _batches(stretches):
            rows = slice(batch[0].first, batch[-1].stop)
            scores = score_words(self._layers, states[rows].astype(np.float32), passage.cues[rows])
            for stretch in batch:
                own = slice(stretch.first - rows.start, stretch.stop - rows.start)
                yield self._decode(Scores(*(part[own] for part in scores)), stretch)

    def _decode(self, scores: Scores, stretch: Stretch) -> Reading:
        opens = scores.opens_sentence[:, 0] > 0
        opens[0] = True
        for name in stretch.listed:
            opens[name.first + 1 : name.last + 1] = False
        starts = stretch.sentence_starts or np.flatnonzero(opens).tolist()
        tags = [TAGS[tag] for tag in scores.tags.argmax(axis=1).tolist()]
        heads = np.concatenate(
            [
                first
                + best_tree(score_arcs(self._layers, scores.as_child[first:stop], scores.as_head[first:stop]))
                for first, stop in pairwise([*starts, len(scores.tags)])
            ]
        )
        labels = score_labels(self._layers, scores, heads)
        labels[:, _ROOT] = np.where(heads == np.arange(len(heads)), np.inf, -np.inf)
        analysis = Analysis(
            tags,
            [LABELS[label] for label in labels.argmax(axis=1).tolist()],
            heads.tolist(),
            starts,
            NameScores(scores.names, starts).names(stretch.listed, tags),
        )
        return Reading(analysis, (scores.cases[:, LOWER:].argmax(axis=1) + LOWER).tolist())


@cache
def shipped_reader() -> Reader:
    """One copy serves the whole process."""
    return Reader(load_reader_weights()[0])


def _batches(stretches: Iterable[Stretch]) -> Iterator[list[Stretch]]:
    batch: list[Stretch] = []
    for stretch in stretches:
        batch.append(stretch)
        if stretch.stop - batch[0].first >= _WORDS_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch
