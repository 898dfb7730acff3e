"""The steps that our networks are made of, on NumPy's arrays. Training replaces them with PyTorch's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

# A NumPy array or a PyTorch tensor.
Array = Any


class Layers:
    """The sizes that the methods take are for training, which makes each parameter when it is first used."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def array(self, values: Array) -> Array:
        return values.astype(np.float32, copy=False)

    def take(self, x: Array, rows: np.ndarray) -> Array:
        return x[rows]

    def gather(self, x: Array, rows: np.ndarray) -> Array:
        """For each line of `rows`, those rows of `x` side by side."""
        return self.take(x, rows.ravel()).reshape(len(rows), rows.shape[1] * x.shape[1])

    def one_hot(self, codes: np.ndarray, sizes: Sequence[int]) -> Array:
        """From [column, row]. Zero, the usual code of most columns, has no place of its own."""
        column, code = places_of(sizes)
        return (codes[column] == code[:, None]).astype(np.float32).T

    def linear(self, name: str, x: Array, width: int) -> Array:
        y = x @ self.weights[name]
        y += self.weights[f"{name}.bias"]
        return y

    def embed(self, name: str, numbers: np.ndarray, rows: int, width: int) -> Array:
        """For each line of `numbers`, the sum of those rows of a table."""
        table = self.weights[name]
        total = table[numbers[:, 0]]
        for column in numbers.T[1:]:
            total += table[column]
        return total

    def relu(self, x: Array) -> Array:
        return np.maximum(x, 0, out=x)

    def dropout(self, x: Array) -> Array:
        return x

    def by_convention(self, name: str, x: Array, mentions: np.ndarray | slice) -> Array:
        """Training shifts a layer by the corpus of each row's mention, to take up its rules of annotation."""
        return x


def places_of(sizes: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The column and the code that each place of a one-hot row stands for."""
    column = np.repeat(np.arange(len(sizes)), [size - 1 for size in sizes])
    return column, np.concatenate([np.arange(1, size, dtype=np.uint8) for size in sizes])
