"""Make a base model narrower, and so faster, before it is tuned.

Each layer loses the attention heads and the units whose work the rest can best take over, and the matrix
that reads the rest is fitted again by least squares. That keeps more than dropping whole layers does.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from torch import Tensor

from kbcoref.encoder.bases import Base
from kbcoref.encoder.passage import Passage
from kbcoref.encoder.quantising import Arrays

from .transformer import Transformer

# As a share of the mean variance. It keeps the fit sane on a small sample.
_RIDGE = 0.01
_UNITS_AT_ONCE = 32


def slimmed(
    base: Base, arrays: Arrays, heads: int, units: int, sample: Sequence[Passage]
) -> tuple[Base, Arrays]:
    """With so many attention heads, and so many units of its feed-forward part, left in each layer."""
    result = dict(arrays)
    moments = _moments(Transformer(base, arrays), sample)
    for layer in range(base.layers):
        for before, after, size, count in (
            (f"{layer}.attend", f"{layer}.mix", base.head_width, heads),
            (f"{layer}.widen", f"{layer}.narrow", 1, units),
        ):
            mean, covariance = moments[after]
            matrix = arrays[after].astype(np.float64)
            kept = _rows(_kept_groups(covariance, matrix, size, count), size)
            fitted = np.linalg.solve(covariance[np.ix_(kept, kept)], covariance[kept] @ matrix)
            result[after] = fitted.astype(np.float32)
            shift = mean @ matrix - mean[kept] @ fitted
            result[f"{after}.bias"] = (arrays[f"{after}.bias"] + shift).astype(np.float32)
            # Queries, keys and values lie side by side.
            columns = np.concatenate([kept + start for start in range(0, arrays[before].shape[1], len(mean))])
            result[before], result[f"{before}.bias"] = (
                arrays[before][:, columns],
                arrays[f"{before}.bias"][columns],
            )
    return replace(base, heads=heads), result


def _moments(transformer: Transformer, sample: Sequence[Passage]) -> dict[str, tuple[np.ndarray, ...]]:
    """The mean and covariance of the inputs of the matrices that lose rows."""
    products: dict[str, np.ndarray] = {}

    def add(name: str, x: Tensor) -> None:
        if name.endswith((".mix", ".narrow")):
            with_one = np.column_stack([x.float().numpy(), np.ones(len(x), np.float32)])
            products[name] = products.get(name, 0.0) + (with_one.T @ with_one).astype(np.float64)

    transformer.observe(sample, add)
    moments: dict[str, tuple[np.ndarray, ...]] = {}
    for name, product in products.items():
        product = product / product[-1, -1]
        mean = product[-1, :-1]
        covariance = product[:-1, :-1] - np.outer(mean, mean)
        moments[name] = mean, covariance + _RIDGE * covariance.diagonal().mean() * np.eye(len(mean))
    return moments


def _kept_groups(covariance: np.ndarray, matrix: np.ndarray, size: int, count: int) -> list[int]:
    """Groups of `size` rows."""
    groups = list(range(len(matrix) // size))
    while len(groups) > count:
        rows = _rows(groups, size)
        inverse = np.linalg.inv(covariance[np.ix_(rows, rows)])
        fitted = (inverse @ (covariance[rows] @ matrix)).reshape(len(groups), size, -1)
        own = np.arange(len(groups))
        blocks = inverse.reshape(len(groups), size, len(groups), size)[own, :, own]
        errors = (fitted * np.linalg.solve(blocks, fitted)).sum(axis=(1, 2))
        dropped = np.argsort(errors)[: min(len(groups) - count, max(1, _UNITS_AT_ONCE // size))]
        groups = np.delete(groups, dropped).tolist()
    return groups


def _rows(groups: list[int], size: int) -> np.ndarray:
    return (np.array(groups)[:, None] * size + np.arange(size)).ravel()
