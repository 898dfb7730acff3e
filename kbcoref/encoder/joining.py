"""An encoder as it is stored: whole, or as changes that are joined with their base model once."""

from __future__ import annotations

import hashlib
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kbcoref.archives import load_arrays, save_arrays
from kbcoref.encoder.base_files import read_base
from kbcoref.encoder.bases import Base
from kbcoref.encoder.quantising import Arrays, quantised
from kbcoref.encoder.running import Encoder
from kbcoref.errors import ModelError
from kbcoref.options import StrPath
from kbcoref.paths import MODELS_VARIABLE, models_folder

# Raise this when the same changes would be joined to other bytes.
_JOINING_VERSION = 1
# These follow the transformer, so weights that differ only here share one joined file.
OUTPUT = ("output", "output.bias", "output.mean", "output.scale")


@dataclass(frozen=True)
class StoredEncoder:
    base: Base
    arrays: Arrays

    @property
    def is_whole(self) -> bool:
        return "pieces" in self.arrays

    def digest(self, without: tuple[str, ...] = ()) -> str:
        digest = hashlib.sha256(f"{_JOINING_VERSION} {self.base.name} {self.base.layers}".encode())
        for name in sorted(self.arrays.keys() - set(without)):
            digest.update(name.encode())
            digest.update(np.ascontiguousarray(self.arrays[name]).data)
        return digest.hexdigest()[:16]


def load_encoder(stored: StoredEncoder, source: StrPath | None = None) -> Encoder:
    return Encoder(stored.base, joined(stored, source))


def joined(stored: StoredEncoder, source: StrPath | None = None) -> Arrays:
    """The whole encoder in bytes. `source` is where the base model is, if that is needed."""
    if stored.is_whole:
        return stored.arrays
    from filelock import FileLock

    path = models_folder() / f"{Path(stored.base.name).name}-{stored.digest(without=OUTPUT)}.npz"
    try:
        arrays = _read(path)
        if arrays is None:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{path}.lock"):
                # Another process may have joined it while this one waited.
                arrays = _read(path) or _join(stored, source, path)
        if source is not None and not (mark := _mark(stored.base, source)).exists():
            # Whoever names a copy should hear that it is damaged, though it is not needed now.
            read_base(stored.base, source)
            with suppress(OSError):
                mark.touch()
    except OSError as error:
        raise ModelError(
            f"Cannot keep the encoder in {path.parent}: {error.strerror or error}. "
            f"Free some space, or set {MODELS_VARIABLE} to a folder that you can write to, with 120 MB free."
        ) from error
    return arrays | {name: stored.arrays[name] for name in OUTPUT if name in stored.arrays}


def _mark(base: Base, source: StrPath) -> Path:
    """An empty file that says that this copy has been checked as it now is."""
    files = (Path(source).expanduser() / name for name in base.sha256)
    state = [
        str(source),
        *((file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()),
    ]
    return models_folder() / f"{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}.checked"


def _read(path: Path) -> dict[str, np.ndarray] | None:
    """None if it is missing or fails its checksums."""
    try:
        return load_arrays(path)
    except (FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError, NotImplementedError, zlib.error):
        return None


def _join(stored: StoredEncoder, source: StrPath | None, path: Path) -> dict[str, np.ndarray]:
    from rich.console import Console

    say = Console(stderr=True, markup=False, highlight=False, soft_wrap=True).print
    say(f"Preparing the encoder (only once). 1 of 3: reading and checking {source or stored.base.name}.")
    base = read_base(stored.base, source)
    say("2 of 3: adding the tuned changes.")
    arrays = quantised(base | {name: array for name, array in stored.arrays.items() if name not in OUTPUT})
    say(f"3 of 3: writing {path}.")
    save_arrays(path, arrays)
    if source is not None:
        _mark(stored.base, source).touch()
    return arrays
