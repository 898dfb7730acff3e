"""The reader's layers above the encoder, written once for NumPy's arrays and for PyTorch's."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from kbcoref.encoder.passage import CUE_ROWS, UPPER, cue_rows
from kbcoref.layers import Array, Layers
from kbcoref.reader.analysis import LABELS, NAME_CLASSES, TAGS

_SHARED = 512
_ARC, _LABEL = 96, 96
# Arcs that are longer than this all get one bias for their length.
_FARTHEST = 40


class Scores(NamedTuple):
    """A row for each word."""

    tags: Array
    names: Array
    # For its true case, by the numbers of the cue.
    cases: Array
    opens_sentence: Array
    as_child: Array
    as_head: Array
    label_as_child: Array
    label_as_head: Array


_WIDTHS = (len(TAGS), NAME_CLASSES, UPPER + 1, 1, _ARC, _ARC, _LABEL, _LABEL)
_EDGES = np.cumsum([0, *_WIDTHS]).tolist()


def score_words(layers: Layers, states: Array, cues: np.ndarray) -> Scores:
    x = layers.linear("shared", states, _SHARED) + layers.embed("cues", cue_rows(cues), CUE_ROWS, _SHARED)
    y = layers.linear("scores", layers.relu(x), _EDGES[-1])
    return Scores(*(y[:, start : start + width] for start, width in zip(_EDGES, _WIDTHS, strict=False)))


def score_arcs(layers: Layers, children: Array, heads: Array) -> Array:
    """[child, head] for a sentence, or for each of many. The diagonal scores a word as the root."""
    places = np.arange(children.shape[-2])
    lengths = (places - places[:, None]).clip(-_FARTHEST, _FARTHEST) + _FARTHEST
    bias = layers.embed("lengths", lengths.reshape(-1, 1), 2 * _FARTHEST + 1, 1).reshape(lengths.shape)
    return children @ heads.swapaxes(-1, -2) * _ARC**-0.5 + 4 * bias


def score_labels(layers: Layers, scores: Scores, heads: np.ndarray) -> Array:
    x = scores.label_as_child + layers.take(scores.label_as_head, heads)
    return layers.linear("labels", layers.relu(x), len(LABELS))
