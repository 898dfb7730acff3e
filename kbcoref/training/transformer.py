"""The encoder on PyTorch's tensors, to be tuned: all of it, or by low-rank changes to its upper layers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kbcoref.ranker.encoder.base_files import TOKENIZER
from kbcoref.ranker.encoder.bases import Base
from kbcoref.ranker.encoder.glances import FAINTEST, Glances
from kbcoref.ranker.encoder.quantising import MATRICES
from kbcoref.ranker.encoder.windows import Cutter, Window
from kbcoref.ranker.network import Array

_FIXED = ("pieces", "positions", "output.mean", "output.scale")
_UNCHANGED_LAYERS = 3
_DROPOUT = 0.1


class Transformer:
    def __init__(self, base: Base, arrays: Mapping[str, np.ndarray], rank: int | None, seed: int) -> None:
        """`arrays` holds whole matrices, and perhaps low-rank changes to go on from."""
        self._base = base
        self._observer: Callable[[str, Tensor], None] | None = None
        self._cutter = Cutter(base, arrays[TOKENIZER].tobytes().decode())
        # Without its instructions, bfloat16 is slower than float32.
        self._type = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self._all = {n: torch.tensor(a, dtype=torch.float32) for n, a in arrays.items() if n != TOKENIZER}
        if rank is None:
            names = [name for name in self._all if name not in _FIXED]
        else:
            self._add_changes(rank, torch.Generator().manual_seed(seed))
            names = [n for n in self._all if n.endswith((".down", ".up")) or n in ("output", "output.bias")]
        self.parameters = {name: self._all[name].requires_grad_() for name in names}

    def _add_changes(self, rank: int, generator: torch.Generator) -> None:
        for layer in range(self._base.layers):
            for name in (f"{layer}.{matrix}" for matrix in MATRICES):
                self._all[name] = self._all[name].to(self._type)
                rows, columns = self._all[name].shape
                if layer >= _UNCHANGED_LAYERS and f"{name}.up" not in self._all:
                    self._all[f"{name}.down"] = torch.randn(rows, rank, generator=generator) / rows**0.5
                    self._all[f"{name}.up"] = torch.zeros(rank, columns)

    def __call__(self, texts: Sequence[Sequence[str]], glances: Sequence[Glances]) -> tuple[Array, Array]:
        """The states of the texts' words, and the attention of their pairs of mentions, end to end."""
        cut = [list(self._cutter.windows(words)) for words in texts]
        outputs = iter(self._run([window for windows in cut for window in windows]))
        states, attention = [], []
        for windows, pairs in zip(cut, glances, strict=True):
            total = torch.zeros(len(pairs.later) + 1, len(self._base.looking_back + self._base.looking_ahead))
            for window in windows:
                pieces, weights = next(outputs)
                states.append(_pooled(window, pieces))
                found = self._cutter.piece_pairs(window, pairs.later, pairs.earlier)
                values = weights.take(torch.from_numpy(found.places)) * torch.from_numpy(found.shares)
                total = total.index_add(0, torch.from_numpy(found.rows[found.owner]), values)
            strength = (1 + (total + 1e-9).log() / FAINTEST).clip(0, 1) * 255
            head, near, far = (strength.index_select(0, torch.from_numpy(rows)) for rows in pairs.rows)
            attention.append(torch.hstack([head, torch.maximum(near, far)]))
        standard = (torch.cat(states) - self._all["output.mean"]) * self._all["output.scale"]
        if torch.is_grad_enabled():
            standard = functional.dropout(standard, _DROPOUT)
        return torch.addmm(self._all["output.bias"], standard, self._all["output"]), torch.cat(attention)

    def observe(self, texts: Iterable[Sequence[str]], observer: Callable[[str, Tensor], None]) -> None:
        """Show the observer what goes into each matrix when these texts are read."""
        self._observer = observer
        with torch.no_grad():
            for words in texts:
                self._run(list(self._cutter.windows(words)))
        self._observer = None

    def _run(self, windows: Sequence[Window]) -> list[tuple[Tensor, Tensor]]:
        """Windows lie end to end, apart from attention, so there is no padding."""
        lengths = [len(window.pieces) for window in windows]
        pieces = torch.from_numpy(np.concatenate([window.pieces for window in windows]))
        x = self._all["pieces"][pieces] + torch.cat([self._all["positions"][:n] for n in lengths])
        x = self._norm("input", x)
        watched: list[list[Tensor]] = [[] for _ in windows]
        for layer in range(self._base.layers):
            heads, mixed = self._base.heads_of(layer), []
            for part, kept in zip(self._linear(f"{layer}.attend", x).split(lengths), watched, strict=True):
                query, key, value = (
                    t.transpose(0, 1) for t in part.view(len(part), 3, -1, self._base.head_width).unbind(1)
                )
                # On a CPU this is twice as fast as PyTorch's fused attention.
                weights = ((query * query.shape[2] ** -0.5) @ key.transpose(1, 2)).softmax(2)
                mixed.append((weights @ value).transpose(0, 1).flatten(1))
                if heads:
                    kept.append(weights.index_select(0, torch.tensor(heads)))
            x = self._norm(f"{layer}.mix", x + self._linear(f"{layer}.mix", torch.cat(mixed)))
            wide = functional.gelu(self._linear(f"{layer}.widen", x))
            x = self._norm(f"{layer}.narrow", x + self._linear(f"{layer}.narrow", wide))
        return list(zip(x.split(lengths), map(torch.cat, watched), strict=True))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        def get(suffix: str) -> Tensor:
            return self._all[name + suffix].to(self._type)

        if self._observer is not None:
            self._observer(name, x)
        x = x.to(self._type)
        y = torch.addmm(get(".bias"), x, get(""))
        return y.addmm_(x @ get(".down"), get(".up")) if f"{name}.up" in self._all else y

    def _norm(self, name: str, x: Tensor) -> Tensor:
        gain, shift = self._all[f"{name}.gain"], self._all[f"{name}.shift"]
        return functional.layer_norm(x, gain.shape, gain, shift, self._base.epsilon)


def _pooled(window: Window, pieces: Tensor) -> Tensor:
    """The mean of each new word's pieces."""
    sizes = torch.from_numpy(window.sizes)
    sums = torch.zeros(len(sizes), pieces.shape[1]).index_add(0, torch.repeat_interleave(sizes), pieces[1:-1])
    return (sums / sizes[:, None])[window.new - window.first :]
