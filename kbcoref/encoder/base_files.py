"""Find or fetch a base model's files, check them, and read its parameters under our names."""

from __future__ import annotations

import hashlib
import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from kbcoref.encoder.bases import PARAMETERS_FILE, TOKENIZER_FILE, Base
from kbcoref.encoder.parameter_names import ParameterNames, under_our_names
from kbcoref.errors import ModelError, is_disk_full, without_passwords
from kbcoref.options import StrPath

# A tokenizer's JSON, as bytes among the arrays.
TOKENIZER = "tokenizer"
HUB_NAMES = ParameterNames(
    embeddings="embeddings",
    input_norm="LayerNorm",
    layer="encoder.layer",
    matrices={
        "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "mix": ["attention.output.dense"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
    },
    norms={"mix": "attention.output.LayerNorm", "narrow": "output.LayerNorm"},
)

Arrays = dict[str, np.ndarray]


def read_base(base: Base, source: StrPath | None = None) -> Arrays:
    """`source` is a folder, or the name of a copy on the hub."""
    if find_spec("safetensors") is None:
        raise ModelError(f"Reading {base.name} needs safetensors. Install kbcoref with its extra [accurate].")
    return read_tokenizer(base, source) | _fetched(base, PARAMETERS_FILE, source)


def read_tokenizer(base: Base, source: StrPath | None = None) -> Arrays:
    return _fetched(base, TOKENIZER_FILE, source)


def read_file(base: Base, path: Path) -> tuple[Arrays, str]:
    """With the SHA-256 of what it holds, which is the same in a copy that a library has saved again."""
    return _tokenizer(path) if path.name == TOKENIZER_FILE else _parameters(base, path)


def _fetched(base: Base, name: str, source: StrPath | None) -> Arrays:
    try:
        if source is not None and Path(source).expanduser().is_dir():
            path = Path(source).expanduser() / name
        else:
            from huggingface_hub import hf_hub_download, try_to_load_from_cache

            cached = try_to_load_from_cache(str(source or base.name), name)
            if isinstance(cached, str) and (arrays := _checked(base, Path(cached))):
                return arrays
            path = Path(
                hf_hub_download(str(source or base.name), name, force_download=isinstance(cached, str))
            )
        if arrays := _checked(base, path):
            return arrays
    except Exception as error:  # the hub passes on those of its HTTP client, such as a proxy's refusal
        if is_disk_full(error):
            raise ModelError(
                f"Cannot download the encoder {source or base.name}: the disk is full. "
                "Free some space, or set HF_HOME to a folder on another disk."
            ) from error
        reason = without_passwords((str(error) or type(error).__name__).splitlines()[0].rstrip("."))
        raise ModelError(
            f"Cannot load the encoder {source or base.name}: {reason}. Offline, download {TOKENIZER_FILE} "
            f"and {PARAMETERS_FILE} of {base.name} elsewhere, and name their folder with --encoder."
        ) from error
    raise ModelError(f"{path} is damaged, or is not the {name} of {base.name}. Download it again.")


def _checked(base: Base, path: Path) -> Arrays | None:
    from safetensors import SafetensorError

    try:
        arrays, sha256 = read_file(base, path)
    except (SafetensorError, ValueError, LookupError, TypeError):
        return None
    return arrays if sha256 == base.sha256[path.name] else None


def _tokenizer(path: Path) -> tuple[Arrays, str]:
    whole = path.read_bytes()
    model = json.loads(whole)["model"]
    merges = [pair if isinstance(pair, str) else " ".join(pair) for pair in model.get("merges", ())]
    digest = hashlib.sha256(json.dumps([model["vocab"], merges], sort_keys=True).encode())
    return {TOKENIZER: np.frombuffer(whole, np.uint8)}, digest.hexdigest()


def _parameters(base: Base, path: Path) -> tuple[Arrays, str]:
    from safetensors import safe_open

    digest = hashlib.sha256()
    with safe_open(path, "numpy") as file:
        names = {name.removeprefix(base.prefix): name for name in file.keys()}  # noqa: SIM118 (it is no dict)

        def read(name: str) -> np.ndarray:
            array = np.asarray(file.get_tensor(names[name]))
            digest.update(array.data)
            return array

        arrays = under_our_names(base, HUB_NAMES, read)
    return arrays, digest.hexdigest()
