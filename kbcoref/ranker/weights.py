"""A trained ranker on disk. Its header states all that its network needs."""

from __future__ import annotations

import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from kbcoref.archives import load_arrays, save_arrays, take_header, take_prefixed, with_prefix
from kbcoref.clusters.calibration import Calibration
from kbcoref.encoder.bases import Base
from kbcoref.encoder.joining import StoredEncoder
from kbcoref.errors import ModelError
from kbcoref.options import StrPath
from kbcoref.ranker.inputs import Inputs
from kbcoref.ranker.migration import converted
from kbcoref.ranker.network import Sizes
from kbcoref.ranker.priors import Priors
from kbcoref.ranker.vocabulary import Vocabulary
from kbcoref.reader.weights import load_reader_weights

# Raise this when the network or its inputs change, and convert the older files in migration.py.
FORMAT_VERSION = 3

_ENCODER = "encoder/"
_APART = ".encoder.npz"


@dataclass(slots=True)
class Weights:
    engine: str
    sizes: Sizes
    inputs: Inputs
    # The network's.
    arrays: dict[str, np.ndarray]
    encoder: StoredEncoder | None
    priors: Priors = field(default_factory=dict)
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def shares_reader(self) -> bool:
        """Whether its encoder is today's reader's. A user's file keeps its own, and so outlasts that."""
        return self.encoder is not None and self.encoder is load_reader_weights()[0].encoder

    def save(self, path: Path, *, encoder_apart: bool = False) -> None:
        """The shipped encoders lie apart, so that a new network does not put them into the history again."""
        header = {
            "format": FORMAT_VERSION,
            "engine": self.engine,
            "sizes": self.sizes,
            "inputs": self.inputs.listing,
            "vocabulary": self.inputs.vocabulary.fields,
            "priors": dict(self.priors),
            "calibration": asdict(self.calibration),
            "base": self.encoder and asdict(self.encoder.base),
            "encoder": self.encoder and self.encoder.digest(),
        }
        arrays = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        if self.encoder and not encoder_apart:
            arrays |= with_prefix(_ENCODER, self.encoder.arrays)
        elif self.encoder and not self.shares_reader:
            save_arrays(path.with_suffix(_APART), self.encoder.arrays)
        save_arrays(path, arrays, header)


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
    header = take_header(arrays)
    if header["format"] > FORMAT_VERSION:
        raise ModelError(f"{path} was trained by a newer kbcoref. Upgrade kbcoref to use it.")
    own = take_prefixed(_ENCODER, arrays)
    arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
    header, arrays, own = converted(header, arrays, own)
    inputs = Inputs(header["inputs"], Vocabulary(header["vocabulary"]))
    if mismatch := next(inputs.mismatches(), None):
        raise ModelError(
            f"The weights {path} do not fit this kbcoref: {mismatch}. "
            "Train them again, or use the kbcoref that trained them."
        )
    encoder = header["base"] and _encoder(path, Base.from_json(header["base"]), own, header.get("encoder"))
    priors, calibration = dict(header["priors"]), Calibration(**header["calibration"])
    return Weights(header["engine"], Sizes(*header["sizes"]), inputs, arrays, encoder, priors, calibration)


def _encoder(path: Path, base: Base, own: dict[str, np.ndarray], digest: str | None) -> StoredEncoder:
    reader, readers_digest = load_reader_weights()
    if (base, digest) == (reader.encoder.base, readers_digest):
        return reader.encoder
    encoder = StoredEncoder(base, own or load_arrays(path.with_suffix(_APART)))
    if not own and encoder.digest() != digest:
        raise ModelError(f"{path.with_suffix(_APART)} is not the encoder of {path}. Install kbcoref again.")
    return encoder
