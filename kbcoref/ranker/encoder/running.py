"""Run an encoder over a text, a window at a time."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kbcoref.ranker.encoder.base_files import TOKENIZER
from kbcoref.ranker.encoder.bases import Base
from kbcoref.ranker.encoder.glances import FAINTEST, Glances
from kbcoref.ranker.encoder.graph import INPUT, make_session
from kbcoref.ranker.encoder.quantising import STEPS, Arrays
from kbcoref.ranker.encoder.windows import Cutter

# About 10,000 words, and 500 MB.
_REMEMBERED_WINDOWS = 32


class Encoding(NamedTuple):
    # One row for each word.
    states: np.ndarray
    # For each pair of mentions and each head, a logarithm scaled to a byte: the attention between the two
    # head words, and then the most between the anaphor's and a word just before the other.
    attention: np.ndarray


class Encoder:
    def __init__(self, base: Base, arrays: Arrays) -> None:
        self._base = base
        self._cutter = Cutter(base, arrays[TOKENIZER].tobytes().decode())
        self._session = make_session(base, arrays)
        self._table, self._steps = arrays["pieces"], arrays.get("pieces" + STEPS)
        self._positions = arrays["positions"]
        self._mean, self._bias = arrays["output.mean"], arrays["output.bias"]
        self._output = arrays["output.scale"][:, None] * arrays["output"]
        self._run = self._run_afresh

    def remember(self) -> None:
        """Keep the latest windows, for a caller who resolves each text many times."""
        self._run = lru_cache(_REMEMBERED_WINDOWS)(self._run_afresh)

    def __call__(self, words: Sequence[str], pairs: Glances) -> Encoding:
        states = np.zeros((len(words), len(self._bias)), np.float16)
        heads = len(self._base.looking_back + self._base.looking_ahead)
        strength = np.zeros((len(pairs.later) + 1, heads), np.uint8)
        for window in self._cutter.windows(words):
            pieces, weights = self._run(tuple(window.pieces.tolist()))
            new = slice(window.new - window.first, None)
            pooled = np.add.reduceat(pieces[:-1], window.starts[new]) / window.sizes[new, None]
            states[window.new : window.stop] = pooled
            found = self._cutter.piece_pairs(window, pairs.later, pairs.earlier)
            if len(found.rows):
                firsts = np.flatnonzero(np.diff(found.owner, prepend=-1))
                total = np.add.reduceat(weights.take(found.places) * found.shares, firsts)
                strength[found.rows] = (1 + np.log(total + 1e-9) / FAINTEST).clip(0, 1) * 255 + 0.5
        head, near, far = pairs.rows
        return Encoding(states, np.hstack([strength[head], np.maximum(strength[near], strength[far])]))

    def _run_afresh(self, pieces: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        rows = list(pieces)
        embedded = self._table[rows] * (1 if self._steps is None else self._steps[rows])
        states, attention = self._session.run(None, {INPUT: (embedded + self._positions[: len(rows)])[None]})
        return (states[0] - self._mean) @ self._output + self._bias, attention
