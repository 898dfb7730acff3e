"""The reader on disk."""

from __future__ import annotations

import zipfile
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from kbcoref.archives import load_arrays, save_arrays, take_header, take_prefixed, with_prefix
from kbcoref.encoder.bases import Base
from kbcoref.encoder.joining import StoredEncoder
from kbcoref.errors import ModelError

SHIPPED = Path(__file__).parent / "shipped" / "reader.npz"
_ENCODER = "encoder/"


@dataclass(frozen=True)
class ReaderWeights:
    encoder: StoredEncoder
    # Of the layers above it.
    arrays: dict[str, np.ndarray]

    def ship(self) -> None:
        arrays = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        header = {"base": asdict(self.encoder.base), "encoder": self.encoder.digest()}
        save_arrays(SHIPPED, arrays | with_prefix(_ENCODER, self.encoder.arrays), header)
        load_reader_weights.cache_clear()


@cache
def load_reader_weights() -> tuple[ReaderWeights, str]:
    """With its encoder's digest, by which a ranker knows whether these are the states that it learned."""
    try:
        arrays = load_arrays(SHIPPED)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise ModelError(f"{SHIPPED} is missing or damaged. Install kbcoref again.") from error
    header = take_header(arrays)
    encoder = StoredEncoder(Base.from_json(header["base"]), take_prefixed(_ENCODER, arrays))
    layers = {name: array.astype(np.float32) for name, array in arrays.items()}
    return ReaderWeights(encoder, layers), header["encoder"]
