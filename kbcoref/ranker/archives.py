"""Named arrays in one file, with no pickle in it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        return dict(archive)


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    """The file appears by one rename, so a kill leaves the old one or the new."""
    unfinished = path.with_name(path.name + ".part")
    try:
        with unfinished.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
