"""What a stopped run leaves for the next: the encoder's output, and the last whole epoch."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from kbcoref.options import StrPath
from kbcoref.parsing.tree import Parse
from kbcoref.ranker.encoder import Encoder, Encoding

_OURS = ("epoch-*.pt*", "encoding-*.npz*")


class Checkpoints:
    def __init__(self, output: Path, encoder: StrPath | None) -> None:
        self.folder = output.with_name(output.name + ".checkpoints")
        self.folder.mkdir(exist_ok=True)
        self._encoder_name = encoder

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._encoder_name)

    def encode(self, parse: Parse) -> Encoding:
        words = [token.text for token in parse.tokens]
        path = self.folder / f"encoding-{_digest([self._encoder_name, *words])}.npz"
        if path.exists():
            with np.load(path) as saved:
                return Encoding(saved["states"], saved["attention"])
        encoding = self._encoder(words)
        unfinished = path.with_name(path.name + ".part")
        with unfinished.open("wb") as file:
            np.savez(file, states=encoding.states, attention=encoding.attention)
        unfinished.replace(path)
        return encoding

    def epoch_file(self, run: Iterable[object]) -> Path:
        """Named after all that makes the run what it is, so that no other run takes it up."""
        return self.folder / f"epoch-{_digest(run)}.pt"

    def remove(self) -> None:
        for pattern in _OURS:
            for path in self.folder.glob(pattern):
                path.unlink()
        if not any(self.folder.iterdir()):
            self.folder.rmdir()


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(repr, parts)).encode()).hexdigest()[:24]
