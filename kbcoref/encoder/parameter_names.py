"""Read a transformer's parameters from another library's names into ours."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kbcoref.encoder.bases import Base


class ParameterNames(NamedTuple):
    """What a library calls each part."""

    embeddings: str
    input_norm: str
    # Before a layer's number.
    layer: str
    # By our names. Several matrices are laid side by side.
    matrices: Mapping[str, Sequence[str]]
    norms: Mapping[str, str]


def under_our_names(
    base: Base, names: ParameterNames, read: Callable[[str], np.ndarray]
) -> dict[str, np.ndarray]:
    """A base's hash depends on the order of the calls to `read`."""
    start = names.embeddings
    positions = read(f"{start}.position_embeddings.weight")[base.first_position :][: base.window]
    arrays = {
        "pieces": read(f"{start}.word_embeddings.weight"),
        "positions": positions + read(f"{start}.token_type_embeddings.weight")[0],
        "input.gain": read(f"{start}.{names.input_norm}.weight"),
        "input.shift": read(f"{start}.{names.input_norm}.bias"),
    }
    for layer in range(base.layers):
        theirs = f"{names.layer}.{layer}"
        for name, parts in names.matrices.items():
            arrays[f"{layer}.{name}"] = np.vstack([read(f"{theirs}.{p}.weight") for p in parts]).T.copy()
            arrays[f"{layer}.{name}.bias"] = np.hstack([read(f"{theirs}.{p}.bias") for p in parts])
        for name, part in names.norms.items():
            arrays[f"{layer}.{name}.gain"] = read(f"{theirs}.{part}.weight")
            arrays[f"{layer}.{name}.shift"] = read(f"{theirs}.{part}.bias")
    return arrays
