"""Tools for features that are small whole numbers, one column each."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

# Each column's name, with the meanings of its codes 0, 1, ... or else the limits of its buckets.
Layout = Mapping[str, tuple[str, ...] | tuple[float, ...]]
Columns = Iterable[tuple[str, np.ndarray]]

FLAG = ("no", "yes")
COMPARISON = ("unknown", "same", "different")


@dataclass(slots=True)
class Codes:
    """A byte for each feature of each row: a twentieth of the size of the matrix that the network wants."""

    # [column, row]
    values: np.ndarray
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, layout: Layout, columns: Columns) -> Codes:
        """The layout chooses and orders the columns, and puts numbers into its buckets."""
        codes = {
            name: (values if isinstance(labels[0], str) else bucketed(values, labels)).astype(np.uint8)
            for name, values in columns
            if (labels := layout.get(name))
        }
        return cls(np.stack([codes.pop(name) for name in layout]), tuple(map(code_count, layout.values())))


def code_count(labels: Sequence) -> int:
    """A column of limits has one code more than it has limits."""
    return len(labels) + (not isinstance(labels[0], str))


def bucketed(values: np.ndarray, limits: Sequence) -> np.ndarray:
    """Each value becomes the number of limits that it reaches."""
    return np.searchsorted(limits, values, side="right")


def numbered(values: Iterable[Hashable], known: dict[Hashable, int] | None = None) -> np.ndarray:
    """Equal values get equal numbers from 1, and None or "" gets 0."""
    known = {} if known is None else known
    return np.array(
        [0 if v is None or v == "" else known.setdefault(v, len(known) + 1) for v in values], np.int32
    )


def compared(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """0 where either is unknown, 1 where they are equal, 2 where they differ."""
    return ((one != 0) & (other != 0)) * (1 + (one != other))
