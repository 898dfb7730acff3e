"""Named arrays and a header in one file, with no pickle in it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from kbcoref.drafts import drafted

HEADER = "header"


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        return dict(archive)


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray], header: Any = None) -> None:
    if header is not None:
        arrays = {**arrays, HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8)}
    with drafted(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def take_header(arrays: dict[str, np.ndarray]) -> Any:
    return json.loads(arrays.pop(HEADER).tobytes())


def with_prefix(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {prefix + name: array for name, array in arrays.items()}


def take_prefixed(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): arrays.pop(name) for name in list(arrays) if name.startswith(prefix)}
