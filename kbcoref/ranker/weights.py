"""A trained ranker on disk: a NumPy archive of plain arrays, with no pickle in it."""

from __future__ import annotations

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kbcoref.errors import ModelError
from kbcoref.options import StrPath
from kbcoref.ranker.archives import load_arrays, save_arrays
from kbcoref.ranker.encoder.bases import BASES
from kbcoref.ranker.encoder.joining import StoredEncoder
from kbcoref.ranker.inputs import current_inputs, mismatches
from kbcoref.ranker.migration import from_format_1
from kbcoref.ranker.network import Sizes
from kbcoref.ranker.vocabulary import Vocabulary

# Raise this when the network or its inputs change, and add a migration for the older files.
FORMAT_VERSION = 2

_HEADER = "header"
_ENCODER = "encoder/"
_APART = ".encoder.npz"


@dataclass(slots=True)
class Weights:
    engine: str
    sizes: Sizes
    vocabulary: Vocabulary
    # The head's.
    arrays: dict[str, np.ndarray]
    # Only the hybrid weights of format 1 have none.
    encoder: StoredEncoder | None
    # The slope and intercept that turn the log-odds of a link into those of its being right.
    calibration: tuple[float, float] = (1.0, 0.0)
    # Whether its links are weighed by the priors that format 1 was tuned with.
    guided: bool = False
    # The priors suit general text. In a user's own domain, a head may do better without them.
    uses_priors: bool = True

    def save(self, path: Path, *, encoder_apart: bool = False) -> None:
        """The shipped encoders lie apart, so that a new head does not put them into the history again."""
        header = {
            "format": FORMAT_VERSION,
            "engine": self.engine,
            "sizes": self.sizes,
            "inputs": current_inputs(),
            "vocabulary": self.vocabulary.fields,
            "calibration": self.calibration,
            "guided": self.guided,
            "uses_priors": self.uses_priors,
            "base": self.encoder and self.encoder.base.name,
        }
        arrays = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        if self.encoder and encoder_apart:
            header["encoder"] = self.encoder.digest()
            save_arrays(path.with_suffix(_APART), self.encoder.arrays)
        elif self.encoder:
            arrays |= {_ENCODER + name: array for name, array in self.encoder.arrays.items()}
        save_arrays(path, arrays | {_HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8)})


def shipped_path(engine: str) -> Path:
    return Path(__file__).parent / "shipped" / f"{engine}.npz"


def load_weights(engine: str, path: StrPath | None = None) -> Weights:
    """The given file, or else the engine's shipped weights."""
    path = shipped_path(engine) if path is None else Path(path).expanduser()
    try:
        weights = _read(path)
    except OSError as error:
        raise ModelError(
            f"Cannot read the weights {error.filename or path}: {error.strerror}. Check the path."
        ) from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(
            f"{path} is damaged or holds no weights. Name a file that `kbcoref train` wrote."
        ) from error
    if weights.engine != engine:
        raise ModelError(f"{path} holds weights for the engine {weights.engine!r}. Choose that engine.")
    return weights


def _read(path: Path) -> Weights:
    arrays = load_arrays(path)
    header = json.loads(arrays.pop(_HEADER).tobytes())
    if header["format"] > FORMAT_VERSION:
        raise ModelError(f"{path} was trained by a newer kbcoref. Upgrade kbcoref to use it.")
    own = {
        name.removeprefix(_ENCODER): arrays.pop(name) for name in list(arrays) if name.startswith(_ENCODER)
    }
    arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
    if header["format"] == 1:
        header, arrays, own = from_format_1(header, arrays)
    if mismatch := next(mismatches(header["inputs"]), None):
        raise ModelError(
            f"The weights {path} do not fit this kbcoref: {mismatch}. "
            "Train them again, or use the kbcoref that trained them."
        )
    encoder = header["base"] and StoredEncoder(
        BASES[header["base"]], own or load_arrays(path.with_suffix(_APART))
    )
    if "encoder" in header and encoder.digest() != header["encoder"]:
        raise ModelError(f"{path.with_suffix(_APART)} is not the encoder of {path}. Install kbcoref again.")
    sizes, vocabulary = Sizes(*header["sizes"]), Vocabulary(header["vocabulary"])
    return Weights(
        header["engine"],
        sizes,
        vocabulary,
        arrays,
        encoder,
        tuple(header["calibration"]),
        header["guided"],
        header.get("uses_priors", True),
    )
