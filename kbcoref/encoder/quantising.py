"""Keep an encoder's matrices as bytes: each is its bytes times its steps, with each row over its damping."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

Arrays = Mapping[str, np.ndarray]

MATRICES = ("attend", "mix", "widen", "narrow")
# These read a normalised layer, whose large dimensions are always the same ones.
DAMPED = ("attend", "widen")
STEPS, DAMPING = ".steps", ".damping"
# Without VNNI, a processor adds two products of bytes in 16 bits. Seven-bit weights cannot overflow there.
_MATRIX_LIMIT = 63
_TABLE_LIMIT = 127


def quantised(arrays: Arrays) -> dict[str, np.ndarray]:
    """Low-rank changes are added to their matrices first."""
    result = {name: array for name, array in arrays.items() if not name.endswith((".down", ".up"))}
    for name in filter(_is_matrix, arrays):
        matrix = changed(arrays, name)
        if name + DAMPING in arrays:
            matrix = matrix * arrays[name + DAMPING][:, None]
        result[name], result[name + STEPS] = _as_bytes(matrix, 0, _MATRIX_LIMIT)
    result["pieces"], result["pieces" + STEPS] = _as_bytes(arrays["pieces"], 1, _TABLE_LIMIT)
    return result


def changed(arrays: Arrays, name: str) -> np.ndarray:
    """A matrix with its low-rank change, in double precision so that every BLAS leads to the same bytes."""
    if f"{name}.up" not in arrays:
        return arrays[name]
    return arrays[name] + arrays[f"{name}.down"].astype(np.float64) @ arrays[f"{name}.up"]


def unquantised(arrays: Arrays) -> dict[str, np.ndarray]:
    result = {name: array for name, array in arrays.items() if not name.endswith((STEPS, DAMPING))}
    for name in arrays:
        if name + STEPS in arrays:
            result[name] = arrays[name] * arrays[name + STEPS]
            if name + DAMPING in arrays:
                result[name] /= arrays[name + DAMPING][:, None]
    return result


def damping(peaks: np.ndarray) -> np.ndarray:
    """A few inputs are many times the size of the rest, and would leave those only a few of a byte's values.

    They are divided by this, and their rows of the matrix multiplied.
    """
    return (np.maximum(1, peaks / np.median(peaks)) ** 0.75).astype(np.float16).astype(np.float32)


def _is_matrix(name: str) -> bool:
    return name.partition(".")[2] in MATRICES


def _as_bytes(matrix: np.ndarray, axis: int, limit: int) -> tuple[np.ndarray, np.ndarray]:
    steps = (np.abs(matrix).max(axis, keepdims=True).clip(1e-8) / limit).astype(np.float32)
    return np.rint(matrix / steps).astype(np.int8), steps
