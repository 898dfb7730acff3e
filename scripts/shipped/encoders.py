"""An encoder before and after it is tuned."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from kbcoref.encoder.bases import Base
from kbcoref.encoder.joining import OUTPUT, StoredEncoder
from kbcoref.encoder.passage import Passage
from kbcoref.encoder.quantising import DAMPED, DAMPING, Arrays, damping, quantised

from .transformer import Transformer

# That of the reader, so that every ranker has one shape.
STATE_WIDTH = 384


def new_output(base: Base, arrays: Arrays, sample: Sequence[Passage], device: str) -> dict[str, np.ndarray]:
    """A last layer that narrows a large model's states."""
    transformer = Transformer(base, arrays, device=device)
    with torch.no_grad():
        states = transformer(transformer.pack(sample)).cpu().numpy()
    matrix = np.random.default_rng(0).normal(0, base.width**-0.5, (base.width, STATE_WIDTH))
    # A few dimensions are a hundred times the size of the rest.
    output = matrix, np.zeros(STATE_WIDTH), states.mean(axis=0), 0.7 / (states.std(axis=0) + 1e-3)
    return {name: array.astype(np.float32) for name, array in zip(OUTPUT, output, strict=True)}


def dampings(transformer: Transformer, sample: Sequence[Passage]) -> dict[str, np.ndarray]:
    peaks: dict[str, np.ndarray] = {}

    def note(name: str, x: Tensor) -> None:
        if name.endswith(DAMPED):
            peaks[name] = np.maximum(peaks.get(name, 0), x.abs().amax(dim=0).numpy())

    transformer.observe(sample, note)
    return {name + DAMPING: damping(found) for name, found in peaks.items()}


def stored(base: Base, start: Arrays, tuned: Arrays) -> StoredEncoder:
    """A small model is stored whole. Of a large one, only the low-rank changes are."""
    if not any(name.endswith(".up") for name in tuned):
        return StoredEncoder(base, quantised({**start, **tuned}))
    small = {n: a.astype(np.float16) if n.endswith((".down", ".up")) else a for n, a in tuned.items()}
    return StoredEncoder(base, {name: start[name] for name in OUTPUT} | small)
