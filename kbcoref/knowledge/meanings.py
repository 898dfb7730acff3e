"""What words mean, as vectors: "dentist" lies near "teeth", and "lender" near "bank"."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from kbcoref.archives import load_arrays

# scripts/train_meanings.py writes it. Trained rankers depend on the scale of its cosines.
TABLE = Path(__file__).with_name("meanings.npz")
_TEXTS_KEPT = 20_000


class Meanings:
    """A text means the sum of its subwords, so a word that no training met still has a meaning."""

    def __init__(self, path: Path = TABLE) -> None:
        from tokenizers import Tokenizer

        arrays = load_arrays(path)
        self._tokenizer = Tokenizer.from_str(arrays["tokenizer"].tobytes().decode())
        self._table, self._steps = arrays["table"], arrays["steps"]
        self._sum = lru_cache(_TEXTS_KEPT)(self._find_sum)

    def of(self, texts: Iterable[str]) -> np.ndarray:
        """A row for each. The more that a text says, the longer it is: "the" is nearly nothing."""
        return np.array([self._sum(text) for text in texts], np.float32).reshape(-1, self._table.shape[1])

    def _find_sum(self, text: str) -> np.ndarray:
        rows = self._tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False).ids
        return self._steps[rows] @ self._table[rows]


@cache
def meanings() -> Meanings:
    """One copy serves the whole process."""
    return Meanings()


def unit(vectors: np.ndarray) -> np.ndarray:
    """With length 1, so that a product of two is their cosine."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
