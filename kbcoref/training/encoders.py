"""The encoder before and after it is tuned."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from kbcoref.options import StrPath
from kbcoref.ranker.encoder.base_files import read_base
from kbcoref.ranker.encoder.bases import Base
from kbcoref.ranker.encoder.glances import glances
from kbcoref.ranker.encoder.joining import OUTPUT, StoredEncoder, load_encoder
from kbcoref.ranker.encoder.quantising import DAMPING, Arrays, damping, quantised, unquantised
from kbcoref.ranker.encoder.running import Encoder
from kbcoref.training.slimming import slimmed
from kbcoref.training.transformer import Transformer

Texts = Sequence[Sequence[str]]

_STATE_WIDTH = 160
_RANK = 32
_RIDGE = 0.01
_NO_PAIRS = glances(np.zeros((0, 2), int), np.zeros(0, int), np.zeros(0, int))


class Tuning:
    """A small model is tuned and stored whole. Of a large one, only low-rank changes are."""

    def __init__(
        self, base: Base, start: StoredEncoder | None, source: StrPath | None, sample: Texts, seed: int
    ) -> None:
        """From another base than `start`'s, it begins by imitating `start`, whose states a head may know."""
        self._base, self._sample = base, sample
        if start is None or start.base.name != base.name:
            arrays = slimmed(base, read_base(base, source if start is None else None), sample)
            former = None if start is None else load_encoder(start, source)
            self._arrays = arrays | _new_output(base, arrays, former, sample, seed)
        elif start.is_whole:
            self._arrays = unquantised(start.arrays)
        else:
            self._arrays = read_base(base, source) | unquantised(start.arrays)
        self.transformer = Transformer(base, self._arrays, None if base.slimmed else _RANK, seed)

    def stored(self) -> StoredEncoder:
        tuned = {name: value.detach().numpy() for name, value in self.transformer.parameters.items()}
        tuned |= _dampings(self.transformer, self._sample)
        if self._base.slimmed:
            return StoredEncoder(self._base, quantised(self._arrays | tuned))
        changes = {name: self._arrays[name] for name in OUTPUT} | tuned
        return StoredEncoder(self._base, {name: _compact(name, array) for name, array in changes.items()})


def _compact(name: str, array: np.ndarray) -> np.ndarray:
    return array.astype(np.float16) if name.endswith((".down", ".up")) else array


def _new_output(
    base: Base, arrays: Arrays, former: Encoder | None, sample: Texts, seed: int
) -> dict[str, np.ndarray]:
    zeros, ones = np.zeros(base.width, np.float32), np.ones(base.width, np.float32)
    unchanged = dict(zip(OUTPUT, (np.diag(ones), zeros, zeros, ones), strict=True))
    own = _states(Encoder(base, {**arrays, **unchanged}), sample)
    # A few dimensions are a hundred times the size of the rest.
    mean, scale = own.mean(axis=0), 0.7 / (own.std(axis=0) + 1e-3)
    if former is None:
        bias = np.zeros(_STATE_WIDTH)
        matrix = np.random.default_rng(seed).normal(0, base.width**-0.5, (base.width, _STATE_WIDTH))
    else:
        own, theirs = (own - mean) * scale, _states(former, sample)
        bias = theirs.mean(axis=0)
        matrix = np.linalg.solve(
            own.T @ own + _RIDGE * len(own) * np.eye(base.width), own.T @ (theirs - bias)
        )
    return {name: a.astype(np.float32) for name, a in zip(OUTPUT, (matrix, bias, mean, scale), strict=True)}


def _states(encoder: Encoder, texts: Texts) -> np.ndarray:
    return np.concatenate([encoder(words, _NO_PAIRS).states for words in texts], dtype=np.float64)


def _dampings(transformer: Transformer, texts: Texts) -> dict[str, np.ndarray]:
    """For the matrices that read a normalised layer, whose large dimensions are always the same ones."""
    peaks: dict[str, np.ndarray] = {}

    def note(name: str, x: Tensor) -> None:
        if name.endswith((".attend", ".widen")):
            peaks[name] = np.maximum(peaks.get(name, 0), x.abs().amax(dim=0).numpy())

    transformer.observe(texts, note)
    return {name + DAMPING: damping(found) for name, found in peaks.items()}
