"""Run an encoder over a text, a window at a time."""

from __future__ import annotations

from collections.abc import Generator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kbcoref.encoder.base_files import TOKENIZER
from kbcoref.encoder.bases import Base
from kbcoref.encoder.glances import FAINTEST, Glances
from kbcoref.encoder.passage import CUE_ROWS, Passage, cue_rows
from kbcoref.encoder.quantising import STEPS, Arrays
from kbcoref.encoder.session import Session
from kbcoref.encoder.windows import Cutter, Window
from kbcoref.threads import in_threads

# About 10,000 words.
_REMEMBERED_WINDOWS = 32


class Encoding(NamedTuple):
    # One row for each word.
    states: np.ndarray
    # For each pair of mentions and each watched head, a logarithm scaled to a byte: the attention between
    # the two head words, and then the most between the anaphor's and a word just before the other.
    attention: np.ndarray | None


def output_layer(arrays: Arrays) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """The mean, matrix and bias that narrow a large model's states."""
    if "output" not in arrays:
        return None
    return arrays["output.mean"], arrays["output.scale"][:, None] * arrays["output"], arrays["output.bias"]


class Encoder:
    def __init__(self, base: Base, arrays: Arrays, graph: bytes | None = None) -> None:
        self.base = base
        self._cutter = Cutter(base, arrays[TOKENIZER].tobytes().decode())
        self._session = Session(base, arrays, graph)
        self._table, self._steps = arrays["pieces"], arrays["pieces" + STEPS]
        self._positions = arrays["positions"]
        self._cues = arrays.get("cues", np.zeros((CUE_ROWS, base.width), np.float32))
        self._output = output_layer(arrays)
        self.width = len(arrays["output.bias"]) if self._output else base.width
        self._run = self._run_afresh

    def remember(self, windows: int = _REMEMBERED_WINDOWS) -> None:
        """Keep the latest windows, for a caller who resolves each text many times."""
        self._run = lru_cache(windows)(self._run_afresh)

    def __call__(self, passage: Passage, pairs: Glances | None = None) -> Encoding:
        """Attention is read for `pairs`, if the base has watched heads."""
        states, heads = self.blank_states(passage), len(self.base.looking_back + self.base.looking_ahead)
        strength = np.zeros((len(pairs.later) + 1 if pairs else 0, heads), np.uint8)

        def encode(window: Window) -> None:
            weights = self._encode(passage, window, states)
            if pairs and weights:
                self._read_attention(window, weights[0], pairs, strength)

        list(in_threads(encode, self._cutter.windows(passage)))
        if not (pairs and heads):
            return Encoding(states, None)
        head, near, far = pairs.rows
        return Encoding(states, np.hstack([strength[head], np.maximum(strength[near], strength[far])]))

    def blank_states(self, passage: Passage) -> np.ndarray:
        return np.zeros((len(passage.words), self.width), np.float16)

    def filling(self, passage: Passage, states: np.ndarray) -> Generator[int, None, None]:
        """How many words have their states so far, for a caller who works on them meanwhile."""

        def encode(window: Window) -> int:
            self._encode(passage, window, states)
            return window.stop

        return in_threads(encode, self._cutter.windows(passage))

    def _encode(self, passage: Passage, window: Window, into: np.ndarray) -> list[np.ndarray]:
        """It returns the attention, if any heads are watched."""
        cues = np.repeat(passage.cues[window.first : window.stop], window.sizes, axis=0)
        pieces, *weights = self._run(tuple(window.pieces.tolist()), cues.tobytes())
        into[window.new : window.stop] = self._pooled(window, pieces)
        return weights

    def _run_afresh(self, pieces: tuple[int, ...], cues: bytes) -> list[np.ndarray]:
        rows = list(pieces)
        embedded = self._table[rows] * self._steps[rows]
        embedded += self._positions[: len(rows)]
        for column in cue_rows(np.frombuffer(cues, np.uint8).reshape(len(rows) - 2, -1)).T:
            embedded[1:-1] += self._cues[column]
        return self._session(embedded)

    def _pooled(self, window: Window, pieces: np.ndarray) -> np.ndarray:
        """The mean of each new word's subwords."""
        starts, sizes = (values[window.new - window.first :] for values in (window.starts, window.sizes))
        pooled = pieces[starts]
        for extra in range(1, sizes.max()):
            longer = np.flatnonzero(sizes > extra)
            pooled[longer] += pieces[starts[longer] + extra]
        pooled /= sizes[:, None].astype(np.float32)
        if self._output is None:
            return pooled
        mean, matrix, bias = self._output
        return (pooled - mean) @ matrix + bias

    def _read_attention(self, window: Window, weights: np.ndarray, pairs: Glances, into: np.ndarray) -> None:
        found = self._cutter.piece_pairs(window, pairs.later, pairs.earlier)
        if len(found.rows):
            firsts = np.flatnonzero(np.diff(found.owner, prepend=-1))
            total = np.add.reduceat(weights.take(found.places) * found.shares, firsts)
            into[found.rows] = (1 + np.log(total + 1e-9) / FAINTEST).clip(0, 1) * 255 + 0.5
