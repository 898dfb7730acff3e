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
from kbcoref.ranker.inputs import current_inputs, mismatches
from kbcoref.ranker.migration import from_format_1
from kbcoref.ranker.network import Sizes
from kbcoref.ranker.vocabulary import Vocabulary

# Raise this when the network or its inputs change, and add a migration for the older files.
FORMAT_VERSION = 2

_SHIPPED = Path(__file__).parent / "shipped"
_HEADER = "header"


@dataclass(slots=True)
class Weights:
    engine: str
    sizes: Sizes
    vocabulary: Vocabulary
    arrays: dict[str, np.ndarray]
    # The slope and intercept that turn the log-odds of a link into those of its being right.
    calibration: tuple[float, float] = (1.0, 0.0)

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT_VERSION,
            "engine": self.engine,
            "sizes": self.sizes,
            "inputs": current_inputs(),
            "vocabulary": self.vocabulary.fields,
            "calibration": self.calibration,
        }
        arrays = {name: array.astype(np.float16) for name, array in self.arrays.items()}
        arrays[_HEADER] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        unfinished = path.with_name(path.name + ".part")
        with unfinished.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]
        unfinished.replace(path)


def load_weights(engine: str, path: StrPath | None = None) -> Weights:
    """The given file, or else the engine's shipped weights."""
    path = _SHIPPED / f"{engine}.npz" if path is None else Path(path).expanduser()
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(archive[_HEADER].tobytes())
            if header["format"] > FORMAT_VERSION:
                raise ModelError(f"{path} was trained by a newer kbcoref. Upgrade kbcoref to use it.")
            arrays = {name: archive[name].astype(np.float32) for name in archive.files if name != _HEADER}
        if header["format"] == 1:
            header = from_format_1(header)
        if mismatch := next(mismatches(header["inputs"]), None):
            raise ModelError(
                f"The weights {path} do not fit this kbcoref: {mismatch}. "
                "Train them again, or use the kbcoref that trained them."
            )
        weights = Weights(
            header["engine"],
            Sizes(*header["sizes"]),
            Vocabulary(header["vocabulary"]),
            arrays,
            tuple(header["calibration"]),
        )
    except OSError as error:
        raise ModelError(f"Cannot read the weights {path}: {error.strerror}. Check the path.") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(
            f"{path} is damaged or holds no weights. Name a file that `kbcoref train` wrote."
        ) from error
    if weights.engine != engine:
        raise ModelError(f"{path} holds weights for the engine {weights.engine!r}. Choose that engine.")
    return weights
